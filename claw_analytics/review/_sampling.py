"""The two queues. The random one is a stratified sample of the passing runs, wherever the reviewer stops."""

import hashlib
import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

_SUSPECT_SHARE, _LEAST_STRATUM = 0.2, 10
_LEAST_DOUBT, _MOST_DOUBT = 0.03, 0.85
_FIRST_TWO = 2


@dataclass(frozen=True, slots=True)
class Stratum:
    keys: pl.Series
    expected: float  # the share of anomalies that the scores suggest. It steers the sample, and is in no estimate

    @property
    def weight(self) -> float:
        """Neyman's allocation."""
        return len(self.keys) * math.sqrt(self.expected * (1 - self.expected))

    def first(self, most: int) -> list[str]:
        """The start of a random order that depends on the keys alone."""
        return heapq.nsmallest(most, self.keys, key=_place) if most else []


def _place(key: str) -> bytes:
    return hashlib.blake2b(key.encode(), digest_size=8).digest()


def strata_of(runs: pl.DataFrame | pl.LazyFrame) -> list[Stratum]:
    """Of the judged passing runs: the flagged, the others that scored highest, and the rest."""
    judged = runs.lazy().filter(pl.col("passed"), pl.col("is_anomaly").is_not_null())
    score = pl.coalesce("anomaly_score", pl.col("is_anomaly").cast(float))
    scored = judged.select("key", "is_anomaly", score=score).collect(engine="streaming")
    flagged, others = scored.filter("is_anomaly"), scored.filter(~pl.col("is_anomaly"))
    is_suspect = pl.col("score") > pl.col("score").quantile(1 - _SUSPECT_SHARE)
    parts = [others.filter(is_suspect), others.filter(~is_suspect)]
    parts = [flagged, *(parts if min(map(len, parts)) >= _LEAST_STRATUM else [others])]
    return [
        Stratum(part["key"], min(_MOST_DOUBT, max(_LEAST_DOUBT, sum(part["score"]) / len(part))))
        for part in parts
        if len(part)
    ]


def _turns(strata: Sequence[Stratum]) -> Iterator[tuple[int, int]]:
    """Which stratum is next, and which of its runs. Each has two before any has more, so that all can be estimated."""

    def own(number: int, stratum: Stratum) -> Iterator[tuple[float, int, int]]:
        for place in range(len(stratum.keys)):
            yield place - _FIRST_TWO if place < _FIRST_TWO else (place + 0.5) / stratum.weight, number, place

    return ((number, place) for _, number, place in heapq.merge(*(own(*each) for each in enumerate(strata))))


def random_queue(strata: Sequence[Stratum]) -> Iterator[str]:
    orders = [stratum.first(len(stratum.keys)) for stratum in strata]
    return (orders[number][place] for number, place in _turns(strata))


def allocations(strata: Sequence[Stratum], most: int) -> Iterator[list[int]]:
    """How many of each stratum are among the first one, two, three... of the queue."""
    counts = [0] * len(strata)
    for number, _ in islice(_turns(strata), most):
        counts[number] += 1
        yield list(counts)


def doubtful_queue(runs: pl.DataFrame, threshold: float | None) -> list[str]:
    """Judged runs of any outcome, the nearest to the threshold first. They teach a detector most, and are no sample."""
    doubt = (pl.col("anomaly_score") - (0.5 if threshold is None else threshold)).abs()
    return runs.drop_nulls("is_anomaly").sort(doubt, "key", nulls_last=True)["key"].to_list()
