"""Telling a message again, after an agent has stored it and sent it back in a spelling of its own."""

from collections.abc import Iterable, Sequence

from claw_analytics.guard._conversation import Message
from claw_analytics.guard.client._api import objects
from claw_analytics.readers._fields import as_dict, as_text
from claw_analytics.readers._responses import is_call, is_output

Mark = tuple[str, str]  # "call" and its id, or "text" and its words
_SHORTEST_PART = 20


def by_model(message: Message) -> bool:
    return message.get("role") == "assistant" or message.get("type") == "reasoning" or is_call(message)


def is_system(message: Message) -> bool:
    return message.get("role") in ("system", "developer")


def is_result(message: Message) -> bool:
    return message.get("role") in ("tool", "function") or is_output(message)


def text_of(message: Message) -> str:
    content = message.get("content") or message.get("refusal") or message.get("output")
    if isinstance(content, list):
        return "".join(as_text(part.get("text") or part.get("refusal")) for part in objects(content)).strip()
    return as_text(content).strip()


def marks(messages: Iterable[Message]) -> frozenset[Mark]:
    """What tells one of the model's answers from another."""
    found = set()
    for message in messages:
        calls = [message] if is_call(message) else objects([message.get("function_call")])
        for call in (*calls, *objects(message.get("tool_calls"))):
            name = as_dict(call.get("function")).get("name") or call.get("name")
            found.add(("call", f"{call.get('call_id') or call.get('id')} {name}"))
        if message.get("role") and (text := text_of(message)):
            found.add(("text", text))
    return frozenset(found)


def has_call(found: frozenset[Mark]) -> bool:
    return any(kind == "call" for kind, _ in found)


def is_echo(echo: frozenset[Mark], answer: frozenset[Mark]) -> bool:
    """Agents cut the thinking off an answer, or put a name before it."""
    return not echo.isdisjoint(answer) or any(
        min(len(one), len(other)) >= _SHORTEST_PART and (one in other or other in one)
        for kind, one in echo
        for other_kind, other in answer
        if kind == other_kind == "text"
    )


def identity(message: Message) -> tuple[str, str, str]:
    ids = [message.get("tool_call_id") or message.get("call_id"), *map(_id, objects(message.get("tool_calls")))]
    return str(message.get("role") or message.get("type")), repr(ids), text_of(message)


def _id(call: Message) -> str:
    return str(call.get("id"))


def answer_at(history: Sequence[Message], start: int) -> frozenset[Mark]:
    end = start
    while end < len(history) and by_model(history[end]):
        end += 1
    return marks(history[start:end])


def latest_answer(history: Sequence[Message]) -> int | None:
    """Where the model's latest answer begins."""
    start = next((place for place in reversed(range(len(history))) if by_model(history[place])), None)
    while start and by_model(history[start - 1]):
        start -= 1
    return start
