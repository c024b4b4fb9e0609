"""Trace files into shards: first every file on its own, then the runs that depend on other files."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.audit._inputs import Inputs, OnProgress
from claw_analytics.audit._listing import Entry
from claw_analytics.pipeline._cutting import Cutter
from claw_analytics.pipeline._packing import pack_case, unpack_items
from claw_analytics.pipeline._pieces import SHARD_BYTES, File, Piece, id_of
from claw_analytics.pipeline._shard import Held
from claw_analytics.pipeline._sharding import Sharding
from claw_analytics.readers._harbor import Harbor
from claw_analytics.readers._opening import Opened
from claw_analytics.readers._source import Record, Source
from claw_taxonomy import Trajectory

_COMPRESSED, _USUAL_RATIO = (".gz", ".zst", ".zstd", ".eval"), 8


def shard_traces(inputs: Inputs, sharding: Sharding, on_progress: OnProgress | None) -> bool:
    """Returns whether the listed files' stamps vouch for the result."""
    files = _Files(inputs, sharding)
    n_files = len(inputs.listing.paths)
    sharding.add(files.pieces(), lambda: on_progress and on_progress(files.place, n_files, sharding.n_runs))

    held = _HeldFiles(inputs, sharding)
    n_alone = sharding.n_runs
    report = on_progress and (lambda done, total, n_runs: on_progress(done, total, n_alone + n_runs))
    sharding.add(map(pack_case, inputs.cases_in(held.paths, held.runs_named, report)))
    if not sharding.n_runs:
        raise inputs.nothing_found()

    looked_outside = bool(held.paths) and not all(map(Path.is_dir, inputs.listing.roots))
    return not (looked_outside or held.has_unread or files.cutter.may_recover or inputs.files.plugins)


def lies_in_a_trial(inputs: Inputs) -> bool:
    """Then an outcome comes from files that may not be among the listed ones."""
    harbor = Harbor([])
    return any(harbor.trial_of(root / "*") for root in inputs.listing.roots)


class _Files:
    """Decides what is a piece. That takes a look at a file's neighbours, which a worker may not have."""

    def __init__(self, inputs: Inputs, sharding: Sharding) -> None:
        self._listing, self._files = inputs.listing, inputs.files
        self.cutter = Cutter(self._files.opener, sharding.cache, inputs.problems)
        self.place = 0
        self._is_in_a_trial = lru_cache(1)(lambda folder: self._files.is_in_a_trial(Path(folder, "*")))

    def pieces(self) -> Iterator[Piece]:
        for self.place, entry in enumerate(self._listing):  # noqa: B020
            yield from self._pieces_of(entry)

    def _pieces_of(self, entry: Entry) -> Iterator[Piece]:
        if entry.is_folder:
            yield Piece(id_of(entry.path), entry.path)
            return
        path, is_in_a_trial = Path(entry.path), self._is_in_a_trial(os.path.dirname(entry.path))
        try:
            if self._files.is_sidecar(path):
                return
            source = Source(path, [])
            is_for_later = bool(self._files.plugin_for(source) or source.problems)
        except OSError:
            is_for_later = True
        if is_for_later:
            yield Piece(id_of(entry.path), entry.path)
            return
        size = entry.size * (_USUAL_RATIO if entry.path.endswith(_COMPRESSED) else 1)
        its_id = id_of(entry.path, entry.stamp, self._files.format or "", "in a trial" * is_in_a_trial)
        if is_in_a_trial or size <= SHARD_BYTES:
            yield File(its_id, entry.path, size, is_held=is_in_a_trial)
        else:  # even where it cannot be cut, the judging of its runs is shared out
            yield from self.cutter.pieces(File(its_id, entry.path, size, is_held=True))


class _HeldFiles:
    """Hands the readers what the workers read, as if the files were being opened."""

    def __init__(self, inputs: Inputs, sharding: Sharding) -> None:
        self._cache, self._shards, self._opener = sharding.cache, sharding.names.copy(), inputs.files.opener
        self._places: defaultdict[str, list[tuple[Held, str, int]]] = defaultdict(list)
        self._open = lru_cache(1)(self._cache.open)
        self.has_unread = False
        for name in self._shards:
            with self._cache.open(name) as shard:
                for place, portion in enumerate(shard.manifest.portions):
                    inputs.problems += portion.problems
                    if held := portion.held:
                        self._places[os.fsdecode(held.path)].append((held, name, place))
                        self.has_unread |= held.is_unread
        self.paths = list(self._places)
        inputs.files.open = self._opened

    def runs_named(self, ids: Collection[str]) -> Iterator[tuple[str, str, str]]:
        columns, wanted = ["trajectory_id", "source_path", "key"], pl.Series(list(ids)).implode()
        for runs in self._cache.tables(self._shards, "trajectories", columns):
            yield from runs.filter(pl.col("trajectory_id").is_in(wanted)).select(columns).iter_rows()

    def _opened(self, source: Source) -> Opened:
        places = self._places[str(source.path)]
        held = places[0][0]
        if held.is_unread:
            return self._opener.open(source)
        source.problems += held.problems_on_opening
        if held.reader is None:
            return Opened()
        return Opened(self._opener.readers[held.reader], self._items(held.reader, places, source), held.is_forced)

    def _items(self, its_reader: int, places: list[tuple[Held, str, int]], source: Source) -> Iterator[Any]:
        reader, held = self._opener.readers[its_reader], places[0][0]
        kind = tuple[int, str] if held.are_records else reader.gathers or Trajectory
        items = (item for _, name, at in places for item in unpack_items(self._open(name).items(at), kind, source))
        if held.are_records:
            yield from reader.read((Record(line, json.loads(text)) for line, text in items), source)
        else:
            source.problems[:] = held.problems
            yield from items
