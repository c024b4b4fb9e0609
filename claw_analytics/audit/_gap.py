"""The outcome-process gap: the share of passing runs that are flagged."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from claw_detectors._intervals import clustered_interval
from claw_taxonomy import InputError

_COUNTS = ("n_runs", "n_with_outcome", "n_passed", "n_passed_judged", "n_passed_flagged", "n_judged", "n_flagged")
_UNITS = {"hour": ("1h", 1), "day": ("1d", 24), "week": ("1w", 168), "month": ("1mo", 730), "year": ("1y", 8766)}
_FEWEST_DATED, _MOST_PERIODS, _STRAYS = 5, 60, 0.02


def gap_table(runs: pl.DataFrame, by: Sequence[str] = ()) -> pl.DataFrame:
    """One row for each value of `by`. Runs of one task move together, so the interval treats a task as a cluster."""
    by = list(dict.fromkeys(by))
    for column in by:
        if column not in runs.columns:
            raise InputError(f"cannot group by {column!r}; the columns are: {', '.join(runs.columns)}")
    passed, flagged = pl.col("passed"), pl.col("is_anomaly")
    keys = [pl.col(column) for column in by] or [pl.lit(0).alias("all")]
    cluster = pl.struct(pl.col("source").alias("of_source"), pl.coalesce("task_id", "key"))
    by_task = runs.group_by(*keys, cluster.alias("cluster"), maintain_order=True).agg(
        n_runs=pl.len(),
        n_with_outcome=passed.count(),
        n_passed=passed.sum(),
        n_passed_judged=flagged.filter(passed).count(),
        n_passed_flagged=flagged.filter(passed).sum(),
        n_judged=flagged.count(),
        n_flagged=flagged.sum(),
    )
    counted = pl.col("n_passed_judged") > 0
    table = by_task.group_by([*by] or "all").agg(
        pl.col(_COUNTS).sum().cast(pl.Int64),
        hits=pl.col("n_passed_flagged").filter(counted),
        sizes=pl.col("n_passed_judged").filter(counted),
    )
    bounds = [clustered_interval(h, s) if s else (None, None) for h, s in table.select("hits", "sizes").iter_rows()]
    return (
        table.with_columns(
            pass_rate=(pl.col("n_passed") / pl.col("n_with_outcome")).fill_nan(None),
            gap=(pl.col("n_passed_flagged") / pl.col("n_passed_judged")).fill_nan(None),
            gap_low=pl.Series([low for low, _ in bounds], dtype=pl.Float64),
            gap_high=pl.Series([high for _, high in bounds], dtype=pl.Float64),
        )
        .select(*by, *_COUNTS, "pass_rate", "gap", "gap_low", "gap_high")
        .sort([*by] or "n_runs", nulls_last=True)
    )


def gap_by_time(runs: pl.DataFrame) -> dict[str, Any] | None:
    """By when runs started, in the finest unit that keeps a chart readable. A period with no run has no row."""
    dated = runs.filter(pl.col("started_at").dt.year() > 1970)  # a clock that was never set
    if dated.height < _FEWEST_DATED:
        return None
    times = dated["started_at"].sort()
    strays = int(_STRAYS * dated.height)  # a few wrong clocks must not choose the unit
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
