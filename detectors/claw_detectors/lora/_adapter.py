"""The detector made by `train --kind lora`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, Protocol

from claw_detectors._detector import Subject
from claw_detectors._quality import card_quality
from claw_detectors._verdicts import commitment_at, finding_of, label_of, sureness, unresolved
from claw_detectors.evidence._model import Model
from claw_detectors.ledger._commitments import quote
from claw_detectors.lora._base import load_tokenizer, resolved
from claw_detectors.lora._extra import FOR_TRAINING, require
from claw_detectors.lora._manifest import Manifest
from claw_detectors.lora._prompts import Prompt, Prompter, read_pointer
from claw_taxonomy import InputError, Label, QualityTier

CHECK = "lora"


class Backend(Protocol):
    def class_logits(self, prompts: Sequence[Sequence[int]]) -> list[list[float] | str]:
        """For each prompt, the next token's logits for the six symbols, or why there are none."""

    def continuations(self, prompts: Sequence[Sequence[int]]) -> Sequence[str | None]: ...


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
        self._prompter = Prompter(tokenizer, manifest.frame, manifest.symbols, manifest.max_tokens)
        self._backend: Backend
        if base_url:
            from claw_detectors.lora._served import Served

            self._backend = Served(self._prompter, model or self._folder.resolve().name, base_url, api_key)
        else:
            from claw_detectors.lora._local import Local, load_adapted

            self._backend = Local(
                load_adapted(self._folder, manifest, resolved(model or manifest.base)), self._prompter
            )

    def __getstate__(self) -> NoReturn:
        raise InputError("a LoRA detector is too large to send with each job; leave out --cluster")

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        """Window by window, until a run is flagged or has been read whole."""
        unread = {
            at: islice(self._prompter.prompts(each), self._manifest.max_windows) for at, each in enumerate(subjects)
        }
        read: dict[int, tuple[Prompt, Label]] = {}
        while prompts := {at: prompt for at, its in unread.items() if (prompt := next(its, None))}:
            answers = self._backend.class_logits([each.tokens for each in prompts.values()])
            for (at, prompt), answer in zip(prompts.items(), answers, strict=True):
                label = self._with(answer, read[at][1] if at in read else None)
                read[at] = prompt, label
                if label.is_anomaly is not False:
                    del unread[at]
        flagged = [at for at, (_, label) in read.items() if label.is_anomaly]
        begun = [[*read[at][0].tokens, self._prompter.class_token(read[at][1].anomaly_type)] for at in flagged]
        pointers = dict(zip(flagged, self._backend.continuations(begun), strict=True))
        for _ in subjects:
            on_done()
        return [_finished(*read[at], subject, pointers.get(at)) for at, subject in enumerate(subjects)]

    def _with(self, answer: list[float] | str, so_far: Label | None) -> Label:
        if isinstance(answer, str):
            return unresolved(f"The model gave no usable answer: {answer}")
        label = self._manifest.calibration.label(answer)
        if so_far is None or label.is_anomaly:
            return label
        return max(label, so_far, key=lambda each: each.anomaly_score or 0)

    def _facts(self) -> dict[str, Any]:
        return {
            "name": self._folder.resolve().name,
            "kind": "lora",
            "fingerprint": hashlib.blake2b(self._manifest.to_json().encode(), digest_size=6).hexdigest(),
            "threshold": self._manifest.calibration.threshold,
            "quality": card_quality(self._folder),
        }

    def _was_trained_on(self, key: str) -> bool:
        return Model.mark(key) in self._manifest.trained_on


def _finished(prompt: Prompt, label: Label, subject: Subject, pointer: str | None) -> Label:
    if label.is_anomaly is None:
        return label
    score, kind = label.anomaly_score or 0.0, label.anomaly_type
    if kind is None and (n_left := prompt.window.n_commitments_left):
        cause = f"Nothing was found in the riskiest windows, and {n_left} commitment(s) were not read."
        return replace(label, is_anomaly=None, quality_tier=QualityTier.UNRESOLVED, rationale=cause)
    confidence, tier = sureness(score if kind else 1 - score)
    if kind is None:
        return replace(label, confidence=confidence, quality_tier=tier)
    rationale = f"The model gives this run {score:.2f} for an anomaly, most likely {kind}."
    onset, evidence = read_pointer(pointer or "", prompt.window)
    if onset is None:  # no onset is better than a guessed one
        rationale += " It named no step that commits." if pointer is not None else " The request for its onset failed."
        tier = QualityTier.REPAIRED if tier is QualityTier.ACCEPTED else tier
        return replace(label, confidence=confidence, quality_tier=tier, rationale=rationale)
    ledger = subject.ledger
    quotes = [quote(ledger.steps[step]) for step in (*evidence, onset)]
    finding = finding_of(commitment_at(ledger, onset), CHECK, kind, score, quotes, rationale)
    return replace(label_of([finding], score, len(ledger.steps)), class_probabilities=label.class_probabilities)
