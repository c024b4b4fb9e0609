"""SQL over a report's tables."""

import glob
import re
from pathlib import Path

import duckdb
import polars as pl

from claw_analytics.store._schema import RUNNER_SCHEMAS, SCHEMAS
from claw_taxonomy import InputError

# DuckDB would otherwise download an extension when a query names one.
_OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_NO_DATE = "error('a date lies outside the years 1 to 9999; cast it to text')"
_SHOWN_AS_TEXT = re.compile(r"\b(?:INTERVAL|UUID|BLOB|BIT|BIGNUM|UNION)\b")  # also inside a list or a struct


def run_query(folder: Path, query: str) -> pl.DataFrame:
    tables = [*SCHEMAS, *(name for name in RUNNER_SCHEMAS if (folder / f"{name}.parquet").is_file())]
    try:
        with duckdb.connect(config=_OFFLINE) as connection:
            statements = connection.extract_statements(query)
            if len(statements) != 1 or statements[0].type.name not in ("SELECT", "EXPLAIN"):
                raise InputError("give one query that reads: SELECT, DESCRIBE, SUMMARIZE or SHOW")
            connection.execute("SET TimeZone = 'UTC'")
            for table in tables:
                path = glob.escape(str(folder.absolute() / f"{table}.parquet"))
                stored = connection.read_parquet(path, hive_partitioning=False)
                _with_every_column(connection, stored, table).create_view(table)
            return pl.DataFrame(_with_plain_types(connection.sql(query)))
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise InputError(f"{error}\nThe tables are: {', '.join(tables)}.") from None


def _with_every_column(
    connection: duckdb.DuckDBPyConnection, stored: duckdb.DuckDBPyRelation, table: str
) -> duckdb.DuckDBPyRelation:
    """A column that is newer than the folder is null."""
    columns = SCHEMAS.get(table, {})
    if set(columns) <= set(stored.columns):
        return stored
    # A capsule, since DuckDB would want pyarrow for a frame.
    types = connection.from_arrow(pl.DataFrame(schema=columns).__arrow_c_stream__()).types
    absent = {name: f"CAST(NULL AS {dtype}) AS {name}" for name, dtype in zip(columns, types, strict=True)}
    return stored.project(", ".join(f'"{name}"' if name in stored.columns else absent[name] for name in columns))


def _with_plain_types(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """A sum of integers would arrive as a decimal, and an interval not at all."""
    numbers = {"hugeint": "BIGINT", "decimal": "DOUBLE"}
    columns, names = [], set()
    for place, (name, dtype) in enumerate(zip(result.columns, result.types, strict=True), 1):
        name = f"{name}_{place}" if name in names else name
        names.add(name)
        plain = "VARCHAR" if _SHOWN_AS_TEXT.search(str(dtype)) else numbers.get(dtype.id)
        column = f"CAST(#{place} AS {plain})" if plain else f"#{place}"
        if dtype.id.startswith(("date", "timestamp")):  # polars panics on one that Python cannot hold
            column = (
                f"CASE WHEN {column} IS NULL OR year({column}) BETWEEN 1 AND 9999 THEN {column} ELSE {_NO_DATE} END"
            )
        columns.append(duckdb.SQLExpression(column).alias(name))
    return result.select(*columns)
