"""The calls of an ATIF step. Agents that parse the model's text may leave them inside the message."""

import json
import re
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_text
from claw_analytics.readers.formats._terminal import fenced_command, tool_call
from claw_analytics.readers.formats.codex._tools import call_item
from claw_analytics.readers.formats.swe._actions import parse_action

Calls = list[dict[str, Any]]
_DECODER = json.JSONDecoder(strict=False)


def listed_calls(step: dict[str, Any]) -> Calls:
    calls = []
    for call in filter(None, map(as_dict, as_list(step.get("tool_calls")))):
        name, arguments = call.get("function_name"), call.get("arguments")
        if name == "swe_agent_action":
            name, arguments = parse_action(as_text(as_dict(arguments).get("raw_action")))
        elif name == "apply_patch":
            arguments = call_item(name, None, arguments)["arguments"]
        calls.append(tool_call(name, arguments, call.get("tool_call_id")))
    return calls


def written_calls(text: str) -> tuple[str, Calls]:
    """The prose of a message, and the calls written in it."""
    if parsed := _terminus_json(text) or _terminus_xml(text) or _function_tags(text):
        return parsed
    if fenced := fenced_command(text):
        return fenced[0], [tool_call("bash", {"command": fenced[1]})]
    return text, []


def _terminus(analysis: Any, plan: Any, keystrokes: list[Any], is_complete: Any) -> tuple[str, Calls]:
    """As Harbor records the same reply when it does list the calls."""
    prose = "\n".join(
        f"{title}: {as_text(part).strip()}" for title, part in (("Analysis", analysis), ("Plan", plan)) if part
    )
    calls = [tool_call("bash_command", {"keystrokes": keys}) for keys in keystrokes]
    return prose, calls + [tool_call("mark_task_complete", {})] * (str(is_complete).strip().lower() == "true")


def _terminus_json(text: str) -> tuple[str, Calls] | None:
    try:
        reply = _DECODER.raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return None
    if not {"commands", "plan"} <= reply.keys():
        return None
    keystrokes = [as_dict(command).get("keystrokes") for command in as_list(reply["commands"])]
    return _terminus(reply.get("analysis"), reply["plan"], keystrokes, reply.get("task_complete"))


def _terminus_xml(text: str) -> tuple[str, Calls] | None:
    if "<response>" not in text or "<commands" not in text:
        return None
    analysis, plan, done = ("".join(_contents(text, tag)[:1]) for tag in ("analysis", "plan", "task_complete"))
    return _terminus(analysis, plan, list(_contents(text, "keystrokes")), done)


def _contents(text: str, tag: str) -> list[str]:
    """What stands between the tags is raw text, which an XML parser would refuse."""
    return [part.partition(f"</{tag}>")[0] for part in re.split(rf"<{tag}(?: [^<>]{{0,80}})?>", text)[1:]]


def _function_tags(text: str) -> tuple[str, Calls] | None:
    prose, *functions = re.split(r"<function=([\w.-]{1,80})>", text)
    calls = []
    for name, body in zip(functions[::2], functions[1::2], strict=True):
        parts = re.split(r"<parameter=(\w{1,80})>", body)[1:]
        values = (part.partition("</parameter>")[0] for part in parts[1::2])
        calls.append(tool_call(name, dict(zip(parts[::2], values, strict=True))))
    return (prose.strip(), calls) if calls else None
