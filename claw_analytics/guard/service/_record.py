"""The folder that the service records in. Its files only grow, by whole lines that are on disk before the answer."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from claw_analytics.readers.formats._guard_log import MARKER, VERSION, VERSION_KEY
from claw_taxonomy import InputError

_FOLDERS = _CONVERSATIONS, _SPANS = "conversations", "spans"
_BLOCK = 2**16


class Journal:
    """One file of the record. Its writers must take turns."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            return 0

    def append(self, fields: dict[str, Any]) -> None:
        """Raises OSError if the line is not safely stored, and then takes back what it wrote."""
        entry = {VERSION_KEY: VERSION, "time": datetime.now(UTC).isoformat(timespec="milliseconds"), **fields}
        line = memoryview(f"{json.dumps(entry, ensure_ascii=False, separators=(',', ':'))}\n".encode())
        with _opened(self.path, os.O_RDWR | os.O_CREAT | os.O_APPEND) as file:
            end = _drop_torn_line(file)
            try:
                while line:
                    line = line[os.write(file, line) :]
                os.fsync(file)
                if not end:
                    _sync(self.path.parent)
            except OSError:
                with suppress(OSError):
                    os.ftruncate(file, end)
                raise

    def settle(self) -> None:
        """A killed server may have written a line and not synced it. A retry is about to be told that it is kept."""
        _sync(self.path)
        _sync(self.path.parent)


class RecordFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def conversation(self, conversation_id: str) -> Journal:
        """A digest is a safe and distinct file name on every file system, whatever the id holds."""
        return Journal(self._path / _CONVERSATIONS / f"{hashlib.sha256(conversation_id.encode()).hexdigest()}.jsonl")

    def todays_spans(self) -> Journal:
        return Journal(self._path / _SPANS / f"{datetime.now(UTC):%Y-%m-%d}.jsonl")


@contextmanager
def recording(folder: Path) -> Iterator[RecordFolder]:
    """Make or reopen a record, and keep other servers out of it. The lock ends with the process, however that ends."""
    if sys.platform == "win32":
        raise InputError("`serve` needs Linux or macOS; on Windows, run it under WSL")
    import fcntl

    marker = folder / MARKER
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out takes the name of a folder")
    if folder.exists() and not marker.exists() and any(each.name != "lost+found" for each in folder.iterdir()):
        raise InputError(f"{folder} holds files that are not a guard's record; choose an empty or new folder for --out")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _opened(marker, os.O_RDWR | os.O_CREAT) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another server is recording in {folder}; stop it, or choose another --out") from None
        if stated := os.read(file, _BLOCK):
            _check_version(stated, marker)
        else:
            folder.chmod(0o700)
            (folder / ".gitignore").write_text("*\n")
            os.write(file, json.dumps({"format": "guard-log", "version": VERSION}).encode() + b"\n")
            os.fsync(file)
        for name in _FOLDERS:
            (folder / name).mkdir(mode=0o700, exist_ok=True)
        _sync(folder)
        with suppress(PermissionError):
            _sync(folder.parent)
        yield RecordFolder(folder)


def _check_version(stated: bytes, marker: Path) -> None:
    try:
        version = int(json.loads(stated)["version"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{marker} is damaged") from None
    if version > VERSION:
        raise InputError(f"{marker.parent} has format version {version}; upgrade claw-analytics to open it")


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    file = os.open(path, flags, 0o600)
    try:
        yield file
    finally:
        os.close(file)


def _sync(path: Path) -> None:
    with _opened(path, os.O_RDONLY) as file:
        os.fsync(file)


def _drop_torn_line(file: int) -> int:
    """Returns the file's new size."""
    size = end = os.fstat(file).st_size
    while end and os.pread(file, 1, end - 1) != b"\n":
        start = max(0, end - _BLOCK)
        end = start + os.pread(file, end - start, start).rfind(b"\n") + 1
    if end < size:
        os.ftruncate(file, end)
    return end
