"""A finished analysis."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from claw_analytics.audit._gap import gap_table
from claw_analytics.remote._url import as_url, local_path, url_shown
from claw_analytics.store._folder import check_report, scan
from claw_analytics.store._rows import read_runs
from claw_taxonomy import InputError, Trajectory

if TYPE_CHECKING:
    from claw_analytics.audit._inputs import StrPath

_SHORTEST_KEY_PREFIX = 4


class Audit:
    """The report folder at `path`. Each table is read when first used.

    For a URL, `path` becomes that of a local copy, and `url` is set.
    """

    def __init__(self, path: "StrPath") -> None:
        if url := as_url(path):
            from claw_analytics.remote._reading import report_at

            folder = report_at(url)
        else:
            check_report(folder := local_path(path))
        self.path = folder.absolute()
        self.url = url_shown(path)

    @property
    def _shown(self) -> str:
        return self.url or str(self.path)

    @property
    def _runs(self) -> pl.LazyFrame:
        return scan(self.path, "trajectories")

    @cached_property
    def trajectories(self) -> pl.DataFrame:
        return self._runs.collect()

    @cached_property
    def steps(self) -> pl.DataFrame:
        return scan(self.path, "steps").collect()

    @cached_property
    def findings(self) -> pl.DataFrame:
        return scan(self.path, "findings").collect()

    @cached_property
    def problems(self) -> pl.DataFrame:
        return scan(self.path, "problems").collect()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of `summary.json`."""
        try:
            return dict(json.loads((self.path / "summary.json").read_bytes()))
        except (ValueError, TypeError):
            raise InputError(f"{self._shown}/summary.json is damaged; run the analysis again") from None

    def gap(self, by: str | Sequence[str] | None = None) -> pl.DataFrame:
        """The share of passing runs that are flagged, with a 95% interval: in all, or by columns of `trajectories`."""
        return gap_table(self._runs, [by] if isinstance(by, str) else by or [])

    def corrected_gap(self, precision: float | None = None) -> dict[str, Any] | None:
        """The gap as the folder's random reviews estimate it, and how many would give an interval of ± `precision`."""
        from claw_analytics.review._estimate import HALF_WIDTHS, corrected_gap
        from claw_analytics.review._reviews import read_reviews

        if precision is not None and not 0 < precision < 0.5:
            raise InputError("the precision is a fraction, such as 0.03 for 3 points either way")
        return corrected_gap(self._runs, read_reviews(self.path), [precision] if precision else HALF_WIDTHS)

    def sql(self, query: str) -> pl.DataFrame:
        """Run a DuckDB query over `trajectories`, `steps`, `findings` and `problems`."""
        from claw_analytics.store._sql import run_query

        return run_query(self.path, query)

    def trajectory(self, name: str) -> Trajectory:
        """One run with all its steps, by its key, the start of its key, its id or its trial's name."""
        by_prefix = pl.col("key").str.starts_with(name) & (len(name) >= _SHORTEST_KEY_PREFIX)
        for test in (pl.col("key") == name, pl.col("trajectory_id") == name, pl.col("trial") == name, by_prefix):
            keys = self._runs.filter(test).select("key").collect(engine="streaming")["key"].to_list()
            if len(keys) == 1:
                return next(read_runs(self.path, keys[0]))
            if keys:
                raise InputError(
                    f"{name!r} names {len(keys)} runs; give one of their keys, such as {', '.join(keys[:5])}"
                )
        raise InputError(f"no run in {self._shown} has the key or id {name!r}")

    def __repr__(self) -> str:
        return f"Audit({self._shown!r})"
