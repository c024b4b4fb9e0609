"""Reads pieces. Runs that stand alone come out ready to be judged, and the rest is held."""

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from claw_analytics.audit._families import Case, stands_alone
from claw_analytics.pipeline._packing import CANNOT_BE_PACKED, pack_items, unpack_case
from claw_analytics.pipeline._pieces import File, Kin, Lines, Piece
from claw_analytics.pipeline._shard import Held, Portion
from claw_analytics.readers._files import key_of
from claw_analytics.readers._opening import Opened, Opener, reporting_faults
from claw_analytics.readers._records import line_records
from claw_analytics.readers._source import Reader, Record, Source
from claw_taxonomy import Trajectory

_OPEN_AT_ONCE = 50


@dataclass(slots=True)
class Reading:
    portion: Portion
    cases: list[Case] = field(default_factory=list)
    items: bytes | None = None


def read_pieces(pieces: Sequence[Piece], opener: Opener) -> Iterator[Reading]:
    """Several files are opened before any is read, which keeps each stage's code in the processor's cache."""
    for start in range(0, len(pieces), _OPEN_AT_ONCE):
        some = pieces[start : start + _OPEN_AT_ONCE]
        opened = deque(_open(piece, opener) for piece in some if isinstance(piece, File))
        for piece in some:
            if isinstance(piece, File):
                yield _read_file(piece, *opened.popleft(), opener)
            elif isinstance(piece, Kin) and piece.case:
                yield Reading(Portion(piece.id), [unpack_case(piece.case)])
            else:
                yield _read_lines(piece, opener) if isinstance(piece, Lines) else _unread(piece)


def _unread(piece: Piece) -> Reading:
    return Reading(Portion(piece.id, held=Held(os.fsencode(piece.path), is_unread=True)))


def _open(piece: File, opener: Opener) -> tuple[Source, Opened]:
    source, opened = Source(Path(piece.path), [], content=piece.content), Opened()
    with reporting_faults(source):
        opened = opener.open(source)
    return source, opened


def _read_file(piece: File, source: Source, opened: Opened, opener: Opener) -> Reading:
    reader, items, is_forced = opened
    if reader and reader.reads_in_place:
        return _unread(piece)
    problems_on_opening = source.problems.copy()
    if not (piece.is_held or is_forced or (reader and reader.gathers)):
        items = list(_until_a_fault(map(_with_key, items), source))
        if all(map(stands_alone, items)) and not source.may_recover:
            return Reading(Portion(piece.id, problems=source.problems), list(map(Case, items)))
    try:
        packed = pack_items(_until_a_fault(items, source))
    except CANNOT_BE_PACKED:
        return _unread(piece)
    if source.may_recover:
        return _unread(piece)
    place = opener.readers.index(reader) if reader else None
    held = Held(os.fsencode(piece.path), False, place, is_forced, False, problems_on_opening, source.problems)
    return Reading(Portion(piece.id, held=held), items=packed)


def _until_a_fault(items: Iterable[Any], source: Source) -> Iterator[Any]:
    with reporting_faults(source):
        yield from items


def _with_key(run: Trajectory) -> Trajectory:
    run.key = key_of(run)
    return run


def _read_lines(piece: Lines, opener: Opener) -> Reading:
    assert piece.lines
    source, reader = Source(Path(piece.path), []), opener.readers[piece.reader]
    reading, waiting = Reading(Portion(piece.id, problems=source.problems)), []
    for record in line_records(piece.lines, source, piece.lines[0][0] - 1):
        n_problems = len(source.problems)
        try:
            runs = _runs_standing_alone(record, reader, opener, source)
            if runs is None:
                del source.problems[n_problems:]  # they will be met again
                waiting.append((record.line, json.dumps(record.value)))
        except RecursionError:
            source.report(record.line, "line skipped: JSON nested too deeply")
        else:
            reading.cases += map(Case, runs or ())
    if waiting:
        reading.portion.held = Held(os.fsencode(piece.path), reader=piece.reader, are_records=True)
        reading.items = pack_items(waiting)
    return reading


def _runs_standing_alone(record: Record, reader: Reader, opener: Opener, source: Source) -> list[Trajectory] | None:
    if not reader.stands_alone(record.value) or opener.holds_events(record.value):
        return None
    runs = []
    with reporting_faults(source, record.line):
        for run in reader.read([record], source):
            runs.append(_with_key(run))
    return runs if all(map(stands_alone, runs)) else None
