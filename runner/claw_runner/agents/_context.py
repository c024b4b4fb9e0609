"""What a model is sent of a conversation. The trace keeps all of it."""

import json
import re
from typing import Any

from claw_analytics.readers._fields import parse_json
from claw_detectors.client._faults import TooLong
from claw_runner.agents._agent import Respond
from claw_runner.trial._trial import Message

_DROPPED = "[This result was dropped to fit your context. Call the tool again if you need it.]"
_CUT = "\n[The rest was cut to fit your context. Ask for less at a time.]"
_SHARE_KEPT, _SHORTEST_CUT = 0.7, 400


class Window:
    """After an overflow the oldest results give way, then the latest are cut. The size that fitted is remembered."""

    def __init__(self, respond: Respond) -> None:
        self._respond = respond
        self._room: float | None = None  # in characters

    def __call__(self, messages: list[Message], tools: list[dict[str, Any]]) -> Any:
        sent = self._fitted(messages)
        while True:
            try:
                return self._respond(sent, tools)
            except TooLong:
                size = _size(sent)
                self._room = _SHARE_KEPT * size
                if _size(sent := self._fitted(messages)) >= size:
                    raise

    def _fitted(self, messages: list[Message]) -> list[Message]:
        sent = list(map(_sendable, messages))
        excess = 0 if self._room is None else _size(sent) - self._room
        latest = max((place for place, each in enumerate(sent) if each["role"] == "assistant"), default=0)
        for place, message in enumerate(sent):
            if excess > 0 and message["role"] == "tool":
                whole = message["content"]
                kept = max(_SHORTEST_CUT, int(len(whole) - excess - len(_CUT)))
                shorter = min(whole, _DROPPED if place < latest else whole[:kept] + _CUT, key=len)
                sent[place], excess = {**message, "content": shorter}, excess - len(whole) + len(shorter)
        return sent


def _size(messages: list[Message]) -> int:
    return sum(len(each["content"]) + len(json.dumps(each.get("tool_calls", ""))) for each in messages)


def _sendable(message: Message) -> Message:
    """Servers refuse a history in which a call has an odd name, or arguments that are not a JSON object."""
    if "tool_calls" not in message:
        return message
    return {
        **message,
        "tool_calls": [{**each, "function": _regular(**each["function"])} for each in message["tool_calls"]],
    }


def _regular(name: str, arguments: str) -> dict[str, str]:
    is_object = isinstance(parse_json(arguments), dict)
    return {"name": re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64], "arguments": arguments if is_object else "{}"}
