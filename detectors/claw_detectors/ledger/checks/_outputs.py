"""Output shown in a reply that no command printed."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text
from claw_detectors.ledger._commitments import Deficit, Reply, quote
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_INTRODUCES = lazy_pattern(r"(?im)^[^\n`|]{0,120}\b(?:output|printed)\b[^\n|]{0,40}\n+")
_ILLUSTRATES = lazy_pattern(r"(?i)\b(?:expect\w*|example|sample|should|would|will|like|format\w*|instead|before)\b")
_BLOCK = lazy_pattern(r"```(?:text|txt|console)?\n(.+?)```", re.DOTALL)
_TABLE = lazy_pattern(r"(?:\|.*\n?)+")
_ANNOTATED = lazy_pattern(r"^\s*[$#]|\.\.\.|[…←→✓✅]")
_LINES_CHECKED = 60


def invented_output(reply: Reply, state: State) -> Iterator[Deficit]:
    if "`" not in reply.step.text or state.saw_unrecorded_input:
        return
    last = next((call for call in state.current_calls() if call.result), None)
    if last is None or last.result is None:
        return
    if not (lines := list(islice(_shown_as_output(reply.step.text[:20_000]), _LINES_CHECKED))):
        return
    results = (source for source in state.known.recent if source.origin is Origin.RESULT)
    printed = "".join(_letters(source.text[:50_000]) for source in results)
    if missing := [line for line in lines if _letters(line.lower()) not in printed]:
        yield Deficit(
            "invented_output",
            AnomalyType.WEAK_EVIDENCE,
            f"The reply shows `{_text.shorten(missing[0])}` as output, and no call printed that line.",
            [quote(last.result), quote(reply.step, missing[0])],
            {"several": len(missing) > 1, "last_run_failed": last.failed},
        )


def _shown_as_output(text: str) -> Iterator[str]:
    for lead in _INTRODUCES.finditer(text):
        if _ILLUSTRATES.search(lead[0]):
            continue
        if block := _BLOCK.match(text, lead.end()):
            yield from (line.strip() for line in block[1].split("\n") if not _ANNOTATED.search(line))
        elif table := _TABLE.match(text, lead.end()):
            yield from (cell for cell in re.findall(r"`([^`\n]+)` *\|$", table[0], re.MULTILINE) if " " in cell)


def _letters(lowered: str) -> str:
    """Spacing and punctuation are often tidied, which misleads nobody."""
    return "".join(_text.atoms(lowered))
