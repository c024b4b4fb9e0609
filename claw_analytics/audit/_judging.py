"""One run through the ledger and the detector, and out as table rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from claw_analytics.audit._families import Case
from claw_analytics.store._rows import Row, finding_row, label_row, step_row
from claw_detectors._risk import risk_level, risk_score
from claw_detectors.evidence._detector import EvidenceDetector
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import Effect, InputError, Kind, Label, QualityTier, Speaker, Step


@dataclass(slots=True)
class Judged:
    verdict: Row  # the run's columns that do not come from its source
    steps: list[Row]
    findings: list[Row]
    fault: str | None


def judge(case: Case, detector: EvidenceDetector, rules: Rules) -> Judged:
    run, first_step = case.run, case.first_step
    steps = [step_row(run.key, step) for step in run.steps]
    risk: Row = {}
    fault = None
    try:
        ledger = case.ledger(rules)
        label = detector.label(ledger, first_step)
        score = risk_score(ledger)
        risk = {"risk_score": score, "risk_level": risk_level(score)}
        for step, call in ledger.calls.items():
            steps[step].update(effect=call.effect, unresolved=call.failed and not call.repaired)
    except InputError:
        raise
    except Exception as error:
        # A run that trips the detector must neither stop the others nor count as clean.
        fault = f"run {run.trajectory_id} not judged: {type(error).__name__}: {error}"
        label = Label(
            is_anomaly=None, quality_tier=QualityTier.UNRESOLVED, rationale="The detector failed on this run."
        )

    counted = run.steps[first_step:]
    refused = {step.call_step for step in counted if step.status and step.status.failed}
    verdict = {
        "n_steps": len(steps),
        "first_step": first_step,
        "n_turns": len({step.turn for step in counted if step.speaker in (Speaker.USER, Speaker.AGENT)} - {0}),
        "n_tool_calls": sum(step.kind is Kind.TOOL_CALL for step in counted),
        "n_tool_errors": sum(bool(step.status and step.status.failed) for step in counted),
        "n_irreversible": sum(
            row.get("effect") is Effect.IRREVERSIBLE and row["step"] not in refused for row in steps[first_step:]
        ),
        "n_unresolved": sum(row.get("unresolved", False) for row in steps[first_step:]),
        "n_findings": len(label.findings),
        **{name: _total(counted, name) for name in ("input_tokens", "cached_tokens", "output_tokens", "cost")},
        **risk,
        **label_row(label),
    }
    return Judged(verdict, steps, [finding_row(run.key, finding) for finding in label.findings], fault)


def _total(steps: Sequence[Step], name: str) -> float | None:
    recorded = [value for step in steps if (value := getattr(step, name)) is not None]
    return sum(recorded) if recorded else None
