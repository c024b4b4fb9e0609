"""Writes one long session of made-up work, a record at a time, so that it may be larger than memory."""

import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice, product
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

Record = dict[str, Any]

_START = datetime(2026, 1, 5, 9, tzinfo=UTC)
_MODEL = "made-up-model"
_SYLLABLES = "ba ce di fo gu ha ji ko lu me ni po ra se ti vo wa xe yo zu".split()
_VOCABULARY, _DISTINCT_LINES, _LINE_LENGTH = 6_000, 60_000, 60
_CALLS_PER_TURN = 9


class _Said(NamedTuple):
    role: str
    text: str


class _Call(NamedTuple):
    id: str
    tool: str
    arguments: dict[str, str]
    result: str
    failed: bool = False


class _Work:
    """Turns of a request, nine calls and a reply. Each edit follows a read of its file, and some tests fail."""

    def __init__(self, result_size: int, seed: int, non_ascii: bool) -> None:
        self._random = random.Random(seed)
        self._result_size, self._margin = result_size, "→" if non_ascii else "\t"
        self._words = self._random.sample(["".join(each) for each in product(_SYLLABLES, repeat=3)], _VOCABULARY)
        self._weights = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
        self._lines: dict[int, str] = {}

    def events(self, n_steps: int) -> Iterator[_Said | _Call]:
        """A call and its result are two steps."""
        for turn_start in range(0, n_steps, 2 * _CALLS_PER_TURN + 2):
            n_calls = min(_CALLS_PER_TURN, (n_steps - turn_start - 2) // 2)
            paths = ["/repo/{}/{}_{}.py".format(*self._some_words(3)) for _ in range(_CALLS_PER_TURN // 3)]
            yield _Said("user", f"Please mend {' '.join(self._some_words(4))} in {', '.join(paths)}.")
            if n_calls >= 0:
                yield from islice((call for path in paths for call in self._mending(path)), n_calls)
                yield _Said("assistant", f"I updated {paths[0]}, and all the tests pass.")

    def uuid(self) -> str:
        return str(UUID(int=self._random.getrandbits(128), version=4))

    def _mending(self, path: str) -> Iterator[_Call]:
        yield self._call("Read", {"file_path": path}, text := self._text())
        old = text.partition(self._margin)[2].partition("\n")[0]
        yield self._call("Edit", {"file_path": path, "old_string": old, "new_string": self._line()}, self._text())
        yield self._call("Bash", {"command": f"pytest {path}"}, self._text(), failed=self._random.random() < 0.1)

    def _call(self, tool: str, arguments: dict[str, str], result: str, *, failed: bool = False) -> _Call:
        return _Call(f"toolu_{self._random.getrandbits(96):024x}", tool, arguments, result, failed)

    def _some_words(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def _line(self) -> str:
        """Lines recur, as in a repository, but too far apart to help compression."""
        if (which := self._random.randrange(_DISTINCT_LINES)) not in self._lines:
            self._lines[which] = "{}_{} = {}.{}({}, {number})  # {} {} {}".format(*self._some_words(8), number=which)
        return self._lines[which]

    def _text(self) -> str:
        numbers = range(1, self._result_size // _LINE_LENGTH + 2)
        return "\n".join([f"{number}{self._margin}{self._line()}" for number in numbers])[: self._result_size]


def write_claude_code_session(
    path: Path, n_steps: int, result_size: int, *, seed: int = 0, non_ascii: bool = False
) -> Path:
    """`result_size` is in characters. Claude Code stores each result twice, so a step takes about as many bytes.

    With `non_ascii`, every result holds an arrow, and Python then keeps two bytes for each of its characters.
    """
    work = _Work(result_size, seed, non_ascii)
    records = (record for event in work.events(n_steps) for record in _claude_code_records(event))
    return _write(path, _chained(records, work, "uuid", "parentUuid", sessionId=work.uuid(), isSidechain=False))


def _claude_code_records(event: _Said | _Call) -> Iterator[Record]:
    if isinstance(event, _Said):
        yield {"type": event.role, "message": {"role": event.role, "content": event.text}}
        return
    use = {"type": "tool_use", "id": event.id, "name": event.tool, "input": event.arguments}
    reply = {"id": f"msg_{event.id}", "role": "assistant", "model": _MODEL, "content": [use]}
    yield {"type": "assistant", "message": {**reply, "usage": {"input_tokens": 900, "output_tokens": 60}}}
    result = {"type": "tool_result", "tool_use_id": event.id, "content": event.result, "is_error": event.failed}
    outcome = {"stdout" if event.tool == "Bash" else "content": event.result}
    yield {"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": outcome}


def write_openclaw_session(
    path: Path, n_steps: int, result_size: int, *, seed: int = 0, non_ascii: bool = False
) -> Path:
    """As `write_claude_code_session`, but each result is stored once."""
    work = _Work(result_size, seed, non_ascii)
    messages = (message for event in work.events(n_steps) for message in _openclaw_messages(event))
    entries = _chained(({"type": "message", "message": each} for each in messages), work, "id", "parentId")
    return _write(path, [{"type": "session", "version": 3, "id": work.uuid()}], entries)


def _openclaw_messages(event: _Said | _Call) -> Iterator[Record]:
    if isinstance(event, _Said):
        yield {"role": event.role, "content": [{"type": "text", "text": event.text}]}
        return
    call = {"type": "toolCall", "id": event.id, "name": event.tool, "arguments": event.arguments}
    yield {"role": "assistant", "model": _MODEL, "content": [call]}
    content = [{"type": "text", "text": event.result}]
    yield {"role": "toolResult", "toolCallId": event.id, "content": content, "isError": event.failed}


def write_codex_session(path: Path, n_steps: int, result_size: int, *, seed: int = 0, non_ascii: bool = False) -> Path:
    """As `write_claude_code_session`, but each result is stored once."""
    work = _Work(result_size, seed, non_ascii)
    items = (item for event in work.events(n_steps) for item in _codex_items(event))
    lines = ({"timestamp": _time(place), "type": "response_item", "payload": item} for place, item in enumerate(items))
    return _write(path, [{"timestamp": _time(0), "type": "session_meta", "payload": {"id": work.uuid()}}], lines)


def _codex_items(event: _Said | _Call) -> Iterator[Record]:
    if isinstance(event, _Said):
        yield {"type": "message", "role": event.role, "content": [{"type": "input_text", "text": event.text}]}
        return
    yield {"type": "function_call", "call_id": event.id, "name": event.tool, "arguments": json.dumps(event.arguments)}
    output = f"Exit code: {event.failed:d}\nWall time: 0.1 seconds\nOutput:\n{event.result}"
    yield {"type": "function_call_output", "call_id": event.id, "output": output}


def _chained(records: Iterable[Record], work: _Work, own_key: str, parent_key: str, **fields: Any) -> Iterator[Record]:
    latest = None
    for place, record in enumerate(records):
        yield {parent_key: latest, own_key: (latest := work.uuid()), "timestamp": _time(place), **fields, **record}


def _time(place: int) -> str:
    return (_START + timedelta(seconds=place)).isoformat()


def _write(path: Path, *parts: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for records in parts:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path
