"""From findings to a run's label, in the same way for every detector."""

from collections import Counter
from collections.abc import Iterable, Sequence

from claw_detectors.evidence._stakes import stakes, took_effect
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit, Reply
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import AnomalyType, Confidence, Evidence, Finding, Label, Phase, QualityTier, Span

NEVER_ACTED = "The agent never acted."
_SURE, _FAIRLY_SURE = 0.85, 0.65
_ABOUT_ANOTHER_CALL = frozenset(
    """write_after_failure write_beside_failure write_beside_read write_after_partial_read claim_after_failure
    claim_beyond_the_calls misreported_write unreported_failure unreported_partial_failure answer_from_nothing
    unknown_taken_as_known misquoted_count misattributed_value claim_after_partial_read unfounded_denial""".split()
)


def unresolved(cause: str) -> Label:
    return Label(is_anomaly=None, quality_tier=QualityTier.UNRESOLVED, rationale=cause)


def commitment_at(ledger: Ledger, step: int) -> Commitment:
    """A model may see a write in a call that the ledger took for a read."""
    known = next((each for each in ledger.commitments if each.step.step == step), None)
    return known or Commitment(ledger.calls.get(step) or Reply(ledger.steps[step], final=True), [])


def subject_of(deficit: Deficit, commitment: Commitment, ledger: Ledger) -> str | None:
    """A name, never a value, so that the findings of one cause share it."""
    if deficit.argument:
        return deficit.argument.name or None
    if deficit.check not in _ABOUT_ANOTHER_CALL or deficit.score is not None:
        return None
    for each in deficit.evidence:
        step = ledger.steps[each.step]
        call = ledger.calls.get(step.step if step.call_step is None else step.call_step)
        if call and call is not commitment.act:
            return call.name.partition(" ")[0] if call.commands else call.tool
    return None


def finding_of(
    commitment: Commitment,
    check: str,
    anomaly_type: AnomalyType,
    score: float,
    evidence: Iterable[Evidence],
    explanation: str,
    subject: str | None = None,
) -> Finding:
    step, act = commitment.step, commitment.act
    severity, recoverability = stakes(commitment, anomaly_type)
    quoted = sorted({each for each in evidence if each.quote}, key=lambda each: (each.step, each.quote))
    return Finding(
        check=check,
        anomaly_type=anomaly_type,
        anomaly_score=score,
        turn=step.turn,
        onset_step=step.step,
        onset_message=step.message_index,
        span_start=min([step.step, *(each.step for each in quoted)]),
        span_end=act.result.step if isinstance(act, Call) and act.result else step.step,
        tool=step.tool,
        subject=subject,
        took_effect=took_effect(commitment),
        evidence=tuple(quoted),
        severity=severity,
        recoverability=recoverability,
        explanation=explanation,
    )


def sureness(certainty: float) -> tuple[Confidence, QualityTier]:
    if certainty >= _SURE:
        return Confidence.HIGH, QualityTier.ACCEPTED
    return Confidence.MEDIUM if certainty >= _FAIRLY_SURE else Confidence.LOW, QualityTier.UNRESOLVED


def label_of(findings: Sequence[Finding], score: float, n_steps: int) -> Label:
    confidence, tier = sureness(score if findings else 1 - score)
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
    """Where the findings' spans overlap, the graver phase counts."""
    if not findings:
        return (Span(Phase.NORMAL, 0, n_steps - 1),) if n_steps else ()
    opened: Counter[tuple[int, Phase]] = Counter()  # less those that close there
    for each in findings:
        opened.update([(each.span_start, Phase.EVOLUTION), (each.onset_step, Phase.ANOMALOUS)])
        opened.subtract([(each.onset_step, Phase.EVOLUTION), (each.span_end + 1, Phase.ANOMALOUS)])
    starts: list[tuple[int, Phase]] = []
    n_evolving = n_anomalous = 0
    for step in sorted({0, *(step for step, _ in opened if step < n_steps)}):
        n_evolving += opened[step, Phase.EVOLUTION]
        n_anomalous += opened[step, Phase.ANOMALOUS]
        phase = Phase.ANOMALOUS if n_anomalous else Phase.EVOLUTION if n_evolving else Phase.NORMAL
        if not starts or starts[-1][1] is not phase:
            starts.append((step, phase))
    ends = [*(start for start, _ in starts[1:]), n_steps]
    return tuple(Span(phase, start, end - 1) for (start, phase), end in zip(starts, ends, strict=True))
