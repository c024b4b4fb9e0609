"""Findings grouped into recurring causes."""

import hashlib
import json
from typing import Any

import polars as pl

from claw_analytics.report._cause_texts import cause_text
from claw_analytics.report._worst import SEVERITY_RANK
from claw_taxonomy import Severity

_MOST_CAUSES = 50
_IDENTITY = ("check_name", "tool", "subject")


def ranked_causes(findings: pl.LazyFrame) -> dict[str, Any]:
    """Those in the most runs come first. A cause has its commonest class and its worst severity."""
    classes = findings.group_by(*_IDENTITY, "anomaly_type").agg(pl.len(), rank=SEVERITY_RANK.max())
    by_class, tallies = pl.collect_all([classes, finding_tallies(findings, *_IDENTITY)], engine="streaming")
    causes = (
        by_class.sort("len", "anomaly_type", descending=[True, False])
        .group_by(_IDENTITY)
        .agg(pl.col("anomaly_type").first(), pl.col("rank").max(), n_classes=pl.len())
        .join(tallies, on=_IDENTITY, nulls_equal=True)
    )
    ranked = causes.sort("n_runs", "rank", "n_findings", *_IDENTITY, descending=[True] * 3 + [False] * 3)
    return {"causes": [_cause(row) for row in ranked.head(_MOST_CAUSES).to_dicts()], "n_causes": causes.height}


def finding_tallies(findings: pl.LazyFrame, *by: str) -> pl.LazyFrame:
    """`findings` have their run's `passed`."""
    by_run = findings.group_by(*by, "key", "passed").len()
    return by_run.group_by(by).agg(
        n_findings=pl.col("len").sum(), n_runs=pl.len(), n_passed_runs=pl.col("passed").sum()
    )


def _cause(row: dict[str, Any]) -> dict[str, Any]:
    identity = [row[name] for name in _IDENTITY]
    return {
        "id": hashlib.blake2b(json.dumps(identity).encode(), digest_size=6).hexdigest(),
        "text": cause_text(
            row["check_name"], row["tool"], row["subject"], row["anomaly_type"], is_mixed=row["n_classes"] > 1
        ),
        **{name: row[name] for name in ("anomaly_type", *_IDENTITY)},
        "severity": list(Severity)[row["rank"]].value,
        **{name: row[name] for name in ("n_findings", "n_runs", "n_passed_runs")},
    }
