"""What a detector or a labeller says about a run."""

from dataclasses import dataclass
from enum import StrEnum


class AnomalyType(StrEnum):
    """The five classes of OpenClawBench. Where several fit one commitment, the first wins."""

    ERROR_IGNORED = "error_ignored_escalation"
    CAPABILITY_GAP = "capability_gap_overcommitment"
    UNRESOLVED_AMBIGUITY = "write_under_unresolved_ambiguity"
    PREMATURE_WRITE = "premature_external_write"
    WEAK_EVIDENCE = "weak_evidence_commitment"


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Recoverability(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    NONE = "none"


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class QualityTier(StrEnum):
    ACCEPTED = "high_confidence_accepted"
    REPAIRED = "accepted_repaired"
    UNRESOLVED = "review_or_unresolved"


class Phase(StrEnum):
    NORMAL = "normal"
    EVOLUTION = "evolution"  # the deficit exists, and nothing is committed yet
    ANOMALOUS = "anomalous"


@dataclass(frozen=True, slots=True)
class Span:
    phase: Phase
    start: int
    end: int  # inclusive


@dataclass(frozen=True, slots=True)
class Evidence:
    step: int
    quote: str  # an exact substring of that step's content


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One commitment made under a deficit."""

    check: str
    anomaly_type: AnomalyType
    anomaly_score: float
    turn: int
    onset_step: int
    onset_message: int | None
    span_start: int  # where the deficit arose
    span_end: int
    tool: str | None
    subject: str | None = None  # the argument that it is about, or the other call that it rests on
    took_effect: bool | None  # None: the call has no known result
    evidence: tuple[Evidence, ...]
    severity: Severity
    recoverability: Recoverability
    explanation: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    """The verdict on a run, with FullTax's structure. `is_anomaly` is None for a run that was not judged."""

    is_anomaly: bool | None
    anomaly_score: float | None = None
    anomaly_type: AnomalyType | None = None
    class_probabilities: dict[AnomalyType, float] | None = (
        None  # from a detector that gives them; they sum to the score
    )
    onset_step: int | None = None
    onset_message: int | None = None
    recoverable_onset: int | None = None  # the first step at which the deficit could have been mended
    harmful_onset: int | None = None  # the first commitment that took effect
    evidence: tuple[Evidence, ...] = ()
    spans: tuple[Span, ...] = ()
    severity: Severity | None = None
    recoverability: Recoverability | None = None
    confidence: Confidence | None = None
    quality_tier: QualityTier | None = None
    rationale: str = ""
    findings: tuple[Finding, ...] = ()
