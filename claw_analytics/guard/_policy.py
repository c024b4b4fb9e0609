"""From a concern's class, severity, effect and score to what is done about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from claw_analytics.guard._decision import ACTIONS, Action
from claw_taxonomy import AnomalyType, Effect, InputError, Severity

MODES = ("warn", "block")
_CHOICES: dict[str, Sequence[str]] = {
    "action": ACTIONS,
    "anomaly_type": list(AnomalyType),
    "min_severity": list(Severity),
    "effect": (Effect.WRITE, Effect.IRREVERSIBLE, "reply"),
}


@dataclass(frozen=True, slots=True)
class Rule:
    """One line of a policy. It applies where all the conditions that it sets hold.

    A rule that warns or blocks and sets no `min_score` applies from the score at which the guard would warn.
    """

    action: str
    anomaly_type: str | None = None
    min_severity: str | None = None
    effect: str | None = None
    min_score: float | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if name == "action" or getattr(self, name) is not None:
                object.__setattr__(self, name, one_of(choices, getattr(self, name), f"a rule's {name}"))
        if self.min_score is not None and not (isinstance(self.min_score, int | float) and 0 <= self.min_score <= 1):
            raise InputError(f"a rule's min_score is a number from 0 to 1, not {self.min_score!r}")


def one_of(choices: Iterable[str], value: Any, what: str) -> str:
    if (spelling := str(value).strip().lower()) not in choices:
        raise InputError(f"{what} cannot be {value!r}; choose from: {', '.join(choices)}")
    return spelling


@dataclass(frozen=True, slots=True)
class Policy:
    rules: Sequence[Rule]
    warn_at: float
    block_at: float
    enforces: bool

    def action(self, anomaly_type: AnomalyType, severity: Severity, effect: str, score: float) -> Action:
        """The first rule that applies decides, and else the thresholds do."""
        applying = (
            rule.action
            for rule in self.rules
            if rule.anomaly_type in (None, anomaly_type)
            and rule.effect in (None, effect)
            and severity.rank >= Severity(rule.min_severity or Severity.LOW).rank
            and score >= self._least_score(rule)
        )
        action = next(applying, "block" if score >= self.block_at else "warn" if score >= self.warn_at else "allow")
        return "allow" if action == "allow" else "block" if action == "block" and self.enforces else "warn"

    def _least_score(self, rule: Rule) -> float:
        if rule.min_score is not None:
            return rule.min_score
        return 0.0 if rule.action == "allow" else self.warn_at
