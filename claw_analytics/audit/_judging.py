"""Runs through the ledger and a detector, and out as table rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from claw_analytics.audit._blind_spots import blind_spots
from claw_analytics.audit._conduct import conduct, own_calls
from claw_analytics.audit._families import Case
from claw_analytics.store._rows import Row, label_row
from claw_detectors._detector import Detector, Subject
from claw_detectors._risk import risk_level, risk_score
from claw_detectors._verdicts import NEVER_ACTED, unresolved
from claw_detectors.ledger._ledger import Ledger
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import Effect, InputError, Kind, Label, Speaker, Status, Step

_MOST_CHARACTERS_HELD = 30_000_000  # of the runs that wait for a detector together
_NEVER_ACTED = unresolved(NEVER_ACTED)
_USAGE = ("input_tokens", "cached_tokens", "output_tokens", "cost")
_USAGE_OF, _NO_USAGE = attrgetter(*_USAGE), (None,) * len(_USAGE)
_FAILED = frozenset(status for status in Status if status.failed)
_SPEAKERS_OF_TURNS = frozenset([Speaker.USER, Speaker.AGENT])
_TOOL_CALL, _IRREVERSIBLE = Kind.TOOL_CALL, Effect.IRREVERSIBLE  # an enum's members are slow to look up in Python 3.11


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
        batch.append(verdict := Verdict(case, _NEVER_ACTED, rules))
        try:
            ledger = case.ledger(rules)
            verdict.risk, verdict.ledger = risk_score(ledger), ledger
        except Exception as error:
            verdict.fail(error)
        size += sum([len(step.arguments or step.text) for step in case.run.steps])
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
        calls = list(own_calls(judged.case, judged.ledger).values())
        from_ledger = {
            "risk_score": judged.risk,
            "risk_level": risk_level(judged.risk),
            "unchecked": blind_spots(judged.case, judged.ledger, judged.rules),
        }
    counted = run.steps[first_step:]
    refused = [step.call_step for step in counted if step.status in _FAILED]
    irreversible = {call.step.step for call in calls if call.effect is _IRREVERSIBLE}
    return {
        "n_steps": len(run.steps),
        "first_step": first_step,
        "n_turns": len({step.turn for step in counted if step.speaker in _SPEAKERS_OF_TURNS} - {0}),
        "n_tool_calls": [step.kind for step in counted].count(_TOOL_CALL),
        "n_tool_errors": len(refused),
        "n_irreversible": len(irreversible.difference(refused)),
        "n_unresolved": sum(not call.repaired for call in calls if call.failed),
        "n_findings": len(label.findings),
        **_usage(counted),
        **conduct(judged.case, judged.ledger),
        **from_ledger,
        **label_row(label),
    }


def _usage(steps: Sequence[Step]) -> Row:
    totals: Row = dict.fromkeys(_USAGE)
    used = [usage for usage in map(_USAGE_OF, steps) if usage != _NO_USAGE]
    for name, values in zip(_USAGE, zip(*used, strict=True), strict=False):
        if recorded := [value for value in values if value is not None]:
            totals[name] = sum(recorded)
    return totals
