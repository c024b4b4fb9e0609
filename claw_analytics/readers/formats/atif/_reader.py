"""Harbor's Agent Trajectory Interchange Format."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text
from claw_analytics.readers._records import read_records
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._usage import read_usage
from claw_analytics.readers.formats.atif import _files as files
from claw_analytics.readers.formats.atif._steps import Conversation
from claw_taxonomy import Trajectory

Document = dict[str, Any]
_DEEPEST_SUBAGENT = 20


def _documents(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _runs(
    parts: Sequence[Document | None], name: str, parent_id: str | None, source: Source, line: int | None, depth: int = 0
) -> list[Trajectory]:
    """The run that the parts make up, and then its subagents. None stands for a part that is missing."""
    documents = [part for part in parts if part]
    agent = as_dict(documents[0].get("agent"))
    lists_calls = any(as_dict(step).get("tool_calls") for part in documents for step in as_list(part.get("steps")))
    main = Conversation(agent, lists_calls=lists_calls, is_subagent=parent_id is not None)
    sidechains: dict[str, Conversation] = {}
    for part in parts:
        if part is None:
            main.note_gap()
        for place, step in enumerate(map(as_dict, as_list(as_dict(part).get("steps"))), 1):
            extra, conversation = as_dict(step.get("extra")), main
            if extra.get("is_sidechain") is True:
                sidechain = as_name(extra.get("agent_id")) or "sidechain"
                if sidechain not in sidechains:
                    sidechains[sidechain] = Conversation({}, lists_calls=True, is_subagent=True)
                conversation = sidechains[sidechain]
            if not conversation.add(step):
                source.report(line, f"step {place} skipped: it has no known source")

    runs = [main.transcript.trajectory(source, "atif", name, model=main.model, parent_id=parent_id)]
    for sidechain, each in sidechains.items():
        runs.append(each.transcript.trajectory(source, "atif", f"{name}/{sidechain}", model=each.model, parent_id=name))
    embedded = (child for part in documents for child in as_list(part.get("subagent_trajectories")))
    for place, child in enumerate(map(as_dict, embedded), 1):
        if depth >= _DEEPEST_SUBAGENT:
            source.report(line, f"subagent skipped: nested more than {_DEEPEST_SUBAGENT} deep")
        elif not isinstance(child.get("steps"), list):
            source.report(line, f"subagent {place} skipped: it holds no list of steps")
        elif not _summarizes(child):
            child_name = f"{name}/{as_name(child.get('trajectory_id')) or place}"
            runs += _runs([child], child_name, name, source, line, depth + 1)
    own_steps = [step for run in runs[: 1 + len(sidechains)] for step in run.steps]
    # Prompt tokens should include the cached ones. More cached than that shows a converter that left them out.
    omits_cache = any((step.cached_tokens or 0) > (step.input_tokens or math.inf) for step in own_steps)
    _charge_the_rest(documents[-1], runs)
    for charged in own_steps:
        if omits_cache and charged.cached_tokens:
            charged.input_tokens = (charged.input_tokens or 0) + charged.cached_tokens
    return runs


def _charge_the_rest(document: Document, runs: list[Trajectory]) -> None:
    """The totals also cover calls that have no step, such as those that wrote a summary."""
    totals = {key.removeprefix("total_"): value for key, value in as_dict(document.get("final_metrics")).items()}
    has_relatives_elsewhere = bool(files.subagent_files(document))
    for field, total in read_usage(totals, totals.get("cost_usd")).items():
        counted = sum(getattr(step, field) or 0 for run in runs for step in run.steps)
        if total - counted > 1e-9 and runs[0].steps and not (counted and has_relatives_elsewhere):
            last = runs[0].steps[-1]
            setattr(last, field, (getattr(last, field) or 0) + total - counted)


def _summarizes(document: Document) -> bool:
    return bool(files.SUMMARIZER.search(as_text(as_dict(document.get("agent")).get("name"))))


class AtifReader(Reader):
    formats = ("atif",)
    gathers = Trajectory

    def __init__(self) -> None:
        self._joined: set[Path] = set()
        self._parents = files.Parents()

    def passes_over(self, source: Source) -> bool:
        is_summarizer = "trajectory.summarization-" in source.path.name and files.SUMMARIZER.search(source.name)
        return bool(is_summarizer) or files.is_harbors_own(source.path)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(files.is_atif(document) for value in head for document in _documents(value))

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        return self._read(records, source, None)

    def gather(self, items: Iterable[Trajectory], source: Source) -> Iterator[Trajectory]:
        """A file that others show to be a part of a run, or a subagent, is read again as that."""
        if first := files.first_file(source.path):
            yield from self._join(first, source)
        elif parent_id := self._parents.of(source.path):
            source.problems.clear()
            yield from self._read(read_records(source), source, parent_id)
        else:
            yield from items

    def _read(self, records: Iterable[Record], source: Source, parent_id: str | None) -> Iterator[Trajectory]:
        for line, value in records:
            for document in map(as_dict, _documents(value)):
                if not isinstance(document.get("steps"), list):
                    source.report(line, "record skipped: it holds no list of ATIF steps")
                elif not _summarizes(document):
                    if reference := as_name(document.get("continued_trajectory_ref")):
                        source.report(line, f"the run goes on in {reference[:200]}, which could not be joined to it")
                    yield from _family([document], parent_id, source, line)

    def _join(self, first: Path, source: Source) -> Iterator[Trajectory]:
        """Whichever part is met first stands for the whole run."""
        if first in self._joined:
            return
        self._joined.add(first)
        parts = list(files.parts(first, source.path))
        for path in (path for path, document in parts if document is None):
            source.report(None, f"the run has a gap: {path.name} is missing or cannot be read")
        if start := next((path for path, document in parts if document), None):
            documents = [document for _, document in parts]
            yield from _family(documents, self._parents.of(start), Source(start, source.problems), None)


def _family(
    parts: Sequence[Document | None], parent_id: str | None, source: Source, line: int | None
) -> list[Trajectory]:
    name = files.run_id(next(filter(None, parts)), source)
    return _runs(parts, f"{parent_id}/{source.name}" if parent_id else name, parent_id, source, line)
