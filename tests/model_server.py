"""A scripted OpenAI-compatible server on loopback: chat completions and responses, whole or streamed.

    with ModelServer(calls(("lookup", {"name": "Dana"})), says("Found her.")) as server:
        OpenAI(base_url=server.url, api_key="test")

Each choice of each request takes the next answer of the script. An answer may be a function of the request's body.
Like the real API, the server refuses a history in which a call has no result.
"""

import gzip
import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from itertools import count
from threading import Event, Lock

from loopback import Loopback

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 100, 40, 10


@dataclass
class Answer:
    text: str | None = None
    calls: tuple = ()  # of (name, arguments)
    items: tuple = ()  # Responses items that come first, as they are
    status: int = 200
    gate: Event | None = None  # a stream waits for it after its first event
    cut: int = 0  # how many of a stream's last events are left out
    hangs_up: bool = False  # the connection closes before the body is whole
    zipped: bool = False


def says(text, **options):
    return Answer(text, **options)


def calls(*each, text=None, **options):
    return Answer(text, each, **options)


class ModelServer(Loopback):
    def __init__(self, *script, default=None):
        self.script, self.default = list(script), default
        self.requests, self.headers = [], []
        self._stored, self._ids, self._lock = {}, count(1), Lock()
        super().__init__(_Handler)

    def respond(self, path, headers, body):
        """The answer, the response's body, and the same as a stream's events."""
        with self._lock:
            self.requests.append(body)
            self.headers.append(headers)
            if path.endswith("/conversations"):
                self._stored[name := self._id("conv")] = body.get("items", [])
                return Answer(), {"id": name, "object": "conversation"}, []
            if not path.endswith(("/chat/completions", "/responses")):
                return Answer(), {"object": "list", "data": []}, []
            history = body["messages"] if "messages" in body else self._items(body)
            if fault := _unpaired(history):
                return Answer(status=400), {"error": {"message": fault}}, []
            answers = [self.script.pop(0) if self.script else self.default for _ in range(body.get("n") or 1)]
            if None in answers:
                return Answer(status=418), {"error": {"message": "the script has run out"}}, []
            answers = [each(body) if callable(each) else each for each in answers]
            if answers[0].status != 200:
                return answers[0], {"error": {"message": "scripted failure"}}, []
            if "messages" in body:
                completion = self._completion(body, answers)
                return answers[0], completion, list(_chunks(completion, body))
            response = self._response(body, answers[0])
            self._stored[response["id"]] = self._stored[body.get("conversation")] = history + response["output"]
            return answers[0], response, [{**each, "sequence_number": n} for n, each in enumerate(_events(response))]

    def _id(self, prefix):
        return f"{prefix}_{next(self._ids)}"

    def _items(self, body):
        given, link = body.get("input", []), body.get("previous_response_id") or body.get("conversation")
        given = [{"role": "user", "content": given}] if isinstance(given, str) else given
        return [*(self._stored.get(link, []) if link else []), *given]

    def _completion(self, body, answers):
        choices = []
        for index, answer in enumerate(answers):
            functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in answer.calls]
            made = [{"id": self._id("call"), "type": "function", "function": each} for each in functions]
            message = {"role": "assistant", "content": answer.text, "refusal": None}
            message |= {"tool_calls": made} if made else {}
            choices.append({"index": index, "message": message, "finish_reason": "tool_calls" if made else "stop"})
        head = {"id": self._id("chatcmpl"), "object": "chat.completion", "created": 1, "model": body["model"]}
        return {**head, "choices": choices, "usage": _usage("prompt", "completion")}

    def _response(self, body, answer):
        output = list(answer.items)
        if answer.text:
            content = [{"type": "output_text", "text": answer.text, "annotations": []}]
            output.append({"type": "message", "id": self._id("msg"), "role": "assistant", "content": content})
        for name, arguments in answer.calls:
            ids = {"id": self._id("fc"), "call_id": self._id("call")}
            output.append({"type": "function_call", **ids, "name": name, "arguments": json.dumps(arguments)})
        head = {"id": self._id("resp"), "object": "response", "created_at": 1, "model": body["model"]}
        return {**head, "status": "completed", "output": output, "usage": _usage("input", "output")}


def _usage(read, written):
    return {
        f"{read}_tokens": INPUT_TOKENS,
        f"{read}_tokens_details": {"cached_tokens": CACHED_TOKENS},
        f"{written}_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }


def _unpaired(history):
    made, answered = set(), set()
    for message in history:
        made.update(call["id"] for call in message.get("tool_calls") or [])
        if call_id := message.get("tool_call_id") or message.get("call_id"):
            (made if message.get("type", "").endswith("_call") else answered).add(call_id)
    return f"no result for {sorted(made - answered)}" if made - answered else None


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text or ""), 7)]


def _chunks(completion, body):
    head = {**completion, "object": "chat.completion.chunk", "usage": None}
    for choice in completion["choices"]:
        deltas = [{"role": "assistant"}, *({"content": piece} for piece in _pieces(choice["message"]["content"]))]
        for index, call in enumerate(choice["message"].get("tool_calls", [])):
            parts = [{**call, "function": {**call["function"], "arguments": ""}}]
            parts += [{"function": {"arguments": piece}} for piece in _pieces(call["function"]["arguments"])]
            deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
        for delta in [*deltas, {}]:
            ending = None if delta else choice["finish_reason"]
            yield {**head, "choices": [{"index": choice["index"], "delta": delta, "finish_reason": ending}]}
    if body.get("stream_options", {}).get("include_usage"):
        yield {**head, "choices": [], "usage": completion["usage"]}


def _events(response):
    yield {"type": "response.created", "response": {**response, "status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(response["output"]):
        place = {"item_id": item.get("id"), "output_index": index}
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(item["type"], {})
        yield {"type": "response.output_item.added", "output_index": index, "item": {**item, **empty}}
        if item["type"] == "message":
            [part], place = item["content"], {**place, "content_index": 0, "logprobs": []}
            yield {"type": "response.content_part.added", **place, "part": {**part, "text": ""}}
            yield from ({"type": "response.output_text.delta", **place, "delta": p} for p in _pieces(part["text"]))
            yield {"type": "response.output_text.done", **place, "text": part["text"]}
        elif item["type"] == "function_call":
            for piece in _pieces(item["arguments"]):
                yield {"type": "response.function_call_arguments.delta", **place, "delta": piece}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "{}")
        answer, whole, events = self.server.owner.respond(self.path.partition("?")[0], self.headers, body)
        streams = bool(body.get("stream") and events)
        parts = [_event(each) for each in events] if streams else [json.dumps(whole)]
        parts += ["data: [DONE]\n\n"] if streams and "messages" in body else []
        parts = [part.encode() for part in parts[: len(parts) - (answer.cut if streams else 0)]]
        self.send_response(answer.status)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("X-Request-Id", f"req_{whole.get('id')}")
        if answer.zipped:
            self.send_header("Content-Encoding", "gzip")
            parts = [gzip.compress(b"".join(parts))]
        self.end_headers()
        self.close_connection = answer.hangs_up
        for part in parts if answer.hangs_up else [*parts, b""]:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
            if answer.gate and not answer.gate.wait(10):
                self.close_connection = True
                return

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # a client may stop reading
            self.close_connection = True

    def log_message(self, *_):
        pass


def _event(data):
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"
