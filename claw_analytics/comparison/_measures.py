"""What is compared, as expressions over runs."""

from typing import NamedTuple

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.comparison._difference import Observations
from claw_analytics.store._folder import scan
from claw_taxonomy import AnomalyType

TASK = ("source", "task_id")  # two benchmarks can both have a task 1
_PASSED, _FLAGGED = pl.col("passed"), pl.col("is_anomaly")
_COLUMNS = ("key", *TASK, "model", "parent_id", "passed", "pass_threshold", "is_anomaly", "anomaly_type")


class Measure(NamedTuple):
    hit: pl.Expr  # null where it is not known
    base: pl.Expr = pl.lit(True)


MEASURES = {
    "pass_rate": Measure(_PASSED),
    "gap": Measure(pl.when(_PASSED.is_not_null()).then(_PASSED & _FLAGGED), base=_PASSED),
    "clean_pass_rate": Measure(pl.when(_PASSED.is_not_null()).then(_PASSED & _FLAGGED.eq_missing(False))),
    **{each.value: Measure(pl.when(_FLAGGED.is_not_null()).then(pl.col(each.value))) for each in AnomalyType},
}


def runs_of(audit: Audit) -> pl.DataFrame:
    """With a column for each class: whether the run has a finding of it."""
    found = scan(audit.path, "findings").group_by("key").agg(classes=pl.col("anomaly_type").unique()).collect()
    has = {
        each.value: pl.col("classes").list.contains(each.value).fill_null(False)
        | (_FLAGGED & pl.col("anomaly_type").eq_missing(each.value))
        for each in AnomalyType
    }
    runs = scan(audit.path, "trajectories").select(_COLUMNS).collect()
    return runs.join(found, on="key", how="left", maintain_order="left").with_columns(**has).drop("classes")


def numbered(runs: pl.DataFrame) -> pl.DataFrame:
    """Adds `task`, a number for each task."""
    tasks = runs.select(TASK).unique().sort(TASK).with_row_index("task").cast({"task": pl.Int64})
    return runs.join(tasks, on=TASK, nulls_equal=True, maintain_order="left")


def observations(runs: pl.DataFrame, measure: Measure) -> Observations:
    known = runs.select("task", "in_b", hit=measure.hit, base=measure.base).drop_nulls("hit")
    return Observations(*(column.to_numpy() for column in known))
