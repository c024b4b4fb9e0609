"""The report folder: how it is marked, opened and replaced."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from claw_analytics.store._schema import SCHEMAS
from claw_taxonomy import InputError

FORMAT_VERSION = 1
MARKER = "claw-format.json"
_FORMAT = "claw-report"


def is_report(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def check_report(folder: Path) -> None:
    """Raise unless the folder holds a whole report that this release can read."""
    if not is_report(folder):
        raise InputError(f"{folder} is not a report folder; make one with `claw-analyze PATH --out {folder}`")
    _check_version(folder)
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
        return
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out takes the name of a folder")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds files that are not a report's; choose an empty or new folder for --out")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    (folder / MARKER).write_text(json.dumps({"format": _FORMAT, "version": FORMAT_VERSION}) + "\n")
    (folder / ".gitignore").write_text("*\n")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files replace the report's once the block has ended well."""
    existed, was_report = folder.exists(), is_report(folder)
    claim(folder)
    staging = Path(tempfile.mkdtemp(prefix=".staging-", dir=folder))
    try:
        yield staging
        for path in sorted(staging.iterdir()):
            path.chmod(0o600)
            path.replace(folder / path.name)
    except BaseException:
        shutil.rmtree(staging)
        if not was_report:
            (folder / MARKER).unlink()
            (folder / ".gitignore").unlink()
            if not existed and not any(folder.iterdir()):
                folder.rmdir()
        raise
    staging.rmdir()
