"""Reads a fine-tuning file, and refuses a bad row by line and field."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from claw_analytics.readers._fields import parse_json
from claw_runner.trial._prompts import LOAD_SCHEMAS
from claw_runner.trial._toolbox import Definition
from claw_runner.trial._trial import Message
from claw_runner.tuning._offered import loaded_in
from claw_services.core._documents import validated
from claw_taxonomy import InputError


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any]


class _Call(BaseModel):
    id: str = ""
    function: _Function


class _Message(BaseModel):
    role: Literal["system", "user", "assistant", "tool"]
    content: str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    weight: Literal[0, 1] = 1


class _Definition(BaseModel, extra="allow"):
    name: str


class _Tool(BaseModel):
    type: Literal["function"] = "function"
    function: _Definition


class _Row(BaseModel):
    messages: list[_Message]
    tools: list[_Tool] | None = None


class Conversation(NamedTuple):
    source: str
    messages: list[Message]  # as chat templates take them: a call's arguments are an object
    tools: list[Definition]
    turns: list[int]  # the places of the messages to be learnt

    @property
    def task(self) -> str:
        """A row has no field for its task, so the user's first message names it."""
        return next(str(each["content"]) for each in self.messages if each["role"] == "user")

    def tools_at(self, turn: int) -> list[Definition]:
        """In skill mode, only those that had been loaded by then."""
        if not any(each["function"]["name"] == LOAD_SCHEMAS for each in self.tools):
            return self.tools
        names = {LOAD_SCHEMAS, *loaded_in(self.messages[:turn])}
        return [each for each in self.tools if each["function"]["name"] in names]


def read_conversations(path: Path) -> Iterator[Conversation]:
    if not path.is_file():
        raise InputError(f"{path} is not a file; make one with `claw-run export DIR --out FILE.jsonl`")
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield _conversation(line.removeprefix(b"\xef\xbb\xbf"), f"{path}, line {number}")


def _conversation(line: bytes, source: str) -> Conversation:
    row = validated(partial(_Row.model_validate_json, line), source)
    roles = [each.role for each in row.messages]
    turns = [place for place, each in enumerate(row.messages) if each.role == "assistant" and each.weight]
    if not turns or "user" not in roles[: roles.index("assistant")]:
        raise InputError(f"{source}: messages: a row needs a user's message, and then an assistant's to learn")
    return Conversation(
        source, list(map(_message, row.messages)), [each.model_dump() for each in row.tools or ()], turns
    )


def _message(given: _Message) -> Message:
    message: Message = {"role": given.role, "content": given.content or ""}
    if given.tool_calls:
        message["tool_calls"] = list(map(_call, given.tool_calls))
    if given.tool_call_id is not None:
        message["tool_call_id"] = given.tool_call_id
    return message


def _call(given: _Call) -> Message:
    arguments = given.function.arguments
    if isinstance(arguments, str):
        arguments = parsed if isinstance(parsed := parse_json(arguments or "{}"), dict) else {"unreadable": arguments}
    return {"id": given.id, "type": "function", "function": {"name": given.function.name, "arguments": arguments}}
