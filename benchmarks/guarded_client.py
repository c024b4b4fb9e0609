"""What `ca.guarded` adds to one request. The model answers in process, so that no network time is counted."""

import json
import statistics
import time
from itertools import count
from typing import Any

import httpx2
from openai import OpenAI

import claw_analytics as ca

ROUNDS = 31


def call(number: int) -> dict[str, Any]:
    arguments = json.dumps({"order_id": f"A{1000 + number}", "note": "Checked."})
    function = {"name": "update_order", "arguments": arguments}
    return {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]}


def result(number: int) -> dict[str, Any]:
    orders = [{"order_id": f"A{1001 + number + each}", "status": "open", "total": 20 + each} for each in range(5)]
    return {"role": "tool", "tool_call_id": f"c{number}", "content": json.dumps({"status": "ok", "next": orders})}


def client(first: int) -> OpenAI:
    numbers = count(first)

    def answer(request: httpx2.Request) -> httpx2.Response:
        choice = {"index": 0, "message": call(next(numbers)), "finish_reason": "tool_calls"}
        return httpx2.Response(200, json={"id": "x", "object": "chat.completion", "choices": [choice]})

    http = httpx2.Client(transport=httpx2.MockTransport(answer))
    return OpenAI(base_url="http://127.0.0.1/v1", api_key="none", http_client=http)


def milliseconds(client: OpenAI, messages: list[Any]) -> float:
    start = time.process_time()
    client.chat.completions.create(model="m", messages=messages)
    return 1000 * (time.process_time() - start)


def measure(mode: str, n_messages: int) -> tuple[float, float, float]:
    """The bare client's median, the guard's median on top of it, and what it adds on first seeing the history."""
    n_calls = n_messages // 2 - 1
    history = [{"role": "system", "content": "You keep orders."}, {"role": "user", "content": "Note each from A1000."}]
    history += [message for number in range(n_calls) for message in (call(number), result(number))]
    bare, guarded = client(n_calls), ca.guarded(client(n_calls), mode)
    times = []
    for number in range(n_calls, n_calls + ROUNDS):
        times.append((milliseconds(bare, history), milliseconds(guarded, history)))
        history += [call(number), result(number)]
    added = [with_guard - without for without, with_guard in times]
    return statistics.median(without for without, _ in times), statistics.median(added[1:]), added[0]
