"""An agent's message, made regular. Servers leave out ids, repeat them, and send objects where text belongs."""

import json
from itertools import count
from typing import Any, NamedTuple

from claw_analytics.guard._conversation import as_messages
from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text
from claw_analytics.readers._messages import flatten
from claw_analytics.readers._usage import read_usage
from claw_detectors.client._meter import estimated_tokens
from claw_runner.trial._trial import Message
from claw_taxonomy import InputError


class Turn(NamedTuple):
    message: Message
    usage: dict[str, Any] | None
    is_cut: bool  # by the server's limit on a reply's length


def tidied(answer: Any, used_ids: set[str]) -> Turn:
    try:
        [given] = as_messages({"role": "assistant", "content": answer} if isinstance(answer, str) else answer)
    except (InputError, ValueError) as error:
        raise TypeError(f"the agent's answer is not one message: {error}") from None
    content = given.get("content") or given.get("refusal") or ""
    message: Message = {"role": "assistant", "content": flatten(content)[0]}
    message |= _kept(given, "reasoning_content", "reasoning", "reasoning_details")
    if calls := [_call(as_dict(each), used_ids) for each in as_list(given.get("tool_calls"))]:
        message["tool_calls"] = calls
    usage = as_dict(given.get("usage") or (getattr(answer, "usage", None) and answer.usage.model_dump()))
    is_cut = given.get("finish_reason") in ("length", "max_tokens", "model_length")
    return Turn(message, read_usage(usage, None) or None, is_cut)


def _kept(given: dict[str, Any], *names: str) -> dict[str, Any]:
    """A model's reasoning, or its signature, which some servers want back as they gave it."""
    return dict(json.loads(as_text({name: given[name] for name in names if given.get(name)})))


def _call(given: dict[str, Any], used_ids: set[str]) -> dict[str, Any]:
    function, id = as_dict(given.get("function")), as_name(given.get("id"))
    if id is None or id in used_ids:
        id = next(name for number in count(len(used_ids) + 1) if (name := f"call_{number}") not in used_ids)
    used_ids.add(id)
    name, arguments = as_name(function.get("name")) or "unnamed", as_text(function.get("arguments"))
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}} | _kept(
        given, "extra_content"
    )


def tokens_in(usage: dict[str, Any] | None, exchange: Any) -> int:
    """Estimated where the server does not count, so that a limit holds all the same."""
    counted = sum((usage or {}).get(name, 0) for name in ("input_tokens", "output_tokens"))
    return int(counted) or estimated_tokens(json.dumps(exchange, ensure_ascii=False))
