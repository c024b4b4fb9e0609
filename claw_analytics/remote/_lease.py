"""One writer to a URL, whatever its machine: a lock object that lapses unless it is renewed."""

import hashlib
import json
import math
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import NamedTuple
from uuid import uuid4

from claw_analytics._atomic import replace_file
from claw_analytics.remote._objects import Objects
from claw_taxonomy import InputError

LOCK = ".claw-lock"
_SECONDS = 120
_RENEWALS = 6  # within that time, so that a few may fail


class _Holder(NamedTuple):
    owner: str
    expires: float


class Lease:
    """`home` is a folder that this process has locked. So a lock object in its name is a dead process's."""

    def __init__(self, objects: Objects, home: Path) -> None:
        self._objects, self._owner = objects, _owner_of(home)
        self._renewing = Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        if holder := self._holder():
            if holder.owner != self._owner and holder.expires > time.time():
                raise self._refusal(holder)
            self._objects.remove(LOCK)
        self._objects.create(LOCK, self._content())
        if not (holder := self._holder()) or holder.owner != self._owner:
            raise self._refusal(holder)
        is_over = Event()
        renewals = Thread(target=self._keep_renewing, args=[is_over], daemon=True)
        renewals.start()
        try:
            yield
        finally:
            is_over.set()
            renewals.join()
            with suppress(InputError):  # it lapses
                if self._is_ours():
                    self._objects.remove(LOCK)

    def renew(self) -> None:
        """Raises if the lock was lost, as by a machine that slept. So this goes before each change that counts."""
        with self._renewing:
            if not self._is_ours():
                raise InputError(f"another command has taken over {self._objects.url}; run this again when it is done")
            self._objects.write(LOCK, self._content())

    def _keep_renewing(self, is_over: Event) -> None:
        while not is_over.wait(_SECONDS / _RENEWALS):
            with suppress(InputError):
                self.renew()

    def _is_ours(self) -> bool:
        holder = self._holder()
        return holder is not None and holder.owner == self._owner

    def _holder(self) -> _Holder | None:
        if (content := self._objects.read(LOCK)) is None:
            return None
        try:
            stated = json.loads(content)
            return _Holder(stated["owner"], float(stated["expires"]))
        except (ValueError, KeyError, TypeError):  # its writer died while writing it
            return _Holder("", 0)

    def _content(self) -> bytes:
        return json.dumps(_Holder(self._owner, time.time() + _SECONDS)._asdict()).encode()

    def _refusal(self, holder: _Holder | None) -> InputError:
        left = math.ceil(holder.expires - time.time()) if holder else 0
        lapse = f". If it has died, its lock lapses in {left} s" if left > 0 else ""
        return InputError(f"another command is writing to {self._objects.url}; stop it, or choose another --out{lapse}")


def _owner_of(home: Path) -> str:
    """The host's name tells apart machines that were made from one disk image."""
    if not (file := home / "owner").exists():
        replace_file(file, uuid4().bytes)
    return hashlib.sha256(file.read_bytes() + socket.gethostname().encode()).hexdigest()[:32]
