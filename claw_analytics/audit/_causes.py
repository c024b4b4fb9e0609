"""Findings grouped into recurring causes."""

import hashlib
import json
from typing import Any

import polars as pl

from claw_analytics.report._cause_texts import cause_text
from claw_taxonomy import Severity

_MOST_CAUSES = 50
_IDENTITY = ("check_name", "tool", "subject")
_RANKS = {each.value: each.rank for each in Severity}


def ranked_causes(findings: pl.DataFrame) -> dict[str, Any]:
    """Those in the most runs come first. A cause has its commonest class and its worst severity."""
    key, anomaly_type = pl.col("key"), pl.col("anomaly_type")
    causes = findings.group_by(_IDENTITY).agg(
        anomaly_type=anomaly_type.mode().min(),
        n_classes=anomaly_type.n_unique(),
        rank=pl.col("severity").replace_strict(_RANKS, return_dtype=pl.Int8).max(),
        n_findings=pl.len(),
        n_runs=key.n_unique(),
        n_passed_runs=key.filter(pl.col("passed")).n_unique(),
    )
    ranked = causes.sort("n_runs", "rank", "n_findings", *_IDENTITY, descending=[True] * 3 + [False] * 3)
    return {"causes": [_cause(row) for row in ranked.head(_MOST_CAUSES).to_dicts()], "n_causes": causes.height}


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
