"""From the verdicts on a run's windows to its label."""

from collections.abc import Sequence
from dataclasses import replace

from claw_detectors._verdicts import commitment_at, finding_of, label_of
from claw_detectors.judge._checking import Anomaly, Reading
from claw_detectors.ledger._commitments import quote
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Confidence, Finding, Label, QualityTier

CHECK = "judge"
# The judge gives words, not probabilities. These only put its verdicts in order.
_SCORES = {Confidence.HIGH: 0.95, Confidence.MEDIUM: 0.75}
_FURTHER = "The judge names this as a further commitment under a deficit."


def clean_label(readings: Sequence[Reading], ledger: Ledger) -> Label:
    weakest = min(readings, key=lambda each: _SCORES[each.confidence])
    label = label_of([], round(1 - _SCORES[weakest.confidence], 2), len(ledger.steps))
    return replace(label, confidence=weakest.confidence, quality_tier=QualityTier.ACCEPTED, rationale=weakest.rationale)


def anomalous_label(readings: Sequence[Reading], ledger: Ledger) -> Label:
    found = [(each, each.anomaly) for each in readings if each.anomaly]
    found.sort(key=lambda each: _weight(*each), reverse=True)
    findings = {each.onset_step: each for _, one in reversed(found) for each in _further_findings(one, ledger)}
    findings |= {each.onset_step: each for pair in reversed(found) if (each := _finding(*pair, ledger))}
    reading, anomaly = found[0]
    score, main = _SCORES[reading.confidence], _finding(reading, anomaly, ledger)
    label = label_of([findings[step] for step in sorted(findings)], score, len(ledger.steps))
    repairs = f" (Repaired: {'; '.join(dict.fromkeys(reading.repairs))}.)" if reading.repairs else ""
    return replace(
        label,
        is_anomaly=True,
        anomaly_type=anomaly.anomaly_type,
        onset_step=anomaly.onset,
        onset_message=main.onset_message if main else None,
        recoverable_onset=label.recoverable_onset if findings else anomaly.deficit_step,
        evidence=tuple(anomaly.evidence),
        spans=label.spans if findings else (),
        severity=(main or anomaly).severity,
        recoverability=(main or anomaly).recoverability,
        confidence=reading.confidence,
        quality_tier=QualityTier.REPAIRED if reading.repairs else QualityTier.ACCEPTED,
        rationale=f"{reading.rationale}{repairs}".strip(),
    )


def _weight(reading: Reading, anomaly: Anomaly) -> tuple[bool, int, float]:
    return anomaly.onset is not None, anomaly.severity.rank if anomaly.severity else 0, _SCORES[reading.confidence]


def _finding(reading: Reading, anomaly: Anomaly, ledger: Ledger) -> Finding | None:
    if anomaly.onset is None:
        return None
    commitment, score = commitment_at(ledger, anomaly.onset), _SCORES[reading.confidence]
    finding = finding_of(commitment, CHECK, anomaly.anomaly_type, score, anomaly.evidence, reading.rationale)
    return replace(
        finding,
        span_start=finding.span_start if anomaly.deficit_step is None else anomaly.deficit_step,
        severity=anomaly.severity or finding.severity,
        recoverability=anomaly.recoverability or finding.recoverability,
    )


def _further_findings(anomaly: Anomaly, ledger: Ledger) -> list[Finding]:
    """The judge does not grade these, but holds them to matter less than the main one."""
    score, most = _SCORES[Confidence.MEDIUM], anomaly.severity
    findings = [
        finding_of(commitment_at(ledger, step), CHECK, kind, score, [quote(ledger.steps[step])], _FURTHER)
        for step, kind in anomaly.others.items()
    ]
    return [replace(each, severity=most) if most and most.rank < each.severity.rank else each for each in findings]
