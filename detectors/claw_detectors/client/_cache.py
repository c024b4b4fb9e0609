"""Replies on disk, a file for each. A file appears whole or not at all, so processes share them without locks."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from claw_detectors.client._endpoint import Json, has_choices
from claw_taxonomy import InputError

_LAYOUT = "replies-v1"  # another format gets another folder


def default_cache() -> Path:
    named = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (named if named.is_absolute() else Path.home() / ".cache") / "claw-analytics"


class Cache:
    """Requests are not kept, only their hashes. Replies may quote them."""

    def __init__(self, parent: Path) -> None:
        self.folder = parent.expanduser().absolute() / _LAYOUT
        self._is_ready = False

    @staticmethod
    def key(url: str, request: Json) -> str:
        return hashlib.sha256(json.dumps([url, request], sort_keys=True).encode()).hexdigest()

    def prepare(self) -> None:
        """Fails before anything has been paid for."""
        if self._is_ready:
            return
        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self.folder.chmod(0o700)
            self._write(self.folder / ".gitignore", "*\n")
        except OSError as error:
            raise self._unusable(error) from None
        self._is_ready = True

    def get(self, key: str) -> Json | None:
        try:
            reply = json.loads(self._path(key).read_bytes())
        except (OSError, ValueError):  # a file that a power cut left empty is asked for again
            return None
        return dict(reply) if has_choices(reply) else None

    def put(self, key: str, reply: Json) -> None:
        try:
            self._path(key).parent.mkdir(mode=0o700, exist_ok=True)
            self._write(self._path(key), json.dumps({"choices": reply["choices"]}))
        except OSError as error:
            raise self._unusable(error) from None

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]

    def _write(self, path: Path, text: str) -> None:
        descriptor, name = tempfile.mkstemp(prefix=".", dir=path.parent)
        try:
            with os.fdopen(descriptor, "w", encoding="ascii") as file:
                file.write(text)
            Path(name).replace(path)
        except OSError:
            with suppress(OSError):
                Path(name).unlink()
            raise

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"cannot write the cache in {self.folder.parent}: {error.strerror}; name another folder")
