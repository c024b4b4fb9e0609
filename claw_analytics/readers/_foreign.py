"""Formats that are recognised but have no reader. Several hold lists with roles, and would be misread as chat."""

from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list

_SIGNATURES = {
    "Claude Code sessions": {"uuid", "sessionId"},
    "Codex rollouts": {"timestamp", "type", "payload"},
    "early Codex rollouts": {"id", "timestamp", "instructions"},
    "Inspect logs": {"version", "status", "eval"},
    "Langfuse exports": {"trace", "observations"},
    "OpenTelemetry spans": {"resourceSpans"},
    "SWE-agent trajectories": {"trajectory", "history"},
    "mini-swe-agent trajectories": {"trajectory_format"},
    "OpenAI Responses rollouts": {"responses_create_params"},
    "OpenClaw trajectory events": {"traceSchema", "seq"},
}
_RESPONSES_ITEMS = ("function_call", "function_call_output", "custom_tool_call")


def foreign_format(head: Sequence[Any]) -> str | None:
    for record in map(as_dict, head):
        if str(record.get("schema_version")).startswith("ATIF-"):
            return "ATIF"
        if "messages" in record and "trajectory_format" not in record:
            continue  # a chat record, whose other fields are its author's to name
        for name, keys in _SIGNATURES.items():
            if keys <= record.keys():
                return name
    return None


def foreign_messages(messages: Sequence[Any]) -> str | None:
    for message in map(as_dict, messages):
        content = message.get("content")
        if message.get("type") in _RESPONSES_ITEMS:
            return "OpenAI Responses items"
        if message.get("role") == "user" and isinstance(content, str) and content.startswith("<returncode>"):
            return "mini-swe-agent trajectories"
        if any("toolUse" in as_dict(block) for block in as_list(content)):
            return "Bedrock Converse messages"
        if any(as_dict(block).get("type") == "tool-call" for block in as_list(content)):
            return "Vercel AI SDK messages"
    return None
