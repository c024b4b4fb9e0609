"""Tells whether two spans speak of the same message or call. Ids are often absent, reused or rewritten."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from claw_analytics.readers._fields import parse_json
from claw_analytics.readers.spans._span import Part, Span
from claw_taxonomy import Kind


@dataclass(slots=True, eq=False)
class Call:
    call_id: str  # made up where the trace has none
    message: int
    span: Span | None = None


class Memory:
    """Counts what the conversation already holds, since a person or a model may well say the same thing twice."""

    def __init__(self) -> None:
        self._held: Counter[Hashable] = Counter()
        self._keys: dict[Part, list[Hashable]] = {}

    def keys(self, part: Part) -> list[Hashable]:
        """The surest first."""
        if part not in self._keys:
            by_id: list[Hashable] = [(part.call_id, part.tool)] if part.kind is Kind.TOOL_CALL and part.call_id else []
            self._keys[part] = [*by_id, _gist(part)]
        return self._keys[part]

    def note(self, part: Part) -> None:
        self._held.update(self.keys(part))

    def knows(self, history: Iterable[Part]) -> list[bool]:
        met: Counter[Hashable] = Counter()
        known = []
        for keys in map(self.keys, history):
            met.update(keys)
            known.append(any(met[key] <= self._held[key] for key in keys))
        return known


class CallQueue:
    """Calls that wait for something, each filed under several keys. Under any key, the latest message wins."""

    def __init__(self) -> None:
        self._by_key: defaultdict[Hashable, deque[Call]] = defaultdict(deque)
        self._waiting: set[Call] = set()

    def add(self, call: Call, *keys: Hashable) -> None:
        self._waiting.add(call)
        for queue in (self._by_key[key] for key in keys):
            if queue and queue[0].message != call.message:
                queue.clear()
            queue.append(call)

    def take(self, *keys: Hashable) -> Call | None:
        for queue in filter(None, map(self._by_key.get, keys)):
            while queue:
                if self.remove(call := queue.popleft()):
                    return call
        return None

    def remove(self, call: Call) -> bool:
        was_waiting = call in self._waiting
        self._waiting.discard(call)
        return was_waiting


def _gist(part: Part) -> Hashable:
    """Clients change spacing and key order when they send the history back."""
    if part.kind is Kind.TOOL_RESULT:
        return part.kind, part.call_id, part.text
    arguments = parse_json(part.text) if part.kind is Kind.TOOL_CALL else None
    text = part.text if arguments is None else json.dumps(arguments, sort_keys=True)
    return part.speaker, part.kind, part.tool, hash("".join(text.split()))
