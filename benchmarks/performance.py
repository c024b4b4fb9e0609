"""Writes reports/performance.md: the time and memory of the whole command, beside two other tools and at scale."""

import argparse
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from corpus_copies import Record, corpus_runs, distinct, write_files, write_lines
from hardware import machine
from long_sessions import write_claude_code_session
from markdown_table import table
from measuring import Cost, cost_of

ANALYZE = Path(sys.executable).with_name("claw-analyze")
ROUNDS, HELP_ROUNDS = 5, 15
OURS, PARSING = "`claw-analyze`", "`json.loads` alone"
PEERS = ("tracelint 0.14.0", "AgentDebugX 0.5.2")
LAYOUTS: dict[str, Callable[[Iterable[Record], Path], Path]] = {
    "one file a run": lambda runs, folder: write_files(runs, folder / "runs"),
    "one JSONL file": lambda runs, folder: write_lines(runs, folder / "runs.jsonl"),
}
COUNTS, MOST_RUNS = (10_000, 30_000, 100_000), 1_000_000
LENGTHS, RESULT_SIZE = (2_500, 5_000, 10_000, 20_000), 2_000
HUGE_SESSION = {"n_steps": 20_000, "result_size": 37_500}

PAGE = """\
# Time and memory

Made by `make performance`, in one run, on {machine}.
Times are the wall time of the whole command with its defaults, from start-up to the written page. The inputs have just
been written, so they come from the page cache where they fit in it. Memory is the peak of the sum of resident sizes
over all the command's processes, sampled every 50 ms; a page that they share counts once for each.

## Beside other tools

The [corpus](../docs/corpus.md) as one file a run: {n_files:,} files, {corpus_megabytes:.0f} MB.
The tools take turns, for {rounds} rounds, and each starts with no output folder. They do different jobs, which the
[scorecard](scorecard.md) compares, and the other two use one core. The corpus holds several trials of most tasks, and
a text that comes again is parsed once, so runs with nothing in common will take longer.

    claw-analyze DIR
    tracelint check DIR/*.json --format openai --quiet --json out.json
    agentdebug batch diagnose DIR --format hermes --mode heuristic --attributor heuristic --recovery none --out-dir out

{peers}

By the medians, it is **{speed_up:.2f} times** as fast as the faster of the two. The target is 2.

## Many runs

Copies of the corpus's runs, each with its own id, task and first request. A copy keeps its original's results.
Each size is timed once, so a row may be off by a busy moment of the machine.
The target is a constant time for each run, and memory under 1 GB and within 1.5 times from 10,000 runs to 100,000.

{scale}

{growth}

## Reruns

On the {rerun_count:,} runs above. The target for an unchanged rerun is under 10% of the first run's time.

{reruns}

## One long run

A made-up Claude Code session of reads, edits and tests. One run is judged by one process, and held in memory whole.
The target is a constant time for each step. The last row has longer results.

{lengths}

## Start-up

`claw-analyze --help` takes {help_seconds:.2f} s, the median of {help_rounds}. The target is under 0.3 s.
"""


@contextmanager
def scratch(parent: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


def analysis(traces: Path, n_runs: int, *options: str) -> Cost:
    cost = cost_of(ANALYZE, traces, *options, cwd=traces.parent)
    n_judged = json.loads((traces.parent / "claw-report/summary.json").read_text())["n_runs"]
    if n_judged != n_runs:
        raise SystemExit(f"{n_judged:,} runs were analysed, of {n_runs:,}")
    print(f"{n_runs:,} runs in {traces.name}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", file=sys.stderr)
    return cost


def megabytes_in(path: Path) -> float:
    return sum(each.stat().st_size for each in [path, *path.rglob("*")] if each.is_file()) / 1e6


def parsing(files: list[Path]) -> Cost:
    started = time.perf_counter()
    for file in files:
        json.loads(file.read_bytes())
    return Cost(time.perf_counter() - started, 0)


def beside_peers(runs: list[Record], peers: Path, folder: Path) -> dict[str, object]:
    (traces := folder / "files").mkdir()
    for number, run in enumerate(runs):
        (traces / f"{number:05}.json").write_text(json.dumps({"messages": run["messages"]}))
    files = sorted(traces.iterdir())
    lint = ["check", *(f"files/{each.name}" for each in files), *"--format openai --quiet --json out.json".split()]
    diagnose = "batch diagnose files --format hermes --mode heuristic --attributor heuristic --recovery none".split()
    tools = {
        OURS: lambda: analysis(traces, len(runs)),
        "`claw-analyze --processes 1`": lambda: analysis(traces, len(runs), "--processes", "1"),
        PEERS[0]: lambda: cost_of(peers / "tracelint", *lint, cwd=folder, statuses=(0, 1, 2)),  # by its findings
        PEERS[1]: lambda: cost_of(peers / "agentdebug", *diagnose, "--out-dir", "out", cwd=folder),
        PARSING: lambda: parsing(files),
    }
    costs: dict[str, list[Cost]] = {name: [] for name in tools}
    for _ in range(ROUNDS):
        for name, measure in tools.items():
            costs[name].append(measure())
            for output in ("claw-report", "out"):
                shutil.rmtree(folder / output, ignore_errors=True)
    if not (folder / "out.json").stat().st_size:
        raise SystemExit("tracelint wrote no result")
    seconds = {name: median(each.seconds for each in its) for name, its in costs.items()}
    rows = (
        [
            name,
            f"{seconds[name]:.2f}",
            f"{min(its).seconds:.2f}-{max(its).seconds:.2f}",
            f"{len(runs) / seconds[name]:,.0f}",
            f"{seconds[name] / seconds[PARSING]:.0f}",
            f"{max(each.megabytes for each in its):.0f}" if name != PARSING else "",
        ]
        for name, its in costs.items()
    )
    return {
        "peers": table(["", "median seconds", "range", "runs a second", "times bare parsing", "peak MB"], rows),
        "speed_up": min(seconds[name] for name in PEERS) / seconds[OURS],
        "n_files": len(files),
        "corpus_megabytes": megabytes_in(traces),
    }


def rerun_row(layout: str, traces: Path, extra: Record, first: Cost) -> list[str]:
    unchanged = analysis(traces, COUNTS[-1])
    with (traces / "new.json" if traces.is_dir() else traces).open("a") as file:
        file.write(json.dumps(extra) + "\n")
    added = analysis(traces, COUNTS[-1] + 1)
    later = (f"{each.seconds:.1f} ({each.seconds / first.seconds:.1%})" for each in (unchanged, added))
    return [layout, f"{first.seconds:.1f}", *later]


def at_scale(runs: list[Record], parent: Path | None, most_runs: int) -> dict[str, object]:
    rows, reruns, costs = [], [], {}
    sizes = [(layout, count) for layout in LAYOUTS for count in COUNTS] + [("one JSONL file", most_runs)]
    for layout, count in sizes[: None if most_runs else -1]:
        with scratch(parent) as folder:
            traces = LAYOUTS[layout](distinct(runs, count), folder)
            cost = costs[layout, count] = analysis(traces, count)
            sizes_on_disk = (f"{megabytes_in(each):,.0f}" for each in (traces, folder / "claw-report"))
            each_run = f"{1000 * cost.seconds / count:.2f}"
            rows.append(
                [layout, f"{count:,}", f"{cost.seconds:.1f}", each_run, f"{cost.megabytes:.0f}", *sizes_on_disk]
            )
            if count == COUNTS[-1]:
                reruns.append(rerun_row(layout, traces, {**runs[0], "id": "added"}, cost))
    ends = {layout: (costs[layout, COUNTS[0]], costs[layout, COUNTS[-1]]) for layout in LAYOUTS}
    growth = (
        f"As {layout}, ten times the runs take {most.seconds / least.seconds:.1f} times the time and "
        f"{most.megabytes / least.megabytes:.2f} times the memory."
        for layout, (least, most) in ends.items()
    )
    return {
        "scale": table(["layout", "runs", "seconds", "ms a run", "peak MB", "input MB", "report folder MB"], rows),
        "growth": "\n".join(growth),
        "reruns": table(["layout", "first run, seconds", "unchanged", "one run added"], reruns),
    }


def length_row(parent: Path | None, n_steps: int, result_size: int) -> list[str]:
    with scratch(parent) as folder:
        session = write_claude_code_session(folder / "session.jsonl", n_steps, result_size)
        cost, size = analysis(session, 1), megabytes_in(session)
    each_step = f"{1000 * cost.seconds / n_steps:.2f}"
    return [f"{n_steps:,}", f"{size:,.0f}", f"{cost.seconds:.1f}", each_step, f"{cost.megabytes:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with tracelint and agentdebug")
    parser.add_argument("--scratch", type=Path, help="where to write the inputs, on a disk with 20 GB free")
    parser.add_argument("--most-runs", type=int, default=MOST_RUNS, help="0 leaves out the largest input")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    runs = corpus_runs(options.corpus)
    with scratch(options.scratch) as folder:
        side_by_side = beside_peers(runs, options.peers.absolute(), folder)
    lengths = [length_row(options.scratch, n_steps, RESULT_SIZE) for n_steps in LENGTHS]
    lengths.append(length_row(options.scratch, **HUGE_SESSION))
    page = PAGE.format(
        machine=machine(),
        rounds=ROUNDS,
        **side_by_side,
        lengths=table(["steps", "input MB", "seconds", "ms a step", "peak MB"], lengths),
        help_rounds=HELP_ROUNDS,
        help_seconds=median(cost_of(ANALYZE, "--help").seconds for _ in range(HELP_ROUNDS)),
        rerun_count=COUNTS[-1],
        **at_scale(runs, options.scratch, options.most_runs),
    )
    options.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
