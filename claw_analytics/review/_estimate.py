"""The share of passing runs that are truly anomalous, from a stratified sample of reviews."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from claw_analytics.review._sampling import Stratum, allocations, strata_of
from claw_detectors._intervals import wilson_interval

if TYPE_CHECKING:
    from claw_analytics.review._review import Review

HALF_WIDTHS = (0.05, 0.03, 0.02, 0.01)
LEAST_REVIEWS = 20
_MOST_PLANNED = 20_000


class Tally(NamedTuple):
    size: int  # of the stratum
    n_reviewed: int
    n_anomalous: float
    n_unsure: int = 0


def corrected_gap(
    runs: pl.DataFrame | pl.LazyFrame, reviews: Mapping[str, "Review"], half_widths: Sequence[float] = HALF_WIDTHS
) -> dict[str, Any] | None:
    if not (strata := strata_of(runs)):
        return None
    samples = [_sample(each, reviews) for each in strata]
    tallies = [
        Tally(len(stratum.keys), len(its), sum(bool(e.is_anomaly) for e in its), sum(e.is_anomaly is None for e in its))
        for stratum, its in zip(strata, samples, strict=True)
    ]
    sample = [review for its in samples for review in its]
    n_runs, by_model = sum(each.size for each in tallies), {each.model_labelled for each in sample}
    is_enough = len(sample) >= min(LEAST_REVIEWS, n_runs) and all(each.n_reviewed > each.n_unsure for each in tallies)
    basis = "mixed" if len(by_model) > 1 else "judge" if True in by_model else "reviews"
    rate, low, high = estimate(tallies) if is_enough else (None, None, None)
    return {
        "rate": rate,
        "low": low,
        "high": high,
        "basis": basis if is_enough else None,
        "n_reviewed": len(sample),
        "n_unsure": sum(each.n_unsure for each in tallies),
        "reviews_needed": _reviews_needed(strata, tallies, half_widths),
    }


def _sample(stratum: Stratum, reviews: Mapping[str, "Review"]) -> list["Review"]:
    """Only an unbroken start of the random order is random. Other reviews count once the queue has passed them."""
    start = [reviews[key] for key in takewhile(reviews.__contains__, stratum.first(len(reviews)))]
    while start and start[-1].queue != "random" and len(start) < len(stratum.keys):
        start.pop()
    return start


def estimate(tallies: Sequence[Tally]) -> tuple[float, float, float]:
    """The rate and its 95% interval: each stratum's Wilson interval, combined by MOVER (Zou and Donner, 2008).

    A run of which the reviewer was unsure counts as clean for the lower end, and as anomalous for the upper.
    """
    total = sum(each.size for each in tallies)
    rate = sum(each.size * each.n_anomalous / (each.n_reviewed - each.n_unsure) for each in tallies) / total

    def end(side: int) -> float:
        centre, squares = 0.0, 0.0
        for size, n, n_anomalous, n_unsure in tallies:
            share = (n_anomalous + side * n_unsure) / n
            centre += size / total * share
            if n < size:  # a stratum that was reviewed whole has no sampling error
                squares += (size / total * (wilson_interval(share, n * (size - 1) / (size - n))[side] - share)) ** 2
        return centre + (2 * side - 1) * math.sqrt(squares)

    return rate, max(0.0, end(0)), min(1.0, end(1))


def _reviews_needed(strata: Sequence[Stratum], so_far: Sequence[Tally], half_widths: Sequence[float]) -> list[Any]:
    """In all, if the rates are as the scores and the reviews so far suggest. Null for more than anyone would do."""
    rates = [
        (each.n_anomalous + LEAST_REVIEWS * stratum.expected) / (each.n_reviewed - each.n_unsure + LEAST_REVIEWS)
        for stratum, each in zip(strata, so_far, strict=True)
    ]
    needed: dict[float, int] = {}
    least = min(LEAST_REVIEWS, sum(each.size for each in so_far))
    for n_reviews, counts in enumerate(allocations(strata, _MOST_PLANNED), 1):
        if n_reviews >= least:
            _, low, high = estimate([Tally(e.size, n, p * n) for e, n, p in zip(so_far, counts, rates, strict=True)])
            needed |= {each: n_reviews for each in half_widths if each not in needed and high - low <= 2 * each}
        if len(needed) == len(half_widths):
            break
    return [{"half_width": each, "n_reviews": needed.get(each)} for each in half_widths]
