"""The gates. One that has not failed passes only if the analysis saw everything."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.gates._shortfalls import shortfalls
from claw_analytics.report._phrases import count, percent
from claw_analytics.store._folder import scan
from claw_taxonomy import InputError, Severity

if TYPE_CHECKING:
    from claw_analytics.comparison._comparison import Comparison


class State(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Gate:
    name: str
    state: State
    reason: str
    shortfalls: Sequence[str] = ()  # these quote traces, and the other fields never do


def parse_gap(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        limit = Decimal(number) / (100 if "%" in text else 1)
        if 0 <= limit < 1:
            return float(limit)
    except ArithmeticError:
        pass
    raise InputError(f"--fail-on-gap {text}: give a fraction from 0 to below 1, such as 0.1, or a percentage: 10%")


def parse_severity(text: str) -> Severity:
    try:
        return Severity(text.strip().lower())
    except ValueError:
        raise InputError(f"--fail-on-severity {text}: give one of {', '.join(Severity)}") from None


def gap_gate(audit: Audit, limit: float, *, allow_incomplete: bool) -> Gate:
    name, summary, gap = f"--fail-on-gap {limit:g}", audit.summary, audit.summary["gap"]
    runs = scan(audit.path, "trajectories")
    lacking = shortfalls(audit, runs, needs_outcomes=True)
    if gap["rate"] is None:
        cause = "no judged run passed" if summary["n_with_outcome"] else "no run has an outcome (see --outcomes)"
        return Gate(name, State.UNDECIDED, f"There is no gap to measure: {cause}.", lacking)
    failed = gap["rate"] > limit
    reason = (
        f"{gap['n_flagged']:,} of {count(gap['n_judged'], 'judged passing run')} flagged: "
        f"{percent(gap['rate'])} is {'over' if failed else 'within'} the limit of {100 * limit:g}%."
    )
    if unknown := _n_rows(runs.filter(pl.col("parent_id").is_null(), pl.col("passed").is_null())):
        reason += f" That leaves out {count(unknown, 'run')} with no outcome."
    return _settled(name, failed, reason, lacking, allow_incomplete)


def severity_gate(audit: Audit, least: Severity, *, allow_incomplete: bool) -> Gate:
    name, runs = f"--fail-on-severity {least}", scan(audit.path, "trajectories")
    lacking = shortfalls(audit, runs, needs_outcomes=False)
    if not audit.summary["n_judged"]:
        return Gate(name, State.UNDECIDED, "No run could be judged.", lacking)
    is_grave = pl.col("severity").is_in([each.value for each in Severity if each.rank >= least.rank]).fill_null(False)
    grave_keys = scan(audit.path, "findings").filter(is_grave).select("key").collect(engine="streaming")["key"]
    flagged = runs.filter("is_anomaly")
    grave = flagged.filter(is_grave | pl.col("key").is_in(grave_keys.implode()) | (least is Severity.LOW))
    if least is not Severity.LOW and (unrated := _n_rows(flagged.filter(pl.col("severity").is_null()))):
        lacking.append(f"{count(unrated, 'run')} flagged with no severity")
    keys = grave.select("key").collect(engine="streaming")["key"]
    reason = f"{keys.len():,} of {count(audit.summary['n_judged'], 'judged run')} flagged as {least} or worse"
    reason += f", such as {', '.join(keys.head(3))}." if keys.len() else "."
    return _settled(name, bool(keys.len()), reason, lacking, allow_incomplete)


def regression_gate(comparison: "Comparison", *, allow_incomplete: bool) -> Gate:
    from claw_analytics.comparison import _wording  # numpy is slow to import
    from claw_analytics.comparison._difference import FEWEST_TASKS

    name, summary = "--fail-on-regression", comparison.summary
    lacking = [
        f"in {letter}, {shortfall}"
        for letter, side in zip("AB", comparison._sides, strict=True)
        for shortfall in shortfalls(
            side.audit,
            scan(side.audit.path, "trajectories").join(side.runs.lazy(), on="key", how="semi", maintain_order="left"),
            needs_outcomes=True,
        )
    ]
    if unknown := summary["b"]["n_without_outcome"]:  # as when the agent crashed before it could be graded
        lacking.append(f"in B, {count(unknown, 'paired run')} with no outcome")
    if missing := summary["a"]["left_out"]["n_unpaired_tasks"]:
        lacking.append(f"{count(missing, 'task')} of A that B lacks")
    rate = summary["pass_rate"]
    # A baseline that passed nothing has no gap, and must not block the change that mends it.
    if not comparison.regressions and not (rate and (summary["gap"] or rate["a"] == 0 < rate["b"])):
        cause = "one side has no judged passing run" if summary["pass_rate"] else "no task has outcomes on both sides"
        return Gate(name, State.UNDECIDED, f"There is no gap to compare: {cause}.", lacking)
    reason = _wording.headline(summary)
    if rate["n_tasks"] < FEWEST_TASKS:
        return Gate(name, State.UNDECIDED, f"It takes {FEWEST_TASKS} tasks for this gate to be able to fail.", lacking)
    return _settled(name, bool(comparison.regressions), reason, lacking, allow_incomplete)


def _n_rows(rows: pl.LazyFrame) -> int:
    return int(rows.select(pl.len()).collect(engine="streaming").item())


def _settled(name: str, failed: bool, reason: str, lacking: Sequence[str], allow_incomplete: bool) -> Gate:
    if failed:
        return Gate(name, State.FAILED, reason, lacking)
    if lacking and not allow_incomplete:
        return Gate(name, State.UNDECIDED, f"The analysis is incomplete (see --allow-incomplete). {reason}", lacking)
    return Gate(name, State.PASSED, reason, lacking)
