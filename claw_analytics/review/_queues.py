"""Which run a reviewer sees next, and how far each queue has got."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.review._review import Review
from claw_analytics.review._sampling import doubtful_queue, random_queue, strata_of
from claw_taxonomy import InputError

Tab = Literal["random", "doubtful", "judge"]


class Queues:
    """Of one analysis. `judge` is the part of the random queue on which a model has the last word."""

    def __init__(self, folder: Path) -> None:
        audit = Audit(folder)
        self.runs, self.detector = audit.trajectories, audit.summary["detector"]
        self._random = list(random_queue(strata_of(self.runs)))
        self._doubtful = doubtful_queue(self.runs, self.detector.get("threshold"))
        self.drawable = frozenset(self._random)

    @property
    def is_empty(self) -> bool:
        return not self._doubtful

    def run(self, key: str) -> dict[str, Any]:
        if (found := self.runs.filter(pl.col("key") == key)).is_empty():
            raise InputError("the report no longer holds this run")
        return found.row(0, named=True)

    def next_key(self, tab: Tab, reviews: Mapping[str, Review], after: str | None = None) -> str | None:
        """The random queue ignores `after`: a sample from which runs can be left out is not random."""
        order = self._doubtful if tab == "doubtful" else self._random
        if tab != "random" and after in order:
            place = order.index(after) + 1
            order = order[place:] + order[:place]
        return next((key for key in order if _waits(tab, reviews.get(key))), None)

    def n_waiting(self, reviews: Mapping[str, Review]) -> dict[Tab, int]:
        orders: dict[Tab, list[str]] = {"random": self._random, "doubtful": self._doubtful, "judge": self._random}
        return {tab: sum(_waits(tab, reviews.get(key)) for key in order) for tab, order in orders.items()}


def _waits(tab: Tab, review: Review | None) -> bool:
    if tab == "judge":
        return review is not None and review.model_labelled
    return review is None or (review.model_labelled and review.is_anomaly is None)
