"""The folder where the hook keeps what it has worked out. All of it can be worked out again."""

import os
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_KEPT_FOR = 7 * 24 * 3600
_PACKAGES = ("claw_analytics", "claw_detectors", "claw_taxonomy")


def cache_folder() -> Path:
    """It holds the secrets of transcripts, and pickles, which whoever can write to it could make run code."""
    named = Path(os.environ.get("XDG_CACHE_HOME", ""))
    root = named if named.is_absolute() else Path.home() / ".cache"
    if not root.is_absolute():
        raise OSError("there is no home folder")
    root.mkdir(0o700, parents=True, exist_ok=True)
    folder = root / "claw-analytics" / "claude-code"
    for each in (folder.parent, folder):
        each.mkdir(0o700, exist_ok=True)
        found = each.stat()
        if sys.platform != "win32" and (found.st_uid != os.getuid() or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
            raise PermissionError(f"others can write to {each}")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"{folder} cannot be written to")
    return folder


def mark(*parts: object) -> str:
    """A short name for anything, safe in a path. hashlib would take longer to import than this takes to matter."""
    data = ascii(parts).encode()
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def version_of(path: str | Path) -> tuple[str, int, int] | None:
    try:
        found = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return str(path), found.st_size, found.st_mtime_ns


def code_version() -> str:
    """Changes with any upgrade, and with any edit of a checkout."""
    specs = filter(None, map(find_spec, _PACKAGES))
    folders = (folder for spec in specs for folder in spec.submodule_search_locations or ())
    return mark(sys.version, [version_of(path) for folder in folders for path in sorted(_files_in(folder))])


def _files_in(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_in(entry.path)


def prune(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):  # another hook may be pruning too
            if path.lstat().st_mtime < time.time() - _KEPT_FOR:
                path.unlink()
