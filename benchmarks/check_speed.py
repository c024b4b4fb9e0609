"""How long `Guard.check` takes on real messages, and whether a long conversation slows it."""

import gc
import gzip
import json
import pickle
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import claw_analytics as ca

Messages = list[dict[str, Any]]
EARLY, LATE = 20, 2_000  # messages already observed
_RUNS, _PROBES = 1_500, 300


def corpus_runs(folder: Path) -> list[Messages]:
    lines = [line for path in sorted(folder.glob("*.gz")) for line in gzip.decompress(path.read_bytes()).splitlines()]
    return [json.loads(line)["messages"] for line in random.Random(0).sample(lines, _RUNS)]


def _timed(guard: ca.Guard, messages: Messages) -> Iterator[tuple[float, float]]:
    """Milliseconds to check, and to observe, each of the assistant's messages with what led up to it."""
    observing = 0.0
    for message in messages:
        if message["role"] == "assistant":
            start = time.perf_counter()
            guard.check(message)
            yield 1000 * (time.perf_counter() - start), observing
            observing = 0.0
        start = time.perf_counter()
        guard.observe(message)
        observing += 1000 * (time.perf_counter() - start)


def _percentiles(times: Sequence[float]) -> dict[str, float]:
    return {"n": len(times), **{f"p{each}": float(np.percentile(times, each)) for each in (50, 95, 99)}}


def on_real_runs(runs: Sequence[Messages]) -> dict[str, dict[str, float]]:
    checks, observations = zip(*(each for run in runs for each in _timed(ca.Guard("block"), run)), strict=True)
    return {"check": _percentiles(checks), "observe": _percentiles(observations)}


def by_depth(runs: Sequence[Messages], depths: Sequence[int] = (EARLY, 200, LATE)) -> dict[int, dict[str, float]]:
    """The same real runs, each played after that many messages of other real runs."""
    probes, history = runs[:_PROBES], [message for run in runs[_PROBES:] for message in run]
    times: dict[int, list[float]] = {depth: [] for depth in depths}
    frozen = {}
    for depth in depths:
        guard = ca.Guard("block")
        guard.observe(history[LATE - depth : LATE])
        frozen[depth] = pickle.dumps(guard)
    for run in probes:
        list(_timed(ca.Guard("block"), run))  # so that no depth finds the caches cold
        for depth in depths:  # in turn, so that a busy moment falls on all alike
            guard = pickle.loads(frozen[depth])
            gc.freeze()  # else the next collection would walk all that was just unpickled
            times[depth] += [checking for checking, _ in _timed(guard, run)]
            gc.unfreeze()
    return {depth: _percentiles(each) for depth, each in times.items()}
