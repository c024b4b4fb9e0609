"""The Responses API."""

from collections.abc import Iterator, Sequence
from uuid import uuid4

from claw_analytics.guard._conversation import Message
from claw_analytics.guard._decision import Decision
from claw_analytics.guard.client._api import Answer, in_format, objects, reply_feedback, result_for, without
from claw_analytics.guard.client._events import Json
from claw_analytics.guard.client._histories import GAP
from claw_analytics.readers._fields import as_dict, as_text
from claw_analytics.readers._responses import is_call

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_DELTAS = {
    "response.function_call_arguments.delta": "arguments",
    "response.custom_tool_call_input.delta": "input",
    "response.output_text.delta": "content",
}
_NEED_NO_ID = ("message", "function_call", "custom_tool_call")
# Others, such as a computer call, must be answered with something that only the agent can make.
_TAKE_TEXT = ("function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call")


def link_of(body: Json) -> str | None:
    conversation = body.get("conversation")
    return as_text(body.get("previous_response_id") or as_dict(conversation).get("id") or conversation) or None


def input_of(body: Json) -> list[Message]:
    given = body.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)


class Responses:
    names_events = True

    def __init__(self, body: Json) -> None:
        self._body = body
        self.link = link_of(body)
        instructions = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
        self.history = [*instructions, *([GAP] if body.get("prompt") else []), *input_of(body)]

    def is_last(self, event: Json) -> bool:
        return event.get("type") in _ENDS

    def answers(self, payloads: Sequence[Json], streamed: bool) -> list[Answer]:
        output = objects(_response(payloads).get("output"))
        if streamed:  # the last event need not repeat the items, and a broken stream has no last event
            known = {item.get(name) for item in output for name in ("id", "call_id")} - {None}
            is_whole = bool(output) and not known
            output += [
                item
                for item in _assembled(payloads)
                if not is_whole and known.isdisjoint((item.get("id"), item.get("call_id")))
            ]
        return [output] if output else []

    def links(self, payloads: Sequence[Json]) -> list[str]:
        names = [as_text(_response(payloads).get("id")), self.link if self._body.get("conversation") else None]
        return [name for name in names if name]

    def usage(self, payloads: Sequence[Json]) -> list[Json]:
        return objects([_response(payloads).get("usage")])

    def call_ids(self, answer: Answer) -> list[str | None]:
        return [call["call_id"] for call in _calls(answer)]

    def feedback(self, answer: Answer, decision: Decision) -> list[Message]:
        outputs = [_output(call, result_for(call["call_id"], decision)) for call in _calls(answer)]
        return [*outputs, *reply_feedback(decision)]

    def asked_again(self, exchanges: Sequence[tuple[Answer, list[Message]]]) -> Json | None:
        if any(call["type"] not in _TAKE_TEXT for call in _calls(exchanges[-1][0])):
            return None
        if self._body.get("conversation"):  # the provider has already added the rest to it
            return {**self._body, "input": exchanges[-1][1]}
        added = [item for answer, feedback in exchanges for item in (*self._as_input(answer), *feedback)]
        return {**self._body, "input": [*input_of(self._body), *added]}

    def _as_input(self, answer: Answer) -> list[Message]:
        if self._body.get("store") is not False:
            return [without(item, ["created_by"]) for item in answer]
        # An id would send the provider looking for an item that it did not keep.
        whole = (item for item in answer if item.get("type") != "reasoning" or item.get("encrypted_content"))
        return [without(item, ["created_by", "id" if item.get("type") in _NEED_NO_ID else ""]) for item in whole]

    def replaced(self, payloads: list[Json], streamed: bool, notices: Sequence[str | None]) -> list[Json]:
        wanted = as_dict(as_dict(self._body.get("text")).get("format")).get("type")
        refuses, text = in_format(notices[0] or "", wanted)
        part: Json = {"type": "output_text", "text": text, "annotations": []}
        part = {"type": "refusal", "refusal": text} if refuses else part
        item = {"type": "message", "id": f"msg_{uuid4().hex}", "role": "assistant", "status": "completed"}
        response = {
            **without(_response(payloads), ["output_text", "error", "incomplete_details"]),
            "status": "completed",
            "output": [{**item, "content": [part]}],
        }
        if not streamed:
            return [response]
        return [{**event, "sequence_number": number} for number, event in enumerate(_events(response))]


def _response(payloads: Sequence[Json]) -> Json:
    """The body, or the response as the latest event had it."""
    snapshots = objects([payload.get("response") for payload in payloads])
    return snapshots[-1] if snapshots else payloads[0] if len(payloads) == 1 else {}


def _calls(answer: Answer) -> list[Message]:
    return [item for item in answer if is_call(item) and item.get("call_id") and item.get("execution") != "server"]


def _output(call: Message, text: str) -> Message:
    output = {"type": f"{call['type']}_output", "call_id": call["call_id"], "output": text}
    if call["type"] == "shell_call":
        output["output"] = [{"stdout": "", "stderr": text, "outcome": {"type": "exit", "exit_code": 1}}]
    elif call["type"] == "apply_patch_call":
        output["status"] = "failed"
    return output


def _assembled(events: Sequence[Json]) -> list[Message]:
    items: dict[int, Message] = {}
    for event in events:
        kind, index = str(event.get("type")), event.get("output_index", 0)
        if kind.startswith("response.output_item.") and isinstance(event.get("item"), dict):
            items[index] = dict(event["item"])
        elif kind in _DELTAS and index in items:
            so_far = items[index].get(_DELTAS[kind])
            items[index][_DELTAS[kind]] = (so_far if isinstance(so_far, str) else "") + as_text(event.get("delta"))
    return list(items.values())


def _events(response: Json) -> Iterator[Json]:
    """The stream of a response that holds one message."""
    [item] = response["output"]
    [part] = item["content"]
    field = "refusal" if part["type"] == "refusal" else "text"
    place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    begun = {"status": "in_progress"}
    yield {"type": "response.created", "response": {**response, **begun, "output": [], "usage": None}}
    yield {"type": "response.output_item.added", "output_index": 0, "item": {**item, **begun, "content": []}}
    yield {"type": "response.content_part.added", **place, "part": {**part, field: ""}}
    yield {"type": f"response.{part['type']}.delta", **place, "delta": part[field], "logprobs": []}
    yield {"type": f"response.{part['type']}.done", **place, field: part[field], "logprobs": []}
    yield {"type": "response.content_part.done", **place, "part": part}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": response}
