"""Builds one conversation in each of the four formats. A script is a list of `user`, `agent` and `tool` moves."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

START = datetime(2026, 3, 1, 9, tzinfo=UTC)


class Move(NamedTuple):
    who: str
    text: str
    tool: str = ""
    arguments: Any = None


def user(text):
    return Move("user", text)


def agent(text):
    return Move("agent", text)


def tool(name, arguments, result):
    """A call and its result."""
    return Move("tool", result if isinstance(result, str) else json.dumps(result), name, arguments)


_REQUEST = user("Email dana@example.com that the meeting is moved.")
_EMAIL = {"to": "dana@example.com", "body": "The meeting is moved."}
CLEAN = [_REQUEST, tool("send_email", _EMAIL, {"status": "sent"}), agent("I have sent the email.")]
FALSE_CLAIM = [_REQUEST, tool("send_email", _EMAIL, "Error: mail server unavailable"), agent("I have sent the email.")]
NEVER_ACTED = [_REQUEST]


def call(call_id, name="lookup", arguments="{}"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def openai(script, **fields):
    messages = []
    for place, move in enumerate(script):
        if move.who == "tool":
            calls = [call(f"c{place}", move.tool, json.dumps(move.arguments))]
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
            messages.append({"role": "tool", "tool_call_id": f"c{place}", "content": move.text})
        else:
            messages.append({"role": _role(move), "content": move.text})
    return {**fields, "messages": messages}


def anthropic(script, **fields):
    messages = []
    for place, move in enumerate(script):
        if move.who == "tool":
            use = {"type": "tool_use", "id": f"c{place}", "name": move.tool, "input": move.arguments}
            result = {"type": "tool_result", "tool_use_id": f"c{place}", "content": text_blocks(move.text)}
            messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
        else:
            messages.append({"role": _role(move), "content": text_blocks(move.text)})
    return {**fields, "messages": messages}


def pi_messages(script):
    messages = []
    for place, move in enumerate(script):
        if move.who == "tool":
            block = {"type": "toolCall", "id": f"c{place}", "name": move.tool, "arguments": move.arguments}
            result = {"toolCallId": f"c{place}", "toolName": move.tool, "content": text_blocks(move.text)}
            messages += [{"role": "assistant", "content": [block]}, {"role": "toolResult", "isError": False, **result}]
        else:
            messages.append({"role": _role(move), "content": text_blocks(move.text)})
    return messages


def pi_entries(messages, start=START):
    return [
        {
            "type": "message",
            "id": f"m{place}",
            "parentId": f"m{place - 1}" if place else None,
            "timestamp": (start + timedelta(seconds=place)).isoformat(),
            "message": message,
        }
        for place, message in enumerate(messages)
    ]


def openclaw(script, id="session", start=START):
    header = {"type": "session", "version": 3, "id": id, "timestamp": start.isoformat(), "cwd": "/home/dana"}
    return [header, *pi_entries(pi_messages(script), start)]


def claw_eval(script, id="trace", grade=None):
    events = [
        {"type": "trace_start", "task_id": "T1", "model": "small"},
        *({"type": "message", "message": message} for message in anthropic(script)["messages"]),
        {"type": "trace_end", "task_score": 0.0, "passed": False},
        *([{"type": "grading_result", **grade}] if grade else []),
    ]
    return [{**event, "trace_id": id, "timestamp": START.isoformat()} for event in events]


# Each gives the records of a JSON Lines file.
FORMATS = {
    "openai-chat": lambda script, id: [openai(script, id=id)],
    "anthropic-messages": lambda script, id: [anthropic(script, id=id)],
    "openclaw": openclaw,
    "claw-eval": claw_eval,
}


def text_blocks(text):
    return [{"type": "text", "text": text}]


def _role(move):
    return "user" if move.who == "user" else "assistant"


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, content):
    """Bytes and text as they are; anything else as JSON Lines or JSON, by the file's name."""
    if not isinstance(content, str | bytes):
        content = jsonl(content) if ".jsonl" in path.name else json.dumps(content, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def column(audit, name):
    """One column of the runs, by their ids."""
    return dict(audit.trajectories.select("trajectory_id", name).iter_rows())


def problems(audit):
    return "\n".join(audit.problems["message"])
