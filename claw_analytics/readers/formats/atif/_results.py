"""The results of an ATIF step. The format has no error field, so each converter keeps the status its own way."""

from typing import Any

from claw_analytics.readers._fields import as_dict, as_exit_code, as_name, as_text
from claw_analytics.readers._messages import flatten
from claw_analytics.readers.formats._terminal import ends_in_error, split_screen
from claw_analytics.readers.formats.atif._calls import Calls
from claw_analytics.readers.formats.codex._tools import read_output

_ERROR_FLAGS = ("tool_result_is_error", "is_error", "isError")
_EXIT_KEYS = ("exit_code", "exitCode", "exec_exit_code", "returncode")
_CLAUDE_ERROR = "[error] tool reported failure"
_UNKNOWN = {"status": "running"}


def result_message(result: dict[str, Any], step_extra: dict[str, Any], *, is_codex: bool) -> dict[str, Any]:
    """`step_extra` is given where a step holds one result, since some converters put that result's fields there."""
    extra = {**step_extra, **as_dict(result.get("extra"))}
    # Claude Code's converter repeats the output and adds notes that the model never saw.
    raw = as_dict(as_dict(extra.get("tool_result_metadata") or extra.get("metadata")).get("raw_tool_result"))
    content = raw.get("content", result.get("content"))
    text = content if isinstance(content, str) else ""
    if noted := text.endswith(_CLAUDE_ERROR):
        content = text.removesuffix(_CLAUDE_ERROR).rstrip()
    codes = (as_exit_code(extra.get(key)) for key in _EXIT_KEYS)
    details: dict[str, Any] = {
        "exitCode": next((code for code in codes if code is not None), None),
        "status": as_name(extra.get("exec_status"), as_dict(result.get("extra")).get("status")),
    }
    if is_codex and text:
        content, stated = read_output(text, {})[:2]
        details = stated or details
    return {
        "role": "tool",
        "tool_call_id": as_name(result.get("source_call_id"), step_extra.get("tool_call_id")),
        "content": content,
        "is_error": noted or any(fields.get(flag) is True for fields in (extra, raw) for flag in _ERROR_FLAGS),
        "details": details,
    }


def paired(results: list[dict[str, Any]], calls: Calls) -> list[dict[str, Any]]:
    """Results that name no call answer the remaining calls in order. One screen may answer several."""
    typed = [call for call in calls if "keystrokes" in as_dict(call["arguments"])]
    if typed and len(results) == 1:
        return _from_screen(results[0], typed)
    named = {result["tool_call_id"] for result in results} - {None}
    remaining = [call for call in calls if as_name(call["id"]) not in named]
    unnamed = [result for result in results if result["tool_call_id"] is None]
    if len(unnamed) == 1 and len(remaining) > 1 and not named:
        return [*map(_unseen, remaining[:-1]), {**unnamed[0], **_answering(remaining[-1])}]
    for result, call in zip(unnamed, remaining, strict=False):
        result.update(_answering(call))
    return results


def _from_screen(screen: dict[str, Any], calls: Calls) -> list[dict[str, Any]]:
    text, has_media = flatten(screen["content"])
    parts = split_screen(text, [as_text(call["arguments"]["keystrokes"]) for call in calls])
    return [
        _unseen(call)
        if part is None
        else {
            **screen,
            **_answering(call),
            "content": screen["content"] if has_media else part,
            "is_error": screen["is_error"] or ends_in_error(part),
        }
        for call, part in zip(calls, parts, strict=True)
    ]


def _answering(call: dict[str, Any]) -> dict[str, Any]:
    return {"role": "tool", "tool_call_id": as_name(call["id"]), "name": call["name"]}


def _unseen(call: dict[str, Any]) -> dict[str, Any]:
    return {**_answering(call), "content": "", "details": _UNKNOWN}
