"""A report at a URL: written in a local working folder, and then published."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

from claw_analytics.remote._commit import commit, committed, is_bookkeeping, recover
from claw_analytics.remote._lease import LOCK, Lease
from claw_analytics.remote._mirror import Mirror, Stat
from claw_analytics.remote._objects import Object, Objects
from claw_analytics.remote._reading import at_the_top
from claw_analytics.remote._showing import errors_showing
from claw_analytics.remote._url import as_url, is_file_name, local_path
from claw_analytics.store._folder import MARKER, check_marker
from claw_datasets._hub import is_hub_name
from claw_taxonomy import InputError

_SECONDS_BETWEEN_SENDINGS = 2
_REST_TO_WORK = 5  # looking through a folder of very many files must not take the time from the job


class Parts(NamedTuple):
    """A folder of files that each stand alone and cost much to make, and the file that says what they are parts of."""

    folder: str
    heading: str


@contextmanager
def published(out: str | os.PathLike[str], *, parts: Parts | None = None, progress: bool = False) -> Iterator[Path]:
    """Yield a folder that holds what `out` does. For a URL, it is published once the block has ended well.

    `parts` are sent as they appear, and kept however the block ends.
    """
    if not (url := as_url(out)):
        if is_hub_name(folder := local_path(out)):
            raise InputError(f"{os.fspath(out)} is on the hub, which is only read; choose another --out")
        yield folder
        return
    if folder_named := url.local_path:
        yield folder_named
        return
    if url.is_web:
        raise InputError(f"{url} can only be read; choose a folder or a bucket for --out")
    objects = Objects(url)
    mirror = Mirror(objects, "write", progress=progress)
    _check_claim(objects, objects.listing())  # before even the lock is put among other people's objects
    with errors_showing({str(mirror.path): str(url)}), mirror.locked(), (lease := Lease(objects, mirror.home)).held():
        work = _Work(objects, mirror, lease, parts)
        work.catch_up()
        try:
            with work.sending_parts():
                yield mirror.path
        except InputError:
            if parts:  # a batch that is cut short still reports on the trials that it has
                with suppress(InputError):
                    work.publish()
            raise
        work.publish()


def _check_claim(objects: Objects, listing: Mapping[str, Object]) -> None:
    found = committed(objects, listing)
    if MARKER in found:
        if (marker := objects.read(found[MARKER].name)) is not None:
            check_marker(marker, str(objects.url))
    elif "" in found:
        raise InputError(f"{objects.url} is a file; --out takes the name of a folder")
    elif found:
        raise InputError(f"{objects.url} holds files that are not a report's; choose an empty or new folder for --out")


class _Work:
    """Hidden files, such as the cache of shards, stay in the working folder."""

    def __init__(self, objects: Objects, mirror: Mirror, lease: Lease, parts: Parts | None) -> None:
        self._objects, self._mirror, self._lease, self._parts = objects, mirror, lease, parts
        self._folders = [parts.folder] if parts else []

    def catch_up(self) -> None:
        """Another machine may have written since this one did."""
        listing = self._objects.listing()
        _check_claim(self._objects, listing)
        if any(is_bookkeeping(name) and name != LOCK for name in listing):
            recover(self._objects, self._lease, listing)
            listing = self._objects.listing()
        if MARKER not in listing and MARKER in self._mirror.paired():  # someone deleted it, to start afresh
            shutil.rmtree(self._mirror.path, ignore_errors=True)
        wanted = at_the_top(listing) | {name: each for name, each in listing.items() if self._is_part(name)}
        files = self._mirror.files(self._folders)
        # Without its marker, the folder and the shards of a first run that was killed would be nobody's.
        kept = self._unsent_parts(listing, files) if MARKER in listing else {MARKER}
        self._mirror.fetch(
            {name: each for name, each in wanted.items() if name not in kept},
            {name: stat for name, stat in files.items() if name not in kept},
        )

    @contextmanager
    def sending_parts(self) -> Iterator[None]:
        if not self._parts:
            yield
            return
        is_over = Event()
        sender = Thread(target=self._keep_sending, args=[is_over], daemon=True)
        sender.start()
        try:
            yield
        finally:
            is_over.set()
            sender.join()
            with suppress(InputError):  # they are kept here for the next run, and `publish` says what is wrong
                self._send_parts()

    def publish(self) -> None:
        self._send_parts()
        files = self._mirror.files([])
        written = self._mirror.changed(files)
        removed = [name for name in self._mirror.paired() if "/" not in name and name not in files]
        if MARKER in files and (written or removed):
            commit(self._objects, self._lease, self._mirror.path, written, removed)
            self._mirror.unpair(removed)
            self._objects.each(lambda name: self._pair(name, written[name]), list(written))
            self._mirror.record()

    def _is_part(self, name: str) -> bool:
        folder, _, rest = name.partition("/")
        return folder in self._folders and is_file_name(rest) and not rest.startswith(".")

    def _unsent_parts(self, listing: Mapping[str, Object], files: Mapping[str, Stat]) -> set[str]:
        """Those that a killed run had made here, unless the URL has moved on."""

        def is_as_we_left_it(name: str) -> bool:
            return self._mirror.stamp_of(name) == (listing[name].stamp if name in listing else None)

        if not (self._parts and self._parts.heading in listing and is_as_we_left_it(self._parts.heading)):
            return set()
        return {name for name in self._mirror.changed(files) if self._is_part(name) and is_as_we_left_it(name)}

    def _keep_sending(self, is_over: Event) -> None:
        worked = 0.0
        while not is_over.wait(max(_SECONDS_BETWEEN_SENDINGS, _REST_TO_WORK * worked)):
            start = time.thread_time()
            with suppress(InputError, OSError):  # the next round tries again
                self._send_parts()
            worked = time.thread_time() - start

    def _send_parts(self) -> None:
        if not self._parts:
            return
        changed = self._mirror.changed(self._mirror.files(self._folders))
        if not (names := list(filter(self._is_part, changed))):
            return

        def send(name: str) -> None:
            self._objects.upload(self._mirror.path / name, name)
            self._pair(name, changed[name])

        self._lease.renew()
        try:
            for name in (MARKER, self._parts.heading):
                if name in changed:
                    send(name)
            self._objects.each(send, names)
        finally:
            self._mirror.record()

    def _pair(self, name: str, stat: Stat) -> None:
        self._mirror.pair(name, self._objects.describe(name).stamp, stat)
