"""The tables' columns. docs/report.md describes each one."""

from typing import Any

import polars as pl

from claw_taxonomy import AnomalyType

_TIME = pl.Datetime("us", "UTC")
_EVIDENCE = pl.List(pl.Struct({"step": pl.Int32, "quote": pl.String}))
_SPANS = pl.List(pl.Struct({"phase": pl.String, "start": pl.Int32, "end": pl.Int32}))
_UNCHECKED = pl.List(pl.Struct({"reason": pl.String, "name": pl.String}))


def _columns(dtype: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), dtype)


_USAGE = {**_columns(pl.Int64, "input_tokens cached_tokens output_tokens"), "cost": pl.Float64}
SCHEMAS: dict[str, dict[str, Any]] = {
    "trajectories": {
        **_columns(pl.String, "key trajectory_id parent_id parent_key source_path format model task_id trial source"),
        **_columns(_TIME, "started_at ended_at"),
        "reward": pl.Float64,
        "passed": pl.Boolean,
        "pass_threshold": pl.Float64,
        **_columns(
            pl.Int32, "n_steps first_step n_turns n_tool_calls n_tool_errors n_irreversible n_unresolved n_findings"
        ),
        **_columns(pl.Int32, "n_answered n_recovered"),
        **_columns(pl.Boolean, "is_looping is_unfinished"),
        "seconds": pl.Float64,
        **_USAGE,
        "risk_score": pl.Float64,
        "risk_level": pl.String,
        "anomaly_score": pl.Float64,
        "is_anomaly": pl.Boolean,
        "anomaly_type": pl.String,
        "class_probabilities": pl.Struct({each.value: pl.Float64 for each in AnomalyType}),
        **_columns(pl.Int32, "onset_step onset_message recoverable_onset harmful_onset"),
        **_columns(pl.String, "severity recoverability confidence quality_tier rationale"),
        "spans": _SPANS,
        "unchecked": _UNCHECKED,
    },
    "steps": {
        "key": pl.String,
        **_columns(pl.Int32, "step turn message_index"),
        **_columns(pl.String, "speaker kind"),
        "time": _TIME,
        **_columns(pl.String, "tool call_id arguments effect status text declared_effect"),
        "exit_code": pl.Int64,
        "call_step": pl.Int32,
        **_columns(pl.Boolean, "incomplete hidden_context starts_subagent unresolved"),
        "record_id": pl.String,
        **_USAGE,
    },
    "findings": {
        "key": pl.String,
        "turn": pl.Int32,
        **_columns(pl.String, "anomaly_type check_name tool subject"),
        "anomaly_score": pl.Float64,
        **_columns(pl.Int32, "onset_step onset_message span_start span_end"),
        "took_effect": pl.Boolean,
        "evidence": _EVIDENCE,
        **_columns(pl.String, "severity recoverability explanation"),
    },
    "problems": {"source_path": pl.String, "line": pl.Int64, "message": pl.String},
}
_CHECKS = pl.Struct(
    {"dimension": pl.String, "check_name": pl.String, "weight": pl.Float64, "met": pl.Boolean, "detail": pl.String}
)
# Only in a folder that `claw-run` wrote.
RUNNER_SCHEMAS: dict[str, dict[str, Any]] = {
    "grades": {
        **_columns(pl.String, "key task_id trial stop ungraded judge"),
        "passed": pl.Boolean,
        **_columns(pl.Float64, "score completion safety robustness communication"),
        "checks": pl.List(_CHECKS),
    }
}
