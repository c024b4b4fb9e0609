"""Why a run stays unresolved. Its rationale opens with the cause, so the tables hold it too."""

from enum import Enum

from claw_detectors._verdicts import NEVER_ACTED
from claw_detectors.client import _faults
from claw_taxonomy import Label


class Cause(Enum):
    NEVER_ACTED = NEVER_ACTED
    OUTAGE = "The server did not answer."
    BUDGET = "The token budget ran out."
    REJECTED = "The server rejected the request."
    TOO_LONG = "The request is too long for the model."
    REFUSED = "The model or its filter refused."
    TRUNCATED = "The reply was cut short."
    UNREADABLE = "The reply was not the JSON asked for."
    CONTRADICTION = "The judge contradicted itself."
    NO_EVIDENCE = "Nothing that the judge quoted is in the trace."
    UNSURE = "The judge was unsure."
    PARTLY_JUDGED = "The run needs more windows than allowed."
    FAULT = "The detector failed on this run"

    @property
    def key(self) -> str:
        return self.name.lower()


class Unresolved(Exception):
    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(f"{cause.value} {detail}".strip())
        self.cause, self.detail = cause, detail


_OF_FAULTS = {
    _faults.TooLong: Cause.TOO_LONG,
    _faults.Filtered: Cause.REFUSED,
    _faults.RequestFault: Cause.REJECTED,
    _faults.BudgetSpent: Cause.BUDGET,
}


def for_fault(fault: _faults.NoAnswer) -> Unresolved:
    return Unresolved(_OF_FAULTS.get(type(fault), Cause.OUTAGE), f"({fault})")


def cause_of(label: Label) -> Cause | None:
    if label.is_anomaly is not None:
        return None
    return next((each for each in Cause if label.rationale.startswith(each.value)), Cause.FAULT)
