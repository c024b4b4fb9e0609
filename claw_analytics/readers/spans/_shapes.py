"""Spans hold messages in their framework's own shape. These are reshaped into ones that the decoders know."""

from collections.abc import Iterator
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list
from claw_analytics.readers._responses import is_item

Message = dict[str, Any]

_LANGCHAIN_TYPES = ("human", "ai", "system", "tool")
_MEDIA_PARTS = ("blob", "uri", "file", "image", "image-url", "binary", "input_file")
_MEDIA = {"type": "file", "data": None}
_UNRECORDED = {"type": "unrecorded"}


def messages_in(value: Any, role: str) -> Iterator[Message]:
    """A message, a list of them, or a whole request or response. `role` is for text that names no speaker."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str):
            yield {"role": role, "content": item}
        elif isinstance(item, list):  # LangChain sends a batch of conversations
            yield from messages_in(item, role)
        elif isinstance(item, dict):
            yield from _reshaped(item, role)


def tool_message(value: Any) -> Message:
    """What a tool returned, out of the wrapper that MCP or LangChain put round it."""
    fields = as_dict(value)
    blocks = as_list(fields.get("content"))
    if is_tool_message(fields) or (blocks and fields.keys() <= {"content", "isError", "is_error", "_meta"}):
        return {**fields, "role": "tool"}
    return {"role": "tool", "content": value, "isError": fields.get("isError")}


def is_tool_message(value: Any) -> bool:
    fields = as_dict(value)
    return "tool" in (fields.get("type"), fields.get("role")) and "tool_call_id" in fields


def _reshaped(item: dict[str, Any], role: str) -> Iterator[Message]:
    kind = item.get("type")
    if is_item(item):
        yield item
    elif "tool.name" in item:  # any-agent
        yield {"role": "assistant", "tool_calls": [{"name": item["tool.name"], "arguments": item.get("tool.args")}]}
    elif "parts" in item:
        blocks = [_block(part) for part in as_list(item["parts"])]
        role = item.get("role") or role
        if role == "tool" and any(as_dict(block).get("type") != "text" for block in blocks):
            role = "user"  # in whose messages the decoder expects result blocks
        yield {"role": role, "content": blocks, "has_gap": any(block is _UNRECORDED for block in blocks)}
    elif "role" in item or kind in _LANGCHAIN_TYPES:
        if not _is_tool_definition(item):
            calls = item.get("tool_calls") or as_dict(item.get("additional_kwargs")).get("tool_calls")
            yield {**item, "role": item.get("role") or kind, "tool_calls": calls}
    elif role == "user":
        yield from _request(item)
    else:
        yield from _response(item)


def _request(request: dict[str, Any]) -> Iterator[Message]:
    google = as_dict(request.get("config")).get("system_instruction")
    if system := request.get("system") or request.get("instructions") or google:
        yield {"role": "system", "content": system}
    body = next(filter(None, map(request.get, ("messages", "contents", "input", "prompt"))), None)
    yield from messages_in(body, "user")


def _response(response: dict[str, Any]) -> Iterator[Message]:
    choice = as_dict(next(iter(as_list(response.get("choices") or response.get("candidates"))), response))
    if body := choice.get("message") or choice.get("content") or response.get("output") or response.get("messages"):
        yield from messages_in(body, "assistant")
    elif calls := response.get("tool_calls"):
        yield {"role": "assistant", "tool_calls": calls}


def _is_tool_definition(message: Message) -> bool:
    """Langfuse's LangChain handler appends the tools on offer to the messages."""
    content = as_dict(message.get("content"))
    is_schema = "function" in content or "input_schema" in content
    return message.get("role") == "tool" and "tool_call_id" not in message and is_schema


def _block(value: Any) -> Any:
    """A part of the GenAI conventions or of Google's API, as a content block."""
    if not isinstance(value, dict):
        return value
    kind = value.get("type")
    google_call = as_dict(value.get("function_call") or value.get("functionCall"))
    google_result = as_dict(value.get("function_response") or value.get("functionResponse"))
    if call := google_call or (value if kind == "tool_call" else None):
        arguments = call.get("arguments", call.get("args"))
        if arguments is None and google_call:
            arguments = {}
        return {"type": "tool_use", "id": call.get("id"), "name": call.get("name"), "input": arguments}
    if result := google_result or (value if kind == "tool_call_response" else None):
        if result.keys().isdisjoint(("response", "result")):
            return _UNRECORDED
        message = tool_message(result.get("response", result.get("result")))
        return {**message, "type": "tool_result", "tool_call_id": result.get("id"), "name": result.get("name")}
    if kind in _MEDIA_PARTS or value.get("inline_data") or value.get("file_data"):
        return _MEDIA
    text = value.get("content", value.get("text"))
    if kind in ("reasoning", "thinking") or value.get("thought") is True:
        return {"type": "thinking", "thinking": text}
    # Some producers keep a message's outline when content is switched off.
    return _UNRECORDED if text is None and kind else {"type": "text", "text": text}
