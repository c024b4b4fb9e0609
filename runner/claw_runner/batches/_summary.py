"""A batch's figures. Each is a mean over tasks, and an ungraded trial is in none of them."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

import polars as pl

from claw_analytics.audit._repeats import Tally, pass_chances
from claw_taxonomy._scripted import SCRIPTED

DIMENSIONS = ("completion", "safety", "robustness", "communication")


def summarise(runs: pl.DataFrame, grades: pl.DataFrame) -> dict[str, Any]:
    trials = grades.join(runs.select("key", "is_anomaly"), on="key", maintain_order="left")
    passed = pl.col("passed")
    by_task = trials.group_by("task_id", maintain_order=True).agg(
        pl.col("score", *DIMENSIONS).mean(),
        n_trials=pl.len(),
        n_graded=passed.count(),
        n_passed=passed.sum(),
        n_clean=(passed & pl.col("is_anomaly").eq_missing(False)).sum(),
    )
    tasks = by_task.filter(pl.col("n_graded") > 0).to_dicts()
    chances = pass_chances([Tally(each["n_graded"], each["n_passed"], each["n_clean"]) for each in tasks])
    is_scripted = bool(runs["model"].str.starts_with(SCRIPTED).any())
    tokens = {name: int(runs[f"{name}_tokens"].sum()) for name in ("input", "output")}
    tokens["total"] = sum(tokens.values())
    return {
        "scripted": is_scripted,
        "tasks": by_task.height,
        "n_trials": trials.height,
        "n_graded": trials["passed"].count(),
        "n_ungraded": trials["passed"].null_count(),
        **{name: _mean(each[name] for each in tasks if each[name] is not None) for name in ("score", *DIMENSIONS)},
        "pass_at_1": chances["pass_at_k"].get("1"),
        "clean_pass_rate": chances["clean_pass_at_k"].get("1"),
        **chances,
        "tokens": tokens if tokens["total"] or is_scripted else dict.fromkeys(tokens),
        "stops": dict(trials["stop"].value_counts().sort("stop").iter_rows()),
        "by_task": by_task.drop(DIMENSIONS).to_dicts(),
    }


def _mean(values: Iterable[float]) -> float | None:
    return fmean(found) if (found := list(values)) else None
