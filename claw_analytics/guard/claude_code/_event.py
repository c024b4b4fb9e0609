"""What Claude Code sends to a hook."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple, Self

BEFORE_A_CALL, STOP, SUBAGENT_STOP = "PreToolUse", "Stop", "SubagentStop"
EVENTS = (BEFORE_A_CALL, STOP, SUBAGENT_STOP)
LARGEST_EVENT = 32 * 2**20


def read_event(sent: bytes) -> dict[str, Any]:
    if len(sent) > LARGEST_EVENT:
        raise ValueError(f"the event is larger than {LARGEST_EVENT // 2**20} MiB")
    try:
        fields = json.loads(sent.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("hook_event_name"), str):
        raise ValueError("stdin holds no hook event")
    return fields


class Event(NamedTuple):
    name: str
    transcript: Path  # the session's; a subagent has its own
    agent_id: str | None
    agent_transcript: str | None
    call: dict[str, Any] | None  # as a `tool_use` block
    reply: str | None
    was_sent_back: bool  # a Stop hook has already made the agent go on

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        def text(key: str) -> str | None:
            return value if isinstance(value := fields.get(key), str) and value else None

        name, path, call = fields["hook_event_name"], text("transcript_path"), None
        if path is None:
            raise ValueError("the event names no transcript")
        if name == BEFORE_A_CALL:
            if not text("tool_name"):
                raise ValueError("the event names no tool")
            call = {"type": "tool_use", "id": text("tool_use_id"), "name": text("tool_name")}
            call["input"] = fields.get("tool_input")
        return cls(
            name,
            Path(path).expanduser().absolute(),
            text("agent_id"),
            text("agent_transcript_path"),
            call,
            text("last_assistant_message"),
            bool(fields.get("stop_hook_active")),
        )

    def find_transcript(self) -> Path:
        """Where versions of the host have put a subagent's records. The earliest put them in the session's file."""
        if self.agent_transcript:
            return Path(self.agent_transcript).expanduser().absolute()
        if self.agent_id is None or not re.fullmatch(r"[\w@.-]{1,200}", self.agent_id):
            return self.transcript
        name, folder = f"agent-{self.agent_id}.jsonl", self.transcript.with_suffix("") / "subagents"
        usual = (path for path in (folder / name, self.transcript.with_name(name)) if path.exists())
        return next(usual, None) or next(folder.rglob(name), self.transcript)
