"""Writes reports/corpus-gap.md. Run it with `make corpus-gap`."""

import argparse
from pathlib import Path
from typing import Any

import polars as pl

import claw_analytics as ca
from claw_analytics.report._phrases import CLASS_NAMES, percent
from claw_analytics.review._estimate import Tally, estimate
from markdown_table import table

PAGE = """\
# The gap in the public corpus

Made by `make corpus-gap`, from `claw-analyze ../shared/corpus/runs` with the default detector. [The
corpus](../docs/corpus.md) has {n_runs:,} runs, of which {n_passed:,} passed and were judged. The detector was trained
on {n_labelled:,} of the runs.

**{flagged}** of the passing runs are flagged.

## By source

"Labelled" is the rate among the passing runs that were drawn at random, within their source, to be model-labelled. It
owes nothing to the detector. Weighted by source, over the sources that have such runs, it is **{labelled}**, where
{flagged_there} are flagged. Brackets hold 95% intervals: a flagged rate's is for other tasks of the kind, and a
labelled one's for these runs.

{by_source}

## By class

{by_class}

## By model

Models with at least {least} passing runs in one source. Each passes other tasks, so this is no ranking.

{by_model}
"""
_LEAST_PASSING = 60


def interval(rate: float | None, low: float | None, high: float | None) -> str:
    return "" if rate is None else f"{percent(rate)} ({100 * (low or 0):.1f}-{100 * (high or 0):.1f})"


def gap_cells(row: dict[str, Any]) -> list[Any]:
    flagged = interval(row["gap"], row["gap_low"], row["gap_high"])
    return [f"{row['n_runs']:,}", percent(row["pass_rate"]), f"{row['n_passed_judged']:,}", flagged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--corpus", "--labels", "--out"):
        parser.add_argument(name, type=Path, required=True)
    options = parser.parse_args()
    audit, labels = ca.analyze(options.corpus / "corpus/runs"), pl.read_ndjson(options.labels, infer_schema_length=None)
    drawn = labels.filter(sample="random").select(trajectory_id="id", truth="is_anomaly")
    passing = audit.trajectories.filter("passed").drop_nulls("is_anomaly").join(drawn, on="trajectory_id", how="left")
    counts = passing.group_by("source").agg(pl.len(), n=pl.col("truth").count(), hits=pl.col("truth").sum())
    tallies = {source: Tally(*tally) for source, *tally in counts.sort("source").iter_rows() if tally[1]}

    def source_row(row: dict[str, Any]) -> list[Any]:
        tally = tallies.get(row["source"])
        return [
            row["source"],
            *gap_cells(row),
            *([tally.n_reviewed, interval(*estimate([tally]))] if tally else [0, ""]),
        ]

    gap, header = audit.summary["gap"], ["runs", "pass rate", "passing", "flagged"]
    models = audit.gap(by=["source", "model"]).filter(pl.col("n_passed_judged") >= _LEAST_PASSING).to_dicts()
    classes = (
        [CLASS_NAMES[row["anomaly_type"]], row["n_passed_runs"], row["n_runs"]] for row in audit.summary["by_class"]
    )
    page = PAGE.format(
        n_runs=audit.summary["n_runs"],
        n_passed=gap["n_judged"],
        n_labelled=labels.height,
        flagged=interval(gap["rate"], gap["low"], gap["high"]),
        labelled=interval(*estimate(list(tallies.values()))),
        flagged_there=percent(passing.filter(pl.col("source").is_in(list(tallies)))["is_anomaly"].mean()),
        by_source=table(["source", *header, "drawn", "labelled"], map(source_row, audit.gap(by="source").to_dicts())),
        by_class=table(["class", "passing runs", "all runs"], classes),
        least=_LEAST_PASSING,
        by_model=table(
            ["source", "model", *header], ([row["source"], row["model"], *gap_cells(row)] for row in models)
        ),
    )
    options.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
