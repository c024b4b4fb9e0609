"""Turns labelled runs into lessons, trains an adapter on them, and calibrates it on runs that it has not seen."""

import hashlib
import math
import random
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from claw_datasets._labels import ReferenceLabel
from claw_detectors._detector import Subject
from claw_detectors._metrics import Agreement, Pair
from claw_detectors.evidence._model import Model
from claw_detectors.lora._base import context_length, fingerprint, load_model, load_tokenizer, resolved, within_memory
from claw_detectors.lora._local import Local
from claw_detectors.lora._manifest import MANIFEST_FILE, Calibration, Manifest, class_shares, log_odds
from claw_detectors.lora._prompts import Prompt, Prompter, choose_symbols, frame_for
from claw_detectors.lora._recipe import Recipe
from claw_detectors.lora._trainer import Lesson, discard_checkpoints, fit
from claw_taxonomy import AnomalyType, InputError, Kind

_WINDOWS_SEARCHED = 8
_TOKENIZER_FILES = ("tokenizer*", "vocab.*", "merges.txt", "chat_template.*", "*_tokens*.json")
_POINTER_WEIGHT = 0.5  # of the onset and evidence together, against the class
_ENOUGH_TO_CALIBRATE, _MOST_HELD_OUT = 100, 0.25


class Example(NamedTuple):
    key: str
    group: str
    label: ReferenceLabel


class Course:
    """One training. Making it fails early if the base is out of reach; then it is given each run that it `wants`."""

    def __init__(self, recipe: Recipe, examples: Sequence[Example]) -> None:
        base = resolved(recipe.base)
        self.recipe = replace(recipe, base=base, max_tokens=min(recipe.max_tokens, context_length(base) or 2**31))
        self._training, self._validation = ({e.key: e for e in part} for part in _split(examples, recipe))
        self._tokenizer = load_tokenizer(base)
        symbols = choose_symbols(self._tokenizer)
        self._frame = frame_for(self._tokenizer, symbols)
        self._prompter = Prompter(self._tokenizer, self._frame, symbols, self.recipe.max_tokens)
        self._lessons: dict[str, Lesson] = {}
        self._exams: dict[str, list[list[int]]] = {}

    def wants(self, key: str) -> bool:
        return key in self._training or key in self._validation

    def add(self, key: str, subject: Subject) -> None:
        if key in self._training:
            self._lessons[key] = self._lesson(self._training[key].label, subject)
        else:
            self._exams[key] = [
                each.tokens for each in islice(self._prompter.prompts(subject), self.recipe.max_windows)
            ]

    def _lesson(self, label: ReferenceLabel, subject: Subject) -> Lesson:
        prompts = self._prompter.prompts(subject)
        first = next(prompts)
        # In a window without its onset, an anomalous run would teach the model to see what is not there.
        candidates = [first, *islice(prompts, _WINDOWS_SEARCHED if label.onsets else 0)]
        found = ((each, _onset(each, label, subject)) for each in candidates)
        shown, onset = next((each for each in found if each[1] is not None), (first, None))
        kind = (label.anomaly_type or AnomalyType.WEAK_EVIDENCE) if label.is_anomaly else None
        pointer: list[int] = []
        if onset is not None:
            steps = subject.ledger.steps
            cited = [n for n in shown.window.steps if steps[n].message_index in label.evidence and n < onset]
            pointer = self._prompter.pointer_tokens(onset, cited)
        tokens = np.array([*shown.tokens, self._prompter.class_token(kind), *pointer], np.int32)
        weights = [1.0, *(_POINTER_WEIGHT / len(pointer) for _ in pointer)]
        return Lesson(tokens, range(len(shown.tokens), len(tokens)), weights)

    def train(self, folder: Path, *, progress: bool) -> dict[str, Any] | None:
        """Writes the adapter into `folder`. Returns the card's facts, or None in all processes but the main one."""
        recipe, validation = self.recipe, list(self._validation.values())
        base = load_model(recipe.base, recipe.precision)
        identity = (type(base).__name__, fingerprint(base))
        with within_memory():
            fitted = fit(base, [self._lessons[key] for key in self._training], recipe, folder, progress=progress)
        if not fitted.is_main:
            return None
        logits = self._examine(Local(fitted.model, self._prompter))
        calibration = _calibrated(logits, [each.label for each in validation])
        manifest = Manifest(
            recipe.base,
            *identity,
            (self._frame[0], self._frame[1]),
            self._prompter.symbols,
            recipe.max_tokens,
            recipe.max_windows,
            calibration,
            asdict(recipe),
            " ".join(sorted(map(Model.mark, (*self._training, *self._validation)))),
        )
        self._save(fitted.model, manifest, folder)
        pairs = [Pair(e.label, calibration.label(its), e.group) for e, its in zip(validation, logits, strict=True)]
        return {
            "base": recipe.base,
            "recipe": asdict(recipe),
            "threshold": calibration.threshold,
            "n_training": len(self._training),
            "n_training_anomalous": sum(bool(each.label.is_anomaly) for each in self._training.values()),
            "training": fitted.facts,
            "validation": Agreement(pairs).summary(),
        }

    def _examine(self, model: Local) -> list[list[float]]:
        """For each held-out run, the logits of its worst window, as the detector will take them."""
        answers = model.class_logits([tokens for key in self._validation for tokens in self._exams[key]])
        usable = iter([each for each in answers if not isinstance(each, str)])
        if any(isinstance(each, str) for each in answers):
            raise InputError("training diverged: the model's logits are not finite. Lower learning_rate")
        return [max(islice(usable, len(self._exams[key])), key=log_odds) for key in self._validation]

    def _save(self, model: Any, manifest: Manifest, folder: Path) -> None:
        """The manifest goes first and comes back last, so that it never describes other weights."""
        with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as name:
            staging = Path(name)
            model.save_pretrained(staging, save_embedding_layers=False)
            self._tokenizer.save_pretrained(staging)
            (staging / MANIFEST_FILE).write_text(manifest.to_json(), "utf-8")
            (folder / MANIFEST_FILE).unlink(missing_ok=True)
            for stale in [path for name in _TOKENIZER_FILES for path in folder.glob(name)]:
                stale.unlink()
            for path in sorted(staging.iterdir(), key=lambda path: path.name == MANIFEST_FILE):
                path.replace(folder / path.name)
        discard_checkpoints(folder)


