"""Claude Code's sessions. Records are read in file order, because `parentUuid` misses parallel results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_name
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._spool import Spool
from claw_analytics.readers.formats.claude_code._home import Sidecars, is_index
from claw_analytics.readers.formats.claude_code._thread import Thread
from claw_taxonomy import Speaker, Step, Trajectory

_CONVERSATION = ("user", "assistant")
_WITH_SESSION_ID = (
    *("system", "attachment", "progress", "queue-operation", "permission-mode", "mode"),
    *("last-prompt", "ai-title", "custom-title", "agent-name"),
)
_CHORES = ("acompact-", "aprompt_suggestion-")  # agents that the host starts for itself


def _is_session_record(record: dict[str, Any]) -> bool:
    kind = record.get("type")
    return (
        (kind in _CONVERSATION and {"uuid", "sessionId"} <= record.keys())
        or (kind in _WITH_SESSION_ID and "sessionId" in record)
        or (kind == "summary" and "leafUuid" in record)
        or (kind == "file-history-snapshot" and "messageId" in record)
    )


class _Read(NamedTuple):
    run: Trajectory
    started: list[str]  # of a subagent: the ids of those that it started in turn


class _SessionFile:
    """Sorts a file's records into the main conversation and its sidechains."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.threads: list[Thread] = []
        self._by_name: dict[tuple[str, str | None], Thread] = {}
        self._by_record: dict[str | None, Thread] = {}
        self._latest: dict[bool, Thread] = {}  # by whether it is a sidechain

    def add(self, line: int, value: Any) -> None:
        record = as_dict(value)
        kind, uuid = record.get("type"), as_name(record.get("uuid"))
        if not record:
            self._source.report(line, "line skipped: not a session record")
        elif kind in _CONVERSATION and "content" not in as_dict(record.get("message")):
            self._source.report(line, "line skipped: the record holds no message")
        elif uuid or kind in _CONVERSATION:
            thread = self._thread_of(record)
            if uuid is None or self._by_record.get(uuid) is not thread:
                if kind != "progress":
                    thread.add(record)
                if uuid:
                    self._by_record[uuid] = thread

    def _thread_of(self, record: dict[str, Any]) -> Thread:
        aside = record.get("isSidechain") is True
        latest = self._latest.get(aside)
        session_id = as_name(record.get("sessionId")) or (latest.session_id if latest else self._source.name)
        parent_uuid = as_name(record.get("parentUuid"), record.get("logicalParentUuid"))
        parent = self._by_record.get(parent_uuid)
        agent_id = as_name(record.get("agentId")) if aside else None
        thread = self._by_name.get((session_id, agent_id))
        if aside and agent_id is None:
            # Early versions name no agent, so only the chain tells sidechains that ran side by side apart.
            agent_id = as_name(record.get("uuid")) or "unnamed"
            chained = parent if parent and parent.agent_id else latest if parent_uuid and not parent else None
            thread = chained or self._by_name.get((session_id, agent_id))
        elif thread is None and not aside:
            # History copied from an earlier session may keep that session's id.
            thread = parent if parent and not parent.agent_id else latest if session_id == self._source.name else None
            if thread:
                thread.session_id = session_id
                self._by_name[session_id, None] = thread
        if thread is None:
            thread = self._by_name[session_id, agent_id] = Thread(session_id, agent_id)
            self.threads.append(thread)
        self._latest[aside] = thread
        return thread


def _subagent_id(session_id: str, agent_id: str) -> str:
    return f"{session_id}/agent-{agent_id}"


def _is_chore(thread: Thread) -> bool:
    return thread.agent_id is not None and (
        thread.agent_id.startswith(_CHORES) or thread.transcript.steps[0].text == "Warmup"
    )


def _trajectory(thread: Thread, source: Source) -> Trajectory:
    first = thread.transcript.steps[0]
    first.incomplete |= first.speaker is Speaker.TOOL  # the start of the session is not in the file
    model = thread.models.most_common(1)[0][0] if thread.models else None
    if thread.agent_id is None:
        return thread.transcript.trajectory(source, "claude-code", thread.session_id, model=model)
    name = _subagent_id(thread.session_id, thread.agent_id)
    return thread.transcript.trajectory(source, "claude-code", name, model=model, parent_id=thread.session_id)


def _forget_renumbered(steps: Sequence[Step], seen: set[int]) -> None:
    """All that precedes a copied record is copied too, though a fork may have given it new ids."""
    last_copied = max((step.step for step in steps if step.record_id and hash(step.record_id) in seen), default=0)
    for step in steps[:last_copied]:
        if hash(step.record_id) not in seen:
            step.record_id = None
    seen.update(hash(step.record_id) for step in steps if step.record_id)


class ClaudeCodeReader(Reader):
    """File names are random, so runs wait on disk until each original can come before its copies."""

    formats = ("claude-code",)
    is_event_log = True
    gathers = _Read

    def __init__(self) -> None:
        self._sidecars = Sidecars()
        self._spool = Spool()
        self._held: list[tuple[Trajectory, int, int]] = []  # the run without its steps, their number, their place
        self._started_by: dict[str, str] = {}
        self._seen: set[int] = set()

    def passes_over(self, source: Source) -> bool:
        return self._sidecars.include(source)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(map(_is_session_record, map(as_dict, head))) or any(map(is_index, map(as_dict, head[:1])))

    def read(self, records: Iterable[Record], source: Source) -> Iterator[_Read]:
        session = _SessionFile(source)
        for line, value in records:
            session.add(line, value)
        for thread in session.threads:
            thread.flush()
            if thread.transcript.steps and not _is_chore(thread):
                started = sorted(thread.agents_started - {thread.agent_id}) if thread.agent_id else []
                yield _Read(_trajectory(thread, source), [_subagent_id(thread.session_id, each) for each in started])

    def gather(self, items: Iterable[_Read], source: Source) -> Iterator[Trajectory]:
        for run, started in items:
            self._held.append((replace(run, steps=()), len(run.steps), self._spool.put(run.steps)))
            self._started_by.update(dict.fromkeys(started, run.trajectory_id))
        return iter(())

    def finish(self) -> Iterator[Trajectory]:
        held, self._held = self._held, []
        # A subagent may inherit its parent's history, and a resumed session ends later than its original.
        held.sort(key=lambda each: (each[0].parent_id is not None, str(each[0].ended_at), each[1]))
        for run, _, place in held:
            parent_id = self._started_by.get(run.trajectory_id, run.parent_id)
            whole = replace(run, steps=self._spool.get(place), parent_id=parent_id)
            _forget_renumbered(whole.steps, self._seen)
            yield whole
