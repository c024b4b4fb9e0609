"""Rows into frames, and frames into a table that is never whole in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from msgspec import json
from polars.io.plugins import register_io_source

from claw_analytics.store._rows import Row
from claw_analytics.store._schema import RUNNER_SCHEMAS, SCHEMAS
from claw_taxonomy import Evidence

_ROW_GROUP, _SMALLEST_GROUP = 5_000, 500
_GROUP_BYTES, _MOST_GROUPS = 8_000_000, 2_000


def frame_of_rows(rows: Sequence[Row], schema: Mapping[str, Any]) -> pl.DataFrame:
    return frame_of({name: [row.get(name) for row in rows] for name in schema}, schema)


def frame_of(columns: Mapping[str, Sequence[Any]], schema: Mapping[str, Any]) -> pl.DataFrame:
    ordered = {name: columns[name] for name in schema}
    try:
        return _frame(ordered, schema)
    except UnicodeEncodeError:
        return _frame(_encodable(ordered), schema)


def _frame(columns: Mapping[str, Sequence[Any]], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Lists go by way of JSON, since polars would make a frame of each."""
    lists = {name: dtype for name, dtype in schema.items() if isinstance(dtype, pl.List)}
    as_json = {name: [json.encode(value).decode() for value in columns[name]] for name in lists}
    frame = pl.DataFrame({**columns, **as_json}, schema={**schema, **dict.fromkeys(lists, pl.String)})
    return frame.with_columns(pl.col(name).str.json_decode(dtype) for name, dtype in lists.items()) if lists else frame


def _encodable(value: Any) -> Any:
    """Half a surrogate pair, escaped in a call's JSON, comes alive when that is parsed, and a finding may name it."""
    if isinstance(value, Evidence):
        return replace(value, quote=_encodable(value.quote))
    if isinstance(value, dict):
        return {key: _encodable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_encodable, value))
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def write_rows(folder: Path, table: str, rows: Iterable[Row]) -> None:
    rest, schema = iter(rows), (SCHEMAS | RUNNER_SCHEMAS)[table]
    batches = iter(lambda: list(islice(rest, _ROW_GROUP)), [])
    write_frames(folder, table, (frame_of_rows(batch, schema) for batch in batches))


def rows_in_a_group(n_rows: int, row_bytes: int) -> int:
    """A writer holds several groups at once, and a reader holds the description of every group."""
    return min(_ROW_GROUP, max(_GROUP_BYTES // max(row_bytes, 1), _SMALLEST_GROUP, n_rows // _MOST_GROUPS))


def write_frames(folder: Path, table: str, frames: Iterable[pl.DataFrame], group_rows: int = _ROW_GROUP) -> None:
    schema = (SCHEMAS | RUNNER_SCHEMAS)[table]
    faults: list[Exception] = []

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from frames
        except Exception as error:  # polars would hand it back as one of its own
            faults.append(error)

    path = folder.absolute() / f"{table}.parquet"
    try:
        register_io_source(source, schema=schema).sink_parquet(path, row_group_size=group_rows)
    except pl.exceptions.ComputeError as error:
        if number := re.search(r"\(os error (\d+)\)", str(error)):  # such as a full disk
            raise OSError(int(number[1]), os.strerror(int(number[1])), str(path)) from None
        raise
    if faults:
        raise faults[0]
