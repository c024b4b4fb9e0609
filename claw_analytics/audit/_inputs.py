"""The runs under some paths: trace files in nested folders, and report folders and pools that are named outright."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from claw_analytics.audit._families import Case, Elsewhere, cases
from claw_analytics.audit._listing import Listing
from claw_analytics.readers._files import TraceFiles
from claw_analytics.readers._source import Problem
from claw_analytics.readers._spool import Spool
from claw_analytics.remote._url import local_path
from claw_analytics.store._folder import is_report, scan
from claw_analytics.store._rows import read_runs
from claw_datasets import _pools
from claw_taxonomy import InputError, Trajectory

StrPath = str | os.PathLike[str]
OnProgress = Callable[[int, int, int], None]  # files done, files in all, runs read
_PROBLEMS_NAMED = 5


class NoRuns(InputError):
    """There may be some later."""


def as_places(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """Paths or URLs."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return list(map(local_path, as_places(paths)))


def counted_once(trajectory_id: str, source_path: str, first_path: str) -> Problem:
    return Problem(source_path, None, f"run {trajectory_id} counted once: it is the same as one in {first_path}")


class Inputs:
    def __init__(self, paths: list[Path], *, leave_out: Collection[Path] = (), format: str | None = None) -> None:
        self.problems: list[Problem] = []
        self.listing = Listing(paths, leave_out, self.problems)
        self.files = TraceFiles(self.problems, self.listing, format)
        self._paths, self._leave_out = paths, leave_out
        self._spool = Spool()
        self._relatives: dict[str, tuple[int, list[int]]] = {}  # of a pool's runs: first step, subagents in the spool

    def afresh(self) -> "Inputs":
        """For a second reading."""
        return Inputs(self._paths, leave_out=self._leave_out, format=self.files.format)

    def runs(self, on_progress: OnProgress | None = None) -> Iterator[Trajectory]:
        """Each run once. Raises InputError at the end if there was none."""
        found = False
        for run in self._runs_in(self.listing.paths, on_progress):
            found = True
            yield run
        if not found:
            raise self.nothing_found()

    def cases(self, on_progress: OnProgress | None = None) -> Iterator[Case]:
        """The runs, ready to be judged."""
        return self._with_relatives(cases(self.runs(on_progress)))

    def cases_in(self, paths: Sequence[str], elsewhere: Elsewhere, on_progress: OnProgress | None) -> Iterator[Case]:
        """Those of some of the listed paths."""
        return self._with_relatives(cases(self._runs_in(paths, on_progress), elsewhere))

    def _runs_in(self, paths: Sequence[str], on_progress: OnProgress | None) -> Iterator[Trajectory]:
        first_seen: dict[str, str] = {}
        batches = (self._stored(path) if path.is_dir() else self.files.read(path) for path in map(Path, paths))
        for done, batch in enumerate(chain(batches, [self.files.finish()])):
            for run in batch:
                if run.key not in first_seen:
                    first_seen[run.key] = run.source_path
                    yield run
                elif not any(step.record_id for step in run.steps):  # hosts keep copies of sessions on purpose
                    self.problems.append(counted_once(run.trajectory_id, run.source_path, first_seen[run.key]))
                if on_progress:
                    on_progress(min(done, len(paths) - 1), len(paths), len(first_seen))

    def _with_relatives(self, all_cases: Iterable[Case]) -> Iterator[Case]:
        """A pool's rows bring what they need of relatives that it left out."""
        for case in all_cases:
            if case.run.key in self._relatives:
                first_step, places = self._relatives[case.run.key]
                case = replace(case, first_step=first_step, subagents=list(map(self._spool.get, places)))
            yield case

    def _pooled(self, folder: Path) -> Iterator[Trajectory]:
        for run, first_step, subagents in _pools.read_runs(folder):
            self._relatives[run.key] = first_step, [self._spool.put(tuple(steps)) for steps in subagents]
            yield run

    def _stored(self, folder: Path) -> Iterator[Trajectory]:
        if _pools.is_pool(folder):
            return self._pooled(folder)
        self.problems.extend(Problem(*row) for row in scan(folder, "problems").collect().iter_rows())
        return read_runs(folder)

    def nothing_found(self) -> NoRuns:
        where, paths = ", ".join(map(str, self._paths)) or "no path", self.listing.paths
        kinds = Counter(Path(path).suffix or "no extension" for path in paths).most_common(_PROBLEMS_NAMED)
        found = f"{len(paths)} file(s): {', '.join(f'{n} {kind}' for kind, n in kinds)}" if kinds else "no files"
        lines = [f"no readable trace in {where}, which holds {found}"]
        lines += [
            f"  {path}{f', line {line}' if line else ''}: {message}"
            for path, line, message in self.problems[:_PROBLEMS_NAMED]
        ]
        if len(self.problems) > _PROBLEMS_NAMED:
            lines.append(f"  and {len(self.problems) - _PROBLEMS_NAMED} more")
        lines += [
            f"  {path} is a {'report folder' if is_report(path) else 'pool'}, which is read only when named"
            for path in self.listing.reports_passed[:3]
        ]
        return NoRuns("\n".join([*lines, f"Formats read: {', '.join(self.files.formats)}."]))
