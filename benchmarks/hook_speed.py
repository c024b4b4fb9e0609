"""How long Claude Code waits for the hook late in a long session: `python benchmarks/hook_speed.py`.

Each figure is for the whole command, as `hook install` writes it, run through a shell. The session is made up. Its
results are source files of Python's standard library, and its records are laid out as Claude Code lays them out.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

_CONFIG = '[effects]\n"mcp__sandbox__*" = "read"\n\n[[policy]]\naction = "warn"\neffect = "reply"\n'
_CALLS_A_TURN = 25


def _calls(rng: random.Random) -> Iterator[tuple[str, str, dict[str, Any], str]]:
    """The kind of call, its tool, its input and its result."""
    files = sorted(Path(os.__file__).parent.glob("*.py"))
    while True:
        file = rng.choice(files)
        lines = file.read_text("utf-8").splitlines()
        start = rng.randrange(max(1, len(lines) - 200))
        part, path = lines[start : start + rng.choice([30, 60, 120, 200, 400])], f"/home/dana/app/{file.name}"
        old, draw = "\n".join(part[:6]), rng.random()
        yield "read", "Read", {"file_path": path}, "\n".join(f"{n}\t{line}" for n, line in enumerate(part, start + 1))
        if draw < 0.5:
            found = "\n".join(f"{file.name}:{n}:{line}" for n, line in enumerate(lines) if "def " in line)
            yield "shell read", "Bash", {"command": f"grep -n 'def ' {path} | head -60"}, found[:3000] or "none"
        if draw > 0.2:
            edit = {"file_path": path, "old_string": old, "new_string": f"{old}\n# checked"}
            yield "write", "Edit", edit, f"The file {path} has been updated successfully."
        if draw > 0.8:
            content = {"file_path": f"/home/dana/app/new_{file.name}", "content": "\n".join(part[:80])}
            yield "write", "Write", content, "File created successfully"
        if 0.3 < draw < 0.6:
            commit = f"pytest -q && git add {file.name} && git commit -m 'Tidy {file.stem}'"
            yield "write", "Bash", {"command": commit}, f"41 passed in 2.31s\n[main {rng.getrandbits(28):07x}] Tidy"


class _Session:
    def __init__(self, folder: Path, flags: list[str]) -> None:
        self.path = folder / "session.jsonl"
        self._environment = {**os.environ, "HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache")}
        settings = folder / "settings.json"
        install = [Path(sys.executable).with_name("claw-analyze"), "hook", "install", "claude-code", "--mode", "block"]
        subprocess.run([*install, "--settings", settings, *flags], check=True, capture_output=True)
        self._command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def add(self, role: str, *content: dict[str, Any], reply_id: str | None = None, **fields: Any) -> None:
        message = {"role": role, "id": reply_id, "content": content}
        record = {"type": role, "uuid": str(uuid.uuid4()), "sessionId": "s", "message": message, **fields}
        with self.path.open("a") as file:
            file.write(json.dumps({**record, "timestamp": "2026-03-01T09:00:00Z"}) + "\n")

    def timed(self, **event: Any) -> tuple[float, float]:
        """Wall and CPU milliseconds."""
        sent = json.dumps({"session_id": "s", "transcript_path": str(self.path), **event}).encode()
        used, started = _cpu(), time.perf_counter()
        done = subprocess.run(self._command, shell=True, input=sent, capture_output=True, env=self._environment)
        taken = (time.perf_counter() - started) * 1000, (_cpu() - used) * 1000
        if done.returncode or b"not working" in done.stdout or b"cannot keep" in done.stdout:
            raise RuntimeError(done.stdout + done.stderr)
        return taken


def _cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(at_call: int = 400, n_calls: int = 150, *, config: bool = False) -> dict[str, dict[str, float]]:
    """Milliseconds by kind of event, over the `n_calls` calls from call `at_call` on. `cold` has no state to go on."""
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "guard.toml").write_text(_CONFIG)
        session = _Session(Path(name), ["--config", f"{name}/guard.toml"] if config else [])
        for number, (kind, tool, arguments, result) in enumerate(islice(_calls(random.Random(0)), at_call + n_calls)):
            if number % _CALLS_A_TURN == 0:
                reply = "I tidied the modules and committed each change. The 41 tests pass."
                session.add("assistant", {"type": "text", "text": reply}, reply_id=f"end_{number}")
                if number >= at_call:
                    stop = session.timed(hook_event_name="Stop", last_assistant_message=reply)
                    times["stop" if times else "cold"].append(stop)
                session.add("user", {"type": "text", "text": "Tidy the next few modules, test, and commit each one."})
            call = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": arguments}
            for block in ({"type": "text", "text": f"Now I will use {tool} on the next part."}, call):
                session.add("assistant", block, reply_id=f"msg_{number}")
            if number >= at_call:
                event = {"tool_name": tool, "tool_input": arguments, "tool_use_id": call["id"]}
                taken = session.timed(hook_event_name="PreToolUse", **event)
                times[kind if times else "cold"].append(taken)
            answer = {"type": "tool_result", "tool_use_id": call["id"], "content": result}
            session.add("user", answer, toolUseResult={"stdout" if tool == "Bash" else "content": result})
        megabytes = session.path.stat().st_size / 1e6
    figures = {kind: _figures(each) for kind, each in times.items()}
    figures["cold"]["transcript_mb"] = round(megabytes * at_call / (at_call + n_calls), 1)
    return figures


def _figures(times: list[tuple[float, float]]) -> dict[str, float]:
    figures: dict[str, float] = {"n": len(times)}
    for name, values in zip(("wall", "cpu"), map(sorted, zip(*times, strict=True)), strict=True):
        figures[f"{name}_median"] = round(statistics.median(values))
        figures[f"{name}_p95"] = round(values[int(0.95 * len(values))])
    return figures
