"""Server-sent events, read a chunk at a time and written back."""

import json
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]


class Events:
    """The SDK's decoder pulls its bytes. A stream that the agent is reading has to be pushed."""

    def __init__(self) -> None:
        self._line: list[bytes] = []
        self._data: list[bytes] = []
        self._after_return = False

    def feed(self, chunk: bytes) -> list[Json]:
        """The events that this chunk completes, of those that are JSON objects."""
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        events = []
        for piece in chunk.splitlines(keepends=True):
            self._line.append(piece)
            if not piece.endswith((b"\r", b"\n")):
                continue
            line, self._line = b"".join(self._line).rstrip(b"\r\n"), []
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif not line and self._data:
                events += json_objects(b"\n".join(self._data))
                self._data = []
        return events

    def flush(self) -> list[Json]:
        return self.feed(b"\n\n\n")


def json_objects(text: bytes) -> list[Json]:
    """The one object that the text holds, if it holds one."""
    try:
        value = json.loads(text)
    except ValueError:
        return []
    return [value] if isinstance(value, dict) else []


def encode(events: Iterable[Json], *, named: bool) -> bytes:
    """The Responses API names its events. Chat does not, and marks the end."""
    if named:
        return "".join(f"event: {event.get('type')}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
    return "".join([*(f"data: {json.dumps(event)}\n\n" for event in events), "data: [DONE]\n\n"]).encode()
