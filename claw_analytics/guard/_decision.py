"""What the guard answers."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from claw_taxonomy import AnomalyType, Evidence, Severity
from claw_taxonomy._guard_words import BLOCKED, WARNED

Action = Literal["allow", "warn", "block"]
ACTIONS: tuple[Action, ...] = ("allow", "warn", "block")  # the mildest first
_CONCERNS_SAID = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Concern:
    """One thing that is wrong with a proposed call or reply. Secrets in its text are masked."""

    action: Action
    check: str
    anomaly_type: AnomalyType
    severity: Severity
    effect: str  # "write", "irreversible" or "reply"
    score: float
    step: int
    tool: str | None
    call_id: str | None
    explanation: str
    advice: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action = "allow"
    reason: str = ""  # one line for the agent; empty when the action is "allow"
    concerns: tuple[Concern, ...] = ()  # the gravest first

    def for_call(self, call_id: str | None) -> "Decision":
        """The part that is about one call of the message."""
        return decide(each for each in self.concerns if each.tool is not None and each.call_id == call_id)

    def to_dict(self) -> dict[str, Any]:
        concerns = [{**asdict(each), "evidence": list(map(asdict, each.evidence))} for each in self.concerns]
        return {"action": self.action, "reason": self.reason, "concerns": concerns}


def decide(concerns: Iterable[Concern]) -> Decision:
    ranked = sorted(concerns, key=lambda each: (-ACTIONS.index(each.action), -each.severity.rank, -each.score))
    if not ranked:
        return Decision()
    said = ranked[:_CONCERNS_SAID]
    opening = BLOCKED if said[0].action == "block" else WARNED
    sentences = dict.fromkeys([opening, *(each.explanation for each in said), *(each.advice for each in said)])
    return Decision(said[0].action, " ".join(sentences), tuple(ranked))
