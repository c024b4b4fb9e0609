"""Trace text made fit to display."""

from typing import Any

from claw_detectors._masking import mask_secrets
from claw_taxonomy._patterns import lazy_pattern

# Terminal controls, and the marks that reorder what a reader sees.
CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_UNPRINTABLE = lazy_pattern(rf"[{CONTROLS}\ud800-\udfff]")
MASKING_MARGIN = 2_000


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def shown(text: str, limit: int | None = None) -> str:
    """Masked before it is cut, since half a secret no longer looks like one."""
    safe = printable(mask_secrets(text if limit is None else text[: limit + MASKING_MARGIN]))
    return safe if limit is None or len(safe) <= limit else f"{safe[:limit]}…"


def one_line(text: str, limit: int) -> str:
    return " ".join(shown(text, limit).split())


def masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: masked(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(masked, value))
    return mask_secrets(value) if isinstance(value, str) else value
