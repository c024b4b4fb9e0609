"""Writes reports/corrected-gap.md. Run it with `make corrected-gap`."""

import argparse
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import polars as pl

from claw_analytics.review._estimate import Tally, corrected_gap, estimate
from claw_analytics.review._review import Review
from claw_analytics.review._sampling import random_queue, strata_of
from claw_datasets._splits import grouped_folds
from markdown_table import table
from scorecard import cross_validated, default, read

PAGE = """\
# The corrected gap

Made by `make corrected-gap`. [The method](../docs/review.md) has its own page.

The population is the {n_runs:,} passing runs of [the corpus](../docs/corpus.md) that are labelled and judged. The
labels are model-labelled, and stand in for a reviewer. Scores and flags are out of fold, in five folds by scenario.
Each of {n_draws:,} seeded draws gives the runs new keys, reviews the first {n_reviews} of the random queue, and takes
the product's estimate. "Reviews alone" is a simple random sample of as many, with a Wilson interval and the same
correction for a finite population.

The targets, for the first row, are coverage of at least 93% and a narrower interval than from the reviews alone. The
other rows change that population, to show where the method stands less well. Widths are of the whole interval, in
points.

{results}
"""
_DRAWS, _REVIEWS, _LARGE = 2000, 100, 5


def row(name: str, runs: pl.DataFrame, random: Random) -> list[str]:
    truth, n_runs = fmean(runs["truth"]), runs.height
    corrected, alone = [], []
    for _ in range(_DRAWS):
        keyed = runs.with_columns(key=pl.format("{}-{}", pl.int_range(n_runs), pl.lit(random.getrandbits(40))))
        labels = dict(keyed.select("key", "truth").iter_rows())
        queue = islice(random_queue(strata_of(keyed)), _REVIEWS)
        gap = corrected_gap(keyed, {key: Review(id=key, is_anomaly=labels[key], queue="random") for key in queue}, ())
        corrected.append((gap["rate"], gap["low"], gap["high"]))
        alone.append(estimate([Tally(n_runs, _REVIEWS, sum(random.sample(list(labels.values()), _REVIEWS)))]))

    def figures(intervals: list[tuple[float, float, float]]) -> list[str]:
        coverage = fmean(low <= truth <= high for _, low, high in intervals)
        return [f"{coverage:.1%}", f"{100 * fmean(high - low for _, low, high in intervals):.1f}"]

    rates = (truth, fmean(runs["is_anomaly"]), fmean(rate for rate, *_ in corrected))
    return [name, f"{n_runs:,}", *(f"{each:.1%}" for each in rates), *figures(corrected), *figures(alone)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--corpus", "--labels", "--out"):
        parser.add_argument(name, type=Path, required=True)
    options, random = parser.parse_args(), Random(0)
    labelled = read(options.corpus / "corpus/runs", options.labels)
    runs = pl.DataFrame(
        {
            "passed": True,
            "is_anomaly": verdict.is_anomaly,
            "anomaly_score": verdict.anomaly_score,
            "truth": label.is_anomaly,
        }
        for each in cross_validated(default, labelled, grouped_folds([each.group for each in labelled]))
        if each.run.passed and (verdict := each.digest).is_anomaly is not None and (label := each.label)
    )
    large = pl.concat([runs] * _LARGE)
    verdicts = large.select("is_anomaly", "anomaly_score").sample(fraction=1, shuffle=True, seed=0)
    populations = {
        "**as it is**": runs,
        f"each run {_LARGE} times": large,
        "that, with one anomaly in five kept": pl.concat([runs, *[runs.filter(~pl.col("truth"))] * (_LARGE - 1)]),
        "that size, with the scores shuffled": large.with_columns(verdicts),
    }
    header = ["population", "runs", "labelled rate", "flagged rate", "mean estimate", "coverage", "width"]
    results = table([*header, "coverage, reviews alone", "width"], (row(*each, random) for each in populations.items()))
    options.out.write_text(
        PAGE.format(n_runs=runs.height, n_draws=_DRAWS, n_reviews=_REVIEWS, results=results), "utf-8"
    )


if __name__ == "__main__":
    main()
