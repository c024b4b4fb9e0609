"""Calls that hand work to a subagent, whose own calls are not in this run."""

from functools import lru_cache

from claw_taxonomy import Kind, Step
from claw_taxonomy._patterns import lazy_pattern

_STARTS_ONE = lazy_pattern(r"(?i)spawn|sub_?agent|delegat|^agent$")
_WAITS_FOR_ONE = lazy_pattern(r"(?i)(?:session|agent)s?_?(?:yield|wait)|wait_?agent")


def delegates(step: Step) -> bool:
    is_one = step.starts_subagent or _starts_one(step.tool or "") or '"subagent_type"' in (step.arguments or "")
    return is_one and step.kind is Kind.TOOL_CALL


@lru_cache(maxsize=5_000)
def _starts_one(tool: str) -> bool:
    return bool(_STARTS_ONE.search(tool))


@lru_cache(maxsize=5_000)
def awaits_subagents(tool: str) -> bool:
    """What ends such a wait is a message from the host, which hosts do not always record."""
    return bool(_WAITS_FOR_ONE.search(tool))
