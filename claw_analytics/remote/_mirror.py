"""A private local copy of a URL's objects, and a record of which file is the same as which object."""

import filecmp
import json
import os
import shutil
import sys
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple
from uuid import uuid4

from filelock import FileLock, Timeout

from claw_analytics._atomic import replace_file
from claw_analytics.remote._objects import Absent, Object, Objects
from claw_analytics.report._progress import counted_progress
from claw_analytics.report._safe_text import printable
from claw_detectors.client._cache import default_cache
from claw_taxonomy import InputError

_LAYOUT = "mirrors-v1"  # another layout gets another folder
_SECONDS_BETWEEN_RECORDS = 20  # the most fetching that a kill undoes

Stat = tuple[int, int]  # a file's size and time


class _Pair(NamedTuple):
    stamp: str | None
    stat: Stat


class Mirror:
    """One for reading and one for writing, so that a reader neither waits for a writer nor sees its drafts."""

    def __init__(self, objects: Objects, role: Literal["read", "write"], *, progress: bool = False) -> None:
        self._objects, self._role, self._progress = objects, role, progress
        self.home = default_cache() / _LAYOUT / objects.url.digest / role
        self.path = self.home / "files" / objects.url.name  # alone in its folder, since readers look beside a file
        self._record, self._drafts = self.home / "record.json", self.home / "drafts"
        self._pairs: dict[str, _Pair] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A second reader waits, and a second writer is refused. The lock ends with the process."""
        url = self._objects.url
        try:
            for folder in (default_cache(), *reversed(self.path.parents[:4])):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.home.parent.chmod(0o700)
            (default_cache() / _LAYOUT / ".gitignore").write_text("*\n")
        except OSError as error:
            raise InputError(
                f"cannot keep a mirror of {url} in {default_cache()}: {error.strerror}; set XDG_CACHE_HOME"
            ) from None
        lock = FileLock(self.home / "lock", mode=0o600)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            if self._role == "write":
                raise InputError(f"another command is writing to {url}; stop it, or choose another --out") from None
            if self._progress:
                print(f"Waiting for another command that reads {printable(str(url))}.", file=sys.stderr)
            held = lock.acquire()
        with held:
            shutil.rmtree(self._drafts, ignore_errors=True)
            self._drafts.mkdir(exist_ok=True)
            self._pairs = self._recorded()
            yield

    def files(self, folders: Collection[str] | None = None) -> dict[str, Stat]:
        """All of them; or, with `folders`, those at the top and in these folders that are not hidden."""
        if not self.path.is_dir():
            return {"": _stat(self.path)} if self.path.exists() else {}
        found, pending = {}, [""]
        while pending:
            start = pending.pop()
            with os.scandir(self.path / start) as entries:
                for entry in entries:
                    name = start + entry.name
                    if entry.is_dir(follow_symlinks=False):
                        pending += [f"{name}/"] if folders is None or name in folders else []
                    elif folders is None or not entry.name.startswith("."):
                        found[name] = _stat(entry)
        return found

    def stamp_of(self, name: str) -> str | None:
        """Of the object, when the file was last the same as it."""
        return self._pairs[name].stamp if name in self._pairs else None

    def changed(self, files: Mapping[str, Stat]) -> dict[str, Stat]:
        """Those that were written here since they were last the same as their objects."""
        return {name: stat for name, stat in files.items() if name not in self._pairs or self._pairs[name].stat != stat}

    def paired(self) -> Collection[str]:
        return self._pairs.keys()

    def pair(self, name: str, stamp: str | None, stat: Stat) -> None:
        self._pairs[name] = _Pair(stamp, stat)

    def unpair(self, names: Collection[str]) -> None:
        for name in names:
            self._pairs.pop(name, None)

    def fetch(self, wanted: Mapping[str, Object], files: Mapping[str, Stat]) -> None:
        """Afterwards, of `files` only those that are wanted remain, and each that is wanted is there."""
        self.unpair(self._pairs.keys() - wanted.keys())
        for name in files.keys() - wanted.keys():
            self._delete(name)
        stale = [
            name
            for name, each in wanted.items()
            if each.stamp is None or self._pairs.get(name) != (each.stamp, files.get(name))
        ]
        recorded_at = time.monotonic()

        def on_done() -> None:
            nonlocal recorded_at
            advance()
            if time.monotonic() - recorded_at > _SECONDS_BETWEEN_RECORDS:
                recorded_at = time.monotonic()
                self.record()

        try:
            with counted_progress(self._progress and bool(stale), "Fetching", len(stale)) as advance:
                self._objects.each(lambda name: self._download(name, wanted[name]), stale, on_done)
        finally:
            self.record()

    def record(self) -> None:
        replace_file(self._record, json.dumps(dict(self._pairs)).encode())

    def _recorded(self) -> dict[str, _Pair]:
        try:
            stored = json.loads(self._record.read_bytes())
            return {name: _Pair(stamp, (size, written)) for name, (stamp, (size, written)) in stored.items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):  # then all is fetched again
            return {}

    def _download(self, name: str, source: Object) -> None:
        draft, file = self._drafts / uuid4().hex, self.path / name
        try:
            self._objects.download(source.name, draft)
        except Absent:  # deleted since the listing
            self.unpair([name])
            with suppress(FileNotFoundError):
                file.unlink()
            return
        # The analysis goes by a file's stat, so the same content must not get a new one.
        if file.is_file() and filecmp.cmp(draft, file, shallow=False):
            draft.unlink()
        else:
            if file.is_dir():
                shutil.rmtree(file)
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.chmod(0o600)
            draft.replace(file)
        self.pair(name, source.stamp, _stat(file))

    def _delete(self, name: str) -> None:
        file = self.path / name
        file.unlink()
        with suppress(OSError):  # at the first that is not empty
            for folder in file.parents[: name.count("/")]:
                folder.rmdir()


def _stat(file: Path | os.DirEntry[str]) -> Stat:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns
