"""Codex's tools: how a call is spelled, and where its output says how it ended."""

import re
import shlex
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_exit_code, as_list, as_name, as_text, parse_json
from claw_analytics.readers._messages import flatten
from claw_analytics.readers._responses import Item

SHELLS = ("shell", "shell_command", "exec_command", "container.exec")
_HEADER = re.compile(
    r"(?:(?:Chunk ID:|Wall time|Exit code:|Process (?:exited|running)|Original token count:|Total output lines:"
    r"|Script (?:completed|failed|running|terminated))[^\n]*\n){1,8}Output:(?:\n|$)"
)
_EXIT_CODE = re.compile(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$")
_RUNNING = re.compile(r"(?m)^(?:Process|Script) running with (session|cell) ID (\S+)")
_REFUSED = re.compile(
    r"(?:exec command|patch|command) rejected\b|\brejected by user\b|\bRejected\(|approval policy is \w+; reject"
    r"|user rejected MCP"
)
_ABORTED = re.compile(r"(?:Wall time[^\n]*\n)?aborted(?: by user[^\n]*)?\s*$|user cancelled MCP tool call")
_BROKEN = re.compile(r"failed in sandbox|(?:apply_patch verification|exec_command|write_stdin) failed|unsupported call")
_PATCHED_FILE = re.compile(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)")
_PATCH_HEREDOC = re.compile(
    r"\s*apply_patch\s*<<\s*['\"]?\w+['\"]?\n(\*\*\* Begin Patch\n.*\*\*\* End Patch)\s+\w+\s*$", re.DOTALL
)
_EVENT_STATUS = {"declined": "denied", "failed": "error", "in_progress": "running"}
_HEAD = 400


class Output(NamedTuple):
    text: str
    details: dict[str, Any]
    has_media: bool = False
    handle: tuple[str, str] | None = None  # of a process or script that is still running

    def item(self, call_id: Any) -> Item:
        media = [{"type": "text", "text": self.text}, {"type": "image", "data": None}]
        output = media if self.has_media else self.text
        return {"type": "function_call_output", "call_id": call_id, "output": output, "details": self.details}


def call_item(name: Any, call_id: Any, arguments: Any) -> Item:
    """A patch is a file edit, whether it came as a tool of its own or through the shell. A command is one line."""
    if patch := _patch_in(name, arguments):
        file = _PATCHED_FILE.search(patch)
        name, arguments = "apply_patch", {**({"path": file[1].strip()} if file else {}), "patch": patch}
    elif name in SHELLS and isinstance((fields := fields_of(arguments)).get("command"), list):
        arguments = {**fields, "command": command_of(fields)}
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def fields_of(arguments: Any) -> dict[str, Any]:
    return as_dict(parse_json(arguments) if isinstance(arguments, str) else arguments)


def command_of(fields: dict[str, Any]) -> str:
    command = fields.get("cmd", fields.get("command"))
    words = list(map(as_text, as_list(command)))
    if len(words) == 3 and words[1] in ("-c", "-lc", "-Command"):
        return words[2]
    return shlex.join(words) if words else as_text(command)


def _patch_in(name: Any, arguments: Any) -> str | None:
    if name == "apply_patch":
        fields = fields_of(arguments)
        return as_text(fields.get("input") if fields else arguments)
    if name not in SHELLS:
        return None
    fields = fields_of(arguments)
    words = as_list(fields.get("command"))
    if len(words) == 2 and words[0] in ("apply_patch", "applypatch"):
        return as_text(words[1])
    heredoc = _PATCH_HEREDOC.match(command_of(fields))
    return heredoc[1] if heredoc else None


def polled_handle(call: Item) -> tuple[str, str] | None:
    """The process or script that this call looks in on."""
    kind = {"write_stdin": "session", "wait": "cell"}.get(str(call.get("name")))
    number = kind and as_name(fields_of(call.get("arguments")).get(f"{kind}_id"))
    return (kind, number) if kind and number else None


def read_output(content: Any, event: dict[str, Any]) -> Output:
    """The output without its wrapping. `event` is what the interface was told of the same call, if that was saved."""
    if isinstance(content, dict) and "content" in content:
        content, event = content["content"], {"success": content.get("success"), **event}
    text, has_media = flatten(content)
    wrapper = as_dict(parse_json(text)) if '"exit_code"' in text else {}
    if "output" in wrapper and (code := as_exit_code(as_dict(wrapper.get("metadata")).get("exit_code"))) is not None:
        return Output(as_text(wrapper["output"]), {"exitCode": code}, has_media)

    # The command is echoed first, and may itself hold lines that look like the header's.
    header = _HEADER.match(text, text.find("\nChunk ID: ") + 1 if text.startswith("Command: ") else 0)
    if header is None:
        return Output(text, _worded(text) or event_details(event), has_media)
    lines, text = header[0], text[header.end() :]
    if lines.startswith("Script"):
        text = text.removeprefix("\n")
    if running := _RUNNING.search(lines):
        return Output(text, {"status": "running"}, has_media, (running[1], running[2]))
    if exited := _EXIT_CODE.search(lines):
        details: dict[str, Any] = {"exitCode": int(exited[1])}
    elif lines.startswith("Script failed"):
        is_refusal = _REFUSED.search(text.rpartition("Script error:")[2][:_HEAD])
        details = {"status": "denied" if is_refusal else "error"}
    else:
        details = {"status": "cancelled"} if lines.startswith("Script terminated") else event_details(event)
    return Output(text, details, has_media)


def event_details(event: dict[str, Any]) -> dict[str, Any]:
    status = _EVENT_STATUS.get(str(event.get("status")).lower())
    code = as_exit_code(event.get("exit_code"))
    if code is not None and status != "denied":
        return {"exitCode": code}
    result = as_dict(event.get("result"))
    refused_by_server = "Err" in result or as_dict(result.get("Ok", result)).get("isError") is True
    status = status or ("error" if event.get("success") is False or refused_by_server else None)
    return {"status": status} if status else {}


def _worded(text: str) -> dict[str, Any]:
    """When a call never ran, or was stopped, Codex writes a sentence in place of the output."""
    head = text[:_HEAD]
    is_broken = _BROKEN.match(head)
    if _REFUSED.search(head) if is_broken else _REFUSED.match(head):
        return {"status": "denied"}
    if _ABORTED.match(head):
        return {"status": "cancelled"}
    return {"status": "error"} if is_broken else {}
