"""The detector made by `train --kind lora`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from claw_detectors._detector import Subject
from claw_detectors._verdicts import commitment_at, finding_of, label_of, sureness, unresolved
from claw_detectors.evidence._model import Model
from claw_detectors.ledger._commitments import quote
from claw_detectors.lora._base import load_tokenizer, resolved
from claw_detectors.lora._extra import FOR_TRAINING, require
from claw_detectors.lora._manifest import Manifest
from claw_detectors.lora._prompts import Prompt, Prompter, read_pointer
from claw_taxonomy import AnomalyType, Confidence, InputError, Label, QualityTier

CHECK = "lora"


class Backend(Protocol):
    def class_logits(self, prompts: Sequence[Sequence[int]]) -> list[list[float] | None]:
        """For each prompt, the next token's logits for the six symbols, or None if there was no answer."""

    def continuations(self, prompts: Sequence[Sequence[int]]) -> list[str]: ...


class Adapter:
    """A LoRA detector's folder, run in this process or, with `base_url`, by a server that returns logprobs.

    `model` is where the base now is, if it has moved; with `base_url`, the name under which the adapter is served.
    """

    _batch_size = 64

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
    ) -> None:
        self._folder = Path(folder).expanduser()
        self._manifest = manifest = Manifest.load(self._folder)
        require(("transformers",) if base_url else FOR_TRAINING, "a LoRA detector")
        if api_key and not base_url:
            raise InputError("a key is for a server: give base_url too")
        tokenizer = load_tokenizer(str(self._folder))
        self._prompter = Prompter(tokenizer, manifest.instruction, manifest.symbols, manifest.max_tokens)
        self._backend: Backend
        if base_url:
            from claw_detectors.lora._served import Served

            self._backend = Served(self._prompter, model or self._folder.resolve().name, base_url, api_key)
        else:
            from claw_detectors.lora._local import Local, load_adapted

            self._backend = Local(
                load_adapted(self._folder, manifest, resolved(model or manifest.base)), self._prompter
            )

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        prompts = [next(self._prompter.prompts(subject)) for subject in subjects]
        labels = list(map(self._classified, prompts, self._backend.class_logits([each.tokens for each in prompts])))
        flagged = [place for place, label in enumerate(labels) if label.is_anomaly]
        begun = [[*prompts[at].tokens, self._prompter.class_token(labels[at].anomaly_type)] for at in flagged]
        for at, text in zip(flagged, self._backend.continuations(begun), strict=True):
            labels[at] = _located(labels[at], subjects[at], *read_pointer(text, prompts[at].window))
        for _ in labels:
            on_done()
        return labels

    def _classified(self, prompt: Prompt, logits: list[float] | None) -> Label:
        if logits is None:
            return unresolved("The model gave no usable answer.")
        calibration = self._manifest.calibration
        score, probabilities = calibration.score(logits), calibration.probabilities(logits)
        flagged, kind = score >= calibration.threshold, max(probabilities, key=probabilities.__getitem__)
        confidence, tier = sureness(score if flagged else 1 - score)
        rationale = (
            f"The model gives this run {score:.2f} for an anomaly, of which {probabilities[kind]:.2f} for {kind}."
        )
        if not flagged and (n_left := prompt.window.n_commitments_left):
            confidence, tier = Confidence.LOW, QualityTier.UNRESOLVED
            rationale = f"Nothing was found in the riskiest part. {n_left} other commitment(s) did not fit the window."
        return Label(
            is_anomaly=flagged,
            anomaly_score=round(score, 4),
            anomaly_type=kind if flagged else None,
            class_probabilities={name: round(each, 4) for name, each in probabilities.items()},
            confidence=confidence,
            quality_tier=tier,
            rationale=rationale if flagged or prompt.window.n_commitments_left else "",
        )

    def _facts(self) -> dict[str, Any]:
        return {
            "name": self._folder.resolve().name,
            "fingerprint": hashlib.blake2b(self._manifest.to_json().encode(), digest_size=6).hexdigest(),
            "threshold": self._manifest.calibration.threshold,
        }

    @cached_property
    def _marks(self) -> set[str]:
        return set(self._manifest.trained_on.split())

    def _was_trained_on(self, key: str) -> bool:
        return Model.mark(key) in self._marks


def _located(label: Label, subject: Subject, onset: int | None, evidence: Sequence[int]) -> Label:
    """No onset is better than a guessed one."""
    if onset is None:
        tier = QualityTier.REPAIRED if label.quality_tier is QualityTier.ACCEPTED else label.quality_tier
        return replace(label, quality_tier=tier, rationale=f"{label.rationale} It named no step that commits.")
    ledger, score = subject.ledger, label.anomaly_score or 0.0
    quotes = [quote(ledger.steps[step]) for step in (*evidence, onset)]
    kind = label.anomaly_type or AnomalyType.WEAK_EVIDENCE
    finding = finding_of(commitment_at(ledger, onset), CHECK, kind, score, quotes, label.rationale)
    return replace(label_of([finding], score, len(ledger.steps)), class_probabilities=label.class_probabilities)
