"""The shard function. It writes nothing, so it may run anywhere, and twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import tee
from typing import NamedTuple

import polars as pl

from claw_analytics.audit._families import Case
from claw_analytics.audit._judging import Verdict, verdicts
from claw_analytics.audit._since import first_step_since, is_dated
from claw_analytics.pipeline._pieces import Kin, Piece
from claw_analytics.pipeline._reading import Reading, read_pieces
from claw_analytics.pipeline._shard import COLUMNS, LEFT_OUT, NAMELESS, NOTE, Manifest, Portion, Shard, shard_bytes
from claw_analytics.pipeline._tables import Tables
from claw_analytics.readers._files import is_nameless
from claw_analytics.readers._opening import Opener
from claw_analytics.store._rows import runs_of
from claw_detectors._detector import Detector
from claw_detectors.ledger._rules import Rules


@dataclass(slots=True)
class Recipe:
    """All that a shard depends on, besides its pieces."""

    id: bytes  # equal ids give equal verdicts
    detector: Detector
    rules: Rules
    format: str | None = None
    since: datetime | None = None
    note: Callable[[Verdict], str] | None = None  # what else to keep of each verdict
    judged: set[str] | None = None  # where a verdict is costly: the keys so far, so that a copy is not paid for


@dataclass(slots=True)
class Job:
    recipe: Recipe
    pieces: Sequence[Piece]
    earlier: Sequence[bytes] = field(default_factory=list)  # shards that hold some of the pieces


class _Rows(NamedTuple):
    """Where a piece's rows begin, in each of some tables."""

    tables: dict[str, pl.DataFrame] | None  # None for the ones being made
    starts: tuple[int, ...]


class _Earlier(NamedTuple):
    shard: Shard
    place: int
    rows: _Rows


def readings_of(job: Job) -> tuple[list[Reading], dict[int, _Rows]]:
    """One for each piece, and the rows of those that need no new verdict."""
    opener, earlier = Opener(job.recipe.format), dict(_by_piece(job.earlier))
    readings, kept, unread = {}, {}, {}
    for place, piece in enumerate(job.pieces):
        known = earlier.get(piece.id)
        if known and known.shard.manifest.recipe == job.recipe.id:
            readings[place] = _as_it_was(known)
            kept[place] = known.rows
        elif known and not isinstance(piece, Kin):
            readings[place] = _to_judge_again(known)
        else:
            unread[place] = piece
    readings.update(zip(unread, read_pieces(list(unread.values()), opener), strict=True))
    return [readings[place] for place in range(len(job.pieces))], kept


def make_shard(job: Job, on_done: Callable[[], object] = lambda: None) -> bytes:
    readings, kept = readings_of(job)
    fresh = {place: (each, isinstance(job.pieces[place], Kin)) for place, each in enumerate(readings)}
    tables, starts = _judge({place: each for place, each in fresh.items() if place not in kept}, job.recipe, on_done)
    portions = [reading.portion for reading in readings]
    frames: dict[str, Iterable[pl.DataFrame]] = {table: tables.frames(table) for table in COLUMNS}
    if kept:
        rows = [kept.get(place) or _Rows(None, starts[place]) for place in range(len(portions))]
        frames = {table: _merged(table, made, portions, rows) for table, made in frames.items()}
    items = {place: reading.items for place, reading in enumerate(readings) if reading.items is not None}
    return shard_bytes(Manifest(job.recipe.id, portions), frames, items)


def _by_piece(shards: Iterable[bytes]) -> Iterator[tuple[bytes, _Earlier]]:
    for shard in map(Shard, shards):
        rows = _Rows({table: shard.table(table) for table in COLUMNS}, (0, 0, 0))
        for place, portion in enumerate(shard.manifest.portions):
            yield portion.id, _Earlier(shard, place, rows)
            rows = rows._replace(starts=tuple(map(sum, zip(rows.starts, portion.n_rows, strict=True))))


def _as_it_was(known: _Earlier) -> Reading:
    portion = known.shard.manifest.portions[known.place]
    has_items = portion.held and not portion.held.is_unread
    return Reading(portion, items=known.shard.items(known.place).read() if has_items else None)


def _to_judge_again(known: _Earlier) -> Reading:
    """The tables are lossless, so the file is not needed."""
    reading = _as_it_was(known)
    assert known.rows.tables
    runs, steps, _ = map(pl.DataFrame.slice, known.rows.tables.values(), known.rows.starts, reading.portion.n_rows)
    reading.cases = list(map(Case, runs_of(runs, [steps]))) if runs.height else []
    return reading


def _judge(
    readings: dict[int, tuple[Reading, bool]], recipe: Recipe, on_done: Callable[[], object]
) -> tuple[Tables, dict[int, tuple[int, ...]]]:
    """The rows, and where each reading's begin."""
    tables = Tables()
    starts: dict[int, tuple[int, ...]] = {}
    in_window, to_judge = tee(_in_window(case, recipe) for reading, _ in readings.values() for case in reading.cases)
    wanted = (case for case, left_out in to_judge if not left_out)
    judged = verdicts(wanted, recipe.detector, recipe.rules, on_done)
    for place, (reading, is_kin) in readings.items():
        starts[place] = tables.n_rows
        for _, (case, left_out) in zip(reading.cases, in_window, strict=False):
            columns = {LEFT_OUT: left_out, NAMELESS: not is_kin and is_nameless(case.run)}
            if left_out:
                tables.add_unjudged(case.run, columns)
            else:
                verdict = next(judged)
                tables.add(verdict, {**columns, NOTE: recipe.note and recipe.note(verdict)})
        reading.portion.n_rows = tuple(end - start for start, end in zip(starts[place], tables.n_rows, strict=True))
    return tables, starts


def _in_window(case: Case, recipe: Recipe) -> tuple[Case, str | None]:
    """The case as it is to be judged, or why it is not."""
    if recipe.judged is not None and not is_nameless(case.run):
        if case.run.key in recipe.judged:
            return case, "copy"
        recipe.judged.add(case.run.key)
    if recipe.since is None:
        return case, None
    first_step = first_step_since(case.run, recipe.since)
    if first_step is None:
        return case, "earlier" if is_dated(case.run) else "undated"
    return replace(case, first_step=max(first_step, case.first_step)), None


def _merged(
    table: str, made: Iterable[pl.DataFrame], portions: Sequence[Portion], rows: Sequence[_Rows]
) -> list[pl.DataFrame]:
    which = list(COLUMNS).index(table)
    fresh = pl.concat([pl.DataFrame(schema=COLUMNS[table]), *made])
    stretches: list[tuple[pl.DataFrame, int, int]] = []
    for portion, its in zip(portions, rows, strict=True):
        frame, start = its.tables[table] if its.tables else fresh, its.starts[which]
        end = start + portion.n_rows[which]
        if stretches and stretches[-1][0] is frame and stretches[-1][2] == start:
            start = stretches.pop()[1]
        stretches.append((frame, start, end))
    merged = pl.concat([frame[start:end] for frame, start, end in stretches], rechunk=True)
    return [merged] if merged.height else []
