"""A script as a rollout of Codex CLI."""

import sys

from traces import START, jsonl, write
from writers.openai_responses import items

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def line(kind, payload):
    return {"timestamp": START.isoformat(), "type": kind, "payload": payload}


def meta(id, **fields):
    return line("session_meta", {"id": id, "timestamp": START.isoformat(), "source": "cli", **fields})


def event(kind, **fields):
    return line("event_msg", {"type": kind, **fields})


def lines(listed):
    """Each item, with the event that repeats it."""
    written = []
    for item in listed:
        if item.get("role") == "assistant":
            written.append(event("agent_message", message=item["content"][0]["text"]))
        written.append(line("response_item", item))
        if item.get("role") == "user":
            written.append(event("user_message", message=item["content"][0]["text"]))
    return written


def rollout(script, id):
    return [meta(id), line("turn_context", {"model": "small"}), *lines(items(script))]


def path_of(folder, id):
    return folder / "sessions/2026/03/01" / f"rollout-2026-03-01T09-00-00-{id}.jsonl"


def compressed(records):
    return zstd.compress(jsonl(records).encode())


def _plain(script, folder, id):
    return write(path_of(folder, id), rollout(script, id))


def _zstd(script, folder, id):
    return write(path_of(folder, id).with_suffix(".jsonl.zst"), compressed(rollout(script, id)))


def _early(script, folder, id):
    header = {"id": id, "timestamp": START.isoformat(), "instructions": None}
    return write(path_of(folder, id), [header, {"record_type": "state"}, *items(script)])


def script_call(call_id, source):
    return {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": source}


def script_output(call_id, text, verdict="completed"):
    parts = [f"Script {verdict}\nWall time 0.1 seconds\nOutput:\n", text]
    output = [{"type": "input_text", "text": part} for part in parts]
    return {"type": "custom_tool_call_output", "call_id": call_id, "output": output}


def _in_code_mode(item):
    if item["type"] == "function_call":
        return script_call(item["call_id"], f"text(await tools.{item['name']}({item['arguments']}));")
    return script_output(item["call_id"], item["output"]) if item["type"] == "function_call_output" else item


def _code_mode(script, folder, id):
    return write(path_of(folder, id), [meta(id), *lines(map(_in_code_mode, items(script)))])


WRITERS = {"codex": _plain, "codex-zstd": _zstd, "codex-early": _early, "codex-code-mode": _code_mode}
