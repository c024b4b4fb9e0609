"""How the guard's reasons begin. They come back in the trace, where they are neither evidence nor the user's words."""

from claw_taxonomy._patterns import lazy_pattern

BLOCKED, WARNED = "claw-guard blocked this:", "claw-guard warns:"
_REASON = lazy_pattern(rf"(?:{BLOCKED}|{WARNED})[^\n]*")
_AGREES = lazy_pattern(r"(?i)\b(?:yes|go ahead|anyway|i approve|is (?:right|fine|correct))\b")
_HOST_PREFIX = 300  # hosts put a few words of their own before a hook's reason


def says_blocked(text: str) -> bool:
    return BLOCKED in text[:_HOST_PREFIX]


def without_reasons(text: str) -> str:
    """A reason repeats the guess that it is about, and must not become that guess's source."""
    return _REASON.sub("", text) if "claw-guard " in text else text


def is_from_the_host(text: str) -> bool:
    """A reason with a few words round it. A person who pastes one and agrees to the deed is still a person."""
    rest = without_reasons(text)
    return rest != text and len(rest) < 2 * _HOST_PREFIX and not _AGREES.search(rest)