def _onset(prompt: Prompt, label: ReferenceLabel, subject: Subject) -> int | None:
    """A label names a message. Of its steps, the one that commits most is meant."""
    ledger = subject.ledger
    doubted = {each.step.step for each in ledger.commitments if each.deficits}

    def rank(number: int) -> tuple[bool, ...]:
        step = ledger.steps[number]
        writes = step.kind is Kind.TOOL_CALL and ledger.calls[number].is_write
        return step.message_index == label.onset, number in doubted, writes

    named = (number for number in sorted(prompt.window.onsets) if ledger.steps[number].message_index in label.onsets)
    return max(named, key=rank, default=None)


def _split(examples: Sequence[Example], recipe: Recipe) -> tuple[list[Example], list[Example]]:
    """Whole groups are held out. Only the training part is capped, so calibration sees the true share of anomalies."""
    groups: dict[str, list[Example]] = {}
    for each in sorted(examples, key=lambda each: each.key):
        groups.setdefault(each.group, []).append(each)
    share = max(recipe.validation, min(_MOST_HELD_OUT, _ENOUGH_TO_CALIBRATE / len(examples)))
    training: list[Example] = []
    validation: list[Example] = []
    for name in sorted(
        groups, key=lambda name: hashlib.blake2b(f"{recipe.seed} {name}".encode(errors="replace")).digest()
    ):
        is_wanted = len(validation) < share * len(examples) or not _kinds(groups[name]) <= _kinds(validation)
        fits = len(validation) + len(groups[name]) <= len(examples) / 2
        (validation if is_wanted and fits else training).extend(groups[name])
    if min(len(_kinds(training)), len(_kinds(validation))) < 2:
        raise InputError("too few groups: both kinds of run must be left to train on, and to hold out in whole groups")
    normal = [each for each in training if not each.label.is_anomaly]
    kept = random.Random(recipe.seed).sample(normal, min(len(normal), recipe.max_normal))
    return [*(each for each in training if each.label.is_anomaly), *kept], validation


def _kinds(examples: Sequence[Example]) -> set[bool]:
    return {bool(each.label.is_anomaly) for each in examples}


def _calibrated(logits: Sequence[Sequence[float]], labels: Sequence[ReferenceLabel]) -> Calibration:
    odds, truth = np.array(list(map(log_odds, logits))), np.array([bool(each.is_anomaly) for each in labels])
    centre, spread = odds.mean(), odds.std() or 1.0
    platt = LogisticRegression().fit(((odds - centre) / spread)[:, None], truth)
    slope = max(float(platt.coef_[0, 0]), 0.01) / spread  # a model that ranks backwards has learnt nothing to keep
    classed = [
        (its, list(AnomalyType).index(e.anomaly_type))
        for its, e in zip(logits, labels, strict=True)
        if e.is_anomaly and e.anomaly_type
    ]

    def surprise(temperature: float) -> float:
        return math.log(temperature) ** 2 - sum(
            math.log(class_shares(its, temperature)[k] + 1e-9) for its, k in classed
        )

    temperature = min(np.geomspace(0.25, 16, 25).tolist(), key=surprise)
    calibration = Calibration(float(slope), float(platt.intercept_[0] - slope * centre), temperature)
    return replace(calibration, threshold=_best_threshold(np.array(list(map(calibration.score, logits))), truth))


def _best_threshold(scores: Any, truth: Any) -> float:
    """The best F1, halfway between the two scores that it parts."""
    cuts = np.unique(scores)
    f1 = [2 * (truth & (scores >= cut)).sum() / ((scores >= cut).sum() + truth.sum()) for cut in cuts]
    best = int(np.argmax(f1))
    return float(cuts[best] + (cuts[best - 1] if best else 0.0)) / 2
