"""The report folder: how it is marked and opened."""

import json
from contextlib import suppress
from pathlib import Path

import polars as pl

from claw_analytics._atomic import replace_file
from claw_analytics.store._schema import SCHEMAS
from claw_taxonomy import InputError

FORMAT_VERSION = 1
MARKER = "claw-format.json"
COMMITTED = ".committed"
_FORMAT = "claw-report"


def is_report(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def check_report(folder: Path) -> None:
    """Raise unless the folder holds a whole report that this release can read."""
    if not is_report(folder):
        raise InputError(f"{folder} is not a report folder; make one with `claw-analyze PATH --out {folder}`")
    _check_version(folder)
    finish_commit(folder)
    for name in (*(f"{table}.parquet" for table in SCHEMAS), "summary.json"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} is incomplete: it has no {name}; run the analysis again")


def _check_version(folder: Path) -> None:
    check_marker((folder / MARKER).read_bytes(), str(folder))


def check_marker(marker: bytes, folder: str) -> None:
    try:
        version = int(json.loads(marker)["version"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder}/{MARKER} is damaged") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} has format version {version}; upgrade claw-analytics to open it")


def scan(folder: Path, table: str) -> pl.LazyFrame:
    """A column that is newer than the folder is null."""
    path = folder.absolute() / f"{table}.parquet"
    frame = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    try:
        stored = frame.collect_schema()
    except pl.exceptions.PolarsError:
        raise InputError(f"{path} is damaged; run the analysis again") from None
    columns = SCHEMAS.get(table, {})
    absent = [pl.lit(None, dtype).alias(name) for name, dtype in columns.items() if name not in stored]
    return frame.with_columns(absent).select(*columns, pl.exclude(*columns)) if absent else frame


def claim(folder: Path) -> None:
    """Make a report folder of a new or empty one."""
    if is_report(folder):
        _check_version(folder)
    elif folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out takes the name of a folder")
    elif folder.exists() and not all(MARKER in path.name for path in folder.iterdir()):  # a kill may leave a draft
        raise InputError(f"{folder} holds files that are not a report's; choose an empty or new folder for --out")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        replace_file(folder / MARKER, json.dumps({"format": _FORMAT, "version": FORMAT_VERSION}).encode() + b"\n")
    if not (folder / ".gitignore").exists():
        replace_file(folder / ".gitignore", b"*\n")


def finish_commit(folder: Path) -> None:
    """Move a committed result into place. Whoever opens the folder does it, since the writer may have been killed."""
    committed = folder / COMMITTED
    with suppress(FileNotFoundError):
        for path in sorted(committed.iterdir()):
            with suppress(FileNotFoundError):  # another process is doing the same
                path.replace(folder / path.name)
        committed.rmdir()
