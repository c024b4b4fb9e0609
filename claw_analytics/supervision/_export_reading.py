"""Reads the runs for a pool once. They wait on disk, masked, until it is known which of them enter."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from claw_analytics.audit._families import Case
from claw_analytics.readers._fields import parse_json
from claw_analytics.readers._spool import Spool
from claw_analytics.supervision._export_masking import ExportMask
from claw_datasets._labels import ReferenceLabel
from claw_datasets._pool_choice import Candidate
from claw_datasets._pool_rows import PooledRun
from claw_datasets._references import RunIndex, may_be_meant
from claw_taxonomy import Speaker, Step, Trajectory

UNNAMED_TASK = "\0"  # starts the group of a run that has no task


@dataclass(frozen=True, slots=True)
class Held:
    masked: Trajectory  # without its steps
    first_step: int
    places: list[int]  # in the spool: its steps, then each subagent's
    content: str
    mask: ExportMask
    has_masks: bool  # from this export or an earlier one


class Waiting:
    def __init__(self, cases: Iterable[Case], labels: Sequence[ReferenceLabel]) -> None:
        self.held: dict[str, Held] = {}  # by key: the runs that a label may name
        self._labels = labels
        self._spool = Spool()
        self._runs: dict[str, Trajectory] = {}
        self._tasks: dict[str, str] = {}
        self._origins: dict[str, str] = {}  # a run's parent, or the session that it continues
        self._first_with: dict[tuple[str | None, str], str] = {}
        is_wanted = may_be_meant(label.run for label in labels if label.is_anomaly is not None)
        for case in cases:
            self._note(case.run)
            if is_wanted(case.run):
                self._hold(case)

    def _note(self, run: Trajectory) -> None:
        self._runs[run.key] = replace(run, steps=())
        # Runs in which the user said just the same are attempts at one task.
        said = [step.text.strip() for step in run.steps if step.speaker is Speaker.USER]
        self._tasks[run.key] = run.task_id or UNNAMED_TASK + (_digest(said) if any(said) else run.key)
        record = next((step.record_id for step in run.steps if step.record_id), None)
        earliest = self._first_with.setdefault((run.trial, record), run.key) if record else run.key
        self._origins[run.key] = run.parent_key or earliest

    def _hold(self, case: Case) -> None:
        run, mask = case.run, ExportMask(case)
        pooled = mask.run(case)
        content = _digest([case.first_step, *(list(map(_essence, steps)) for steps in pooled.threads)])
        # A key is a digest of the run, against which guesses at a masked password could be tested.
        is_changed = any(a.content != b.content for a, b in zip(run.steps, pooled.run.steps, strict=True))
        masked = replace(pooled.run, key=content if is_changed else run.key, steps=())
        places = [self._spool.put(tuple(steps)) for steps in pooled.threads]
        has_masks = any("[masked" in step.content for steps in pooled.threads for step in steps)
        self.held[run.key] = Held(masked, case.first_step, places, content, mask, has_masks)

    def pooled(self, key: str) -> PooledRun:
        held = self.held[key]
        steps, *subagents = map(self._spool.get, held.places)
        return PooledRun(replace(held.masked, steps=steps), held.first_step, subagents)

    def candidates(self) -> tuple[list[Candidate], list[str]]:
        """One for each run, and the cause for each label that names no single run."""
        index, causes = RunIndex(self._runs.values()), []
        by_key: defaultdict[str, list[ReferenceLabel]] = defaultdict(list)
        for label in self._labels:
            try:
                by_key[index.find(label.run).key].append(label)
            except LookupError as error:
                causes.append(str(error))
        candidates = []
        for key, run in self._runs.items():
            root = self._root(key)
            group = next((label.group for label in (*by_key[root], *by_key[key]) if label.group), self._tasks[root])
            content = self.held[key].content if key in self.held else key
            candidates.append(Candidate(key, content, group, run.model, self._runs[root].model, by_key[key]))
        return candidates, causes

    def _root(self, key: str) -> str:
        """Relatives hold each other's steps, so they count as one task."""
        seen = set()
        while key not in seen and self._origins[key] in self._runs:
            seen.add(key)
            key = self._origins[key]
        return key


def _essence(step: Step) -> list[str | None]:
    """What copies share, whatever their ids, times and formats."""
    arguments = parse_json(step.arguments or "")
    try:
        content = step.content.strip() if arguments is None else json.dumps(arguments, sort_keys=True)
    except RecursionError:
        content = step.content
    return [step.speaker, step.kind, step.tool, content]


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()
