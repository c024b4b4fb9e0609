"""The figures of `summary.json`, from the tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.audit._analytics import analytics
from claw_analytics.audit._causes import finding_tallies, ranked_causes
from claw_analytics.audit._detector_quality import detector_quality
from claw_analytics.audit._gap import gap_by_time, gap_counts, gap_table, with_rates
from claw_analytics.audit._not_checked import not_checked
from claw_analytics.store._folder import scan
from claw_detectors._risk import RISK_LEVELS
from claw_taxonomy import AnomalyType, Severity
from claw_taxonomy._scripted import SCRIPTED

_MOST_ROWS = 25
_SUMMED = ("n_tool_calls", "n_tool_errors", "n_irreversible", "n_unresolved")
_NO_FINDINGS = {"n_findings": 0, "n_runs": 0, "n_passed_runs": 0}
_OUTCOMES = {"passed": True, "failed": False, "unknown": None}
_VERDICTS = {"clean": False, "anomalous": True, "not_judged": None}


def summarise(folder: Path, detector: Mapping[str, Any]) -> dict[str, Any]:
    """Each query reads only its own columns, and one runs at a time, so that no table is ever held whole."""
    runs = scan(folder, "trajectories")
    with_findings = runs.filter(pl.col("n_findings") > 0).select("key", "passed")
    findings = scan(folder, "findings").join(with_findings, on="key")
    overall, totals = gap_table(runs).row(0, named=True), _totals(runs)
    kinds = _collected(runs.group_by("passed", "is_anomaly", "risk_level", "format").len())
    severities = dict(_collected(findings.group_by("severity").len()).iter_rows())
    n_findings, turns = sum(severities.values()), totals["n_turns"]
    classes = {row["anomaly_type"]: row for row in _collected(finding_tallies(findings, "anomaly_type")).to_dicts()}
    tools = _collected(finding_tallies(findings, "tool"))
    by_model, n_models = _top_gaps(runs, ["model"], "n_runs")
    by_task, n_tasks = _top_gaps(runs.drop_nulls("task_id"), ["source", "task_id"], "n_passed_flagged", "n_flagged")
    return {
        "n_runs": overall["n_runs"],
        "n_subagents": totals["n_subagents"],
        "n_scripted": totals["n_scripted"],
        "n_judged": overall["n_judged"],
        "n_not_judged": overall["n_runs"] - overall["n_judged"],
        "n_flagged": overall["n_flagged"],
        "n_with_outcome": overall["n_with_outcome"],
        "n_passed": overall["n_passed"],
        "n_partial_rewards": totals["n_partial_rewards"],
        "pass_threshold": totals["pass_threshold"],
        "pass_rate": overall["pass_rate"],
        "gap": {
            "rate": overall["gap"],
            "low": overall["gap_low"],
            "high": overall["gap_high"],
            "n_flagged": overall["n_passed_flagged"],
            "n_judged": overall["n_passed_judged"],
        },
        "table": {
            outcome: {verdict: _count(kinds, passed=passed, is_anomaly=flag) for verdict, flag in _VERDICTS.items()}
            for outcome, passed in _OUTCOMES.items()
        },
        "n_findings": n_findings,
        "n_flagged_without_finding": totals["n_flagged_without_finding"],
        "n_turns": turns,
        "findings_per_100_turns": 100 * n_findings / turns if turns else None,
        **{name: totals[name] for name in _SUMMED},
        "formats": {name: _count(kinds, format=name) for name in kinds["format"].unique().sort()},
        "by_severity": {severity.value: severities.get(severity.value, 0) for severity in Severity},
        "by_class": [classes.get(each.value, {"anomaly_type": each.value, **_NO_FINDINGS}) for each in AnomalyType],
        "by_tool": _top(tools, ["n_findings"], ["tool"]).to_dicts(),
        "by_model": by_model,
        "by_task": by_task,
        "n_models": n_models,
        "n_tasks": n_tasks,
        "n_tools": tools.height,
        "risk_slices": _risk_slices(kinds.drop_nulls("is_anomaly")),
        "analytics": analytics(runs),
        **ranked_causes(findings),
        "by_time": gap_by_time(runs),
        "not_checked": not_checked(runs, detector),
        "detector_quality": detector_quality(detector),
    }


def _collected(query: pl.LazyFrame) -> pl.DataFrame:
    return query.collect(engine="streaming")


def _totals(runs: pl.LazyFrame) -> dict[str, Any]:
    flagged = pl.col("is_anomaly")
    totals = runs.select(
        pl.col(_SUMMED).cast(pl.Int64).sum(),
        pl.col("pass_threshold").max(),
        n_subagents=pl.col("parent_id").count(),
        n_scripted=pl.col("model").str.starts_with(SCRIPTED).sum(),
        n_partial_rewards=(pl.col("pass_threshold").is_not_null() & ~pl.col("reward").is_in([0.0, 1.0])).sum(),
        n_flagged_without_finding=(flagged & (pl.col("n_findings") == 0)).sum(),
        n_turns=pl.when(flagged.is_not_null()).then("n_turns").cast(pl.Int64).sum(),
    )
    return _collected(totals).row(0, named=True)


def _count(kinds: pl.DataFrame, **values: Any) -> int:
    return sum(kind["len"] for kind in kinds.iter_rows(named=True) if values.items() <= kind.items())


def _top(frame: pl.DataFrame, sizes: Sequence[str], names: Sequence[str]) -> pl.DataFrame:
    """Largest first, and then by name."""
    descending = [True] * len(sizes) + [False] * len(names)
    return frame.lazy().sort(*sizes, *names, descending=descending, nulls_last=True).head(_MOST_ROWS).collect()


def _top_gaps(runs: pl.LazyFrame, by: Sequence[str], *sizes: str) -> tuple[list[dict[str, Any]], int]:
    """The rows that are shown, and how many there are in all."""
    counts = _collected(gap_counts(runs, by))
    return with_rates(_top(counts, sizes, by[::-1]), runs, by).to_dicts(), counts.height


def _risk_slices(judged: pl.DataFrame) -> list[dict[str, Any]]:
    slices = []
    for outcome, passed in _OUTCOMES.items():
        for level in RISK_LEVELS if _count(judged, passed=passed) else ():
            total = _count(judged, passed=passed, risk_level=level)
            flagged = _count(judged, passed=passed, risk_level=level, is_anomaly=True)
            rate = flagged / total if total else None
            slices.append({"outcome": outcome, "risk": level, "n_runs": total, "n_flagged": flagged, "rate": rate})
    return slices
