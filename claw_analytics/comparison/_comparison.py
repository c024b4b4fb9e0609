"""Whether a change made an agent better or worse."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._inputs import StrPath
from claw_analytics.comparison._difference import paired_difference
from claw_analytics.comparison._measures import MEASURES, TASK, observations
from claw_analytics.comparison._sides import Side, paired_runs, sides
from claw_analytics.report._safe_text import masked
from claw_taxonomy import AnomalyType, InputError

_HARMFUL_DIRECTION = {"pass_rate": -1, "gap": 1}
_OF_A_TASK = {"pass_rate": -1, "gap": 1, "flagged_rate": 1}


@dataclass(frozen=True)
class Comparison:
    """`summary` is what `compare --json` prints. Differences are B minus A."""

    summary: dict[str, Any] = field(repr=False)
    _sides: tuple[Side, Side] = field(repr=False, compare=False)

    @property
    def regressions(self) -> list[str]:
        """`pass_rate` if it fell significantly, and `gap` if it rose significantly."""
        return list(self.summary["regressions"])


def compare(a: Audit | StrPath, b: Audit | StrPath | None = None, *, models: Sequence[str] | None = None) -> Comparison:
    """Set `b` against the baseline `a`, or the second of two `models` against the first, task by task.

    Raises InputError when they share no task, or were judged or graded in different ways.
    """
    first, second = sides(_opened(a), None if b is None else _opened(b), models)
    runs = paired_runs(first, second)
    differences = {name: paired_difference(observations(runs, measure)) for name, measure in MEASURES.items()}
    if not any(differences.values()):
        raise InputError("nothing to compare: no task has an outcome or a verdict in both A and B")
    figures = {name: each and asdict(each) for name, each in differences.items()}
    by_class = {each.value: figures.pop(each.value) for each in AnomalyType}
    summary = {
        "a": _account(first, runs.filter(~pl.col("in_b"))),
        "b": _account(second, runs.filter("in_b")),
        "detector": {key: first.audit.summary["detector"].get(key) for key in ("name", "fingerprint", "threshold")},
        "n_tasks": runs["task"].n_unique(),
        **figures,
        "by_class": by_class,
        "regressions": [
            name
            for name, direction in _HARMFUL_DIRECTION.items()
            if (each := differences[name]) and each.significant and each.difference * direction > 0
        ],
        "worse_tasks": _worse_tasks(runs),
    }
    return Comparison(masked(summary), (first, second))


def _opened(audit: Audit | StrPath) -> Audit:
    return audit if isinstance(audit, Audit) else Audit(audit)


def _account(side: Side, paired: pl.DataFrame) -> dict[str, Any]:
    with_task, subagents = side.with_task, side.runs["parent_id"].count()
    return {
        "name": side.name,
        "n_runs": paired.height,
        "n_without_outcome": paired["passed"].null_count(),
        "n_not_judged": paired["is_anomaly"].null_count(),
        "left_out": {
            "n_unpaired_tasks": with_task.n_unique(TASK) - paired["task"].n_unique(),
            "n_unpaired_runs": with_task.height - paired.height,
            "n_without_task": side.runs.height - subagents - with_task.height,
            "n_subagents": subagents,
        },
    }


def _worse_tasks(runs: pl.DataFrame) -> list[dict[str, Any]]:
    """Worst first. A task is worse if it passes less, or passes as often and has a wider gap.

    Where it has no outcomes, the share of its runs that are flagged stands for the gap.
    """
    passed, flagged = pl.col("passed"), pl.col("is_anomaly")
    rates = runs.group_by("task", "in_b").agg(
        pl.col(TASK).first(),
        n_runs=pl.len(),
        pass_rate=passed.mean(),
        gap=flagged.filter(passed).mean(),
        flagged_rate=flagged.mean(),
    )
    figures = pl.struct("n_runs", *_OF_A_TASK)
    a = rates.filter(~pl.col("in_b")).select("task", *TASK, a=figures)
    tasks = a.join(rates.filter("in_b").select("task", b=figures), on="task")
    harm = {
        name: (pl.col("b").struct[name] - pl.col("a").struct[name]) * direction
        for name, direction in _OF_A_TASK.items()
    }
    in_process = pl.when(harm["pass_rate"].is_null()).then(harm["flagged_rate"]).otherwise(harm["gap"]).fill_null(0)
    in_outcome = harm["pass_rate"].fill_null(0)
    worse = tasks.filter((in_outcome > 0) | ((in_outcome == 0) & (in_process > 0)))
    return worse.sort(-pl.max_horizontal(in_outcome, in_process), -in_outcome, "task").drop("task").to_dicts()
