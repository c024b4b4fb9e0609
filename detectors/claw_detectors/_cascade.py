"""A cheap detector for the clear runs, and a costly one for the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from claw_detectors._choice import DetectorLike, load_detector
from claw_detectors._detector import Subject, Tallying
from claw_taxonomy import InputError, Label

CLEAN_BELOW, ANOMALOUS_FROM = 0.12, 0.85
_MOST_AT_ONCE, _STAGES_AFTER_TRIAGE = 1024, 3
_Tally = tuple[Counter[str], list[Any]]


def is_clear(label: Label, clean_below: float, anomalous_from: float) -> bool:
    if label.is_anomaly is None or label.anomaly_score is None:
        return False
    return label.anomaly_score >= anomalous_from if label.is_anomaly else label.anomaly_score < clean_below


class Cascade:
    """`first` settles the runs that it scores below `clean_below` or from `anomalous_from`. `then` gets the rest."""

    def __init__(
        self,
        then: DetectorLike,
        *,
        first: DetectorLike = "default",
        clean_below: float = CLEAN_BELOW,
        anomalous_from: float = ANOMALOUS_FROM,
    ) -> None:
        if not 0 <= clean_below <= anomalous_from <= 1:
            raise InputError("a cascade's bounds are scores from 0 to 1, the lower one first")
        self._cheap, self._costly = load_detector(first), load_detector(then)
        self._bounds = (clean_below, anomalous_from)
        self._counts: Counter[str] = Counter()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_counts": Counter()}

    def _tally(self) -> _Tally:
        return self._counts, [stage._tally() for stage in self._tallying_stages]

    def _add_tally(self, tally: _Tally) -> None:
        counts, of_stages = tally
        self._counts += counts
        for stage, its_tally in zip(self._tallying_stages, of_stages, strict=True):
            stage._add_tally(its_tally)

    @property
    def _tallying_stages(self) -> list[Tallying]:
        return [stage for stage in (self._cheap, self._costly) if isinstance(stage, Tallying)]

    @property
    def _batch_size(self) -> int:
        return min(_MOST_AT_ONCE, 4 * self._costly._batch_size)

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        labels = self._cheap._labels(subjects, lambda: None)
        doubtful = [place for place, label in enumerate(labels) if not is_clear(label, *self._bounds)]
        for _ in range(len(labels) - len(doubtful)):
            on_done()
        self._counts.update(
            settled=len(labels) - len(doubtful),
            passed_on=len(doubtful),
            settled_anomalous=sum(bool(each.is_anomaly) and is_clear(each, *self._bounds) for each in labels),
        )
        second = self._costly._labels([subjects[place] for place in doubtful], on_done) if doubtful else []
        for place, label in zip(doubtful, second, strict=True):
            # Where the costly detector has no verdict, a flag stays, but a doubtful run does not pass as clean.
            if label.is_anomaly is not None or not labels[place].is_anomaly:
                labels[place] = label
        return labels

    def _facts(self) -> dict[str, Any]:
        cheap, costly = self._cheap._facts(), self._costly._facts()
        further_stages = _STAGES_AFTER_TRIAGE if costly.get("mode") == "four_stages" else 0
        return {
            **costly,
            "name": f"{cheap['name']}, then {costly['name']}",
            "fingerprint": f"{cheap['fingerprint']}+{costly['fingerprint']}@{self._bounds[0]}-{self._bounds[1]}",
            "kind": "cascade",
            "threshold": None,
            "quality": None,
            "stages": [
                {name: stage.get(name) for name in ("name", "kind", "quality", "stages")} for stage in (cheap, costly)
            ],
            "cascade": {
                "clean_below": self._bounds[0],
                "anomalous_from": self._bounds[1],
                "n_settled": self._counts["settled"],
                "n_passed_on": self._counts["passed_on"],
                "n_calls_saved": self._counts["settled"] + further_stages * self._counts["settled_anomalous"],
            },
        }

    def _was_trained_on(self, key: str) -> bool:
        return self._cheap._was_trained_on(key) or self._costly._was_trained_on(key)
