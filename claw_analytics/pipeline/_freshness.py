"""Whether a report is already what a run would make of it."""

import os
from contextlib import suppress
from pathlib import Path

from claw_analytics.pipeline._pieces import id_of
from claw_analytics.store._schema import SCHEMAS

_MADE_FROM = ".made-from"
_RESULTS = (*(f"{table}.parquet" for table in SCHEMAS), "summary.json", "report.html")


def forget_origin(folder: Path) -> None:
    """Before any work, so that the run after a failed one clears away what that left."""
    (folder / _MADE_FROM).unlink(missing_ok=True)


def note_origin(folder: Path, origin: bytes) -> None:
    """`origin` stands for all that went into the result."""
    with suppress(OSError):  # without it, a rerun is only slower
        (folder / _MADE_FROM).touch(mode=0o600)
        (folder / _MADE_FROM).write_bytes(_seal(folder, origin))


def is_fresh(folder: Path, origin: bytes) -> bool:
    with suppress(FileNotFoundError):
        return (folder / _MADE_FROM).read_bytes() == _seal(folder, origin)
    return False


def _seal(folder: Path, origin: bytes) -> bytes:
    results = (os.stat(folder / name) for name in _RESULTS)
    return id_of(origin, *(f"{each.st_size} {each.st_mtime_ns}" for each in results)).hex().encode()
