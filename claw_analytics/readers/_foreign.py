"""Formats that are recognised but have no reader. Several hold lists with roles, and would be misread as chat."""

from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list


def foreign_messages(messages: Sequence[Any]) -> str | None:
    for message in map(as_dict, messages):
        content = message.get("content")
        if any("toolUse" in as_dict(block) for block in as_list(content)):
            return "Bedrock Converse messages"
        if any(as_dict(block).get("type") == "tool-call" for block in as_list(content)):
            return "Vercel AI SDK messages"
    return None
