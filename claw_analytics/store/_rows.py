"""Runs and labels as table rows, and back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.store._folder import scan
from claw_taxonomy import Effect, Finding, Kind, Label, Speaker, Status, Step, Trajectory

Row = dict[str, Any]
_RUN_FIELDS = [field.name for field in fields(Trajectory) if field.name != "steps"]
_STEP_FIELDS = [field.name for field in fields(Step)]
_LABEL_FIELDS = [field.name for field in fields(Label) if field.name not in ("evidence", "findings", "spans")]
_FINDING_FIELDS = [field.name for field in fields(Finding)]
_STEPS_PER_READ = 20_000


def _row(record: object, names: list[str]) -> Row:
    return {name: getattr(record, name) for name in names}


def run_row(run: Trajectory) -> Row:
    return _row(run, _RUN_FIELDS)


def label_row(label: Label) -> Row:
    spans = [{"phase": span.phase, "start": span.start, "end": span.end} for span in label.spans]
    return {**_row(label, _LABEL_FIELDS), "spans": spans}


def step_columns(steps: Iterable[Step]) -> dict[str, Sequence[Any]]:
    return dict(zip(_STEP_FIELDS, zip(*map(attrgetter(*_STEP_FIELDS), steps), strict=True), strict=False))


def finding_row(key: str, finding: Finding) -> Row:
    row = _row(finding, _FINDING_FIELDS)
    # CHECK is a reserved word in SQL.
    return {**row, "key": key, "check_name": row.pop("check")}


def read_runs(folder: Path, key: str | None = None) -> Iterator[Trajectory]:
    """The stored runs, equal to those that were written. Both tables hold the runs in the same order."""
    runs, steps = scan(folder, "trajectories"), scan(folder, "steps")
    if key is not None:
        runs, steps = runs.filter(pl.col("key") == key), steps.filter(pl.col("key") == key)
    batches = steps.select(_STEP_FIELDS).collect_batches(chunk_size=_STEPS_PER_READ)
    yield from runs_of(runs.select(*_RUN_FIELDS, "n_steps").collect(), batches)


def runs_of(runs: pl.DataFrame, steps: Iterable[pl.DataFrame]) -> Iterator[Trajectory]:
    step_rows = (row for batch in steps for row in batch.select(_STEP_FIELDS).iter_rows(named=True))
    for row, n_steps in zip(runs.select(_RUN_FIELDS).iter_rows(named=True), runs["n_steps"], strict=True):
        yield Trajectory(**row, steps=tuple(map(_step, islice(step_rows, n_steps))))


def _step(values: Row) -> Step:
    for name, enum in (("speaker", Speaker), ("kind", Kind), ("status", Status), ("declared_effect", Effect)):
        values[name] = values[name] and enum(values[name])
    return Step(**values)
