"""Shards into the report's tables, a shard at a time. Here runs are counted once and meet their outcomes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from claw_analytics.audit._inputs import counted_once
from claw_analytics.audit._outcomes import Grade, OutcomeFile, settled
from claw_analytics.pipeline._cache import ShardCache
from claw_analytics.pipeline._shard import FAULT, LEFT_OUT, NAMELESS, NOTE
from claw_analytics.readers._source import Problem
from claw_analytics.store._rows import runs_of
from claw_analytics.store._schema import SCHEMAS
from claw_analytics.store._writer import rows_in_a_group, write_frames, write_rows

_ROWS_OF_A_RUN = {"steps": "n_steps", "findings": "n_findings"}


class Assembly:
    """`shown` maps the start of a local path to the text that stands for it in the tables."""

    def __init__(self, cache: ShardCache, names: list[str], problems: list[Problem], shown: Mapping[str, str]) -> None:
        self._cache, self._names, self.problems, self._shown = cache, names, problems, shown
        self._renamed: dict[str, dict[int, str | None]] = {}  # by shard and row: another key, or None for a copy
        self._with_gaps: set[str] = set()  # shards whose rows are not all kept as they are
        self._outcomes: dict[str, Grade] = {}
        self.n_left_out: Counter[str] = Counter()
        self.n_runs = 0
        self._count_once()

    def _count_once(self) -> None:
        hashes = [runs["key"].hash() for runs in self._cache.tables(self._names, "trajectories", ["key"])]
        ordered = pl.concat(hashes).sort()
        repeated = ordered.filter(ordered == ordered.shift()).unique(maintain_order=True)
        copies: Counter[tuple[str, str]] = Counter()
        first_seen: dict[str, str] = {}
        columns = ["key", "trajectory_id", "source_path", NAMELESS]
        for name in self._names if repeated.len() else ():
            for runs in self._cache.tables([name], "trajectories", columns):
                its = runs["key"].hash()
                is_repeated = repeated.gather(repeated.search_sorted(its).clip(0, repeated.len() - 1)) == its
                rows = runs.select(columns).with_row_index().filter(is_repeated)
                for row, key, trajectory_id, path, is_nameless in rows.iter_rows():
                    # With no id of their own, equal records in one file are repeated trials, not copies.
                    copies[path, key] += is_nameless
                    if is_nameless and copies[path, key] > 1:
                        key = self._renamed.setdefault(name, {})[row] = f"{key}-{copies[path, key]}"
                    if key in first_seen:
                        self._renamed.setdefault(name, {})[row] = None
                        self.problems.append(counted_once(trajectory_id, path, first_seen[key]))
                    first_seen.setdefault(key, path)

    def _runs_in(self, name: str) -> Iterator[pl.DataFrame]:
        """All of a shard's rows, if it has any. A copy has no key."""
        for runs in self._cache.tables([name], "trajectories"):
            if renamed := self._renamed.get(name):
                keys = [renamed.get(row, key) for row, key in enumerate(runs["key"])]
                runs = runs.with_columns(key=pl.Series(keys, dtype=pl.String))
            if self._shown:
                runs = runs.with_columns(source_path=pl.Series(list(map(self._as_shown, runs["source_path"]))))
            yield runs

    def _as_shown(self, text: str) -> str:
        for local, shown in self._shown.items():
            text = text.replace(local, shown)
        return text

    def apply(self, outcome_file: OutcomeFile) -> int:
        """Returns how many rows could not be matched. One for a run outside the window has matched all the same."""
        frames = (runs.drop_nulls("key") for name in self._names for runs in self._runs_in(name))
        named = outcome_file.named_among(run for runs in frames for run in runs_of(runs, ()))
        n_unmatched = outcome_file.apply(named)
        self._outcomes = {run.key: Grade(run.passed, run.reward, run.pass_threshold) for run in named}
        return n_unmatched

    def write(self, folder: Path, pass_threshold: float | None) -> None:
        write_frames(folder, "trajectories", self._trajectories(pass_threshold))
        write_frames(folder, "steps", self._rows_of_runs("steps"), self._steps_in_a_group())
        write_frames(folder, "findings", self._rows_of_runs("findings"))
        problems = (Problem(self._as_shown(path), line, self._as_shown(text)) for path, line, text in self.problems)
        write_rows(folder, "problems", map(Problem._asdict, problems))

    def _steps_in_a_group(self) -> int:
        """By the shard whose steps are the longest."""
        n_steps = step_bytes = 0
        for name in self._names:
            with self._cache.open(name) as shard:
                n_steps += (its_steps := shard.manifest.n_steps)
                step_bytes = max(step_bytes, shard.manifest.step_bytes // max(its_steps, 1))
        return rows_in_a_group(n_steps, step_bytes)

    def notes(self) -> Iterator[tuple[str, str]]:
        """Each run's key, and what the recipe noted of its verdict."""
        for name in self._names:
            for runs in self._runs_in(name):
                yield from runs.drop_nulls(["key", NOTE]).select("key", NOTE).iter_rows()

    def _trajectories(self, pass_threshold: float | None) -> Iterator[pl.DataFrame]:
        for name in self._names:
            for runs in self._runs_in(name):
                if name in self._renamed or runs[LEFT_OUT].count():
                    self._with_gaps.add(name)
                    runs = runs.drop_nulls("key")
                    self.n_left_out.update(runs[LEFT_OUT].drop_nulls())
                    runs = runs.filter(pl.col(LEFT_OUT).is_null())
                if runs[FAULT].count():
                    faults = runs.drop_nulls(FAULT).select("source_path", FAULT).iter_rows()
                    self.problems.extend(Problem(path, None, fault) for path, fault in faults)
                self.n_runs += runs.height
                yield self._graded(runs, pass_threshold)[list(SCHEMAS["trajectories"])]

    def _graded(self, runs: pl.DataFrame, pass_threshold: float | None) -> pl.DataFrame:
        stated = runs[list(Grade._fields)]
        if not self._outcomes and not stated["reward"].count():
            return runs
        grades = (self._outcomes.get(key) or Grade(*own) for key, own in zip(runs["key"], stated.rows(), strict=True))
        rows = [tuple(settled(grade, pass_threshold)) for grade in grades]
        return runs.with_columns(pl.DataFrame(rows, stated.schema, orient="row"))

    def _rows_of_runs(self, table: str) -> Iterator[pl.DataFrame]:
        for name in self._names:
            frames = self._cache.tables([name], table)
            if name not in self._with_gaps:
                yield from frames
                continue
            runs, start = next(self._runs_in(name)), 0
            counts = zip(runs["key"], runs[LEFT_OUT], runs[_ROWS_OF_A_RUN[table]], strict=True)
            keys = [None if left_out else key for key, left_out, count in counts for _ in range(count)]
            for frame in frames:
                its_keys = pl.Series(keys[start : start + frame.height], dtype=pl.String)
                yield frame.with_columns(key=its_keys).drop_nulls("key")
                start += frame.height
