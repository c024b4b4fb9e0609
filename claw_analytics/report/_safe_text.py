"""Trace text made fit to display."""

from collections.abc import Mapping
from typing import Any

from claw_detectors._masking import mask_known, mask_secrets, secrets_in
from claw_taxonomy._patterns import lazy_pattern

# Terminal controls, and the marks that reorder what a reader sees.
_CONTROLS = lazy_pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MASKING_MARGIN = 2_000


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def shown(text: str, limit: int | None = None) -> str:
    """Masked before it is cut, since half a secret no longer looks like one."""
    safe = printable(mask_secrets(text if limit is None else text[: limit + _MASKING_MARGIN]))
    return safe if limit is None or len(safe) <= limit else f"{safe[:limit]}…"


def one_line(text: str, limit: int) -> str:
    return " ".join(shown(text, limit).split())


def masked_finding(finding: dict[str, Any], contents: Mapping[int, str]) -> dict[str, Any]:
    """Hides what is secret in the steps that the finding cites. `contents` holds those steps by number."""
    cited = {finding["onset_step"], *(each["step"] for each in finding["evidence"])}
    secrets = {secret for step in cited for secret in secrets_in(contents.get(step, ""))}
    return {
        **finding,
        "explanation": mask_known(finding["explanation"], secrets),
        "evidence": [{**each, "quote": mask_known(each["quote"], secrets)} for each in finding["evidence"]],
    }


def masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: masked(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(masked, value))
    return mask_secrets(value) if isinstance(value, str) else value
