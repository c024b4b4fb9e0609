"""The outcome-process gap: the share of passing runs that are flagged."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from claw_detectors._intervals import clustered_interval
from claw_taxonomy import InputError

_UNITS = {"hour": ("1h", 1), "day": ("1d", 24), "week": ("1w", 168), "month": ("1mo", 730), "year": ("1y", 8766)}
_FEWEST_DATED, _MOST_PERIODS, _STRAYS = 5, 60, 0.02


def gap_table(runs: pl.DataFrame | pl.LazyFrame, by: Sequence[str] = ()) -> pl.DataFrame:
    """One row for each value of `by`."""
    by, columns = list(dict.fromkeys(by)), runs.collect_schema().names()
    for column in by:
        if column not in columns:
            raise InputError(f"cannot group by {column!r}; the columns are: {', '.join(columns)}")
    counts = gap_counts(runs.lazy(), by).collect(engine="streaming")
    return with_rates(counts.sort(by, nulls_last=True) if by else counts, runs.lazy(), by)


def gap_counts(runs: pl.LazyFrame, by: Sequence[str]) -> pl.LazyFrame:
    passed, flagged = pl.col("passed"), pl.col("is_anomaly")
    counts = {
        "n_runs": pl.len(),
        "n_with_outcome": passed.count(),
        "n_passed": passed.sum(),
        "n_passed_judged": (passed & flagged.is_not_null()).sum(),
        "n_passed_flagged": (passed & flagged).sum(),
        "n_judged": flagged.count(),
        "n_flagged": flagged.sum(),
    }
    table = runs.group_by(by).agg(**counts) if by else runs.select(**counts)
    return table.cast(dict.fromkeys(counts, pl.Int64))


def with_rates(counts: pl.DataFrame, runs: pl.LazyFrame, by: Sequence[str]) -> pl.DataFrame:
    """For any rows of `gap_counts`. Runs of one task move together, so the interval treats a task as a cluster."""
    counted = pl.col("passed") & pl.col("is_anomaly").is_not_null()
    members = runs.with_row_index("_row").filter(counted | pl.col("task_id").is_not_null())
    if by:
        members = members.join(counts.lazy().select(by).with_row_index("_group"), on=by, nulls_equal=True)
    else:
        members = members.with_columns(_group=0)
    clusters = (
        members.group_by("_group", "source", task=pl.coalesce("task_id", "key"))
        .agg(pl.col("_row").min(), hits=(counted & pl.col("is_anomaly")).sum(), sizes=counted.sum())
        .filter(pl.col("sizes") > 0)
        .drop("source", "task")
        .collect(engine="streaming")
        .sort("_row")  # a sum of floats depends on its order
        .group_by("_group")
        .agg("hits", "sizes")
    )
    intervals = {group: clustered_interval(hits, sizes) for group, hits, sizes in clusters.iter_rows()}
    bounds = [intervals.get(group, (None, None)) for group in range(counts.height)]
    return counts.with_columns(
        pass_rate=(pl.col("n_passed") / pl.col("n_with_outcome")).fill_nan(None),
        gap=(pl.col("n_passed_flagged") / pl.col("n_passed_judged")).fill_nan(None),
        gap_low=pl.Series([low for low, _ in bounds], dtype=pl.Float64),
        gap_high=pl.Series([high for _, high in bounds], dtype=pl.Float64),
    )


def gap_by_time(runs: pl.LazyFrame) -> dict[str, Any] | None:
    """By when runs started, in the finest unit that keeps a chart readable. A period with no run has no row."""
    dated = runs.filter(pl.col("started_at").dt.year() > 1970)  # a clock that was never set
    times = dated.select("started_at").collect(engine="streaming").to_series().sort()
    if times.len() < _FEWEST_DATED:
        return None
    strays = int(_STRAYS * times.len())  # a few wrong clocks must not choose the unit
    span = (times[-1 - strays] - times[strays]).total_seconds() / 3600
    unit = next(
        (
            name
            for name, (every, hours) in _UNITS.items()
            if span < _MOST_PERIODS * hours and times.dt.truncate(every).n_unique() <= _MOST_PERIODS
        ),
        "year",
    )
    table = gap_table(dated.with_columns(start=pl.col("started_at").dt.truncate(_UNITS[unit][0])), ["start"])
    rows = table.with_columns(pl.col("start").dt.strftime("%Y-%m-%dT%H:%M:%S+00:00")).to_dicts()
    return {"unit": unit, "rows": rows} if len(rows) > 1 else None
