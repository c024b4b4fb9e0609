"""Token counts and cost, as each provider spells them."""

from typing import Any

from claw_analytics.readers._fields import as_dict

_INPUT = ("input_tokens", "prompt_tokens", "input")
_OUTPUT = ("output_tokens", "completion_tokens", "output")
_CACHED_WITHIN_INPUT = ("cached_tokens", "cached_input_tokens")
# Anthropic, pi and Inspect count these apart from the input.
_CACHE_READS = ("cache_read_input_tokens", "cacheRead", "input_tokens_cache_read")
_CACHE_WRITES = ("cache_creation_input_tokens", "cacheWrite", "input_tokens_cache_write")
_LARGEST = 10**12


def read_usage(usage: dict[str, Any], cost: Any) -> dict[str, float]:
    """The `Step` fields that the record gives. Input always includes the cached tokens."""
    details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details")
    fields = {**details, **usage} if isinstance(details, dict) else usage
    given, read = _count(fields, _INPUT), _count(fields, _CACHE_READS)
    # OpenAI's spelling is never net of the cache, even where a proxy adds Anthropic's fields beside it.
    apart = 0 if "prompt_tokens" in usage else (read or 0) + (_count(fields, _CACHE_WRITES) or 0)
    cost = usage.get("cost") if cost is None else cost
    cost = as_dict(cost).get("total", cost)
    amounts = {
        "input_tokens": None if given is None else given + apart,
        "cached_tokens": _count(fields, _CACHED_WITHIN_INPUT) if read is None else read,
        "output_tokens": _count(fields, _OUTPUT),
        "cost": float(cost) if _is_amount(cost) and cost else None,  # hosts write 0 for a price they do not know
    }
    return {name: amount for name, amount in amounts.items() if amount is not None}


def _count(fields: dict[str, Any], names: tuple[str, ...]) -> int | None:
    for name in names:
        if name in fields and _is_amount(fields[name]):
            return int(fields[name])
    return None


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < _LARGEST
