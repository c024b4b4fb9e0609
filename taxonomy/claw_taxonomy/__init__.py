"""The vocabulary that every other package shares."""

from claw_taxonomy._errors import InputError
from claw_taxonomy._label import (
    AnomalyType,
    Confidence,
    Evidence,
    Finding,
    Label,
    Phase,
    QualityTier,
    Recoverability,
    Severity,
    Span,
)
from claw_taxonomy._trajectory import Effect, Kind, Speaker, Status, Step, Trajectory

__all__ = [
    "AnomalyType",
    "Confidence",
    "Effect",
    "Evidence",
    "Finding",
    "InputError",
    "Kind",
    "Label",
    "Phase",
    "QualityTier",
    "Recoverability",
    "Severity",
    "Span",
    "Speaker",
    "Status",
    "Step",
    "Trajectory",
]
