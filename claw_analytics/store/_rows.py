"""Runs and labels as table rows, and back."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.store._folder import scan
from claw_taxonomy import Effect, Finding, Kind, Label, Speaker, Status, Step, Trajectory

Row = dict[str, Any]
_RUN_FIELDS = [field.name for field in fields(Trajectory) if field.name != "steps"]
_STEP_FIELDS = [field.name for field in fields(Step)]
_LABEL_FIELDS = [field.name for field in fields(Label) if field.name not in ("evidence", "findings", "spans")]
_STEPS_PER_READ = 20_000


def run_row(run: Trajectory) -> Row:
    return {name: getattr(run, name) for name in _RUN_FIELDS}


def label_row(label: Label) -> Row:
    return {**{name: getattr(label, name) for name in _LABEL_FIELDS}, "spans": list(map(asdict, label.spans))}


def step_row(key: str, step: Step) -> Row:
    return {"key": key, **{name: getattr(step, name) for name in _STEP_FIELDS}}


def finding_row(key: str, finding: Finding) -> Row:
    row = asdict(finding)
    # CHECK is a reserved word in SQL.
    return {**row, "key": key, "check_name": row.pop("check"), "evidence": list(row["evidence"])}


def read_runs(folder: Path, key: str | None = None) -> Iterator[Trajectory]:
    """The stored runs, equal to those that were written. Both tables hold the runs in the same order."""
    runs, steps = scan(folder, "trajectories"), scan(folder, "steps")
    if key is not None:
        runs, steps = runs.filter(pl.col("key") == key), steps.filter(pl.col("key") == key)
    batches = steps.select("key", *_STEP_FIELDS).collect_batches(chunk_size=_STEPS_PER_READ)
    by_run = groupby((row for batch in batches for row in batch.iter_rows(named=True)), key=lambda row: row["key"])
    for row in runs.select(*_RUN_FIELDS, "n_steps").collect().iter_rows(named=True):
        step_rows = next(by_run)[1] if row.pop("n_steps") else ()
        yield Trajectory(**row, steps=tuple(map(_step, step_rows)))


def _step(row: Row) -> Step:
    values = {name: row[name] for name in _STEP_FIELDS}
    for name, enum in (("speaker", Speaker), ("kind", Kind), ("status", Status), ("declared_effect", Effect)):
        values[name] = values[name] and enum(values[name])
    return Step(**values)
