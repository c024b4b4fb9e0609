"""Shares a large JSON Lines file out. A stretch is known by its content, so a file that grew is not parsed again."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack

from claw_analytics.pipeline._cache import ShardCache
from claw_analytics.pipeline._pieces import SHARD_BYTES, File, Lines, Piece, id_of
from claw_analytics.readers._opening import RECORDS_TO_SNIFF, Opener, reporting_faults
from claw_analytics.readers._records import line_records, read_json_lines
from claw_analytics.readers._source import Problem, Source

_STRETCH = SHARD_BYTES // 4


class _Cut(Struct):
    """How a file was cut, so that it need not be opened while it stays the same."""

    stretches: list[tuple[bytes, int]]  # id and size
    problems: list[Problem]


class Cutter:
    def __init__(self, opener: Opener, cache: ShardCache, problems: list[Problem]) -> None:
        self._opener, self._cache, self._problems = opener, cache, problems
        self.may_recover = False

    def pieces(self, file: File) -> Iterator[Piece]:
        """The file itself, if its lines are not runs in their own right."""
        name = f"{file.id.hex()}.cut"
        if self._cache.holders([file.id])[0]:
            yield file
        elif cut := self._earlier(name):
            yield from (Lines(its_id, file.path, size) for its_id, size in cut.stretches)
            self._problems += cut.problems
        else:
            source, cut = Source(Path(file.path), []), _Cut([], [])
            for piece in self._stretches(source):
                cut.stretches.append((piece.id, piece.size))
                yield piece
            if not cut.stretches:
                yield file
                return
            cut.problems = source.problems
            self._problems += cut.problems
            self.may_recover |= source.may_recover
            if not source.may_recover:
                self._cache.write(name, msgpack.encode(cut))

    def _earlier(self, name: str) -> _Cut | None:
        with suppress(DecodeError):
            cut = msgpack.decode(self._cache.read(name), type=_Cut) if self._cache.keep(name) else None
            if cut and all(self._cache.holders([its_id for its_id, _ in cut.stretches])):
                return cut
        return None

    def _stretches(self, source: Source) -> Iterator[Lines]:
        with reporting_faults(source), closing(read_json_lines(source)) as lines:
            head = list(islice(lines, RECORDS_TO_SNIFF))
            values = [record.value for record in line_records(head, Source(source.path, []))][:RECORDS_TO_SNIFF]
            reader = self._opener.recognising(values) if values else None
            if not reader or not all(map(reader.stands_alone, values)) or any(map(self._opener.holds_events, values)):
                return
            path, place = str(source.path), self._opener.readers.index(reader)
            for stretch in _in_stretches(chain(head, lines)):
                content = msgpack.encode(stretch)
                yield Lines(id_of(path, str(place), content), path, len(content), place, stretch)


def _in_stretches(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    stretch, size = [], 0
    for line in lines:
        stretch.append(line)
        size += len(line[1]) + 100  # a short line takes more memory than its length
        if size > _STRETCH:
            yield stretch
            stretch, size = [], 0
    if stretch:
        yield stretch
