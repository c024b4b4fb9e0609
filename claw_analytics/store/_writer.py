"""Writes a table without holding it in memory."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.store._rows import Row
from claw_analytics.store._schema import RUNNER_SCHEMAS, SCHEMAS

_PART_BYTES = 16 * 2**20
_BYTES_PER_ROW = 600
_ROW_GROUP = 5_000


class TableWriter:
    def __init__(self, folder: Path, table: str) -> None:
        self._path = folder.absolute() / f"{table}.parquet"
        self._schema = (SCHEMAS | RUNNER_SCHEMAS)[table]
        self._rows: list[Row] = []
        self._bytes = 0
        self._parts: list[Path] = []

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._rows.append(row)
            self._bytes += _BYTES_PER_ROW + len(row.get("text") or row.get("arguments") or "")
            if self._bytes > _PART_BYTES:
                self._write_part()

    def close(self) -> None:
        self._write_part()
        if len(self._parts) == 1:
            self._parts[0].replace(self._path)
            return
        parts = pl.scan_parquet(self._parts, glob=False, hive_partitioning=False)
        parts.sink_parquet(self._path, row_group_size=_ROW_GROUP)
        for part in self._parts:
            part.unlink()

    def _write_part(self) -> None:
        self._parts.append(self._path.with_suffix(f".{len(self._parts)}"))
        columns = {name: [row.get(name) for row in self._rows] for name in self._schema}
        try:
            frame = pl.DataFrame(columns, schema=self._schema)
        except UnicodeEncodeError:
            frame = pl.DataFrame(_encodable(columns), schema=self._schema)
        frame.write_parquet(self._parts[-1], row_group_size=_ROW_GROUP)
        self._rows, self._bytes = [], 0


def _encodable(value: Any) -> Any:
    """Half a surrogate pair, escaped in a call's JSON, comes alive when that is parsed, and a finding may name it."""
    if isinstance(value, dict):
        return {key: _encodable(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_encodable, value))
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value
