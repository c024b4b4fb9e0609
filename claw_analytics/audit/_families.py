"""How runs are related: subagents and their parents, and history that was copied into a later session."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from claw_analytics.readers._spool import Spool
from claw_detectors.ledger._delegation import delegates
from claw_detectors.ledger._ledger import Ledger
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import Kind, Step, Trajectory

_GENERATIONS = 3
_TOOL_CALL = Kind.TOOL_CALL  # an enum's members are slow to look up in Python 3.11
# Runs that were judged apart: the id, source path and key of each that has one of some ids.
Elsewhere = Callable[[Collection[str]], Iterable[tuple[str, str, str]]]


@dataclass(frozen=True, slots=True)
class Case:
    """A run, ready to be judged."""

    run: Trajectory
    first_step: int = 0  # earlier steps are evidence only: they are counted elsewhere, or not wanted
    subagents: Sequence[Sequence[Step]] = ()

    def ledger(self, rules: Rules) -> Ledger:
        return Ledger.of_run(self.run.steps, rules, self.subagents)

    def live_ledger(self, rules: Rules) -> Ledger:
        """As a guard would have kept it, which sees neither later steps nor those of subagents."""
        return Ledger.of_run(self.run.steps, rules, hindsight=False)


def stands_alone(run: Trajectory) -> bool:
    """Whether it is judged the same whatever other runs there are."""
    links = [step for step in run.steps if step.record_id or (step.kind is _TOOL_CALL and delegates(step))]
    return run.parent_id is None and not links


def cases(runs: Iterable[Trajectory], elsewhere: Elsewhere = lambda ids: ()) -> Iterator[Case]:
    """Relatives may arrive in any order, so they wait on disk and come last. The runs given are emptied."""
    seen: set[int] = set()
    family = _Family()
    for run in runs:
        first_step = _first_new_step(run, seen)
        if first_step is None:
            continue
        if run.parent_id is not None or any(map(delegates, run.steps)):
            family.hold(_taken_over(run), first_step)
        else:
            family.note(run)
            yield Case(_taken_over(run), first_step)
    yield from family.release(elsewhere)


def _taken_over(run: Trajectory) -> Trajectory:
    """Each generator that passed the run on still holds it, and would keep its steps after the case is done with."""
    taken = replace(run)
    run.steps = ()
    return taken


def _first_new_step(run: Trajectory, seen: set[int]) -> int | None:
    """Where a resumed or forked session's own part begins. None if earlier runs held all of it."""
    records = [step for step in run.steps if step.record_id]
    # Trials are graded apart, even where a scripted agent gives them the same records.
    first_new = next((step for step in records if hash((run.trial, step.record_id)) not in seen), None)
    seen.update(hash((run.trial, step.record_id)) for step in records)
    if not records or first_new is records[0]:
        return 0
    return first_new.step if first_new else None


class _Family:
    def __init__(self) -> None:
        self._spool = Spool()
        self._held: list[tuple[Trajectory, int, int]] = []  # the run without its steps, first step, place in the file
        self._by_id: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def note(self, run: Trajectory) -> None:
        self._by_id[run.trajectory_id].append((run.source_path, run.key))

    def hold(self, run: Trajectory, first_step: int) -> None:
        self.note(run)
        self._held.append((replace(run, steps=()), first_step, self._spool.put(run.steps)))

    def release(self, elsewhere: Elsewhere) -> Iterator[Case]:
        if parent_ids := {run.parent_id for run, _, _ in self._held if run.parent_id is not None}:
            for its_id, source_path, key in elsewhere(parent_ids):
                self._by_id[its_id].append((source_path, key))
        children: defaultdict[str | None, list[tuple[str, int]]] = defaultdict(list)
        for run, _, place in self._held:
            run.parent_key = self._parent_key(run)
            children[run.parent_key].append((run.key, place))
        for run, first_step, place in self._held:
            generation, places = children[run.key], []
            for _ in range(_GENERATIONS):
                places += [its_place for _, its_place in generation]
                generation = [child for key, _ in generation for child in children[key]]
            yield Case(replace(run, steps=self._spool.get(place)), first_step, list(map(self._spool.get, places)))

    def _parent_key(self, child: Trajectory) -> str | None:
        """Ids repeat between jobs, so the nearest file wins."""
        named = [(path, key) for path, key in self._by_id.get(child.parent_id or "", ()) if key != child.key]
        folders = set(Path(child.source_path).parents)
        return max(named, key=lambda each: len(folders.intersection(Path(each[0]).parents)))[1] if named else None
