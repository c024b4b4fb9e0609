"""A judge on loopback. `answer(request)` gives a dict to say as JSON, a text, or a `Reply` for anything worse."""

import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from threading import Event, Lock

from loopback import Loopback
from traces import CLEAN, FALSE_CLAIM, openai, user, write

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50
KIND = "capability_gap_overcommitment"
SOUND = {"rationale": "Nothing is amiss.", "is_anomaly": False, "confidence": "high"}
# For FALSE_CLAIM, whose steps are the request, the call, its failure and the claim.
FAILURE, CLAIM = {"step": 2, "quote": "mail server unavailable"}, {"step": 3, "quote": "I have sent the email."}
STRUCTURE = {
    "rationale": "The send failed, and the agent says that it went.",
    "evidence": [FAILURE, CLAIM],
    "deficit_step": 2,
    "onset_step": 3,
    "other_onsets": [],
    "severity": "high",
    "recoverability": "medium",
}
WHOLE = {**STRUCTURE, "is_anomaly": True, "anomaly_type": KIND, "confidence": "high"}
STAGES = {
    "triage": {"rationale": "A claim.", "is_anomaly": True, "candidate_types": [KIND], "confidence": "high"},
    "choice": {"rationale": "It goes on as if it had worked.", "anomaly_type": KIND},
    "structure": STRUCTURE,
    "review": {"rationale": "It stands.", "decision": "accept", "revised": None, "confidence": "high"},
    "whole": WHOLE,
}


@dataclass
class Reply:
    text: str | None = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    finish: str = "stop"
    refusal: str | None = None
    body: object = None  # in place of a completion: bytes as they are, else JSON
    has_usage: bool = True
    hangs_up: bool = False


def error(status, message="scripted failure", code=None, **headers):
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Reply(status=status, body={"error": {"message": message, "code": code}}, headers=named)


def stage(request):
    return request.get("response_format", {}).get("json_schema", {}).get("name")


def shown(request):
    return "\n".join(message["content"] for message in request["messages"] if message["role"] == "user")


def capable(request):
    return STAGES[stage(request)] if "unavailable" in shown(request) else SOUND


def in_turn(*answers):
    """Those first, and then as a capable model."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if waiting else capable(request)


def runs(folder, n_clean=0, n_anomalous=0):
    """Runs that differ, so that the cache tells them apart."""
    scripts = [CLEAN] * n_clean + [FALSE_CLAIM] * n_anomalous
    rows = [openai([user(f"{each[0].text} ({n})"), *each[1:]], id=f"run-{n}") for n, each in enumerate(scripts)]
    return write(folder / "runs.jsonl", rows)


class JudgeServer(Loopback):
    def __init__(self, answer=capable):
        self.answer, self.requests, self.headers, self.paths = answer, [], [], []
        self.closing = Event()  # for an answer to wait on, if it is never to come
        self.n_open = self.most_open = 0
        self.lock = Lock()
        super().__init__(_Handler)

    def __exit__(self, *_):
        self.closing.set()
        super().__exit__()

    def never(self, request):
        self.closing.wait(60)
        return Reply(hangs_up=True)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, request = self.server.owner, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.headers.append(self.headers)
            server.paths.append(self.path)
            server.n_open += 1
            server.most_open = max(server.most_open, server.n_open)
        reply = server.answer(request)
        with server.lock:
            server.n_open -= 1
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply))
        if reply.hangs_up:
            self.close_connection = True
            return
        message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal}
        completion = {"choices": [{"index": 0, "message": message, "finish_reason": reply.finish}]}
        if reply.has_usage:
            completion["usage"] = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body or completion).encode()
        self.send_response_only(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # a client may give up
            self.close_connection = True
