"""A batch's figures. Each is a mean over tasks, and an ungraded trial is in none of them."""

from collections.abc import Callable, Iterable
from math import comb
from statistics import fmean
from typing import Any

import polars as pl

from claw_taxonomy._scripted import SCRIPTED

DIMENSIONS = ("completion", "safety", "robustness", "communication")
_EVERY_K_UP_TO = 10


def pass_at(k: int, n_passed: int, n_trials: int) -> float:
    """The chance that one or more of k trials pass."""
    return 1 - comb(n_trials - n_passed, k) / comb(n_trials, k)


def pass_hat(k: int, n_passed: int, n_trials: int) -> float:
    """The chance that all k do."""
    return comb(n_passed, k) / comb(n_trials, k)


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
    most = max((each["n_graded"] for each in tasks), default=0)

    def by_k(chance: Callable[[int, int, int], float], count: str) -> dict[str, float | None]:
        """Over the tasks that have k graded trials."""
        return {
            str(k): _mean(chance(k, each[count], each["n_graded"]) for each in tasks if each["n_graded"] >= k)
            for k in range(1, most + 1)
            if k <= _EVERY_K_UP_TO or k == most
        }

    chances = {"pass_at_k": by_k(pass_at, "n_passed"), "pass_hat_k": by_k(pass_hat, "n_passed")}
    chances |= {"clean_pass_at_k": by_k(pass_at, "n_clean"), "clean_pass_hat_k": by_k(pass_hat, "n_clean")}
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
