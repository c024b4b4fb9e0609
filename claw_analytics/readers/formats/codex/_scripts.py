"""Code mode: the model writes JavaScript for a tool called `exec`, and the real calls are inside it."""

import json
import re
from collections import defaultdict, deque
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_text
from claw_analytics.readers._messages import flatten
from claw_analytics.readers._responses import without_media
from claw_analytics.readers.formats.codex._tools import SHELLS, Output, command_of, event_details, fields_of

# A literal that is never closed runs to the end, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""(?xs) //[^\n]* | /\*.*?(?:\*/|\Z) | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | `(?:\\.|[^`\\])*+`?
    | -?\d+\.\d+ | -?[\w$]+ | \S"""
)
_ESCAPE = re.compile(r"(?s)\\(u[0-9a-fA-F]{4}|.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_SCALAR = re.compile(r"true|false|null|-?(?:0|[1-9]\d{0,18})(?:\.\d+)?")
_DEEPEST = 20
RUN_ITEMS = ("CommandExecution", "FileChange", "McpToolCall")


class InnerCall(NamedTuple):
    name: str
    arguments: Any
    ran: dict[str, Any] = {}  # noqa: RUF012  # Codex's own record of the call; never changed

    @property
    def output(self) -> Output:
        if not self.ran:
            return Output("", {"status": "running"})  # nothing says whether the script got this far
        shown = self.ran.get("aggregated_output") or self.ran.get("error")
        shown = shown or without_media(as_dict(self.ran.get("result")).get("content"))
        text, has_media = flatten(shown or as_text(self.ran.get("stdout")) + as_text(self.ran.get("stderr")))
        return Output(text, event_details(self.ran), has_media)


def inner_calls(script: str, ran: list[dict[str, Any]]) -> list[InnerCall]:
    """The calls written in the script, joined with the records of those that ran. A loop runs more than it shows."""
    written = _written_calls(script)
    waiting: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for place, call in enumerate(written):
        waiting[_identity(call)].append(place)
    calls: list[list[InnerCall]] = [[] for _ in written]
    extra, latest = [], {}
    for actual in map(_as_call, ran):
        name, command = _identity(actual)
        key = (name, command) if (name, command) in waiting else (name, "")
        if waiting.get(key):
            latest[key] = waiting[key].popleft()
        if key not in latest:
            extra.append(actual)
            continue
        call = written[latest[key]]
        is_literal = key[1] or (name != "shell" and call.arguments)
        calls[latest[key]].append(call._replace(ran=actual.ran) if is_literal else actual)
    return [each for call, runs in zip(written, calls, strict=True) for each in runs or [call]] + extra


def _identity(call: InnerCall) -> tuple[str, str]:
    return ("shell", command_of(fields_of(call.arguments))) if call.name in SHELLS else (call.name, "")


def _as_call(item: dict[str, Any]) -> InnerCall:
    if item["type"] == "CommandExecution":
        return InnerCall("exec_command", {"cmd": command_of(item)}, item)
    if item["type"] == "FileChange":
        changes = as_dict(item.get("changes"))
        return InnerCall("apply_patch", {"path": next(iter(changes), None), "patch": as_text(changes)}, item)
    return InnerCall(f"mcp__{item.get('server')}__{item.get('tool')}", item.get("arguments"), item)


def _written_calls(script: str) -> list[InnerCall]:
    return _Script([token for token in _TOKEN.findall(script) if not token.startswith(("//", "/*"))]).calls


class _Script:
    """Reads literals, and constants that hold them. Whatever would have to be computed is left out."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens, self._place = tokens, 0
        self._constants: dict[str, Any] = {}
        self.calls: list[InnerCall] = []
        while self._place < len(tokens):
            match tokens[self._place : self._place + 4]:
                case ["tools", ".", name, "("]:
                    self._place += 4
                    self.calls.append(InnerCall(name, self._value(0)))
                case ["const", name, "=", first] if first != "tools":
                    self._place += 3
                    self._constants[name] = self._value(0) if first[0] in "\"'`" else None
                case _:
                    self._place += 1

    def _peek(self) -> str:
        return self._tokens[self._place] if self._place < len(self._tokens) else ""

    def _take(self) -> str:
        token = self._peek()
        self._place += 1
        return token

    def _value(self, depth: int) -> Any:
        if self._peek() in ("", "tools", ")") or depth > _DEEPEST:
            return None
        token = self._take()
        if token == "{":
            value: Any = self._object(depth)
        elif token == "[":
            value = self._array(depth)
        elif token[0] in "\"'`":
            value = None if token[0] == "`" and "${" in token else _unquoted(token)
        else:
            # Each constant is used once, or a short script could stand for a huge one.
            value = json.loads(token) if _SCALAR.fullmatch(token) else self._constants.pop(token, None)
        return None if self._peek() in ("+", ".", "(", "[", "?") else value

    def _object(self, depth: int) -> dict[str, Any]:
        fields = {}
        while self._peek() not in ("", "}", "tools"):
            key = self._take()
            if self._peek() == ":":
                self._take()
                fields[_unquoted(key) if key[0] in "\"'" else key] = self._value(depth + 1)
            else:
                fields[key] = self._constants.pop(key, None)
            self._skip_to_next()
        self._place += self._peek() == "}"
        return {key: value for key, value in fields.items() if value is not None}

    def _array(self, depth: int) -> list[Any]:
        values = []
        while self._peek() not in ("", "]", "}", ")", "tools") and depth < _DEEPEST:
            values.append(self._value(depth + 1))
            self._skip_to_next()
        self._place += self._peek() == "]"
        return values

    def _skip_to_next(self) -> None:
        """Past the rest of an expression and its comma, or up to the bracket that ends the list."""
        open_brackets = 0
        while (token := self._peek()) not in ("", "tools") and (open_brackets or token not in ("}", "]")):
            self._take()
            if token == "," and not open_brackets:
                return
            open_brackets = max(0, open_brackets + (token in ("(", "[", "{")) - (token in (")", "]", "}")))


def _unquoted(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPES.get(escape[1], escape[1])

    return _ESCAPE.sub(character, literal[1:].removesuffix(literal[0]))
