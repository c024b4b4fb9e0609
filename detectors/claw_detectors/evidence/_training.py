"""Fits the scorer: a logistic regression over deficits, drawn towards the weights of the model it starts from."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge

from claw_datasets._labels import ReferenceLabel
from claw_datasets._splits import grouped_folds
from claw_detectors.evidence._features import features
from claw_detectors.evidence._guard_model import GuardModel
from claw_detectors.evidence._model import Model, sigmoid
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Confidence, InputError

Floats = NDArray[np.float64]
DeficitRows = list[tuple[dict[str, float], int | None]]

FEWEST_LABELS, FEWEST_OF_A_KIND, FEWEST_GROUPS = 20, 3, 3
_PENALTY = 6.0
_GROUP_DAMPING = 0.3
_NEWTON_STEPS = 10
_MOST_FALSE_ALARMS = 0.075
_MOST_FALSE_BLOCKS = 0.015  # of clean runs: half of the 3% that a guard may block, as a margin for unseen scenarios
_LABELS_TO_TRUST_A_THRESHOLD = 100
_OFF_ONSET_WEIGHT = 0.3  # labels rarely list every onset, so the other steps of an anomalous run are weak negatives
_CONFIDENCE_WEIGHT = {Confidence.MEDIUM: 0.8, Confidence.LOW: 0.5}


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled run, reduced to its deficits."""

    key: str
    group: str
    label: ReferenceLabel
    deficits: list[dict[str, float]]
    messages: list[int | None]  # the message in which each deficit's commitment was made

    @classmethod
    def of(cls, key: str, group: str, label: ReferenceLabel, rows: DeficitRows) -> Self:
        return cls(key, group, label, [row for row, _ in rows], [message for _, message in rows])

    def score(self, model: Model) -> float:
        return max([model.floor, *(sigmoid(model.logit(deficit)) for deficit in self.deficits)])


def deficit_rows(ledger: Ledger) -> DeficitRows:
    """A user's own checks bring their scores with them, so nothing is learnt of those."""
    pairs = ((each, deficit) for each in ledger.commitments for deficit in each.deficits if deficit.score is None)
    return [(features(deficit, each), each.step.message_index) for each, deficit in pairs]


def train_model(examples: Sequence[Example], base: Model) -> Model:
    """Weights from all the examples; calibration and threshold from scores on folds that the weights had not seen."""
    return _train(examples, base)[0]


def train_guard(examples: Sequence[Example], base: GuardModel) -> GuardModel:
    """The examples come from ledgers without hindsight."""
    model, scores = _train(examples, base)
    clean = [score for score, example in zip(scores, examples, strict=True) if not example.label.is_anomaly]
    quiet = float(np.quantile(clean, 1 - _MOST_FALSE_BLOCKS, method="higher")) + 0.001 if clean else 1.0
    # A rate of 1.5% cannot be read off a few clean runs.
    trust = min(1.0, len(clean) * _MOST_FALSE_BLOCKS / 5)
    blocks_at = trust * quiet + (1 - trust) * max(quiet, base.block_threshold)
    return GuardModel.of(model, round(min(1.0, max(blocks_at, model.threshold)), 3))


def _train(examples: Sequence[Example], base: Model) -> tuple[Model, Floats]:
    """The model, and each example's score from the fold that left it out."""
    logits = np.full(len(examples), -np.inf)
    for training, held_out in _folds(examples):
        model = _fit(training, base)
        logits[held_out] = [max(map(model.logit, examples[place].deficits), default=-np.inf) for place in held_out]

    truth = np.array([bool(example.label.is_anomaly) for example in examples])
    scored = np.isfinite(logits)
    rows = [{"slope": logit, "shift": 1.0} for logit in logits[scored]]
    correction = _logistic(rows, truth[scored], logits[scored], None)
    slope, shift = max(0.25, 1 + correction.get("slope", 0.0)), correction.get("shift", 0.0)
    trust = len(examples) / (len(examples) + _LABELS_TO_TRUST_A_THRESHOLD)
    scores = _sigmoid(slope * logits + shift)
    best = _best_threshold(scores, truth, base.threshold)
    threshold = trust * best + (1 - trust) * base.threshold
    floor = (truth[~scored].sum() + 20 * base.floor) / ((~scored).sum() + 20)

    model = _fit(examples, base)
    trained = Model(
        weights={name: round(slope * weight, 3) for name, weight in model.weights.items()},
        bias=round(slope * model.bias + shift, 3),
        threshold=round(threshold, 3),
        floor=round(min(float(floor), threshold / 2), 3),
        trained_on=" ".join(sorted({*base.trained_on.split(), *(Model.mark(each.key) for each in examples)})),
    )
    return trained, scores


def held_out_models(examples: Sequence[Example], base: Model) -> list[Model]:
    """For each example, a model whose weights, calibration and threshold saw nothing of its group."""
    models: dict[int, Model] = {}
    for training, held_out in _folds(examples):
        models.update(dict.fromkeys(held_out, train_model(training, base)))
    return [models[place] for place in range(len(examples))]


