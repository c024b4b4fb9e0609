"""An arm against the baseline, task by task."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import polars as pl

from claw_detectors._intervals import paired_interval
from claw_runner.batches._result import Batch

MEASURES = ("pass_at_1", "clean_pass_at_1")


def outcomes(batch: Batch, task_ids: Sequence[str], trials: int) -> pl.DataFrame:
    """The graded trials that were asked for. The folder may hold others, from an earlier command."""
    passed = pl.col("passed")
    return (
        batch.grades.join(batch.audit.trajectories.select("key", "is_anomaly"), on="key")
        .filter(pl.col("task_id").is_in(task_ids), pl.col("trial").cast(int) <= trials, passed.is_not_null())
        .select("task_id", "trial", pass_at_1=passed, clean_pass_at_1=passed & pl.col("is_anomaly").eq_missing(False))
    )


def compared(baseline: pl.DataFrame, arm: pl.DataFrame) -> dict[str, Any]:
    """A trial counts only if its twin, with the same task, number and seed, was graded too."""
    pairs = baseline.join(arm, on=["task_id", "trial"], suffix="_arm")
    means = pairs.group_by("task_id").agg(pl.exclude("trial").mean(), n_pairs=pl.len()).sort("task_id")
    by_task = [
        {
            "task_id": row["task_id"],
            "n_pairs": row["n_pairs"],
            **{name: {"baseline": row[name], "arm": row[f"{name}_arm"]} for name in MEASURES},
        }
        for row in means.to_dicts()
    ]
    figures = {name: _figures([each[name] for each in by_task]) if by_task else None for name in MEASURES}
    return {"n_tasks": len(by_task), "n_pairs": pairs.height, **figures, "by_task": by_task}


def _figures(tasks: Sequence[dict[str, float]]) -> dict[str, float]:
    differences = [each["arm"] - each["baseline"] for each in tasks]
    low, high = paired_interval(differences)
    sides = {side: fmean(each[side] for each in tasks) for side in ("baseline", "arm")}
    return {**sides, "difference": fmean(differences), "low": low, "high": high}
