"""Opens a database that a gateway may be writing: read-only, with nothing changed or added beside it."""

import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from claw_analytics.readers._source import Source

_WRITE_VERSION_AT, _WAL_VERSION = 18, b"\x02"
_SECONDS_TO_WAIT_FOR_A_LOCK = 5


@contextmanager
def opened(source: Source, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    """A connection on which SQLite itself refuses to read any table but `tables`."""
    path = source.path.resolve()
    log, log_index = (path.with_name(path.name + ending) for ending in ("-wal", "-shm"))
    with path.open("rb") as file:
        has_log = file.read(_WRITE_VERSION_AT + 1)[_WRITE_VERSION_AT:] == _WAL_VERSION
    with ExitStack() as stack:
        # With `mode=ro` alone, SQLite creates the log and its index where they are missing, and writes to the index.
        if not has_log:
            options = ""
        elif log.exists() and log_index.exists():
            options = "&readonly_shm=1"
        elif log.exists() and log.stat().st_size:
            # A backup without the index. SQLite must build one, so it does that in a private folder.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            shutil.copyfile(log, folder / "copy-wal")
            path, options = shutil.copyfile(path, folder / "copy"), ""
        else:
            options = "&immutable=1"
            stack.callback(_report_if_changed, source, path.stat().st_mtime_ns)
        address = f"{path.as_uri()}?mode=ro{options}"
        connection = sqlite3.connect(address, uri=True, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK, isolation_level=None)
        stack.enter_context(closing(connection))
        connection.text_factory = partial(bytes.decode, errors="replace")
        if has_log:
            connection.execute("BEGIN")  # one snapshot; without a log, this would hold the writer up
        connection.set_authorizer(partial(_authorize, tables))
        yield connection


def _authorize(tables: Collection[str], action: int, subject: str | None, detail: str | None, *_: object) -> int:
    allowed = (
        action == sqlite3.SQLITE_SELECT
        or (action == sqlite3.SQLITE_READ and subject in tables)
        or (action == sqlite3.SQLITE_PRAGMA and subject == "table_info" and detail in tables)
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _report_if_changed(source: Source, modified_at: int) -> None:
    if source.path.stat().st_mtime_ns != modified_at:
        source.report(None, "a writer opened the database while it was being read, so run this again")
