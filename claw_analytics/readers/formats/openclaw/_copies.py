"""Gathers OpenClaw's sessions from every store, so that each is counted once and linked to its parent."""

import re
import weakref
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from claw_analytics.readers._fields import as_dict, as_name
from claw_analytics.readers._harbor import Harbor
from claw_analytics.readers._source import Source
from claw_analytics.readers._spool import Spool
from claw_analytics.readers.formats.openclaw._session import Conversation
from claw_taxonomy import Step, Trajectory

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(slots=True, eq=False)
class _Copy:
    conversation: Conversation  # without its steps, which wait on disk
    source: Source
    offset: int
    marks: Sequence[int]  # for each step, a hash of what redaction and trimming leave alone
    contents: Sequence[int]


class Sessions:
    """The fullest copy of a session may be in the last file, so none is released until all are read."""

    _of_analysis: ClassVar[weakref.WeakValueDictionary[int, "Sessions"]] = weakref.WeakValueDictionary()

    def __init__(self, inputs: object) -> None:
        self._inputs = inputs  # held so that its id is not reused
        self._spool = Spool()
        self._copies: list[_Copy] = []
        self._keys: dict[str, str] = {}  # by session id
        self._spawners: dict[str, str] = {}  # a subagent's session id, and its parent's

    @classmethod
    def of(cls, source: Source) -> "Sessions":
        """The one that the readers of files and of databases share during an analysis."""
        if (sessions := cls._of_analysis.get(id(source.inputs))) is None:
            sessions = cls._of_analysis[id(source.inputs)] = cls(source.inputs)
        return sessions

    def add(self, conversations: Iterable[Conversation], source: Source) -> None:
        for conversation in conversations:
            steps, offset = conversation.run.steps, self._spool.put(conversation.run.steps)
            bare = replace(conversation, run=replace(conversation.run, steps=()))
            contents = array("q", (hash(step.content) for step in steps))
            self._copies.append(_Copy(bare, source, offset, array("q", _marks(steps)), contents))

    def add_index(self, entries: Iterable[tuple[str, Any]]) -> None:
        """Session keys, each with an entry as in `sessions.json`. A key may repeat, and the earliest come first."""
        known = [(key, as_name(as_dict(entry).get("sessionId")), as_dict(entry)) for key, entry in entries]
        current = {key: session_id for key, session_id, _ in reversed(known) if session_id}
        for key, session_id, entry in known:
            if session_id:
                self._keys[session_id], current[key] = key, session_id
                # `parentSessionKey` is no sign of a subagent: a new chat has it too.
                if parent := current.get(as_name(entry.get("spawnedBy")) or ""):
                    self._spawners.setdefault(session_id, parent)

    def release(self) -> Iterator[Trajectory]:
        copies, self._copies = self._copies, []
        kept = _fullest_copies(copies)
        spawned_in: dict[str, str] = {}
        for conversation in (copy.conversation for copy in kept):
            spawned_in.update(dict.fromkeys(conversation.spawned, conversation.run.trajectory_id))
            self._keys.update(conversation.announced)
        origins = {name for copy in kept for name in _names_in(copy.conversation.forked_from)}
        for copy in sorted(kept, key=_forks_last):
            run = replace(copy.conversation.run, steps=self._spool.get(copy.offset))
            session_id = copy.conversation.session_id
            if not (copy.conversation.forked_from or session_id in origins):
                for step in run.steps:
                    step.record_id = None
            # The spawning call comes first, since `sessions.json` knows only the session that a key has now.
            parent = spawned_in.get(self._keys.get(session_id, "")) or self._spawners.get(session_id)
            run.parent_id = None if parent == run.trajectory_id else parent
            yield run


def _marks(steps: Iterable[Step]) -> Iterator[int]:
    seen: Counter[int] = Counter()
    for step in steps:
        mark = hash((step.time, step.kind, step.tool, step.call_id))
        seen[mark] += 1
        yield hash((mark, seen[mark]))


def _names_in(reference: str | None) -> list[str]:
    name = re.split(r"[\\/]", reference)[-1] if reference else ""
    return [name.partition(".jsonl")[0], *_UUID.findall(name)] if name else []


def _forks_last(copy: _Copy) -> tuple[bool, float]:
    """Shared history is counted in the first run that holds it."""
    started = copy.conversation.run.started_at
    return (True, started.timestamp() if started else 0) if copy.conversation.forked_from else (False, 0)


def _fullest_copies(copies: list[_Copy]) -> list[_Copy]:
    harbor = Harbor([])
    repeats = Counter(copy.conversation.session_id for copy in copies)
    namesakes: defaultdict[tuple[str, str | None], list[_Copy]] = defaultdict(list)
    for copy in copies:
        session_id = copy.conversation.session_id
        # Harbor gives every trial's session the same id.
        trial = harbor.trial_of(copy.source.path) if repeats[session_id] > 1 else None
        namesakes[session_id, trial.name if trial else None].append(copy)
    kept = {copy for group in namesakes.values() for copy in (_distinct(group) if len(group) > 1 else group)}
    return [copy for copy in copies if copy in kept]


def _distinct(namesakes: list[_Copy]) -> Iterator[_Copy]:
    holders: dict[int, tuple[_Copy, int]] = {}  # by mark, the copy that was kept and its content there
    namesakes = sorted(namesakes, key=lambda copy: (-len(copy.marks), copy.conversation.is_redacted))
    for copy in namesakes:
        if not copy.marks and copy is not namesakes[0]:
            continue
        steps = list(zip(copy.marks, copy.contents, strict=True))
        shared = [(*holders[mark], content) for mark, content in steps if mark in holders]
        if len(shared) * 2 <= len(steps) or any(_conflict(copy, other) for other, a, b in shared if a != b):
            for mark, content in steps:
                holders.setdefault(mark, (copy, content))
            yield copy
        elif lacking := len(steps) - len(shared):
            copy.source.report(
                None,
                f"session {copy.conversation.session_id} was read from its fullest copy, in "
                f"{shared[0][0].source.shown_path}, which lacks {lacking} step(s) of this one",
            )


def _conflict(one: _Copy, other: _Copy) -> bool:
    """Whether other words at the same step mean another session. A UUID names one, whose results may be trimmed."""
    is_redacted = one.conversation.is_redacted or other.conversation.is_redacted
    return not is_redacted and not _UUID.fullmatch(one.conversation.session_id)
