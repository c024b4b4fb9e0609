"""Where a saved record keeps its messages and the reply to them."""

from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_list, parse_json
from claw_analytics.readers._responses import is_item

_MESSAGE_KEYS = ("messages", "traj", "trajectory", "conversation", "history", "input")
_REQUEST_KEYS = ("request", "body", "responses_create_params")
_NESTING_KEYS = (*_REQUEST_KEYS, "metadata")
_RUN_LIST_KEYS = ("runs", "trajectories", "conversations", "simulations", "results", "data")


def is_message(value: Any) -> bool:
    has_role = isinstance(value, dict) and "role" in value
    return ("content" in value or "tool_calls" in value) if has_role else is_item(value)


def is_run(value: Any) -> bool:
    """A run that crashed before its first message still counts, with its outcome."""
    return messages_of(as_run(value)) is not None or as_dict(value).get("messages") == []


def runs_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [value] if any(map(is_message, value)) else value
    if isinstance(value, dict) and messages_of(value) is None:
        return next((value[key] for key in _RUN_LIST_KEYS if as_list(value.get(key))), [value])
    return [value]


def as_run(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"messages": value}
    run = as_dict(value)
    if run.keys().isdisjoint(_NESTING_KEYS):
        return run
    request: dict[str, Any] = next((run[key] for key in _REQUEST_KEYS if isinstance(run.get(key), dict)), {})
    return {**as_dict(run.get("metadata")), **request, **run}


def messages_of(run: dict[str, Any]) -> list[Any] | None:
    for key in _MESSAGE_KEYS:
        value = run.get(key)
        messages = as_list(parse_json(value) if isinstance(value, str) else value)
        if any(map(is_message, messages)):
            return messages
    if output_of(run):
        return [{"role": "user", "content": run["input"]}] if isinstance(run.get("input"), str) else []
    return None


def response_of(run: dict[str, Any]) -> dict[str, Any]:
    """A response may be saved by itself, or with the request's fields beside its own."""
    return as_dict(run.get("response")) or run


def output_of(run: dict[str, Any]) -> list[Any]:
    """The items that the Responses API returned."""
    if "response" not in run and "output" not in run:
        return []
    response = response_of(run)
    output = as_list(response.get("output"))
    return output if response.get("object") == "response" or any(map(is_item, output)) else []


class Exchange(NamedTuple):
    """A record, with its parts found."""

    run: dict[str, Any]
    messages: list[Any] | None
    reply: list[Any]
    output: list[Any]

    @classmethod
    def of(cls, run: dict[str, Any]) -> "Exchange":
        return cls(run, messages_of(run), reply_of(run), output_of(run))


def reply_of(run: dict[str, Any]) -> list[Any]:
    if not (response := as_dict(run.get("response"))):
        return output_of(run)
    choice = as_dict(next(iter(as_list(response.get("choices"))), None))
    reply = response if "role" in response else as_dict(choice.get("message"))
    return [reply] if reply else output_of(run)
