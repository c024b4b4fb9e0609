"""A span's content as parts. It is usually JSON in a string, which a length limit may have cut."""

import json
import re
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_text, parse_json
from claw_analytics.readers._messages import add_message
from claw_analytics.readers._responses import Items, is_item
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.spans._shapes import messages_in, tool_message
from claw_analytics.readers.spans._span import Part
from claw_taxonomy import Kind, Speaker

GAP = Part(Speaker.RUNTIME, Kind.MESSAGE, incomplete=True)

_OPENS_AS_JSON = re.compile(r'\s*(?:\[\s*)*[\[{]\s*"')
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_DECODER = json.JSONDecoder(strict=False)


class _Recorder(Transcript):
    """Takes down what the decoder finds, without making steps of it yet."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[Part] = []

    def say(self, speaker: Speaker, text: str, *, kind: Kind = Kind.MESSAGE, incomplete: bool = False) -> None:
        if text.strip() or incomplete:
            self.parts.append(Part(speaker, kind, text, incomplete=incomplete))

    def call(self, tool: Any, call_id: Any, arguments: Any) -> None:
        self.parts.append(call_part(tool, call_id, arguments))

    def result(self, call_id: Any, text: str, **fields: Any) -> None:
        details = as_dict(fields.get("details"))
        failed = bool(fields.get("flagged") or details.get("exitCode")) or details.get("status") == "error"
        incomplete = bool(fields.get("incomplete")) or _is_cut(text)
        tool = as_name(fields.get("tool"))
        self.parts.append(Part(Speaker.TOOL, Kind.TOOL_RESULT, text, tool, as_name(call_id), failed, incomplete))


def unwrapped(value: Any) -> Any:
    """The value that a string holds as JSON, encoded once or twice; otherwise the string."""
    if isinstance(value, str) and value.startswith('"'):
        try:
            value = _DECODER.decode(value)
        except ValueError:
            return value
    parsed = parse_json(value) if isinstance(value, str) else None
    return value if parsed is None else parsed


def message_parts(content: Any, role: str) -> list[Part]:
    """`role` is "user" for what a model was given, and "assistant" for what it answered."""
    value, rest = unwrapped(content), None
    if isinstance(value, str) and _is_cut(value):
        value, rest = _whole_items(value)
    recorder = _Recorder()
    for message in messages_in(value, role):
        if is_item(message):
            Items(recorder).add(message, 0)
        elif not add_message(recorder, message):
            add_message(recorder, message, speaker=Speaker.RUNTIME)
        if message.get("has_gap") is True:
            recorder.parts.append(GAP)
    # Raw JSON is nobody's words, so no claim is read out of it.
    return recorder.parts if rest is None else [*recorder.parts, GAP._replace(text=as_text(rest))]


def answer_parts(content: Any) -> list[Part]:
    """As `message_parts`, where the content may instead be the model's own structured answer."""
    value = unwrapped(content)
    if parts := message_parts(value, "assistant"):
        return parts
    is_answer = value and as_dict(value).keys().isdisjoint(("role", "choices", "usage", "finish_reason"))
    return [Part(Speaker.AGENT, Kind.MESSAGE, as_text(value))] if is_answer and isinstance(value, dict) else []


def call_part(tool: Any, call_id: Any, arguments: Any) -> Part:
    text = as_text(arguments)
    incomplete = arguments is None or _is_cut(text)
    return Part(Speaker.AGENT, Kind.TOOL_CALL, text, as_name(tool), as_name(call_id), incomplete=incomplete)


def result_part(content: Any) -> Part | None:
    if content is None:
        return None
    value = unwrapped(content)
    message = tool_message(value)
    if message.get("content") is value and not isinstance(value, str):
        message["content"] = content  # there was no wrapper, so the text stays as it was written
    recorder = _Recorder()
    add_message(recorder, message)
    return recorder.parts[0]


def _is_cut(text: str) -> bool:
    """JSON that stops in mid-air. Text that merely starts like JSON goes wrong before its end."""
    if not _OPENS_AS_JSON.match(text):
        return False
    try:
        _DECODER.decode(text)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated") or (error.msg != "Extra data" and len(text) - error.pos < 20)
    except (ValueError, RecursionError):
        return False
    return False


def _whole_items(text: str) -> tuple[list[Any], str]:
    """The messages that end before the cut, and the raw text from there on."""
    items: list[Any] = []
    end = 0
    while gap := _BEFORE_ITEM.match(text, end):
        try:
            item, end = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            break
        items.append(item)
    return items, text[end:].lstrip(", ")
