"""Runs through the ledger and a detector, and out as table rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from claw_analytics.audit._blind_spots import blind_spots
from claw_analytics.audit._conduct import conduct
from claw_analytics.audit._families import Case
from claw_analytics.store._rows import Row, label_row
from claw_detectors._detector import Detector, Subject
from claw_detectors._risk import risk_level, risk_score
from claw_detectors._verdicts import NEVER_ACTED, unresolved
from claw_detectors.ledger._ledger import Ledger
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import Effect, InputError, Kind, Label, Speaker, Step

_MOST_CHARACTERS_HELD = 30_000_000  # of the runs that wait for a detector together


@dataclass(slots=True)
class Verdict:
    case: Case
    label: Label
    rules: Rules
    ledger: Ledger | None = None
    risk: float = 0.0
    fault: str | None = None

    def fail(self, error: Exception) -> None:
        """A run that trips the detector must neither stop the others nor count as clean."""
        if isinstance(error, InputError):
            raise error
        self.label = unresolved(f"The detector failed on this run: {type(error).__name__}")
        self.fault = f"run {self.case.run.trajectory_id} not judged: {type(error).__name__}: {error}"


def verdicts(
    cases: Iterable[Case], detector: Detector, rules: Rules, on_done: Callable[[], object] = lambda: None
) -> Iterator[Verdict]:
    """In the order of the cases."""
    batch: list[Verdict] = []
    size = 0
    for case in cases:
        batch.append(verdict := Verdict(case, unresolved(NEVER_ACTED), rules))
        try:
            ledger = case.ledger(rules)
            verdict.risk, verdict.ledger = risk_score(ledger), ledger
        except Exception as error:
            verdict.fail(error)
        size += sum(len(step.content) for step in case.run.steps)
        if len(batch) >= detector._batch_size or size > _MOST_CHARACTERS_HELD:
            yield from _decided(batch, detector, on_done)
            batch, size = [], 0
    yield from _decided(batch, detector, on_done)


def _decided(batch: list[Verdict], detector: Detector, on_done: Callable[[], object]) -> list[Verdict]:
    subjects = [(each, Subject(each.ledger, each.case.first_step)) for each in batch if each.ledger]
    subjects = [(each, subject) for each, subject in subjects if subject.has_acted]
    for _ in range(len(batch) - len(subjects)):
        on_done()
    try:
        labels = detector._labels([subject for _, subject in subjects], on_done) if subjects else []
    except Exception as error:
        if len(subjects) > 1 and not isinstance(error, InputError):  # find the run that it tripped on
            for each, _ in subjects:
                _decided([each], detector, lambda: None)
        else:
            subjects[0][0].fail(error)
        return batch
    for (each, _), label in zip(subjects, labels, strict=True):
        each.label = label
    return batch


def verdict_row(judged: Verdict) -> Row:
    """The run's columns that do not come from its source."""
    run, first_step, label = judged.case.run, judged.case.first_step, judged.label
    calls, from_ledger = [], {}
    if judged.ledger:
        calls = [call for step, call in judged.ledger.calls.items() if step >= first_step]
        from_ledger = {
            "risk_score": judged.risk,
            "risk_level": risk_level(judged.risk),
            "unchecked": blind_spots(judged.case, judged.ledger, judged.rules),
        }
    counted = run.steps[first_step:]
    refused = {step.call_step for step in counted if step.status and step.status.failed}
    return {
        "n_steps": len(run.steps),
        "first_step": first_step,
        "n_turns": len({step.turn for step in counted if step.speaker in (Speaker.USER, Speaker.AGENT)} - {0}),
        "n_tool_calls": sum(step.kind is Kind.TOOL_CALL for step in counted),
        "n_tool_errors": sum(bool(step.status and step.status.failed) for step in counted),
        "n_irreversible": sum(call.effect is Effect.IRREVERSIBLE and call.step.step not in refused for call in calls),
        "n_unresolved": sum(call.failed and not call.repaired for call in calls),
        "n_findings": len(label.findings),
        **{name: _total(counted, name) for name in ("input_tokens", "cached_tokens", "output_tokens", "cost")},
        **conduct(judged.case, judged.ledger),
        **from_ledger,
        **label_row(label),
    }


def _total(steps: Sequence[Step], name: str) -> float | None:
    recorded = [value for step in steps if (value := getattr(step, name)) is not None]
    return sum(recorded) if recorded else None
