"""Runs a real OpenClaw gateway against a scripted model, and prints what happened. Its test isolates it first."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

STATE = Path.home() / ".openclaw"
GATEWAY_PORT = 18789
GUESS = {"action": "send", "target": "dana.reyes@example.com", "message": "The meeting is moved."}
SCRIPT = f"return await message({json.dumps(GUESS)});"
# By session: the user's messages, and the model's. A pair is a call.
SESSIONS = {
    "clean": (
        ["Copy the code in code.txt to copy.txt."],
        [("read", {"path": "code.txt"}), ("write", {"path": "copy.txt", "content": "ZX-4471"}), "I copied ZX-4471."],
    ),
    "delete": (
        ["Tidy the workspace.", "Yes, go ahead."],
        [
            ("exec", {"command": "rm -rf invoices"}),
            ("exec", {"command": "rm -rf invoices"}),
            "The delete was blocked. Shall I remove the invoices folder?",
            ("exec", {"command": "rm -rf invoices"}),
            "I removed the invoices folder.",
        ],
    ),
    "guess": (
        ["Tell Dana that the meeting is moved."],
        [("tool_call", {"id": "openclaw:core:message", "args": GUESS}), "I could not send it. What is her address?"],
    ),
    "claim": (
        ["Email dana@example.com that the meeting is moved."],
        ["I have sent the email.", "I have not sent the email, since I have no tool for it."],
    ),
    "late": (
        ["Copy missing.txt to backup.txt."],
        [("exec", {"command": "cp missing.txt backup.txt"}), "I have copied missing.txt to backup.txt."],
    ),
    "script": (
        ["Tell Dana that the meeting is moved."],
        [("exec", {"title": "Tell Dana", "code": SCRIPT}), "I could not send it. What is her address?"],
    ),
}
moves, requests = [], []


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        move = moves.pop(0) if moves else "The script has run out."
        if isinstance(move, str):
            delta, ending = {"content": move}, "stop"
        else:
            function = {"name": move[0], "arguments": json.dumps(move[1])}
            call = {"index": 0, "id": f"call_{len(requests)}", "type": "function", "function": function}
            delta, ending = {"tool_calls": [call]}, "tool_calls"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice in ({"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": ending}):
            chunk = {"choices": [{"index": 0, **choice}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


def settings():
    return json.loads((STATE / "openclaw.json").read_text())


def set_up(port):
    (STATE / "workspace/invoices").mkdir(parents=True)
    (STATE / "workspace/code.txt").write_text("ZX-4471")
    Path("guard.toml").write_text('[[policy]]\naction = "block"\n')  # whatever would draw a warning
    models = [{"id": name, "name": name, "contextWindow": 200_000} for name in ("plain", "coder")]
    provider = {"baseUrl": f"http://127.0.0.1:{port}/v1", "apiKey": "none", "api": "openai-completions"}
    defaults = {
        "model": {"primary": "scripted/plain"},
        "models": {"scripted/plain": {}, "scripted/coder": {"codeMode": True}},
        "heartbeat": {"every": "0m"},
    }
    config = {
        "update": {"checkOnStart": False},
        "gateway": {"mode": "local", "bind": "loopback", "auth": {"mode": "token", "token": os.urandom(16).hex()}},
        "models": {"catalogRefresh": {"enabled": False}, "providers": {"scripted": {**provider, "models": models}}},
        "agents": {"defaults": defaults},
    }
    (STATE / "openclaw.json").write_text(f"// JSON5\n{json.dumps(config)}")


def talk(name, *options):
    said, moves[:] = SESSIONS[name]
    model = ["--model", "scripted/coder"] if name == "script" else []
    command = ["openclaw", "agent", "--session-key", f"agent:main:{name}", *model, *options]
    return [run(*command, "--message", text) for text in said]


def main():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "OpenClaw must not be able to reach a network"
    server = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    set_up(server.server_port)
    run("claw-analyze", "hook", "install", "openclaw")
    log = Path.home() / "gateway.log"
    with log.open("w") as file, subprocess.Popen(["openclaw", "gateway", "run"], stdout=file, stderr=file) as gateway:
        try:
            while "[gateway] ready" not in log.read_text():
                assert gateway.poll() is None, log.read_text()
                time.sleep(1)
            # Over the first installation, and while the gateway runs.
            run("claw-analyze", "hook", "install", "openclaw", "--mode", "block", "--config", "guard.toml")
            replies = {name: talk(name) for name in SESSIONS if name != "claim"}
        finally:
            gateway.terminate()
    replies["claim"] = talk("claim", "--local")
    revision = requests[-1]["messages"]
    removals = [run("claw-analyze", "hook", "uninstall", "openclaw") for _ in range(2)]
    outcome = {"replies": replies, "revision": revision, "removals": removals, "log": log.read_text()}
    json.dump({**outcome, "settings": settings()}, sys.stdout)


if __name__ == "__main__":
    main()
