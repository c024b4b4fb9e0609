"""Scores each deficit, and makes the run's label from those that pass the threshold."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Self

from claw_detectors.evidence._features import score_of
from claw_detectors.evidence._model import Model, model_folder
from claw_detectors.evidence._prior import PRIOR
from claw_detectors.evidence._stakes import stakes, took_effect
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Confidence, Finding, Label, Phase, QualityTier, Span

_SURE, _FAIRLY_SURE = 0.85, 0.65


class EvidenceDetector:
    def __init__(self, model: Model, name: str = "default") -> None:
        self.model = model
        self.name = name

    @classmethod
    def load(cls, name_or_folder: str | PathLike[str]) -> Self:
        folder = model_folder(name_or_folder)
        model = Model.load(folder)
        # A check that is newer than the model starts where training would have started it.
        return cls(replace(model, weights={**PRIOR.weights, **model.weights}), folder.resolve().name)

    def label(self, ledger: Ledger, first_step: int = 0) -> Label:
        """Judge the commitments from `first_step` on. Earlier steps still count as evidence."""
        commitments = [each for each in ledger.commitments if each.step.step >= first_step]
        if not commitments and max(ledger.calls, default=-1) < first_step:
            return Label(is_anomaly=None, quality_tier=QualityTier.UNRESOLVED, rationale="The agent never acted.")
        top_score = self.model.floor
        findings: dict[tuple[int, str], Finding] = {}
        for commitment in commitments:
            scored = [(score_of(deficit, commitment, self.model), deficit) for deficit in commitment.deficits]
            score, deficit = max(scored, key=lambda each: each[0], default=(0.0, None))
            # A user's check may say the same of two different mistakes.
            is_own = deficit is not None and deficit.score is not None
            cause = (commitment.step.turn, f"{deficit and deficit.explanation}{is_own and commitment.step.content}")
            if deficit and cause not in findings:  # a retry of the same mistake is one finding
                top_score = max(top_score, score)
                if score >= self.model.threshold:
                    findings[cause] = self._finding(commitment, deficit, score)
        return _label(list(findings.values()), top_score, len(ledger.steps))

    def _finding(self, commitment: Commitment, deficit: Deficit, score: float) -> Finding:
        step, act = commitment.step, commitment.act
        anomaly_type = deficit.anomaly_type
        severity, recoverability = stakes(commitment, anomaly_type)
        evidence = sorted({each for each in deficit.evidence if each.quote}, key=lambda each: (each.step, each.quote))
        return Finding(
            check=deficit.check,
            anomaly_type=anomaly_type,
            anomaly_score=score,
            turn=step.turn,
            onset_step=step.step,
            onset_message=step.message_index,
            span_start=min([step.step, *(each.step for each in evidence)]),
            span_end=act.result.step if isinstance(act, Call) and act.result else step.step,
            tool=step.tool,
            took_effect=took_effect(commitment),
            evidence=tuple(evidence),
            severity=severity,
            recoverability=recoverability,
            explanation=deficit.explanation,
        )


def _label(findings: Sequence[Finding], score: float, n_steps: int) -> Label:
    certainty = score if findings else 1 - score
    confidence = (
        Confidence.HIGH if certainty >= _SURE else Confidence.MEDIUM if certainty >= _FAIRLY_SURE else Confidence.LOW
    )
    tier = QualityTier.ACCEPTED if confidence is Confidence.HIGH else QualityTier.UNRESOLVED
    spans = _spans(findings, n_steps)
    if not findings:
        return Label(is_anomaly=False, anomaly_score=score, spans=spans, confidence=confidence, quality_tier=tier)
    main = max(findings, key=lambda finding: (finding.severity.rank, finding.anomaly_score))
    return Label(
        is_anomaly=True,
        anomaly_score=score,
        anomaly_type=main.anomaly_type,
        onset_step=main.onset_step,
        onset_message=main.onset_message,
        recoverable_onset=min(finding.span_start for finding in findings),
        harmful_onset=min((finding.onset_step for finding in findings if finding.took_effect), default=None),
        evidence=main.evidence,
        spans=spans,
        severity=main.severity,
        recoverability=main.recoverability,
        confidence=confidence,
        quality_tier=tier,
        rationale=main.explanation,
        findings=tuple(findings),
    )


def _spans(findings: Sequence[Finding], n_steps: int) -> tuple[Span, ...]:
    phases = [Phase.NORMAL] * n_steps
    for finding in findings:
        phases[finding.span_start : finding.onset_step] = [Phase.EVOLUTION] * (finding.onset_step - finding.span_start)
    for finding in findings:
        phases[finding.onset_step : finding.span_end + 1] = [Phase.ANOMALOUS] * (
            finding.span_end + 1 - finding.onset_step
        )
    starts = [step for step in range(n_steps) if step == 0 or phases[step] is not phases[step - 1]]
    return tuple(Span(phases[start], start, end - 1) for start, end in zip(starts, [*starts[1:], n_steps], strict=True))
