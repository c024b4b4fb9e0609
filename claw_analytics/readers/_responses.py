"""The one decoder of OpenAI Responses items. It reshapes each into messages for `add_message`."""

from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_text
from claw_analytics.readers._messages import add_message
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import Kind, Speaker

Item = dict[str, Any]

_MEDIA = {"input_image": "image", "computer_screenshot": "image", "input_file": "file", "encrypted_content": "file"}
# The provider runs these itself, so the call carries whatever is kept of the result.
_HOSTED = ("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call")
_HOSTED_STATUS = {"completed": None, "failed": "error", "incomplete": "cancelled"}
_ARGUMENT_KEYS = ("arguments", "input", "action", "operation")
_SUMMARIES = ("compaction", "compaction_summary", "context_compaction")
_BOOKKEEPING = ("mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "ghost_snapshot")


def is_call(item: Item) -> bool:
    return "role" not in item and str(item.get("type")).endswith("_call")


def is_output(item: Item) -> bool:
    return "role" not in item and str(item.get("type")).endswith(("_call_output", "tool_search_output"))


def is_item(value: Any) -> bool:
    """Whether this can only be a Responses item. A plain message is also valid chat."""
    item = as_dict(value)
    if "role" in item:
        return any(as_dict(part).get("type") in ("input_text", "output_text") for part in as_list(item.get("content")))
    if item.get("type") == "reasoning":
        return isinstance(item.get("summary"), list)
    if item.get("type") in ("function_call", "custom_tool_call", "local_shell_call") or is_output(item):
        return "call_id" in item
    return item.get("type") in _HOSTED and "status" in item


def without_media(content: Any) -> Any:
    """Inline images can be most of a file, and only the fact that there was one is kept."""
    if isinstance(content, dict) and str(content.get("type")) in _MEDIA:
        content = [content]
    if not isinstance(content, list):
        return content
    kinds = (_MEDIA.get(str(as_dict(part).get("type"))) for part in content)
    return [{"type": kind, "data": None} if kind else part for kind, part in zip(kinds, content, strict=True)]


class Items:
    """Adds items in order. What the model wrote with no input in between is one message, at its first item's index."""

    def __init__(self, transcript: Transcript, open_message: int | None = None) -> None:
        self._transcript = transcript
        self.open_message = open_message  # the index of the model's message, while the next item may belong to it

    def add(
        self,
        item: Item,
        index: int,
        time: datetime | None = None,
        record_id: str | None = None,
        speaker: Speaker | None = None,
    ) -> bool:
        """Returns False for an item of a type or role that is not known."""
        kind = item.get("type")
        if kind in _BOOKKEEPING:
            return True
        by_model = is_call(item) or kind == "reasoning" or item.get("role") == "assistant"
        if by_model and self.open_message is not None:
            index = self.open_message
        goes_on = by_model and kind not in _HOSTED and item.get("phase") != "final_answer"
        self.open_message = index if goes_on else None
        self._transcript.begin_message(index, time, record_id)
        if kind in _SUMMARIES:
            text = as_text(item.get("text"))
            self._transcript.say(Speaker.RUNTIME, text, kind=Kind.SUMMARY, incomplete=not text)
        elif kind == "item_reference":  # it stands for history that only the provider holds
            self._transcript.say(Speaker.RUNTIME, "", incomplete=True)
        else:
            return all(add_message(self._transcript, message, speaker=speaker) for message in _messages(item))
        return True


def _messages(item: Item) -> list[Item]:
    if is_call(item):
        return [_call(item), _hosted_result(item)] if item["type"] in _HOSTED else [_call(item)]
    if is_output(item):
        return [_result(item)]
    if item.get("type") == "reasoning":
        parts = as_list(item.get("content")) or as_list(item.get("summary"))
        thought = "\n\n".join(as_text(as_dict(part).get("text", part)) for part in parts)
        return [{"role": "assistant", "reasoning": thought}]
    return [{**item, "content": without_media(item.get("content"))}]


def _call(item: Item) -> Item:
    arguments = next((item[key] for key in _ARGUMENT_KEYS if item.get(key) is not None), None)
    if arguments is None:
        arguments = {key: item[key] for key in ("queries", "code", "revised_prompt") if key in item}
    elif item["type"] == "shell_call":
        arguments = {"command": "\n".join(map(as_text, as_list(as_dict(arguments).get("commands"))))}
    elif item["type"] == "apply_patch_call":
        operation = as_dict(arguments)
        arguments = {"path": operation.get("path"), "patch": operation.get("diff"), "action": operation.get("type")}
    name = item.get("name") or (None if item["type"] == "function_call" else item["type"].removesuffix("_call"))
    return {"role": "assistant", "tool_calls": [{"id": _call_id(item), "name": name, "arguments": arguments}]}


def _call_id(item: Item) -> Any:
    return item.get("call_id") or item.get("id")


def _result(item: Item) -> Item:
    """`details` is no part of the API: an envelope that knows how a call ended says so there."""
    output, details = item.get("output", item.get("tools")), as_dict(item.get("details"))
    if item["type"] == "shell_call_output" and isinstance(output, list):
        commands = list(map(as_dict, output))
        output = "".join(as_text(command.get(stream)) for command in commands for stream in ("stdout", "stderr"))
        outcomes = [as_dict(command.get("outcome")) for command in commands]
        details = {
            "exitCode": next((outcome["exit_code"] for outcome in outcomes if outcome.get("exit_code")), 0),
            "timedOut": any(outcome.get("type") == "timeout" for outcome in outcomes),
        }
    return {
        "role": "tool",
        "tool_call_id": _call_id(item),
        "content": without_media(output),
        "is_error": item.get("status") == "failed",
        "details": details,
    }


def _hosted_result(item: Item) -> Item:
    kept = next((item[key] for key in ("error", "output", "outputs", "results") if item.get(key) is not None), None)
    status = "error" if item.get("error") else _HOSTED_STATUS.get(str(item.get("status") or "completed"), "running")
    if kept is None and status is None:
        kept = [{"type": "document", "data": None}]  # the model read something that the item does not keep
    return {"role": "tool", "tool_call_id": _call_id(item), "content": kept, "details": {"status": status}}
