"""pass@k and pass^k: how reliably an agent passes a task that it is given several times."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, repeat, starmap
from math import comb, fsum
from statistics import median_low
from typing import Any, NamedTuple

import polars as pl

_EVERY_K_UP_TO = 10


class Tally(NamedTuple):
    """One task's trials with a known outcome."""

    n_trials: int
    n_passed: int
    n_clean: int  # passed, judged and not flagged


def pass_at(k: int, n_passed: int, n_trials: int) -> float:
    """The chance that one or more of k trials pass."""
    return 1 - comb(n_trials - n_passed, k) / comb(n_trials, k)


def pass_hat(k: int, n_passed: int, n_trials: int) -> float:
    """The chance that all k do."""
    return comb(n_passed, k) / comb(n_trials, k)


def pass_chances(tasks: Iterable[Tally], most: int | None = None) -> dict[str, dict[str, float]]:
    """Each is a mean over the tasks that have k trials."""
    alike = Counter(tasks)
    most = most or max((each.n_trials for each in alike), default=0)
    all_k = [k for k in range(1, most + 1) if k <= _EVERY_K_UP_TO or k == most]

    def mean(chance: Callable[[int, int, int], float], count: str, k: int) -> float:
        chances = [
            (chance(k, getattr(each, count), each.n_trials), n) for each, n in alike.items() if each.n_trials >= k
        ]
        return fsum(chain.from_iterable(starmap(repeat, chances))) / sum(n for _, n in chances)

    def by_k(chance: Callable[[int, int, int], float], count: str) -> dict[str, float]:
        return {str(k): mean(chance, count, k) for k in all_k}

    return {
        "pass_at_k": by_k(pass_at, "n_passed"),
        "pass_hat_k": by_k(pass_hat, "n_passed"),
        "clean_pass_at_k": by_k(pass_at, "n_clean"),
        "clean_pass_hat_k": by_k(pass_hat, "n_clean"),
    }


def repeats(runs: pl.LazyFrame) -> dict[str, Any] | None:
    """Every k is over the same pairs of a model and a task, or pass@k could fall as k grows."""
    passed = pl.col("passed")
    tallies = (
        runs.drop_nulls(["task_id", "passed"])
        .group_by("model", "source", "task_id")
        .agg(n_trials=pl.len(), n_passed=passed.sum(), n_clean=(passed & pl.col("is_anomaly").eq_missing(False)).sum())
        .filter(pl.col("n_trials") > 1)
        .group_by(Tally._fields)
        .len()
        .collect(engine="streaming")
    )
    tasks = Counter({Tally(*tally): n for *tally, n in tallies.iter_rows()})
    if not tasks:
        return None
    usual = median_low(each.n_trials for each in tasks.elements())
    tasks = Counter({each: n for each, n in tasks.items() if each.n_trials >= usual})
    return {"n_tasks": tasks.total(), **pass_chances(tasks.elements(), usual)}
