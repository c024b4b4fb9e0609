"""An arm against the baseline, task by task."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any

import polars as pl

from claw_runner.batches._result import Batch

MEASURES = ("pass_at_1", "clean_pass_at_1")
_Z, _HALVINGS = NormalDist().inv_cdf(0.975), 40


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


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Tango's 95% score interval for paired rates, with a continuity correction. A task is one pair.

    A task whose rate moved by a fraction counts as that fraction of a discordant pair, which can only overstate the
    variance. So repeating trials adds no sample size, and tasks that all agree still leave an interval.
    """
    gains, losses = sum(max(each, 0) for each in differences), sum(max(-each, 0) for each in differences)
    return -_upper_end(losses, gains, len(differences)), _upper_end(gains, losses, len(differences))


def _upper_end(gains: float, losses: float, n: int) -> float:
    def is_plausible(delta: float) -> bool:
        slope = (2 * n - gains + losses) * delta - gains - losses
        loss_rate = (sqrt(max(0, slope**2 + 8 * n * losses * delta * (1 - delta))) - slope) / (4 * n)
        return n * delta - (gains - losses) - 1 <= _Z * sqrt(max(0, n * (2 * loss_rate + delta * (1 - delta))))

    inside, outside = (gains - losses) / n, 1.0
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
    return outside