def _folds(examples: Sequence[Example]) -> Iterator[tuple[list[Example], list[int]]]:
    folds = grouped_folds([example.group for example in examples])
    for fold in sorted(set(folds)):
        training = [each for each, its in zip(examples, folds, strict=True) if its != fold]
        yield training, [place for place, its in enumerate(folds) if its == fold]


def require_enough(examples: Sequence[tuple[ReferenceLabel, str]]) -> None:
    """Each label comes with its group."""
    anomalous = sum(bool(label.is_anomaly) for label, _ in examples)
    clean = len(examples) - anomalous
    if not anomalous or not clean:
        raise InputError(f"the labels hold one class only ({anomalous} anomalous, {clean} clean); training needs both")
    if len(examples) < FEWEST_LABELS or min(anomalous, clean) < FEWEST_OF_A_KIND:
        raise InputError(
            f"too few labels ({anomalous} anomalous, {clean} clean): training needs {FEWEST_LABELS}, "
            f"with at least {FEWEST_OF_A_KIND} of each kind"
        )
    if len({group for _, group in examples}) < FEWEST_GROUPS:
        raise InputError(f"too few groups: the labels must span {FEWEST_GROUPS} tasks or values of `group`")


def _fit(examples: Sequence[Example], base: Model) -> Model:
    # Runs of one scenario repeat one lesson, and should not outvote the scenarios that have few.
    alike = Counter((each.group, each.label.is_anomaly) for each in examples if each.deficits)
    rows, targets, weights = [], [], []
    for example in examples:
        label = example.label
        sureness = _CONFIDENCE_WEIGHT.get(label.confidence or Confidence.HIGH, 1.0)
        for deficit, is_cause, share in _targets(example, base):
            rows.append(deficit)
            targets.append(is_cause)
            weights.append(sureness * share * alike[example.group, label.is_anomaly] ** -_GROUP_DAMPING)
    offsets = np.array(list(map(base.logit, rows)))
    change = _logistic([{**row, "": 1.0} for row in rows], np.array(targets), offsets, np.array(weights))
    bias = base.bias + change.pop("", 0.0)
    merged = {name: base.weights.get(name, 0.0) + change.get(name, 0.0) for name in {*base.weights, *change}}
    return replace(base, weights=merged, bias=bias)


def _targets(example: Example, base: Model) -> Iterator[tuple[dict[str, float], bool, float]]:
    """Each deficit, whether it is what the label points at, and how much it counts."""
    label, logits = example.label, list(map(base.logit, example.deficits))
    onsets: set[int | None] = {*label.onsets}
    if label.is_anomaly and not onsets and logits:
        onsets = {example.messages[logits.index(max(logits))]}
    at_onset = [message in onsets for message in example.messages]
    counts = Counter(at_onset)
    likeliest = max((logit for logit, is_cause in zip(logits, at_onset, strict=True) if is_cause), default=0.0)
    for deficit, logit, is_cause in zip(example.deficits, logits, at_onset, strict=True):
        share = min(1.0, (2 / counts[is_cause]) ** 0.5)  # a run with many deficits is still one label
        if is_cause:
            share *= math.exp((logit - likeliest) / 2)  # a bystander at the onset gets little of the credit
        elif label.is_anomaly:
            share *= _OFF_ONSET_WEIGHT
        yield deficit, is_cause, share


def _logistic(
    rows: Sequence[dict[str, float]], targets: NDArray[np.bool_], offsets: Floats, weights: Floats | None
) -> dict[str, float]:
    """Penalised logistic regression on top of given logits. scikit-learn's has no offset; its ridge will do."""
    if not rows:
        return {}
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(rows)
    coefficients = np.zeros(matrix.shape[1])
    for _ in range(_NEWTON_STEPS):
        fitted = matrix @ coefficients
        chance = _sigmoid(offsets + fitted)
        curvature = np.maximum(chance * (1 - chance), 0.05)  # bounded, so that a step cannot overshoot far
        ridge = Ridge(alpha=_PENALTY, fit_intercept=False, solver="sparse_cg", tol=1e-6)
        ridge.fit(matrix, fitted + (targets - chance) / curvature, curvature * (1.0 if weights is None else weights))
        coefficients = ridge.coef_
    return dict(zip(vectoriser.feature_names_, coefficients.tolist(), strict=True))


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def _best_threshold(scores: Floats, truth: NDArray[np.bool_], fallback: float) -> float:
    """The middle of the thresholds that give about the best F1 without flagging too many clean runs."""
    if truth.all() or not truth.any():
        return fallback
    candidates = np.arange(0.1, 0.95, 0.01)
    flagged = scores[None, :] >= candidates[:, None]
    f1 = 2 * (flagged & truth).sum(axis=1) / (flagged.sum(axis=1) + truth.sum())
    is_quiet = flagged[:, ~truth].mean(axis=1) <= _MOST_FALSE_ALARMS
    if not (f1 := f1 * is_quiet).max():
        return max(fallback, float(candidates[is_quiet].min(initial=candidates[-1])))
    return float(np.median(candidates[f1 >= f1.max() - 0.005]))
