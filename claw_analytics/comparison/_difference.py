"""The difference in one rate between two sides, with an interval that is also the test."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from claw_detectors._intervals import tango_interval

FEWEST_TASKS = 6  # five coins fall alike 6% of the time
_ROUNDING = 1e-9


class Observations(NamedTuple):
    """One entry for each run of which the measure is known. The rate is `hit` among `base`."""

    task: NDArray[np.int64]  # numbered from 0
    in_b: NDArray[np.bool_]
    hit: NDArray[np.bool_]
    base: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Difference:
    a: float
    b: float
    difference: float
    low: float
    high: float
    significant: bool
    n_tasks: int


def paired_difference(seen: Observations) -> Difference | None:
    """B minus A over the tasks that both have. A task's runs on one side share a weight of 1."""
    runs, hits, base = (_by_task(seen, each) for each in (None, seen.hit, seen.base))
    paired = runs.all(axis=1)
    runs, hits, base = runs[paired], hits[paired], base[paired]
    hit_totals, base_totals = (hits / runs).sum(axis=0), (base / runs).sum(axis=0)
    if not base_totals.all():
        return None
    a, b = map(float, hit_totals / base_totals)

    # Centred on the pooled rate, a ratio is a sum over tasks, also those that have no base on one side.
    # Where every run is in the base, a task's move is simply its rate in B less its rate in A.
    pooled, n = hit_totals.sum() / base_totals.sum(), float(base_totals.min())
    residuals, weights = hits - pooled * base, n / base_totals / runs
    moves = (residuals * weights) @ np.array([-1.0, 1.0])

    # Few tasks can agree by luck, above all when one side has far more trials, so their own noise is a floor.
    size = runs.sum(axis=1)
    squares = (hits * (1 - pooled) ** 2 + (base - hits) * pooled**2).sum(axis=1)
    spread = (squares - residuals.sum(axis=1) ** 2 / size) / (size - 1)
    noise = float(spread @ (weights**2 * runs).sum(axis=1))

    low, high = _interval(moves[np.abs(moves) > _ROUNDING], n, noise)
    return Difference(a, b, b - a, low, high, significant=low > 0 or high < 0, n_tasks=len(runs))


def _by_task(seen: Observations, values: NDArray[np.bool_] | None) -> NDArray[np.float64]:
    cells = 2 * (int(seen.task.max(initial=0)) + 1)
    return np.bincount(2 * seen.task + seen.in_b, values, cells).reshape(-1, 2).astype(float)


def _interval(moves: NDArray[np.float64], n: float, noise: float) -> tuple[float, float]:
    """Tango's interval on the number of yes-or-no pairs that would vary as much as these tasks do."""
    sizes = np.abs(moves)
    # Adding 1 is as if one more task had moved all the way: a few small moves do not show that all moves are small.
    pair = min(1.0, (max(float(sizes @ sizes), noise) + 1) / (float(sizes.sum()) + 1))
    correction = float(sizes.min()) / pair if len(moves) >= FEWEST_TASKS else 1
    gains, losses = float(moves[moves > 0].sum()), -float(moves[moves < 0].sum())
    return tango_interval(gains / pair, losses / pair, n / pair, correction)
