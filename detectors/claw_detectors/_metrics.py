"""How far a detector's verdicts agree with labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claw_datasets._labels import ReferenceLabel
from claw_taxonomy import AnomalyType, Label

Floats = NDArray[np.float64]

RECALL_OF_INTEREST = 0.45
_CLEAN, _UNCLASSIFIED = "clean", "unclassified"
_RESAMPLES = 1000
_FEWEST_GROUPS = 5  # below this a resampled interval would only look precise
_CALIBRATION_BINS = 10


@dataclass(frozen=True, slots=True)
class Pair:
    label: ReferenceLabel
    verdict: Label
    group: str


class Agreement:
    """An unjudged run is never credited: it is a miss if anomalous, and no proof of a low false alarm rate if clean."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._groups = np.unique([pair.group for pair in pairs], return_inverse=True)[1]
        self._truth = np.array([bool(pair.label.is_anomaly) for pair in pairs], dtype=bool)
        self._judged = np.array([pair.verdict.is_anomaly is not None for pair in pairs], dtype=bool)
        self._flagged = np.array([bool(pair.verdict.is_anomaly) for pair in pairs], dtype=bool)
        self._scores = np.array([pair.verdict.anomaly_score for pair in pairs], dtype=float)
        self._true_class = np.array([_class_of(pair.label) for pair in pairs], dtype=str)
        self._given_class = np.array([_class_of(pair.verdict) for pair in pairs], dtype=str)
        self._has_onsets = np.array([bool(p.label.onsets) and p.verdict.onset_message is not None for p in pairs], bool)
        self._onset_is_right = np.array([p.verdict.onset_message in p.label.onsets for p in pairs], dtype=bool)
        self._onset_distance = np.array([_onset_distance(pair) for pair in pairs], dtype=float)

        self._scored = np.flatnonzero(np.isfinite(self._scores))
        self._score_rank = np.unique(-self._scores[self._scored], return_inverse=True)[1]
        self._bins = (self._scores[self._scored] * _CALIBRATION_BINS).astype(int).clip(0, _CALIBRATION_BINS - 1)
        classified = self._true_class != _UNCLASSIFIED
        self._classes = {
            name: (self._true_class == name, (self._given_class == name) & classified)
            for name in (_CLEAN, *AnomalyType)
        }

    def summary(self, *, brief: bool = False) -> dict[str, Any]:
        """Counts and rates. A rate that the rows cannot give is None. `brief` has intervals for the first four only."""
        rates = self._rates(np.ones(len(self._truth)))
        summary: dict[str, Any] = {
            "n": len(self._truth),
            "n_anomalous": int(self._truth.sum()),
            "n_unjudged": int((~self._judged).sum()),
            "n_groups": len(set(self._groups)),
            "n_missed": int((self._truth & ~self._flagged).sum()),
            "n_false_alarms": int((~self._truth & self._flagged).sum()),
            **{name: _plain(rate) for name, rate in rates.items()},
        }
        return {**summary, "intervals": self._intervals(self._verdict_rates if brief else self._rates)}

    def by_class(self) -> list[dict[str, Any]]:
        ones = np.ones(len(self._truth))
        return [
            {
                "class": str(name),
                "n": int(truth.sum()),
                **{key: _plain(rate) for key, rate in _precision_recall(truth, given, ones).items()},
                "flagged": _plain(_share(self._flagged, truth, ones)),
            }
            for name, (truth, given) in self._classes.items()
        ]

    def calibration(self) -> list[dict[str, Any]]:
        """For each band of scores, how many of its runs are anomalous."""
        scores, truth = self._scores[self._scored], self._truth[self._scored]
        bands = (self._bins == band for band in np.unique(self._bins))
        return [
            {"n": int(band.sum()), "mean_score": _plain(scores[band].mean()), "anomalous": _plain(truth[band].mean())}
            for band in bands
        ]

    def _intervals(self, rates_of: Callable[[Floats], dict[str, float]]) -> dict[str, list[float]]:
        n_groups = len(set(self._groups))
        if n_groups < _FEWEST_GROUPS:
            return {}
        random = np.random.default_rng(0)
        draws = (np.bincount(random.integers(n_groups, size=n_groups), minlength=n_groups) for _ in range(_RESAMPLES))
        samples = [rates_of(draw[self._groups].astype(float)) for draw in draws]
        columns = {name: np.array([sample[name] for sample in samples]) for name in samples[0]}
        return {
            name: np.nanpercentile(column, [2.5, 97.5]).round(4).tolist()
            for name, column in columns.items()
            # With no hit or no miss among a few runs, every resample agrees, and that is no evidence of certainty.
            if np.isfinite(column).mean() > 0.5 and np.nanstd(column) > 0
        }

    def _verdict_rates(self, weights: Floats) -> dict[str, float]:
        false_alarm_rate = _share(self._flagged, ~self._truth & self._judged, weights)
        return {**_precision_recall(self._truth, self._flagged, weights), "false_alarm_rate": false_alarm_rate}

    def _rates(self, weights: Floats) -> dict[str, float]:
        truth, flagged = self._truth, self._flagged
        classified, class_is_right = self._true_class != _UNCLASSIFIED, self._true_class == self._given_class
        both_classified = truth & flagged & classified & (self._given_class != _UNCLASSIFIED)
        names_classes = not flagged.any() or (self._given_class[flagged] != _UNCLASSIFIED).any()
        has_classes = not truth.any() or classified[truth].any()
        placed = self._has_onsets & flagged
        class_f1 = [_precision_recall(*masks, weights)["f1"] for masks in self._classes.values()]
        return {
            **self._verdict_rates(weights),
            **self._ranking(weights[self._scored]),
            "macro_f1": float(np.nanmean(class_f1)) if weights @ both_classified else np.nan,
            "six_class_accuracy": _share(class_is_right, classified & names_classes & has_classes, weights),
            "class_accuracy": _share(class_is_right, both_classified, weights),
            "onset_accuracy": _share(self._onset_is_right, placed, weights),
            "onset_error": _ratio(weights @ (self._onset_distance * placed), weights @ placed),
        }

    def _ranking(self, weights: Floats) -> dict[str, float]:
        """scikit-learn's definitions, on ranks found once: its own functions would sort again for every resample."""
        scores, truth = self._scores[self._scored], self._truth[self._scored]
        hits, alarms = (np.bincount(self._score_rank, weights * each) for each in (truth, ~truth))
        found, raised = hits.cumsum(), alarms.cumsum()
        precision = found / np.maximum(found + raised, 1)
        enough = found >= RECALL_OF_INTEREST * hits.sum()
        is_mixed = hits.sum() > 0 and alarms.sum() > 0
        return {
            "auroc": _ratio(alarms @ (found - hits / 2), hits.sum() * alarms.sum()),
            "average_precision": _ratio(hits @ precision, hits.sum()) if is_mixed else np.nan,
            "precision_at_recall_45": float(precision[enough].max()) if is_mixed else np.nan,
            "brier": _ratio(weights @ (scores - truth) ** 2, weights.sum()),
            "calibration_error": _ratio(
                np.abs(np.bincount(self._bins, weights * (scores - truth))).sum(), weights.sum()
            ),
        }


def _class_of(verdict: ReferenceLabel | Label) -> str:
    return (
        _CLEAN if verdict.is_anomaly is False else str((verdict.is_anomaly and verdict.anomaly_type) or _UNCLASSIFIED)
    )


def _onset_distance(pair: Pair) -> int:
    given = pair.verdict.onset_message
    return 0 if given is None else min((abs(given - onset) for onset in pair.label.onsets), default=0)


def _precision_recall(truth: NDArray[np.bool_], given: NDArray[np.bool_], weights: Floats) -> dict[str, float]:
    hits, n_true, n_given = weights @ (truth & given), weights @ truth, weights @ given
    return {
        "precision": _ratio(hits, n_given),
        "recall": _ratio(hits, n_true),
        "f1": _ratio(2 * hits, n_true + n_given),
    }


def _share(hit: NDArray[np.bool_], among: NDArray[np.bool_], weights: Floats) -> float:
    return _ratio(weights @ (hit & among), weights @ among)


def _ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else np.nan


def _plain(rate: float) -> float | None:
    return None if np.isnan(rate) else round(float(rate), 4)
