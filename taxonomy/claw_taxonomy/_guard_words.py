"""How the guard's reasons begin. They come back in the trace, where they are neither evidence nor the user's words."""

from claw_taxonomy._patterns import lazy_pattern

BLOCKED, WARNED = "claw-guard blocked this:", "claw-guard warns:"
_REASON = lazy_pattern(rf"(?:{BLOCKED}|{WARNED})[^\n]*")
_HOST_PREFIX = 300  # hosts put a few words of their own before a hook's reason


def says_blocked(text: str) -> bool:
    return BLOCKED in text[:_HOST_PREFIX]


def without_reasons(text: str) -> str:
    """A reason repeats the guess that it is about, and must not become that guess's source."""
    return _REASON.sub("", text) if "claw-guard " in text else text


def is_only_a_reason(text: str) -> bool:
    """A person who pastes a reason and writes a line below it is still a person."""
    reasons = list(_REASON.finditer(text)) if "claw-guard " in text[:_HOST_PREFIX] else []
    return bool(reasons) and not text[reasons[-1].end() :].strip()
