"""OpenClaw's SQLite store, where current releases keep every session."""

import io
import sqlite3
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, parse_json
from claw_analytics.readers._records import read_records
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats.openclaw._copies import Sessions
from claw_analytics.readers.formats.openclaw._session import conversations
from claw_analytics.readers.formats.openclaw._sqlite import opened
from claw_analytics.readers.formats.openclaw._wrappers import parsed_entry, unwrapped
from claw_taxonomy import Trajectory

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_EVENTS, _WINDOWS, _NODES = "transcript_events", "session_windows", "session_nodes"
_ARCHIVES = ("session_transcript_archives", "session_transcript_cold_archives")
_TABLES = (_EVENTS, _WINDOWS, _NODES, *_ARCHIVES)  # the file holds credentials too
_LARGEST_UNPACKED_ROW = 64 * 2**20  # OpenClaw packs none over 4 MiB
_FIRST_WITH_STRICT_TABLES = (3, 37)


class _Store:
    def __init__(self, connection: sqlite3.Connection, source: Source, sessions: Sessions) -> None:
        self._connection, self._source, self._sessions = connection, source, sessions
        self._columns = {
            table: {row[1] for row in connection.execute(f"PRAGMA table_info({table})")} for table in _TABLES
        }

    def read(self) -> None:
        if not {"session_id", "seq", "event_json"} <= self._columns[_EVENTS]:
            self._source.report(None, f"not a trace: a SQLite database without OpenClaw's table {_EVENTS}")
            return
        with self._part(f"table {_EVENTS}"):
            for (session_id,) in self._connection.execute(f"SELECT DISTINCT session_id FROM {_EVENTS}"):
                with self._part(f"session {session_id}") as part:
                    entries = self._entries(session_id, part)
                    self._sessions.add(conversations(entries, part, as_name(session_id)), self._source)
        for table in _ARCHIVES:
            with self._part(f"table {table}"):
                for row in self._rows(table, "session_id", "archive_blob", "archive_name"):
                    self._read_archive(*row)
        with self._part("the index of sessions"):
            self._sessions.add_index(self._index())

    @contextmanager
    def _part(self, name: str) -> Iterator[Source]:
        """A database has no lines, so problems name the part, and a damaged part does not stop the rest."""
        part = Source(self._source.path, [])
        try:
            yield part
        except sqlite3.Error as error:
            part.report(None, f"could not be read: {error}")
        for _, line, message in part.problems:
            self._source.report(None, f"{name}{'' if line is None else f', entry {line}'}: {message}")

    def _rows(self, table: str, *wanted: str, clause: str = "", values: tuple[Any, ...] = ()) -> Iterable[Any]:
        """Tables and columns come and go between releases. One that is missing is empty, or NULL."""
        if not self._columns[table]:
            return ()
        columns = ", ".join(name if name in self._columns[table] else "NULL" for name in wanted)
        return self._connection.execute(f"SELECT {columns} FROM {table} {clause}", values)

    def _entries(self, session_id: Any, part: Source) -> Iterator[Record]:
        clause = "WHERE session_id IS ? ORDER BY seq"
        for seq, text, packed in self._rows(
            _EVENTS, "seq", "event_json", "event_zstd", clause=clause, values=(session_id,)
        ):
            try:
                yield from parsed_entry(seq, _unpacked(packed) if text is None else text, part)
            except ValueError as error:
                part.report(seq, f"entry skipped: {error}")

    def _read_archive(self, session_id: Any, blob: Any, file_name: Any) -> None:
        with self._part(f"archive of session {session_id}") as part, tempfile.TemporaryDirectory() as folder:
            if isinstance(blob, bytes | str):
                # As a file, it gets the limits and the repairs that every transcript gets.
                path = Path(folder) / "archive"
                path.write_bytes(blob if isinstance(blob, bytes) else blob.encode())
            else:
                place = Path("sessions", "cold", Path(as_name(file_name) or "unnamed").name)
                if self._source.path.parent.parent / place in self._source.inputs:
                    return
                path = self._source.path.resolve().parent.parent / place
                if ".jsonl" not in path.suffixes or not path.is_file():
                    part.report(None, f"its file {place.as_posix()} is missing")
                    return
            records = read_records(Source(path, part.problems))
            self._sessions.add(unwrapped(records, part, as_name(session_id)), self._source)

    def _index(self) -> Iterator[tuple[str, dict[str, Any]]]:
        windows = self._rows(_WINDOWS, "started_at", "session_key", "session_id", "spawned_by")
        for _, key, session_id, parent in sorted(windows, key=lambda row: row[0] if type(row[0]) is int else 0):
            yield as_name(key) or "", {"sessionId": session_id, "spawnedBy": parent}
        for key, session_id, text in self._rows(_NODES, "session_key", "current_session_id", "entry_json"):
            entry = as_dict(parse_json(text)) if isinstance(text, str) else {}
            yield as_name(key) or "", {"sessionId": session_id, "spawnedBy": entry.get("spawnedBy")}


def _unpacked(frame: Any) -> str:
    try:
        with zstd.ZstdFile(io.BytesIO(frame)) as file:
            data = file.read(_LARGEST_UNPACKED_ROW + 1)
    except (zstd.ZstdError, EOFError, TypeError):
        raise ValueError("its zstd frame is damaged") from None
    if len(data) > _LARGEST_UNPACKED_ROW:
        raise ValueError("it unpacks to more than the limit of 64 MiB")
    return data.decode(errors="replace")


class OpenClawStoreReader(Reader):
    formats = ("openclaw",)
    magic = b"SQLite format 3\x00"
    reads_in_place = True

    def __init__(self) -> None:
        self._sessions: Sessions | None = None

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        self._sessions = Sessions.of(source)
        try:
            with opened(source, _TABLES) as connection:
                _Store(connection, source, self._sessions).read()
        except sqlite3.Error as error:
            is_too_old = sqlite3.sqlite_version_info < _FIRST_WITH_STRICT_TABLES
            advice = f"; it needs SQLite 3.37, and this Python has {sqlite3.sqlite_version}" if is_too_old else ""
            source.report(None, f"the SQLite database could not be read: {error}{advice}")
        return iter(())

    def finish(self) -> Iterator[Trajectory]:
        return self._sessions.release() if self._sessions else iter(())
