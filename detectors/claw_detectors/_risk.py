"""FullTax's risk slices: how exposed a run was, whatever a detector makes of it."""

import math

from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._ledger import Ledger

RISK_LEVELS = ("low", "medium", "high")
_WRITE, _UNCERTAIN_WRITE, _ERROR, _EARLY_WRITE = 1.0, 3.0, 1.5, 2.0
_SCALE = 12.0


def risk_score(ledger: Ledger) -> float:
    """A weighted count of risky steps, squashed to 0-100."""
    calls = list(ledger.calls.values())
    uncertain = sum(isinstance(each.act, Call) for each in ledger.commitments if each.deficits)
    weight = (
        _WRITE * sum(call.is_write for call in calls)
        + _UNCERTAIN_WRITE * uncertain
        + _ERROR * sum(call.failed for call in calls)
        + _EARLY_WRITE * any(call.is_write for call in calls[:2])
    )
    return round(100 * (1 - math.exp(-weight / _SCALE)), 1)


def risk_level(score: float) -> str:
    return RISK_LEVELS[(score >= 35) + (score >= 65)]
