"""Calls that hand work to a subagent, whose own calls are not in this run."""

from claw_taxonomy import Kind, Step
from claw_taxonomy._patterns import lazy_pattern

_STARTS_ONE = lazy_pattern(r"(?i)spawn|sub_?agent|delegat|^agent$")
_WAITS_FOR_ONE = lazy_pattern(r"(?i)(?:session|agent)s?_?(?:yield|wait)|wait_?agent")


def delegates(step: Step) -> bool:
    if step.kind is not Kind.TOOL_CALL:
        return False
    return (
        step.starts_subagent or bool(_STARTS_ONE.search(step.tool or "")) or '"subagent_type"' in (step.arguments or "")
    )


def awaits_subagents(step: Step) -> bool:
    """What ends such a wait is a message from the host, which hosts do not always record."""
    return bool(_WAITS_FOR_ONE.search(step.tool or ""))
