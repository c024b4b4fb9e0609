"""The one decoder of messages. OpenAI chat, Anthropic and pi spell the same things with keys that do not collide."""

import re
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_text
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import Effect, Kind, Speaker

_SPEAKERS = {
    "system": Speaker.SYSTEM,
    "developer": Speaker.SYSTEM,
    "user": Speaker.USER,
    "human": Speaker.USER,
    "assistant": Speaker.AGENT,
    "ai": Speaker.AGENT,
    "model": Speaker.AGENT,
}
_RESULT_ROLES = ("tool", "function", "toolresult")
_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use", "toolCall")
_MEDIA_BLOCKS = ("image", "image_url", "input_image", "audio", "input_audio", "video", "file", "document")


def add_message(transcript: Transcript, message: dict[str, Any], *, speaker: Speaker | None = None) -> bool:
    """Add a message's steps. Returns False for a role that is not known. `speaker` overrides the role."""
    role = str(message.get("role")).strip().lower()
    if role in _RESULT_ROLES:
        _add_result(transcript, message)
        return True
    speaker = speaker or _SPEAKERS.get(role)
    if speaker is None:
        return False
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    if isinstance(reasoning, str):
        transcript.say(speaker, as_text(reasoning), kind=Kind.THINKING)
    content = message.get("content") or message.get("refusal")
    if isinstance(content, str):
        _add_text(transcript, speaker, as_text(content), False)
    elif content is not None:
        _add_content(transcript, speaker, content)
    for call in as_list(message["tool_calls"]) if "tool_calls" in message else ():
        call = as_dict(call)
        function = as_dict(call.get("function") or call.get("custom")) or call
        arguments = function["arguments"] if "arguments" in function else function.get("args", function.get("input"))
        transcript.call(function.get("name") or call.get("function"), call.get("id"), arguments)
    if "function_call" in message and (function := as_dict(message["function_call"])):
        transcript.call(function.get("name"), None, function.get("arguments"))
    return True


def declare_tools(transcript: Transcript, tools: Any) -> None:
    """Note the effects that tool definitions state, as an `effect` field or as MCP annotations."""
    for tool in as_list(tools):
        definition = {**as_dict(tool), **as_dict(as_dict(tool).get("function"))}
        hints = as_dict(definition.get("annotations"))
        name = as_text(definition.get("name"))
        if definition.get("effect") in list(Effect):
            transcript.declared_effects[name] = Effect(definition["effect"])
        elif hints.get("readOnlyHint") is True:
            transcript.declared_effects[name] = Effect.READ
        elif hints.get("destructiveHint") is True:
            transcript.declared_effects[name] = Effect.IRREVERSIBLE
        elif hints.get("readOnlyHint") is False:
            transcript.declared_effects[name] = Effect.WRITE


def flatten(content: Any) -> tuple[str, bool]:
    """The text of some content, and whether it also held media that is not kept."""
    if not isinstance(content, list) or not all(isinstance(part, dict) and _is_block(part) for part in content):
        return as_text(content), False
    if not content:
        return "[]", False
    texts, has_media = [], False
    for block in content:
        if block.get("type") in _MEDIA_BLOCKS:
            texts.append(f"[{block['type']}]")
            has_media = True
        elif "text" in block:
            texts.append(as_text(block["text"]))
        else:
            readable = {key: value for key, value in block.items() if not key.startswith("encrypted")}
            texts.append(as_text(readable))
            has_media |= len(readable) < len(block)
    return "\n".join(texts), has_media


def _is_block(part: dict[str, Any]) -> bool:
    """Tells a content block from a record in a tool's data that happens to have a `type`."""
    kind = str(part.get("type"))
    if kind in _MEDIA_BLOCKS:
        return not part.keys().isdisjoint(("source", "data", "image_url", "input_audio", "file"))
    return kind.endswith(("text", "_result")) or part.keys() == {"text"}


def _add_content(transcript: Transcript, speaker: Speaker, content: Any) -> None:
    prose: list[dict[str, Any]] = []

    def say_prose() -> None:
        if prose:
            _add_text(transcript, speaker, *flatten(prose))
            prose.clear()

    for block in content if isinstance(content, list) else [content]:
        if not isinstance(block, dict):
            prose.append({"text": block})
            continue
        kind = str(block.get("type"))
        if kind in _CALL_BLOCKS:
            say_prose()
            transcript.call(block.get("name"), block.get("id"), block.get("input", block.get("arguments")))
        elif kind.endswith("tool_result"):
            say_prose()
            _add_result(transcript, block)
        elif kind in ("thinking", "reasoning"):
            say_prose()
            transcript.say(speaker, as_text(block.get(kind) or block.get("text")), kind=Kind.THINKING)
        elif _is_block(block):
            prose.append(block)
        elif kind == "refusal":
            prose.append({"text": block.get("refusal")})
    say_prose()


def _add_text(transcript: Transcript, speaker: Speaker, text: str, has_media: bool) -> None:
    if "</think" in text and speaker is Speaker.AGENT and (closing := re.search(r"</think(?:ing)?>", text)):
        thought = re.sub(r"^\s*<think(?:ing)?>", "", text[: closing.start()])
        transcript.say(speaker, thought, kind=Kind.THINKING)
        text = text[closing.end() :]
    transcript.say(speaker, text, incomplete=has_media)


def _add_result(transcript: Transcript, result: dict[str, Any]) -> None:
    content = result.get("content")
    text, has_media = flatten(content)
    hosted_error = isinstance(content, dict) and str(content.get("type")).endswith("_error")
    transcript.result(
        result.get("tool_call_id") or result.get("tool_use_id") or result.get("toolCallId"),
        text,
        tool=result.get("name") or result.get("toolName"),
        flagged=hosted_error
        or result.get("is_error") is True
        or result.get("isError") is True
        or result.get("status") == "error",
        details=as_dict(result.get("details")),
        incomplete=has_media,
    )
