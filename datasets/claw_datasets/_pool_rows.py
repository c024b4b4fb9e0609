"""A labelled run as a row of a pool, and back. Columns are named here, so a new field never changes the format."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from claw_datasets._labels import ReferenceLabel
from claw_datasets._references import Reference
from claw_taxonomy import Effect, Kind, Speaker, Status, Step, Trajectory

_TIME = pl.Datetime("us", "UTC")


def _columns(dtype: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), dtype)


_RUN = {
    **_columns(pl.String, "key trajectory_id parent_id format model task_id trial source"),
    **_columns(_TIME, "started_at ended_at"),
    **_columns(pl.Float64, "reward pass_threshold"),
    "passed": pl.Boolean,
}
LABEL_COLUMNS = {
    "group": pl.String,
    "is_anomaly": pl.Boolean,
    "anomaly_type": pl.String,
    "onset": pl.Int64,
    **_columns(pl.List(pl.Int64), "other_onsets evidence"),
    **_columns(pl.String, "severity recoverability confidence quality_tier rationale labelled_by"),
    "model_labelled": pl.Boolean,
}
_STEP = {
    **_columns(pl.Int64, "step turn message_index"),
    **_columns(pl.String, "speaker kind text tool call_id arguments declared_effect status"),
    "time": _TIME,
    **_columns(pl.Int64, "exit_code call_step"),
    **_columns(pl.Boolean, "incomplete hidden_context starts_subagent"),
    **_columns(pl.Int64, "input_tokens cached_tokens output_tokens"),
    "cost": pl.Float64,
}
_STEPS = pl.List(pl.Struct(_STEP))
SCHEMA = {**_RUN, **LABEL_COLUMNS, "first_step": pl.Int64, "steps": _STEPS, "subagents": pl.List(_STEPS)}


class PooledRun(NamedTuple):
    """A run with what the ledger needs of its relatives, which may not be in the pool."""

    run: Trajectory
    first_step: int
    subagents: Sequence[Sequence[Step]]

    @property
    def threads(self) -> list[Sequence[Step]]:
        return [self.run.steps, *self.subagents]


def to_row(pooled: PooledRun, label: ReferenceLabel) -> dict[str, Any]:
    steps, *subagents = ([{name: getattr(step, name) for name in _STEP} for step in each] for each in pooled.threads)
    return {
        **{name: getattr(pooled.run, name) for name in _RUN},
        **label.model_dump(mode="json", include=set(LABEL_COLUMNS)),
        "first_step": pooled.first_step,
        "steps": steps,
        "subagents": subagents,
    }


def run_of(row: dict[str, Any], file: Path) -> PooledRun:
    if not row["key"] or row["trajectory_id"] is None or not 0 <= row["first_step"] <= len(row["steps"]):
        raise ValueError("not a pool's row")
    source_path = os.fsencode(file).decode(errors="replace")
    run = Trajectory(**{name: row[name] for name in _RUN}, source_path=source_path, steps=_steps(row["steps"]))
    return PooledRun(run, row["first_step"], list(map(_steps, row["subagents"])))


def label_of(row: dict[str, Any], split: str) -> ReferenceLabel:
    return ReferenceLabel.model_validate({**row, "run": Reference(row["key"]), "split": split})


def _steps(rows: list[dict[str, Any]]) -> tuple[Step, ...]:
    for place, row in enumerate(rows):
        if row["step"] != place or row["text"] is None:
            raise ValueError("not a pool's step")
        row.update(
            speaker=Speaker(row["speaker"]),
            kind=Kind(row["kind"]),
            status=row["status"] and Status(row["status"]),
            declared_effect=row["declared_effect"] and Effect(row["declared_effect"]),
        )
    return tuple(Step(**row) for row in rows)
