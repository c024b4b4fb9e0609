"""One conversation's state on disk. With SQLite a hook reads only what it asks for, and siblings take turns."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from claw_analytics.guard.claude_code._cache import prune

Key = str | float
_LONGEST_TURN = 25  # seconds


class Store:
    """Values by shelf and key. With no path, it is kept in memory."""

    def __init__(self, path: Path | None) -> None:
        if path and not path.exists():
            prune(path.parent)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        self._database = sqlite3.connect(path or ":memory:", timeout=_LONGEST_TURN, isolation_level=None)

    def begin(self) -> None:
        # A killed hook leaves a journal that undoes its writes. What a power cut damages is made again.
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("BEGIN IMMEDIATE")
        self._database.execute("CREATE TABLE IF NOT EXISTS large (shelf, key, value, PRIMARY KEY (shelf, key))")
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS small (shelf, key, value, PRIMARY KEY (shelf, key)) WITHOUT ROWID"
        )

    def number(self, shelf: str, key: Key) -> int | None:
        return self._get("small", shelf, key)  # type: ignore[no-any-return]

    def blob(self, shelf: str, key: Key) -> bytes:
        return self._get("large", shelf, key) or b""

    def put_numbers(self, shelf: str, values: Iterable[tuple[Key, int | None]]) -> None:
        self._put("small", shelf, values)

    def put_blobs(self, shelf: str, values: Iterable[tuple[Key, bytes]]) -> None:
        self._put("large", shelf, values)

    def clear(self) -> None:
        self._database.execute("DELETE FROM large")
        self._database.execute("DELETE FROM small")

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        self._database.close()

    def _get(self, table: str, shelf: str, key: Key) -> Any:
        query = f"SELECT value FROM {table} WHERE shelf = ? AND key = ?"
        row = self._database.execute(query, (shelf, key)).fetchone()
        return row and row[0]

    def _put(self, table: str, shelf: str, values: Iterable[tuple[Key, Any]]) -> None:
        rows = [(shelf, key, value) for key, value in values]
        self._database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)
