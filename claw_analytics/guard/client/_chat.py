"""Chat completions."""

from collections.abc import Sequence

from claw_analytics.guard._conversation import Message
from claw_analytics.guard._decision import Decision
from claw_analytics.guard.client._api import Answer, in_format, objects, reply_feedback, result_for, without
from claw_analytics.guard.client._events import Json
from claw_analytics.readers._fields import as_dict

_IN_PIECES = ("content", "refusal", "reasoning", "reasoning_content", "name", "arguments", "input")


class Chat:
    names_events = False
    link: str | None = None

    def __init__(self, body: Json) -> None:
        self._body = body
        self._finished: set[int] = set()
        self.history = objects(body.get("messages"))

    def is_last(self, event: Json) -> bool:
        self._finished.update(_index(choice) for choice in objects(event.get("choices")) if choice.get("finish_reason"))
        return len(self._finished) >= (self._body.get("n") or 1)

    def answers(self, payloads: Sequence[Json], streamed: bool) -> list[Answer]:
        choices = [choice for payload in payloads for choice in objects(payload.get("choices"))]
        if streamed:
            by_index: dict[int, list[Json]] = {}
            for choice in choices:
                by_index.setdefault(_index(choice), []).append(as_dict(choice.get("delta")))
            messages = [_assembled(by_index[index]) for index in sorted(by_index)]
        else:
            messages = [as_dict(choice.get("message")) for choice in choices]
        return [[{**without(message, ["annotations", "audio"]), "role": "assistant"}] for message in messages]

    def links(self, payloads: Sequence[Json]) -> list[str]:
        return []

    def usage(self, payloads: Sequence[Json]) -> list[Json]:
        return objects([payload.get("usage") for payload in payloads])

    def call_ids(self, answer: Answer) -> list[str | None]:
        ids = [call.get("id") or None for call in objects(answer[0].get("tool_calls"))]
        return [*ids, None] if answer[0].get("function_call") else ids

    def feedback(self, answer: Answer, decision: Decision) -> list[Message]:
        results = [
            {"role": "tool", "tool_call_id": call.get("id"), "content": result_for(call.get("id") or None, decision)}
            for call in objects(answer[0].get("tool_calls"))
        ]
        if function := as_dict(answer[0].get("function_call")):
            results.append({"role": "function", "name": function.get("name"), "content": result_for(None, decision)})
        return [*results, *reply_feedback(decision)]

    def asked_again(self, exchanges: Sequence[tuple[Answer, list[Message]]]) -> Json | None:
        messages = list(self.history)
        for [message], feedback in exchanges:
            messages += [message if message.get("tool_calls") else without(message, ["tool_calls"]), *feedback]
        return {**self._body, "messages": messages}

    def replaced(self, payloads: list[Json], streamed: bool, notices: Sequence[str | None]) -> list[Json]:
        """The answers that passed come first, since most agents read only the first choice."""
        passed = [place for place, notice in enumerate(notices) if notice is None]
        said = [self._choice(each, index, streamed) for index, each in enumerate(filter(None, notices), len(passed))]
        if not streamed:
            choices = objects(payloads[0].get("choices"))
            kept = [{**choices[place], "index": index} for index, place in enumerate(passed)]
            return [{**payloads[0], "choices": [*kept, *said]}]
        indexes = sorted({_index(choice) for chunk in payloads for choice in objects(chunk.get("choices"))})
        moved = {indexes[place]: index for index, place in enumerate(passed)}
        last = max(place for place, chunk in enumerate(payloads) if chunk.get("choices"))
        chunks = []
        for place, chunk in enumerate(payloads):
            choices = objects(chunk.get("choices"))
            kept = [{**choice, "index": moved[_index(choice)]} for choice in choices if _index(choice) in moved]
            if kept or not choices:
                chunks.append({**chunk, "choices": kept} if kept else chunk)
            if place == last:
                chunks += [{**without(chunk, ["usage"]), "choices": [choice]} for choice in said]
            if choices and not kept and chunk.get("usage") and place >= last:
                chunks[-1]["usage"] = chunk["usage"]
        return chunks

    def _choice(self, notice: str, index: int, streamed: bool) -> Json:
        refuses, text = in_format(notice, as_dict(self._body.get("response_format")).get("type"))
        message = {"role": "assistant", "content": None, "refusal" if refuses else "content": text}
        return {"index": index, "delta" if streamed else "message": message, "finish_reason": "stop", "logprobs": None}


def _index(choice: Json) -> int:
    return int(choice.get("index") or 0)


def _assembled(deltas: Sequence[Json]) -> Message:
    message: Message = {}
    calls: list[Json] = []
    latest: dict[int, Json] = {}
    for delta in deltas:
        _extend(message, without(delta, ["tool_calls"]))
        for piece in objects(delta.get("tool_calls")):
            call = latest.get(_index(piece))
            # Some servers give all calls one index, or none.
            is_another = call and piece.get("id") != call.get("id") and as_dict(piece.get("function")).get("name")
            if call is None or (is_another and piece.get("id")):
                call = latest[_index(piece)] = {"type": "function"}
                calls.append(call)
            _extend(call, without(piece, ["index"]))
    return {**message, "tool_calls": calls} if calls else message


def _extend(whole: Json, piece: Json) -> None:
    for name, value in without(piece).items():
        if isinstance(value, dict):
            _extend(whole.setdefault(name, {}), value)
        elif name in whole and (name in _IN_PIECES or isinstance(value, list)) and type(value) is type(whole[name]):
            whole[name] = whole[name] + value
        elif not whole.get(name):
            whole[name] = value
