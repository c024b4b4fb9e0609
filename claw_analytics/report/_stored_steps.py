"""The steps of a few runs, read a stretch at a time from a table of any size."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from claw_analytics.store._folder import scan
from claw_taxonomy import Speaker

CONTENT = pl.coalesce("arguments", "text", pl.lit(""))  # of a step
_STEPS_PER_READ = 5_000
_STEPS_PER_READ_OF_ONE_RUN = 500  # long sessions have long steps
_WIDEST_GAP = 25_000  # rows that cost less to pass over than a new read does


class Place(NamedTuple):
    """Of a run, whose steps lie together and in order."""

    start: int
    n_steps: int
    first_request: int


class StoredSteps:
    """`places` is by key, and lacks the runs that have no steps."""

    def __init__(self, folder: Path, keys: Collection[str]) -> None:
        self._table = scan(folder, "steps")
        request = pl.when(pl.col("speaker") == Speaker.USER.value).then("step")
        runs = (
            self._table.with_row_index("row")
            .filter(pl.col("key").is_in(pl.Series(list(keys), dtype=pl.String).implode()))
            .group_by("key")
            .agg(start=pl.col("row").min(), n_steps=pl.len(), first_request=request.min())
            .collect(engine="streaming")
        )
        self.places = {key: Place(*place) for key, *place in runs.sort("start").fill_null(0).iter_rows()}

    def frames(self, *columns: str | pl.Expr) -> Iterator[pl.DataFrame]:
        """Each has `row`, `key`, `step`, the columns, and the content as `text`."""
        for rows, keys in self._stretches():
            steps = self._table.slice(rows.start, len(rows)).filter(pl.col("key").is_in(keys))
            # With a row index, polars would read the table from its start each time.
            start = pl.col("key").replace_strict({key: self.places[key].start for key in keys}, return_dtype=pl.Int64)
            found = steps.select("key", "step", *columns, text=CONTENT).collect(engine="streaming")
            yield found.with_columns(row=start + pl.col("step"))

    def _stretches(self) -> Iterator[tuple[range, list[str]]]:
        keys: list[str] = []
        first = end = n_wanted = 0
        for key, (start, n_steps, _) in self.places.items():
            is_long = n_steps > _STEPS_PER_READ_OF_ONE_RUN
            if keys and (is_long or start - end > _WIDEST_GAP or n_wanted + n_steps > _STEPS_PER_READ):
                yield range(first, end), keys
                keys = []
            end = start + n_steps
            if is_long:
                for row in range(start, end, _STEPS_PER_READ_OF_ONE_RUN):
                    yield range(row, min(row + _STEPS_PER_READ_OF_ONE_RUN, end)), [key]
                continue
            if not keys:
                first, n_wanted = start, 0
            keys.append(key)
            n_wanted += n_steps
        if keys:
            yield range(first, end), keys
