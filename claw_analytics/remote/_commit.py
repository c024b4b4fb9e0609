"""Changing several objects as one.

The new ones are uploaded under a pending prefix. Then one record is written, which is the commit. They are copied
into place, and the record is removed. While it is there, readers take what it names from the pending prefix.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from claw_analytics.remote._lease import LOCK, Lease
from claw_analytics.remote._objects import Object, Objects
from claw_analytics.remote._url import is_file_name
from claw_analytics.store._folder import MARKER
from claw_taxonomy import InputError

RECORD, PENDING = ".claw-commit", ".claw-pending"
_VERSION = 1


class _Record(NamedTuple):
    id: str
    written: list[str]
    removed: list[str]

    def pending(self, name: str) -> str:
        return f"{PENDING}/{self.id}-{name}"


def is_bookkeeping(name: str) -> bool:
    return ".claw-" in name and not {LOCK, RECORD, PENDING}.isdisjoint(name.split("/"))


def committed(objects: Objects, listing: Mapping[str, Object]) -> dict[str, Object]:
    """The listing as it is once the last commit is in place."""
    found = {name: each for name, each in listing.items() if not is_bookkeeping(name)}
    if record := _read_record(objects, listing):
        for name in record.removed:
            found.pop(name, None)
        for name in record.written:
            found[name] = listing.get(record.pending(name), Object(record.pending(name), None, None))
    return found


def commit(objects: Objects, lease: Lease, folder: Path, written: Collection[str], removed: Collection[str]) -> None:
    record = _Record(uuid4().hex, sorted(written), sorted(removed))
    objects.each(lambda name: objects.upload(folder / name, record.pending(name)), record.written)
    lease.renew()
    objects.write(RECORD, json.dumps({"version": _VERSION, **record._asdict()}).encode())
    _put_in_place(objects, lease, record, record.written)
    _clear(objects, list(map(record.pending, record.written)))


def recover(objects: Objects, lease: Lease, listing: Mapping[str, Object]) -> None:
    """Finish what a killed writer had committed, and drop what it had not."""
    if record := _read_record(objects, listing):
        _put_in_place(objects, lease, record, [name for name in record.written if record.pending(name) in listing])
    elif RECORD in listing:
        objects.remove(RECORD)
    _clear(objects, [name for name in listing if name.startswith(f"{PENDING}/")])


def _put_in_place(objects: Objects, lease: Lease, record: _Record, names: list[str]) -> None:
    if MARKER in names:  # first, so that whoever walks the tree above does not take the tables for traces
        objects.copy(record.pending(MARKER), MARKER)
    objects.each(lambda name: objects.copy(record.pending(name), name), [name for name in names if name != MARKER])
    objects.each(objects.remove, record.removed)
    lease.renew()
    objects.remove(RECORD)


def _clear(objects: Objects, pending: list[str]) -> None:
    objects.each(objects.remove, pending)
    objects.remove_empty_folder(PENDING)


def _read_record(objects: Objects, listing: Mapping[str, Object]) -> _Record | None:
    """One that is cut short commits nothing: its writer died before it copied anything."""
    content = objects.read(RECORD) if RECORD in listing else None
    try:
        stated = json.loads(content or b"")
        if stated["version"] > _VERSION:
            raise InputError(f"{objects.url} was written by a newer release; upgrade claw-analytics to open it")
        record = _Record(stated["id"], list(stated["written"]), list(stated["removed"]))
    except (ValueError, KeyError, TypeError):
        return None
    if not all(isinstance(name, str) and is_file_name(name) for name in (record.id, *record.written, *record.removed)):
        raise InputError(f"{objects.url.below(RECORD)} is damaged")
    return record
