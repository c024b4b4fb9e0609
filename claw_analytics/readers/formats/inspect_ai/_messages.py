"""Reshapes Inspect's messages into ones that the decoder knows."""

from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import Kind, Speaker

_ATTACHMENT = "attachment://"
_MEDIA = ("image", "audio", "video", "document")
_ERROR_STATUS = {"approval": "denied", "permission": "denied", "cancelled": "cancelled"}
_HOST_OPENINGS = ("Please proceed to the next step using your best", "Your submission was incorrect. Please proceed")


def is_summary(message: dict[str, Any]) -> bool:
    return message.get("role") == "user" and as_dict(message.get("metadata")).get("summary") is True


class Conversation:
    def __init__(self, attachments: dict[str, Any], agents_by_tool: dict[str, str]) -> None:
        self.transcript = Transcript()
        self.transcript.subagent_tools = agents_by_tool
        self.unread = 0  # messages with no known role
        self._attachments = attachments
        self._messages = 0
        self._lacks_attachment = False

    def add(self, message: dict[str, Any], time: datetime | None = None, speaker: Speaker | None = None) -> None:
        transcript, first_step = self.transcript, len(self.transcript.steps)
        transcript.begin_message(self._messages, time)
        self._messages += 1
        self._lacks_attachment = False
        role, content = message.get("role"), self._resolved(message.get("content"))
        if isinstance(content, list):
            content = [block for part in content for block in _blocks(part)]
        if is_summary(message):
            transcript.say(Speaker.RUNTIME, flatten(content)[0], kind=Kind.SUMMARY)
        elif role == "tool":
            add_message(transcript, _result(message, content, self._resolved(message.get("error"))))
        else:
            if role == "user" and _is_from_host(message, content):
                speaker = Speaker.RUNTIME
            calls = [self._call(as_dict(call)) for call in as_list(message.get("tool_calls"))]
            reshaped = {"role": role, "content": content, "tool_calls": calls}
            self.unread += not add_message(transcript, reshaped, speaker=speaker)
        for step in transcript.steps[first_step:]:
            step.incomplete |= self._lacks_attachment

    def count(self, usage: dict[str, Any]) -> None:
        given, output, total = (usage.get(f"{name}_tokens") for name in ("input", "output", "total"))
        if type(given) is int and type(output) is int and given + output == total:
            # Older logs count OpenAI's cached tokens within the input.
            cached = usage.get("input_tokens_cache_read")
            if type(cached) is int and cached <= given:
                usage = {**usage, "input_tokens_cache_read": None, "cached_tokens": cached}
        self.transcript.count(usage, usage.get("total_cost"))

    def _call(self, call: dict[str, Any]) -> dict[str, Any]:
        return {**call, "arguments": self._resolved(call.get("arguments"))}

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._resolved(item) for item in value]
        if isinstance(value, dict):
            return {key: self._resolved(item) for key, item in value.items()}
        if isinstance(value, str) and value.startswith(_ATTACHMENT):
            key = value.removeprefix(_ATTACHMENT)
            self._lacks_attachment |= key not in self._attachments
            return self._attachments.get(key, value)
        return value


def _is_from_host(message: dict[str, Any], content: Any) -> bool:
    # A tool's images are moved into a user message for models that take none in a result.
    return bool(message.get("tool_call_id")) or flatten(content)[0].lstrip().startswith(_HOST_OPENINGS)


def _blocks(part: Any) -> list[Any]:
    fields = as_dict(part)
    kind = fields.get("type")
    if kind in _MEDIA:
        return [{"type": kind, "data": ""}]
    if kind == "reasoning":
        readable = None if fields.get("redacted") is True else fields.get("reasoning")
        return [{"type": "thinking", "thinking": readable or fields.get("summary")}]
    if kind == "tool_use":  # a tool that the provider ran, with its result
        name, call_id = as_name(fields.get("name"), fields.get("tool_type")), fields.get("id")
        call = {"type": "tool_use", "id": call_id, "name": name, "input": fields.get("arguments")}
        result = _result({"tool_call_id": call_id, "function": name}, fields.get("result"), fields.get("error"))
        # Some providers keep what the tool returned to themselves.
        withheld = [{"type": "document", "data": ""}]
        return [call, {**result, "type": "tool_result", "content": result["content"] or withheld}]
    return [part]


def _result(message: dict[str, Any], content: Any, error: Any) -> dict[str, Any]:
    result = {"role": "tool", "tool_call_id": message.get("tool_call_id"), "name": message.get("function")}
    if not error:
        return {**result, "content": content}
    complaint = as_text(error.get("message") if isinstance(error, dict) else error)
    output = flatten(content)[0] if as_list(content) or isinstance(content, str) else ""
    text = output if complaint in output else "\n".join(filter(None, (complaint, output)))
    status = _ERROR_STATUS.get(as_text(as_dict(error).get("type")), "error")
    return {**result, "content": text, "is_error": True, "details": {"status": status}}
