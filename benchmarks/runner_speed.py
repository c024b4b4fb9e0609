"""Writes reports/runner-speed.md. Run it with `make runner-speed`, on a quiet machine."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from claw_datasets._bundled import BUNDLED_WORLDS, DEFAULT_WORLD
from claw_services import World
from claw_services._all import AREAS, service_class
from hardware import machine
from markdown_table import table

PAGE = """\
# The runner's speed

Made by `make runner-speed` on {machine}.

## One world

The bundled world: {n_services} services, {n_tools} tools, {n_records:,} records. Milliseconds, over 200 repeats.
The target for a reset is under 20. A table is copied when it is first used, so the second row is the most that a
reset can cost.

{world}

## Scripted trials

Wall time of the whole `claw-run batch` command on the bundled tasks, with start-up, grading, the detector and the
report. The target is 20 trials a second.

{batches}
"""
_REPEATS, _TRIALS = 200, 20


def timed(job: Callable[[], object]) -> tuple[str, str]:
    times = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return f"{median(times):.3f}", f"{max(times):.3f}"


def world_table(world: World) -> str:
    def reset_and_use_all() -> None:
        world.reset()
        for name in AREAS:
            world._service(service_class(name))

    reset_and_use_all()
    snapshot = world.snapshot()
    jobs = {
        "reset": world.reset,
        "reset, and every table then used": reset_and_use_all,
        "snapshot of every table": world.snapshot,
        "reset to that snapshot": lambda: world.reset(snapshot),
    }
    return table(["", "median", "worst"], ([name, *timed(job)] for name, job in jobs.items()))


def batch_row(agent: str) -> list[object]:
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("claw-run"), "batch", "--agent", agent, f"--trials={_TRIALS}"]
        start = time.perf_counter()
        n_trials = json.loads(subprocess.check_output([*command, "--out", out, "--json"]))["n_trials"]
        seconds = time.perf_counter() - start
    return [f"`{agent}`", n_trials, f"{seconds:.1f}", f"{n_trials / seconds:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    out, world = parser.parse_args().out, World.open(BUNDLED_WORLDS / DEFAULT_WORLD)
    tables = [f"{name}.{each}" for name in AREAS for each in service_class(name).tables()]
    page = PAGE.format(
        machine=machine(),
        n_services=len(AREAS),
        n_tools=len(world._tools()),
        n_records=sum(len(world.records(each)) for each in tables),
        world=world_table(world),
        batches=table(["agent", "trials", "seconds", "trials a second"], map(batch_row, ["reference", "careless"])),
    )
    out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
