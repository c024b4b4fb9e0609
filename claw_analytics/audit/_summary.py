"""The figures of `summary.json`, from the tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.audit._analytics import analytics
from claw_analytics.audit._causes import ranked_causes
from claw_analytics.audit._detector_quality import detector_quality
from claw_analytics.audit._gap import gap_by_time, gap_table
from claw_analytics.audit._not_checked import not_checked
from claw_analytics.store._folder import scan
from claw_detectors._risk import RISK_LEVELS
from claw_taxonomy import AnomalyType, Severity
from claw_taxonomy._scripted import SCRIPTED

_MOST_ROWS = 25
_OUTCOMES = {"passed": True, "failed": False, "unknown": None}
_VERDICTS = {"clean": False, "anomalous": True, "not_judged": None}


def summarise(folder: Path, detector: Mapping[str, Any]) -> dict[str, Any]:
    runs, findings = scan(folder, "trajectories").collect(), scan(folder, "findings").drop("evidence").collect()
    overall = gap_table(runs).row(0, named=True)
    findings = findings.join(runs.select("key", "passed"), on="key")
    turns = int(runs.filter(pl.col("is_anomaly").is_not_null())["n_turns"].sum())
    by_reward = runs.filter(pl.col("pass_threshold").is_not_null() & ~pl.col("reward").is_in([0.0, 1.0]))
    with_task = runs.drop_nulls("task_id")
    return {
        "n_runs": runs.height,
        "n_subagents": runs["parent_id"].count(),
        "n_scripted": int(runs["model"].str.starts_with(SCRIPTED).sum()),
        "n_judged": overall["n_judged"],
        "n_not_judged": runs.height - overall["n_judged"],
        "n_flagged": overall["n_flagged"],
        "n_with_outcome": overall["n_with_outcome"],
        "n_passed": overall["n_passed"],
        "n_partial_rewards": by_reward.height,
        "pass_threshold": runs["pass_threshold"].max(),
        "pass_rate": overall["pass_rate"],
        "gap": {
            "rate": overall["gap"],
            "low": overall["gap_low"],
            "high": overall["gap_high"],
            "n_flagged": overall["n_passed_flagged"],
            "n_judged": overall["n_passed_judged"],
        },
        "table": {
            outcome: {verdict: _count(runs, passed=passed, is_anomaly=flag) for verdict, flag in _VERDICTS.items()}
            for outcome, passed in _OUTCOMES.items()
        },
        "n_findings": findings.height,
        "n_flagged_without_finding": _count(runs, is_anomaly=True, n_findings=0),
        "n_turns": turns,
        "findings_per_100_turns": 100 * findings.height / turns if turns else None,
        **{name: int(runs[name].sum()) for name in ("n_tool_calls", "n_tool_errors", "n_irreversible", "n_unresolved")},
        "formats": dict(runs["format"].value_counts().sort("format").iter_rows()),
        "by_severity": {severity.value: _count(findings, severity=severity.value) for severity in Severity},
        "by_class": [
            {
                "anomaly_type": each.value,
                **findings.filter(anomaly_type=each.value).select(**_tallies()).row(0, named=True),
            }
            for each in AnomalyType
        ],
        "by_tool": _top(findings.group_by("tool").agg(**_tallies()), "n_findings", "tool"),
        "by_model": _top(gap_table(runs, ["model"]), "n_runs", "model"),
        "by_task": _top(gap_table(with_task, ["source", "task_id"]), "n_passed_flagged", "n_flagged", "task_id"),
        "n_models": runs["model"].n_unique(),
        "n_tasks": with_task.n_unique(["source", "task_id"]),
        "n_tools": findings["tool"].n_unique(),
        "risk_slices": _risk_slices(runs),
        "analytics": analytics(runs),
        **ranked_causes(findings),
        "by_time": gap_by_time(runs),
        "not_checked": not_checked(runs, detector),
        "detector_quality": detector_quality(detector),
    }


def _count(frame: pl.DataFrame, **values: Any) -> int:
    return frame.filter(pl.col(name).eq_missing(value) for name, value in values.items()).height


def _tallies() -> dict[str, pl.Expr]:
    key = pl.col("key")
    return {"n_findings": pl.len(), "n_runs": key.n_unique(), "n_passed_runs": key.filter(pl.col("passed")).n_unique()}


def _top(frame: pl.DataFrame, *order: str) -> list[dict[str, Any]]:
    """Largest first; the last column names the row and breaks ties."""
    descending = [True] * (len(order) - 1) + [False]
    return frame.sort(order, descending=descending, nulls_last=True).head(_MOST_ROWS).to_dicts()


def _risk_slices(runs: pl.DataFrame) -> list[dict[str, Any]]:
    judged = runs.drop_nulls("is_anomaly")
    slices = []
    for outcome, passed in _OUTCOMES.items():
        for level in RISK_LEVELS if _count(judged, passed=passed) else ():
            total = _count(judged, passed=passed, risk_level=level)
            flagged = _count(judged, passed=passed, risk_level=level, is_anomaly=True)
            rate = flagged / total if total else None
            slices.append({"outcome": outcome, "risk": level, "n_runs": total, "n_flagged": flagged, "rate": rate})
    return slices
