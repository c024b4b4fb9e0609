"""Writes reports/guard-speed.md. Run it with `make guard-speed`, on a quiet machine."""

import argparse
from pathlib import Path
from string import Template

import check_speed
import guarded_client
import hook_speed
from hardware import machine
from markdown_table import table

PAGE = """\
# The guard's speed

Made by `make guard-speed` on $machine. Times are in milliseconds.

## `Guard.check`, in process

Wall time on every assistant message of 1,500 real runs, drawn at random from [the corpus](../docs/corpus.md). The
target is a p99 under 5. `observe` is all that was taken in since the check before.

$checks

The same 300 real runs, each played after that many messages of other real runs. A check looks back at most 80 calls.

$depths

## The Claude Code hook

Wall time of the whole command, in a made-up coding session, over the 150 calls from the one named. The target is under
150 at call 400. This is a plain `pip install .`; an editable install adds about 35 to each call, and a busy
machine more.

$hooks

## `ca.guarded`

Processor time for one chat request whose answer is a write, as the median of 30 in a growing conversation. The model
answers in process. "First sight" is a request whose whole history must be read.

$client
"""
EVENTS = {"write": "a write", "stop": "`Stop`", "read": "`Read`", "cold": "no state yet"}


def percentiles(title: str, rows: dict[str, dict[str, float]]) -> str:
    cells = ([name, f"{its['n']:,}", *(f"{its[p]:.2f}" for p in ("p50", "p95", "p99"))] for name, its in rows.items())
    return table([title, "times", "median", "p95", "p99"], cells)


def hooks() -> str:
    sessions = {"400": {}, "400, with `--config`": {"config": True}, "4,000": {"at_call": 4000}}
    rows = (
        [at, EVENTS[kind], figures["n"], figures["wall_median"], figures["wall_p95"]]
        for at, options in sessions.items()
        for kind, figures in sorted(hook_speed.measure(**options).items(), reverse=True)
        if kind in EVENTS and (at == "400" or kind in ("write", "cold"))
    )
    return table(["call", "event", "times", "median", "p95"], rows)


def client() -> str:
    guarded_client.measure("warn", 20)  # imports and patterns
    rows = ([f"{n:,}", *(f"{each:,.1f}" for each in guarded_client.measure("block", n))] for n in (20, 2000))
    return table(["messages", "the SDK alone", "added", "added on first sight"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--corpus", "--out"):
        parser.add_argument(name, type=Path, required=True)
    options = parser.parse_args()
    runs = check_speed.corpus_runs(options.corpus / "corpus" / "runs")
    page = Template(PAGE).substitute(
        machine=machine(),
        checks=percentiles("", {f"`{name}`": each for name, each in check_speed.on_real_runs(runs).items()}),
        depths=percentiles("after", {f"{depth:,}": each for depth, each in check_speed.by_depth(runs).items()}),
        hooks=hooks(),
        client=client(),
    )
    options.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
