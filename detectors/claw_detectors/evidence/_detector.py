"""Scores each deficit, and makes the run's label from those that pass the threshold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from claw_detectors._detector import Subject
from claw_detectors._verdicts import NEVER_ACTED, finding_of, label_of, subject_of, unresolved
from claw_detectors.evidence._features import score_of
from claw_detectors.evidence._model import DEFAULT_MODEL, Model, model_folder
from claw_detectors.evidence._prior import PRIOR
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Finding, Label


class EvidenceDetector:
    _batch_size = 256  # one stage for many runs keeps that stage's code in the processor's cache

    def __init__(self, model: Model, name: str = "default", folder: Path | None = None) -> None:
        self.model = model
        self.name = name
        self._folder = folder

    @classmethod
    def load(cls, name_or_folder: str | PathLike[str]) -> Self:
        folder = model_folder(name_or_folder)
        model = Model.load(folder)
        # A check that is newer than the model starts where training would have started it.
        return cls(replace(model, weights={**PRIOR.weights, **model.weights}), folder.resolve().name, folder.resolve())

    def label(self, ledger: Ledger, first_step: int = 0) -> Label:
        """Judge the commitments from `first_step` on. Earlier steps still count as evidence."""
        commitments = [each for each in ledger.commitments if each.deficits and each.step.step >= first_step]
        if not Subject(ledger, first_step).has_acted:
            return unresolved(NEVER_ACTED)
        top_score = self.model.floor
        findings: dict[tuple[int, str], Finding] = {}
        for commitment in commitments:
            scored = [(score_of(deficit, commitment, self.model), deficit) for deficit in commitment.deficits]
            score, deficit = max(scored, key=lambda each: each[0])
            # A user's check may say the same of two different mistakes.
            is_own = deficit.score is not None
            cause = (commitment.step.turn, f"{deficit.explanation}{is_own and commitment.step.content}")
            if cause not in findings:  # a retry of the same mistake is one finding
                top_score = max(top_score, score)
                if score >= self.model.threshold:
                    findings[cause] = finding_of(
                        commitment,
                        deficit.check,
                        deficit.anomaly_type,
                        score,
                        deficit.evidence,
                        deficit.explanation,
                        subject_of(deficit, commitment, ledger),
                    )
        return label_of(list(findings.values()), top_score, len(ledger.steps))

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        labels = [self.label(*subject) for subject in subjects]
        for _ in labels:
            on_done()
        return labels

    def _facts(self) -> dict[str, Any]:
        from claw_detectors._quality import DEFAULT_QUALITY, card_quality  # a hook never needs it

        is_default = self._folder == DEFAULT_MODEL.resolve()
        return {
            "name": self.name,
            "kind": "evidence",
            "fingerprint": self.model.fingerprint,
            "threshold": self.model.threshold,
            "quality": DEFAULT_QUALITY if is_default else self._folder and card_quality(self._folder),
        }

    @cached_property
    def _marks(self) -> set[str]:
        return set(self.model.trained_on.split())

    def _was_trained_on(self, key: str) -> bool:
        return Model.mark(key) in self._marks
