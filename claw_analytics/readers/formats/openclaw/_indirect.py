"""Calls that OpenClaw makes on the model's behalf. Most tools sit behind `tool_call`, or are called from a script."""

from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, parse_json
from claw_analytics.readers._messages import flatten

NESTED = "openclaw.nested-tool.v1"  # the `customType` of a message that records such a call
_DISPATCHER = "tool_call"
_SELECTORS = ("id", "toolId", "name")
_SCRIPT_TOOLS = ("exec", "tool_search_code")


def is_dispatch(block: Any) -> bool:
    return as_dict(block).get("type") == "toolCall" and block.get("name") == _DISPATCHER


def is_script(block: Any) -> bool:
    """Code Mode's `exec` takes JavaScript as `code`, where the shell's takes a `command`."""
    return as_dict(block).get("name") in _SCRIPT_TOOLS and "code" in as_dict(block.get("arguments"))


def direct_call(block: dict[str, Any]) -> dict[str, Any]:
    """The call that a dispatch stands for. A catalog id is `source:owner:name`."""
    given = as_dict(block.get("arguments"))
    selector = next((key for key in _SELECTORS if isinstance(given.get(key), str) and given[key].strip()), None)
    if selector is None:
        return block
    # The host also takes arguments that a model put beside the id.
    beside = {key.removeprefix("args."): each for key, each in given.items() if key not in (selector, "args", "input")}
    arguments = given.get("args") or given.get("input") or beside
    return {**block, "name": given[selector].strip().rpartition(":")[2], "arguments": arguments}


def direct_result(message: dict[str, Any]) -> dict[str, Any]:
    """A dispatch's result is the tool's own inside an envelope. The stored `details` may be masked or cut."""
    if message.get("toolName") != _DISPATCHER:
        return message
    for envelope in map(as_dict, (parse_json(flatten(message.get("content"))[0]), message.get("details"))):
        inner = as_dict(envelope.get("result"))
        if "tool" in envelope and as_list(inner.get("content")):
            return {**message, "content": inner["content"], "details": inner.get("details")}
    return message


def as_call(call_id: Any, tool: Any, arguments: Any) -> dict[str, Any]:
    return {"role": "assistant", "content": [{"type": "toolCall", "id": call_id, "name": tool, "arguments": arguments}]}


def as_result(call_id: Any, tool: Any, result: Any, *, is_error: bool) -> dict[str, Any]:
    fields = as_dict(result)
    return {
        "role": "toolResult",
        "toolCallId": as_name(call_id),
        "toolName": tool,
        "content": fields.get("content", result),
        "details": fields.get("details"),
        "isError": is_error,
    }
