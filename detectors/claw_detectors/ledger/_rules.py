"""What a user can change about the ledger: tools' effects, silenced checks, and checks of their own."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from claw_detectors.ledger import _commitments
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._knowledge import Knowledge
from claw_taxonomy import AnomalyType, Effect, InputError, Step

REPLY = "reply"  # stands for the tool when a check on replies is silenced


@dataclass(frozen=True, slots=True, kw_only=True)
class Commitment:
    """A write or a reply, as a user's check sees it: with what came before it, and nothing after."""

    step: Step
    tool: str | None  # None for a reply
    effect: Effect | None
    arguments: Mapping[str, Any]
    text: str
    history: Sequence[Step]
    _known: Knowledge = field(repr=False)

    def was_given(self, value: object) -> bool:
        """Whether the user, the system prompt or a tool's result supplied this value."""
        if isinstance(value, int | float):
            return self._known.source_of(abs(float(value))) is not None
        return self._known.has(str(value))


@dataclass(frozen=True, slots=True)
class Deficit:
    """What a user's check yields. The commitment itself is always quoted; `evidence` adds earlier steps."""

    anomaly_type: AnomalyType | str
    explanation: str
    evidence: Sequence[Step] = ()
    score: float = 1.0


Check = Callable[[Commitment], Iterable[Deficit] | None]


@dataclass(frozen=True, slots=True)
class Rules:
    effects: Mapping[str, Effect] = field(default_factory=dict)
    silence: Mapping[str, Collection[str]] = field(default_factory=dict)
    checks: Sequence[Check] = ()

    def heard(self, commitment: _commitments.Commitment) -> list[_commitments.Deficit]:
        """The commitment's deficits, less those that are silenced."""
        tool = commitment.step.tool or REPLY
        silenced = {check for name, checks in self.silence.items() if fnmatchcase(tool, name) for check in checks}
        return [] if "*" in silenced else [d for d in commitment.deficits if d.check not in silenced]

    def own_deficits(
        self, act: Call | _commitments.Reply, history: Sequence[Step], known: Knowledge
    ) -> list[_commitments.Deficit]:
        if not self.checks:
            return []
        commitment = Commitment(
            step=act.step,
            tool=act.step.tool,
            effect=act.effect if isinstance(act, Call) else None,
            arguments=act.copy_of_fields() if isinstance(act, Call) else {},
            text=act.step.text,
            history=history,
            _known=known,
        )
        found = []
        for check in self.checks:
            name = check_name(check)
            try:
                found += [_adopted(deficit, name, act.step) for deficit in check(commitment) or ()]
            except Exception as error:
                # Going on would report runs as clean that the check never saw.
                raise InputError(f"the check {name} failed: {type(error).__name__}: {error}") from error
        return found


def check_name(check: Check) -> str:
    return str(getattr(check, "__name__", type(check).__name__))


def _adopted(deficit: Deficit, check: str, step: Step) -> _commitments.Deficit:
    if not 0 <= deficit.score <= 1:
        raise ValueError("a deficit's score lies between 0 and 1")
    evidence = [_commitments.quote(shown) for shown in (*deficit.evidence, step)]
    anomaly_type = AnomalyType(deficit.anomaly_type)
    return _commitments.Deficit(check, anomaly_type, deficit.explanation, evidence, score=deficit.score)
