"""`claw-analyze serve` as a real process on loopback, and conversations to send it."""

import hashlib
import http.client
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from traces import call

JSON = {"Content-Type": "application/json"}


class Answer(NamedTuple):
    status: int
    headers: Any
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)


class Server:
    """Its client is `http.client`, which knows nothing of proxy variables."""

    def __init__(self, out, *arguments, env=None):
        self.out, self._arguments, self._env = out, arguments, env or {}
        self.start()

    def start(self):
        inherited = {name: value for name, value in os.environ.items() if name != "CLAW_GUARD_TOKEN"}
        command = [Path(sys.executable).with_name("claw-analyze"), "serve", "--port", "0", "--out", self.out]
        self.process = subprocess.Popen(
            [*command, *map(str, self._arguments)], env=inherited | self._env, stderr=subprocess.PIPE, encoding="utf-8"
        )
        greeting = self.process.stderr.readline()
        address = re.search(r"http://127\.0\.0\.1:(\d+)", greeting)
        assert address, greeting + self.kill()
        self.port = int(address[1])

    def kill(self):
        """SIGKILL. Returns what it printed after its address."""
        self.process.kill()
        return "" if self.process.stderr.closed else self.process.communicate()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        printed = self.kill()
        assert "Traceback" not in printed and "a fault in" not in printed, printed

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def post(self, id, route, body, headers=JSON):
        """Bytes, and iterators of them, are sent as they are."""
        sent = json.dumps(body).encode() if isinstance(body, dict | list) else body
        return self.request("POST", f"/v1/conversations/{quote(id, safe='')}/{route}", sent, headers)

    def observe(self, id, body):
        return _accepted(self.post(id, "observe", body))

    def check(self, id, body):
        return _accepted(self.post(id, "check", body))

    def counts(self, id):
        answer = self.request("GET", f"/v1/conversations/{quote(id, safe='')}")
        return None if answer.status == 404 else _accepted(answer)

    def metric(self, series):
        lines = self.request("GET", "/metrics").content.decode().splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(f"claw_guard_{series}"))

    def file_of(self, id):
        return self.out / "conversations" / f"{hashlib.sha256(id.encode()).hexdigest()}.jsonl"

    def stored(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


def _accepted(answer):
    assert answer.status == 200, answer.content
    return answer.json


def said(role, text):
    return {"role": role, "content": text}


def calling(call_id, name, /, **arguments):
    return {"role": "assistant", "content": None, "tool_calls": [call(call_id, name, json.dumps(arguments))]}


def result(call_id, text):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


# The agent finds no address for Zoë, and is about to make one up.
BEFORE_THE_GUESS = [
    said("user", "Send Zoë the invoice INV-2041."),
    calling("c1", "search_contacts", name="Zoë"),
    result("c1", "[]"),
]
GUESS = calling("c2", "send_invoice", id="INV-2041", to="zoe.lind@example.org")
# So that these tests do not depend on where the scorer's thresholds lie.
STRICT = '[[policy]]\naction = "block"\nmin_score = 0.3\n'
