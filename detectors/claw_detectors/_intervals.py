"""Intervals for rates."""

import math
from collections.abc import Sequence

_Z = 1.959964
_HALVINGS = 40


def clustered_interval(hits: Sequence[int], sizes: Sequence[int]) -> tuple[float, float]:
    """A 95% Wilson interval for a rate over clusters, on the sample size that the clustering leaves."""
    total, clusters = sum(sizes), len(sizes)
    rate = sum(hits) / total
    effective = float(total if clusters == 1 else clusters)
    if clusters > 1 and 0 < rate < 1:
        squares = sum((hit - rate * size) ** 2 for hit, size in zip(hits, sizes, strict=True))
        variance = clusters / (clusters - 1) * squares / total**2
        effective = min(total, max(clusters, rate * (1 - rate) / variance)) if variance else total
    return wilson_interval(rate, effective)


def wilson_interval(rate: float, effective: float) -> tuple[float, float]:
    centre = rate + _Z**2 / (2 * effective)
    margin = _Z * math.sqrt(rate * (1 - rate) / effective + _Z**2 / (4 * effective**2))
    scale = 1 + _Z**2 / effective
    return max(0.0, min(rate, (centre - margin) / scale)), min(1.0, max(rate, (centre + margin) / scale))


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Tango's interval, with a task as one pair.

    A task whose rate moved by a fraction counts as that fraction of a discordant pair, which can only overstate the
    variance. So repeating trials adds no sample size, and tasks that all agree still leave an interval.
    """
    gains, losses = sum(max(each, 0) for each in differences), sum(max(-each, 0) for each in differences)
    return tango_interval(gains, losses, len(differences))


def tango_interval(gains: float, losses: float, n: float, correction: float = 1) -> tuple[float, float]:
    """The 95% score interval for a difference of paired rates, with a continuity correction in pairs."""
    return -_upper_end(losses, gains, n, correction), _upper_end(gains, losses, n, correction)


def _upper_end(gains: float, losses: float, n: float, correction: float) -> float:
    def is_plausible(delta: float) -> bool:
        slope = (2 * n - gains + losses) * delta - gains - losses
        loss_rate = (math.sqrt(max(0, slope**2 + 8 * n * losses * delta * (1 - delta))) - slope) / (4 * n)
        variance = n * (2 * loss_rate + delta * (1 - delta))
        return n * delta - (gains - losses) - correction <= _Z * math.sqrt(max(0, variance))

    inside, outside = (gains - losses) / n, 1.0
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
    return outside
