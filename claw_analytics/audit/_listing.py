"""The files under some paths, each with a stamp that changes when the file does."""

import hashlib
import os
import stat
import struct
import time
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from claw_analytics.readers._source import Problem, Source
from claw_analytics.store._folder import check_report, is_report
from claw_datasets import _pools
from claw_datasets._hub import local_copy
from claw_datasets._openclawbench_release import release_files
from claw_detectors.evidence._model import is_model
from claw_detectors.lora._manifest import is_adapter
from claw_taxonomy import InputError

_NEVER_TRACES = frozenset([".git", "node_modules", "__pycache__"])
_BESIDE_A_RELEASE = ("README.md", "LICENSE", ".gitattributes", ".cache")
_STAMP = struct.Struct("4Q")
_WORD = 2**64 - 1
_SECOND, _COARSEST_TICK = 10**9, 2 * 10**9
_OF_A_FOLDER = bytes(_STAMP.size)


class Entry(NamedTuple):
    path: str
    stamp: bytes

    @property
    def size(self) -> int:
        return int(_STAMP.unpack(self.stamp)[0])

    @property
    def is_folder(self) -> bool:
        """A report or a pool that was named outright."""
        return self.stamp == _OF_A_FOLDER


def stamp_of(status: os.stat_result) -> bytes:
    """The change time and the inode show a file that was swapped for another of the same size and date."""
    changed = status.st_ctime_ns
    if status.st_mtime_ns % _SECOND == 0 and 0 <= time.time_ns() - status.st_mtime_ns < _COARSEST_TICK:
        changed = time.time_ns()  # a disk that counts in seconds would hide a second write
    return _STAMP.pack(status.st_size, status.st_mtime_ns & _WORD, changed & _WORD, status.st_ino & _WORD)


class Listing:
    def __init__(self, roots: list[Path], leave_out: Collection[Path], problems: list[Problem]) -> None:
        self.paths: list[str] = []
        self.reports_passed: list[Path] = []
        self._stamps = bytearray()
        self._problems = problems
        self._visited = {os.path.realpath(path) for path in leave_out}
        self.roots = list(map(local_copy, roots))
        for root in self.roots:
            self._add_named(root)
        self._visited = set()

    def __iter__(self) -> Iterator[Entry]:
        for path, start in zip(self.paths, range(0, len(self._stamps), _STAMP.size), strict=True):
            yield Entry(path, bytes(self._stamps[start : start + _STAMP.size]))

    def __contains__(self, path: object) -> bool:
        return str(path) in self._members

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.paths)

    def digest(self) -> str:
        digest = hashlib.blake2b(self._stamps)
        for path in self.paths:
            digest.update(os.fsencode(path) + b"\0")
        return digest.hexdigest()

    def _add(self, path: str, stamp: bytes) -> None:
        self.paths.append(path)
        self._stamps += stamp

    def _add_named(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if path.is_dir() and is_report(path):
            check_report(path)
            self._add(str(path), _OF_A_FOLDER)
        elif _pools.is_pool(path):
            _pools.check_pool(path)
            self._add(str(path), _OF_A_FOLDER)
        else:
            if release := release_files(path):
                # These hold the runs, even where one of them is also named as the labels.
                self._visited -= {os.path.realpath(each) for file in release.values() for each in (file, file.parent)}
                self._visited |= {os.path.realpath(path / name) for name in _BESIDE_A_RELEASE}
            self._walk(str(path))

    def _walk(self, root: str) -> None:
        pending = [(root, os.path.realpath(root))]
        while pending:
            path, real = pending.pop()
            try:
                status = os.lstat(path)
                if stat.S_ISLNK(status.st_mode):
                    status, real = os.stat(path), os.path.realpath(path)
                if real in self._visited:
                    continue
                self._visited.add(real)
                if stat.S_ISREG(status.st_mode):
                    name = path.rpartition(os.sep)[2]
                    if path == root or not (name == ".DS_Store" or name.startswith("._")):
                        self._add(path, stamp_of(status))
                elif not stat.S_ISDIR(status.st_mode):
                    Source(Path(path), self._problems).report(None, "skipped: not a regular file")
                elif self._may_hold_traces(Path(path), is_root=path == root):
                    pending.extend(_children(path, real))
            except OSError as error:
                Source(Path(path), self._problems).report(None, f"could not be read: {error.strerror}")

    def _may_hold_traces(self, folder: Path, *, is_root: bool) -> bool:
        if is_model(folder) or is_adapter(folder):
            return False
        if is_report(folder) or _pools.is_pool(folder):
            self.reports_passed.append(folder)
            return False
        return is_root or not (folder.name in _NEVER_TRACES or (folder / "pyvenv.cfg").exists())


def _children(folder: str, real_folder: str) -> Iterator[tuple[str, str]]:
    """Last first, each spelled as `Path` would spell it, and as it really is."""
    prefix, real_prefix = "" if folder == os.curdir else os.path.join(folder, ""), os.path.join(real_folder, "")
    for name in sorted(os.listdir(folder), reverse=True):
        path = prefix + name
        yield path, path if prefix == real_prefix else real_prefix + name
