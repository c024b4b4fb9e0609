"""How often `compare` finds a difference where there is none, and where one was planted."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

import claw_analytics as ca
from claw_analytics.comparison._difference import Difference, Observations, paired_difference
from claw_analytics.comparison._measures import MEASURES, TASK, numbered, observations, runs_of
from claw_analytics.comparison._wording import RATE_NAMES
from claw_analytics.report._phrases import CLASS_NAMES
from markdown_table import table

SEED = 0
SUBSETS = (None, 100, 30, 10)
PLANTED = (("pass_rate", 0.1), ("pass_rate", 0.3), ("gap", 0.05), ("gap", 0.2))
DESIGNS = ((6, 1, 1), (10, 1, 1), (30, 1, 1), (200, 1, 1), (10, 5, 5), (30, 5, 5), (10, 1, 20), (30, 1, 20))
Result = dict[str, Difference | None]

REPORT = """\
# How often `compare` is wrong

Made by `make compare-size`, with the seed {seed}. The [method](../docs/gates.md#the-intervals) is in the docs.

## No real difference

Of the {n_all:,} runs of [the corpus](../docs/corpus.md), {n_runs:,} belong to the {n_tasks:,} tasks that have two or
more. Each task's runs are dealt at random into two halves, {splits:,} times; a subset draws its tasks afresh each
time. A cell is the share of splits in which the difference was called significant. The target is about 5%, and a
figure near it is good to ±{error:.1f} points. With few tasks or a rare class, too few tasks differ for a test to
reach 5%, and it errs towards silence.

{size}

## A planted change

The same splits, after each passing run of B is made to fail, or is flagged, with the chance given. A cell is the
share in which `--fail-on-regression` fails for that rate.

{power}

## Simulated tasks

The halves above are of one size, and have no true difference for an interval to cover. Here each task's chance of
passing is drawn from Beta(2, 0.5), and a passing run is flagged with a chance from Beta(0.5, 4.5). For coverage, B
fails a fifth of the runs that A would pass, and is flagged on a fifth of those that would be clean. Each row has
{splits:,} draws.

{simulated}
"""


def measured(runs: pl.DataFrame, names: Sequence[str]) -> Result:
    return {name: paired_difference(observations(runs, MEASURES[name])) for name in names}


def splits(runs: pl.DataFrame, n_tasks: int | None, n: int, random: np.random.Generator) -> Iterator[pl.DataFrame]:
    all_tasks = runs["task"].to_numpy()
    total = all_tasks.max() + 1
    for _ in range(n):
        rows = np.flatnonzero(np.isin(all_tasks, random.permutation(total)[:n_tasks]))
        rows = rows[np.lexsort((random.random(len(rows)), all_tasks[rows]))]
        # Dealt in turn, from a random side, so that an odd run goes to either.
        yield runs[rows].with_columns(
            in_b=(np.arange(len(rows)) + random.integers(2, size=total)[all_tasks[rows]]) % 2 > 0
        )


def planted(runs: pl.DataFrame, name: str, chance: float, random: np.random.Generator) -> pl.DataFrame:
    struck = pl.col("in_b") & pl.col("passed").fill_null(False) & pl.Series(random.random(runs.height) < chance)
    if name == "pass_rate":
        return runs.with_columns(passed=pl.col("passed") & ~struck)
    return runs.with_columns(is_anomaly=pl.col("is_anomaly") | struck)


def regressed(result: Result, name: str) -> bool:
    each = result[name]
    return each is not None and (each.high < 0 if name == "pass_rate" else each.low > 0)


def share(outcomes: Sequence[object]) -> str:
    return f"{sum(map(bool, outcomes)) / len(outcomes):.1%}"


def alarms(results: Sequence[Result], name: str) -> str:
    return share([(each := result[name]) and each.significant for result in results])


def gate_failures(results: Sequence[Result]) -> str:
    return share([regressed(result, "pass_rate") or regressed(result, "gap") for result in results])


def on_the_corpus(runs: pl.DataFrame, n: int, random: np.random.Generator) -> tuple[str, str]:
    titles, columns, powers = {**RATE_NAMES, **CLASS_NAMES}, [], []
    for n_tasks in SUBSETS:
        results, caught = [], []
        for split in splits(runs, n_tasks, n, random):
            results.append(measured(split, list(titles)))
            caught.append([regressed(measured(planted(split, m, p, random), [m]), m) for m, p in PLANTED])
        columns.append([*(alarms(results, name) for name in titles), gate_failures(results)])
        powers.append([share(each) for each in zip(*caught, strict=True)])
    header = ["", *(f"{each or 'all'} tasks" for each in SUBSETS)]
    changes = [f"{chance:.0%} {'fail' if name == 'pass_rate' else 'are flagged'}" for name, chance in PLANTED]
    return (
        table(header, list(zip([*titles.values(), "`--fail-on-regression` fails"], *columns, strict=True))),
        table(header, list(zip(changes, *powers, strict=True))),
    )


def simulated(n_tasks: int, trials_a: int, trials_b: int, harm: float, random: np.random.Generator) -> Result:
    task = np.repeat(np.arange(n_tasks), trials_a + trials_b)
    in_b = np.tile(np.arange(trials_a + trials_b) >= trials_a, n_tasks)

    def happens(chance: NDArray[np.float64]) -> NDArray[np.bool_]:
        return random.random(len(task)) < chance

    passed = happens(random.beta(2, 0.5, n_tasks)[task]) & ~happens(harm * in_b)
    flagged = happens(random.beta(0.5, 4.5, n_tasks)[task]) | happens(harm * in_b)
    return {
        "pass_rate": paired_difference(Observations(task, in_b, passed, np.ones_like(passed))),
        "gap": paired_difference(Observations(task, in_b, passed & flagged, passed)),
    }


def on_simulated_tasks(n: int, random: np.random.Generator) -> str:
    truths, rows = {"pass_rate": -0.2 * 0.8, "gap": 0.2 * 0.9}, []
    for n_tasks, a, b in DESIGNS:
        alike, harmed = ([simulated(n_tasks, a, b, harm, random) for _ in range(n)] for harm in (0, 0.2))
        covered = [
            share([each.low <= truth <= each.high for result in harmed if (each := result[name])])
            for name, truth in truths.items()
        ]
        rows.append([n_tasks, f"{a}, {b}", *(alarms(alike, name) for name in truths), gate_failures(alike), *covered])
    header = ["tasks", "trials of A, B", "false alarms: pass rate", "gap", "gate", "coverage: pass rate", "gap"]
    return table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds corpus/runs")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--splits", type=int, default=2_000)
    options = parser.parse_args()
    audit = ca.analyze(options.corpus / "corpus/runs")
    trials = runs_of(audit).filter(pl.col("parent_id").is_null(), pl.col("task_id").is_not_null())
    runs = numbered(trials.filter(pl.len().over(TASK) > 1)).sort("task", "key").select("task", pl.col(pl.Boolean))
    random = np.random.default_rng(SEED)
    size, power = on_the_corpus(runs, options.splits, random)
    report = REPORT.format(
        seed=SEED,
        n_all=audit.summary["n_runs"],
        n_runs=runs.height,
        n_tasks=runs["task"].n_unique(),
        splits=options.splits,
        error=196 * (0.05 * 0.95 / options.splits) ** 0.5,
        size=size,
        power=power,
        simulated=on_simulated_tasks(options.splits, random),
    )
    options.out.write_text(report, "utf-8")
    print(report)


if __name__ == "__main__":
    main()
