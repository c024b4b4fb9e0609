"""One conversation and its file. The file is the truth, and what is in memory can be rebuilt from it at any time."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException

from claw_analytics.guard._conversation import Conversation, Message
from claw_analytics.guard._decision import Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard.service._record import Journal
from claw_analytics.guard.service._schemas import Counts
from claw_analytics.readers._fields import as_dict, as_list
from claw_analytics.readers._source import Source
from claw_analytics.readers.formats._guard_log import entries, whole_lines
from claw_taxonomy import InputError

_log = logging.getLogger(__name__)


class _Memory:
    def __init__(self, settings: Settings) -> None:
        self.conversation = Conversation(settings)
        self.digests: list[bytes] = []  # of the observed messages, to tell a retry from a disagreement
        self.tools_digest = b""
        self.spoken: Counter[str] = Counter()

    def apply(self, entry: dict[str, Any]) -> list[Decision]:
        """The one way that an entry takes effect, whether it has just arrived or is being read back."""
        if "tools" in entry:
            self.conversation.declare_tools(entry["tools"])
            self.tools_digest = _digest(entry["tools"])
        if "checked" in entry:
            return [self.conversation.check(list(map(as_dict, as_list(entry["checked"]))))]
        messages = list(map(as_dict, as_list(entry.get("observed"))))
        decisions = self.conversation.observe(messages)
        self.digests += map(_digest, messages)
        return [decision for _, decision in decisions]


class RecordedConversation:
    """Its methods block, and its callers must take turns. One that raises has changed nothing."""

    def __init__(self, conversation_id: str, journal: Journal, settings: Settings) -> None:
        self._id, self._journal, self._settings = conversation_id, journal, settings
        self._memory: _Memory | None = None
        self._size = 0  # of the file, when it and the memory last agreed

    @property
    def is_worth_keeping(self) -> bool:
        return self._memory is not None and self._size > 0

    def counts(self) -> Counts:
        memory = self._loaded()
        if not (memory.digests or memory.tools_digest or memory.spoken):
            raise HTTPException(404, "nothing is recorded for this conversation")
        return self._counts(memory)

    def observe(self, messages: list[Message], tools: Any, index: int | None) -> tuple[Counts, list[Decision]]:
        """Also returns what `check` would have said of the agent's new messages."""
        memory = self._loaded()
        messages = messages if index is None else _not_yet_observed(messages, index, memory.digests)
        memory.conversation.draft(messages)
        entry = {**_if_changed(tools, memory), **({"observed": messages} if messages else {})}
        if not entry:
            return self._counts(memory), []
        with self._changing():
            decisions = memory.apply(entry)
            self._journal.append({"conversation": self._id, **entry})
        return self._counts(memory), decisions

    def check(self, messages: list[Message], tools: Any) -> Decision:
        memory = self._loaded()
        memory.conversation.draft(messages)
        entry = _if_changed(tools, memory)
        with self._changing():
            [decision] = memory.apply({**entry, "checked": messages})
            if decision.action != "allow":  # the user's go-ahead will clear it, so it is part of the state
                entry |= {"checked": messages, "decision": decision.to_dict()}
                memory.spoken[decision.action] += 1
            if entry:
                self._journal.append({"conversation": self._id, **entry})
        return decision

    def _counts(self, memory: _Memory) -> Counts:
        warned, blocked = memory.spoken["warn"], memory.spoken["block"]
        return Counts(conversation=self._id, n_messages=len(memory.digests), n_warned=warned, n_blocked=blocked)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """The memory is given up unless the block ends well, since it may be ahead of the file."""
        memory, self._memory = self._memory, None
        yield
        self._memory, self._size = memory, self._journal.size()

    def _loaded(self) -> _Memory:
        size = self._journal.size()
        if self._memory is None or size != self._size:  # an operator may have deleted the file
            self._memory = None
            self._memory, self._size = self._rebuilt() if size else _Memory(self._settings), size
        return self._memory

    def _rebuilt(self) -> _Memory:
        memory, source = _Memory(self._settings), Source(self._journal.path, [])
        self._journal.settle()
        for line, entry in entries(whole_lines(source), source):
            try:
                memory.apply(entry)
            except InputError as error:
                if is_a_checks_fault(error):
                    raise
                source.report(line, "line skipped: it holds a message that cannot be read")
            if "decision" in entry:
                memory.spoken[str(as_dict(entry["decision"]).get("action"))] += 1
        for problem in source.problems:
            _log.warning("%s, line %s: %s", *problem)
        return memory


def is_a_checks_fault(error: InputError) -> bool:
    """Whether a check from the user's config raised, which is no fault of the request."""
    return error.__cause__ is not None


def _not_yet_observed(messages: list[Message], index: int, observed: Sequence[bytes]) -> list[Message]:
    if index > len(observed):
        raise HTTPException(409, f"`index` is {index}, but only {len(observed)} message(s) have been observed")
    for place, (message, digest) in enumerate(zip(messages, observed[index:], strict=False), index):
        if _digest(message) != digest:
            raise HTTPException(409, f"message {place} was observed before, with other content")
    return messages[len(observed) - index :]


def _if_changed(tools: Any, memory: _Memory) -> dict[str, Any]:
    """Clients send the same long definitions with every request."""
    return {"tools": tools} if tools and _digest(tools) != memory.tools_digest else {}


def _digest(value: Any) -> bytes:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=16).digest()
