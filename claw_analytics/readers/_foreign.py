"""Formats that are recognised but have no reader. Several hold lists with roles, and would be misread as chat."""

from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict


def foreign_messages(messages: Sequence[Any]) -> str | None:
    for message in messages:
        if not isinstance(message, dict) or not isinstance(content := message.get("content"), list):
            continue
        if any("toolUse" in as_dict(block) for block in content):
            return "Bedrock Converse messages"
        if any(as_dict(block).get("type") == "tool-call" for block in content):
            return "Vercel AI SDK messages"
    return None
