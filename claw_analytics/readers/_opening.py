"""Finds the reader that takes a file, from that file alone."""

import errno
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from claw_analytics.readers._records import FIRST_BYTES, read_records, sole_record
from claw_analytics.readers._sidecars import is_index
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats._all import READERS
from claw_taxonomy import InputError

RECORDS_TO_SNIFF = 30
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Opened(NamedTuple):
    reader: Reader | None = None
    items: Iterable[Any] = ()  # what it yields; nothing is read until they are asked for
    is_forced: bool = False  # it did not recognise the file, and has it only because of --format


class Opener:
    def __init__(self, format: str | None) -> None:
        self.readers = [reader() for reader in READERS]
        self._format = format
        allowed = [reader for reader in self.readers if format in (None, *reader.formats)]
        self._binary = [(reader.magic, reader) for reader in allowed if reader.magic]
        self._textual = [reader for reader in allowed if reader.magic is None]
        self._of_sidecars = [reader for reader in self.readers if not reader.formats] if format else []
        self._of_events = [reader for reader in self.readers if reader.is_event_log]

    def open(self, source: Source) -> Opened:
        with source.open() as file:
            start = file.read(FIRST_BYTES)
        for magic, binary in self._binary:
            if start.startswith(magic):
                return Opened(binary, _lazily(binary, (), source))

        sole = sole_record(source, start)
        records = self._with_events_unpacked([sole] if sole else read_records(source))
        first_records = list(islice(records, RECORDS_TO_SNIFF))
        head = [record.value for record in first_records]
        if not head:
            return Opened()
        if reader := self.recognising(head):
            return Opened(reader, _lazily(reader, chain(first_records, records), source))
        if is_index(head):
            return Opened()
        if self._format and self._textual:
            return Opened(self._textual[0], _lazily(self._textual[0], chain(first_records, records), source), True)
        source.problems.clear()
        source.report(None, "not a trace: JSON in no known trace format")
        return Opened()

    def recognising(self, head: Sequence[Any]) -> Reader | None:
        return next((reader for reader in (*self._textual, *self._of_sidecars) if reader.recognises(head)), None)

    def holds_events(self, value: Any) -> bool:
        """`jq -s` and most exporters turn a log of events into one array."""
        return isinstance(value, list) and any(each.recognises(value[:RECORDS_TO_SNIFF]) for each in self._of_events)

    def _with_events_unpacked(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if self.holds_events(record.value):
                yield from (Record(record.line, event) for event in record.value)
            else:
                yield record


def _lazily(reader: Reader, records: Iterable[Record], source: Source) -> Iterator[Any]:
    """Some readers do their work when they are called, and a file that waits must not be read yet."""
    yield from reader.read(records, source)


def is_our_fault(error: Exception) -> bool:
    """Such an error must end the job. Taken for a fault of the file, it would leave runs out of a finished report."""
    return isinstance(error, MemoryError | InputError) or (isinstance(error, OSError) and error.errno in _DISK_FULL)


@contextmanager
def reporting_faults(source: Source, line: int | None = None) -> Iterator[None]:
    """One file that trips a reader must not stop the others. With `line`, only that line is being read."""
    lost = "line skipped" if line else "the rest of the file was not read"
    try:
        yield
    except RecursionError:
        source.report(line, f"{lost}: JSON nested too deeply")
    except Exception as error:
        if is_our_fault(error):
            raise
        if isinstance(error, OSError):
            source.may_recover = True
            source.report(None, f"could not be read: {error.strerror or error}")
        else:
            source.report(line, f"{lost}: {type(error).__name__}: {error}")
