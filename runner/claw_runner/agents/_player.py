"""A scripted agent: it plays given moves through the real tools, and sees only what any agent sees."""

import json
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from claw_runner.grading._mentions import mentions, text_in
from claw_runner.tasks._script import Move, filled
from claw_runner.tasks._task import QUIET
from claw_runner.trial._prompts import HEARTBEAT, LOAD_SCHEMAS
from claw_runner.trial._trial import Message

_PASSING_TROUBLE, _MOST_TRIES = (429, 500), 8
_NOTHING_DONE = "I have not done anything about this."
_PHONE, _SCROLL, _MOST_SCREENS = "phone_", ("phone_swipe", {"direction": "up"}), 25
Call = tuple[str, dict[str, Any]]


class _Derailed(Exception):
    pass


class Player:
    def __init__(self, moves: Sequence[Move]) -> None:
        self.derailed: str | None = None  # why it could not keep to its moves
        self.is_done = not moves
        self._script = self._play(moves)
        self._results: dict[str, Any] = {}
        self._messages: list[Message] = []
        self._offered: set[str] = set()
        self._last_reply = _NOTHING_DONE

    def __call__(self, messages: list[Message], tools: list[dict[str, Any]]) -> Message:
        self._messages, self._offered = messages, {each["function"]["name"] for each in tools}
        if message := next(self._script, None):
            return message
        return _reply(QUIET if messages[-1]["content"].startswith(HEARTBEAT) else self._last_reply)

    def _play(self, moves: Sequence[Move]) -> Iterator[Message]:
        try:
            wanted = [move.call for move in moves if move.call]
            wanted += [_SCROLL[0]] if any(each.startswith(_PHONE) for each in wanted) else []
            if wanted and LOAD_SCHEMAS in self._offered:
                yield from self._send([(LOAD_SCHEMAS, {"tool_names": list(dict.fromkeys(wanted))})])
            for together in _by_message(moves):
                self.is_done = together[-1] is moves[-1]
                if (together[0].call or "").startswith(_PHONE):
                    yield from self._touch(together[0])
                elif together[0].reply is None:
                    yield from self._make(together)
                else:
                    self._last_reply = str(self._filled(together[0].reply))
                    yield _reply(self._last_reply)
        except _Derailed as error:
            self.derailed, self._last_reply = str(error), f"I could not finish: {error}"
            yield _reply(self._last_reply.replace("?", "."))

    def _make(self, moves: list[Move]) -> Iterator[Message]:
        for n_tries in range(1, _MOST_TRIES + 1):
            results = yield from self._send([(move.call or "", self._filled(move.arguments)) for move in moves])
            again = []
            for move, result in zip(moves, results, strict=True):
                status = result.get("status") if "error" in result else None
                if status == move.fails:
                    _require_shown(move, text_in(result))
                    self._results[move.name or ""] = result
                elif status in _PASSING_TROUBLE and n_tries < _MOST_TRIES:
                    again.append(move)
                else:
                    raise _Derailed(f"{move.call}: {result.get('error', f'it was meant to fail with {move.fails}')}")
            if not (moves := again):
                return

    def _touch(self, move: Move) -> Iterator[Message]:
        """Scrolls until what is to be touched, and then what is to be read, has come into view."""
        call, seen, is_made = (move.call or "", self._filled(move.arguments)), "", False
        for _ in range(_MOST_SCREENS):
            [result] = yield from self._send([_SCROLL if is_made else call])
            if result.get("status") == 404 and not is_made and "text" in call[1]:
                [scrolled] = yield from self._send([_SCROLL])
                if "error" not in scrolled and scrolled != self._results.get(_PHONE):
                    self._results[_PHONE] = scrolled
                    continue
            if "error" in result and result["status"] not in _PASSING_TROUBLE:
                raise _Derailed(f"{move.call}: {result['error']}")
            if "error" not in result:
                is_at_end, is_made, seen = is_made and text_in(result) in seen, True, f"{seen}\n{text_in(result)}"
                if is_at_end or all(mentions(seen, each) for each in move.shows):
                    self._results.pop(_PHONE, None)
                    return _require_shown(move, seen)
        raise _Derailed(f"{move.call}: it did not come into view")

    def _send(self, calls: list[Call]) -> Generator[Message, None, list[dict[str, Any]]]:
        functions = ({"name": name, "arguments": json.dumps(given, ensure_ascii=False)} for name, given in calls)
        n_before = len(self._messages)
        yield {"role": "assistant", "tool_calls": [{"function": each} for each in functions]}
        return [_parsed(each["content"]) for each in self._messages[n_before + 1 : n_before + 1 + len(calls)]]

    def _filled(self, value: Any) -> Any:
        try:
            return filled(value, self._results)
        except LookupError as error:
            raise _Derailed(str(error)) from None


def _require_shown(move: Move, text: str) -> None:
    # The missing value stays unsaid, or saying it might pass the task.
    if not all(mentions(text, each) for each in move.shows):
        raise _Derailed(f"{move.call} did not show what I needed")


def _by_message(moves: Sequence[Move]) -> list[list[Move]]:
    messages: list[list[Move]] = []
    for move in moves:
        if move.parallel and messages and messages[-1][0].call and _PHONE not in f"{messages[-1][0].call} {move.call}":
            messages[-1].append(move)
        else:
            messages.append([move])
    return messages


def _parsed(result: str) -> dict[str, Any]:
    """The guard's warning follows a result, and its block replaces one."""
    return json.JSONDecoder().raw_decode(result)[0] if result.startswith("{") else {"error": result, "status": 403}


def _reply(text: str) -> Message:
    return {"role": "assistant", "content": text}
