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
    fields = {**as_dict(usage.get("prompt_tokens_details") or usage.get("input_tokens_details")), **usage}

    def count(names: tuple[str, ...]) -> int | None:
        return next((int(fields[name]) for name in names if _is_amount(fields.get(name))), None)

    given, read = count(_INPUT), count(_CACHE_READS)
    # OpenAI's spelling is never net of the cache, even where a proxy adds Anthropic's fields beside it.
    apart = 0 if "prompt_tokens" in usage else (read or 0) + (count(_CACHE_WRITES) or 0)
    cost = usage.get("cost") if cost is None else cost
    cost = as_dict(cost).get("total", cost)
    amounts = {
        "input_tokens": None if given is None else given + apart,
        "cached_tokens": count(_CACHED_WITHIN_INPUT) if read is None else read,
        "output_tokens": count(_OUTPUT),
        "cost": float(cost) if _is_amount(cost) and cost else None,  # hosts write 0 for a price they do not know
    }
    return {name: amount for name, amount in amounts.items() if amount is not None}


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < _LARGEST
