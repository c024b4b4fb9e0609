"""Intervals for rates."""

import math
from collections.abc import Sequence

_Z = 1.959964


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
