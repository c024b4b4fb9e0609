"""Rollouts of Codex CLI."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_name, as_time
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._spool import Spool
from claw_analytics.readers.formats.codex._home import Homes
from claw_analytics.readers.formats.codex._rollout import Rollout, is_early_header, rollouts
from claw_analytics.readers.formats.codex._steps import Steps
from claw_taxonomy import Speaker, Trajectory

_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_INDEX_KEYS = ({"session_id", "ts", "text"}, {"id", "thread_name", "updated_at"})


def _is_rollout_line(record: dict[str, Any]) -> bool:
    is_wrapped = record.get("type") in _LINE_TYPES and isinstance(record.get("payload"), dict)
    return is_wrapped or record == {"record_type": "state"} or (is_early_header(record) and "instructions" in record)


def _parent_of(meta: dict[str, Any]) -> str | None:
    """A fork is a person's own session, and has no parent in this sense."""
    subagent = as_dict(meta.get("source")).get("subagent")
    spawn = as_dict(as_dict(subagent).get("thread_spawn"))
    others = (meta.get("parent_thread_id"), meta.get("forked_from_id")) if subagent else ()
    return as_name(spawn.get("parent_thread_id"), *others)


def _lineage(rollout: Rollout) -> tuple[str, str] | None:
    """Its own id, and the oldest that it names."""
    own = as_name(rollout.metas[0].get("id")) if rollout.metas else None
    if own is None:
        return None
    # A resumed session repeats its own metadata, after any that it copied.
    oldest = next((meta for meta in reversed(rollout.metas) if as_name(meta.get("id")) != own), rollout.metas[0])
    return own, as_name(oldest.get("forked_from_id"), oldest.get("id")) or own


class _Read(NamedTuple):
    run: Trajectory
    lineage: tuple[str, str] | None
    is_offshoot: bool


class CodexReader(Reader):
    formats = ("codex",)
    is_event_log = True
    gathers = _Read

    def __init__(self) -> None:
        self._homes = Homes()
        self._spool = Spool()
        self._offshoots: list[tuple[Trajectory, int]] = []
        self._roots: dict[str, str] = {}  # for a fork, the first session of its line

    def passes_over(self, source: Source) -> bool:
        return self._homes.keeps(source)

    def recognises(self, head: Sequence[Any]) -> bool:
        records = list(map(as_dict, head))
        return any(map(_is_rollout_line, records)) or any(set(record) in _INDEX_KEYS for record in records[:1])

    def read(self, records: Iterable[Record], source: Source) -> Iterator[_Read]:
        for rollout in rollouts(records, source):
            meta = next(iter(rollout.metas), {})
            is_subagent = "subagent" in as_dict(meta.get("source"))
            transcript = Steps(rollout, is_subagent=is_subagent).transcript
            first = next((step for step in transcript.steps if step.speaker is not Speaker.SYSTEM), None)
            if first and first.speaker is Speaker.AGENT and first.step:
                transcript.steps[first.step - 1].incomplete = True  # the prompt that followed it is lost
            run = transcript.trajectory(
                source,
                "codex",
                meta.get("id"),
                model=rollout.model,
                parent_id=_parent_of(meta),
                started_at=as_time(meta.get("timestamp")),
            )
            is_fork = meta.get("forked_from_id") or any(each.get("id") != meta.get("id") for each in rollout.metas)
            yield _Read(run, _lineage(rollout), bool(is_subagent or is_fork))

    def gather(self, items: Iterable[_Read], source: Source) -> Iterator[Trajectory]:
        for run, lineage, is_offshoot in items:
            root = None
            if lineage:
                own, oldest = lineage
                root = self._roots[own] = self._roots.get(oldest, oldest)
            for step in run.steps:
                step.record_id = root and step.record_id and f"{root}/{step.record_id}"
            if not run.steps:  # Codex saves a session that was opened and closed, too
                continue
            if is_offshoot:
                self._offshoots.append((replace(run, steps=()), self._spool.put(run.steps)))
            else:
                yield run

    def finish(self) -> Iterator[Trajectory]:
        """Shared history counts in the first run that holds it, and an archived fork is met before its original."""
        offshoots, self._offshoots = self._offshoots, []
        for run, place in sorted(offshoots, key=lambda each: str(each[0].started_at)):
            yield replace(run, steps=self._spool.get(place))
