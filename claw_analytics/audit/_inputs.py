"""The runs under some paths: trace files in nested folders, and report folders and pools that are named outright."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from claw_analytics.audit._families import Case, cases
from claw_analytics.readers._files import TraceFiles
from claw_analytics.readers._source import Problem, Source
from claw_analytics.readers._spool import Spool
from claw_analytics.store._folder import check_report, is_report, scan
from claw_analytics.store._rows import read_runs
from claw_datasets import _pools
from claw_datasets._hub import local_copy
from claw_datasets._openclawbench_release import release_files
from claw_detectors.evidence._model import is_model
from claw_detectors.lora._manifest import is_adapter
from claw_taxonomy import InputError, Trajectory

StrPath = str | os.PathLike[str]
OnProgress = Callable[[int, int, int], None]  # files done, files in all, runs read
_NEVER_TRACES = frozenset([".git", "node_modules", "__pycache__"])
_BESIDE_A_RELEASE = ("README.md", "LICENSE", ".gitattributes", ".cache")
_PROBLEMS_NAMED = 5


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


class Inputs:
    def __init__(self, paths: list[Path], *, leave_out: Collection[Path] = (), format: str | None = None) -> None:
        self.problems: list[Problem] = []
        self._paths = paths
        self._visited = {path.resolve() for path in leave_out}
        self._reports_passed: list[Path] = []
        self._spool = Spool()
        self._relatives: dict[str, tuple[int, list[int]]] = {}  # of a pool's runs: first step, subagents in the spool
        self._entries = [entry for path in paths for entry in self._named(local_copy(path))]
        self._files = TraceFiles(self.problems, frozenset(self._entries), format)

    def runs(self, on_progress: OnProgress | None = None) -> Iterator[Trajectory]:
        """Each run once. Raises InputError at the end if there was none."""
        first_seen: dict[str, str] = {}
        batches = (self._stored(entry) if entry.is_dir() else self._files.read(entry) for entry in self._entries)
        for done, batch in enumerate(chain(batches, [self._files.finish()])):
            for run in batch:
                if run.key not in first_seen:
                    first_seen[run.key] = run.source_path
                    yield run
                elif not any(step.record_id for step in run.steps):  # hosts keep copies of sessions on purpose
                    message = f"run {run.trajectory_id} counted once: it is the same as one in {first_seen[run.key]}"
                    self.problems.append(Problem(run.source_path, None, message))
                if on_progress:
                    on_progress(min(done, len(self._entries) - 1), len(self._entries), len(first_seen))
        if not first_seen:
            raise InputError(self._what_was_found())

    def cases(self, on_progress: OnProgress | None = None) -> Iterator[Case]:
        """The runs, ready to be judged. A pool's rows bring what they need of relatives that it left out."""
        for case in cases(self.runs(on_progress)):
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

    def _named(self, path: Path) -> Iterator[Path]:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if path.is_dir() and is_report(path):
            check_report(path)
            yield path
        elif _pools.is_pool(path):
            _pools.check_pool(path)
            yield path
        else:
            if release := release_files(path):
                # These hold the runs, even where one of them is also named as the labels.
                self._visited -= {each.resolve() for file in release.values() for each in (file, file.parent)}
                self._visited |= {(path / name).resolve() for name in _BESIDE_A_RELEASE}
            yield from self._walk(path)

    def _walk(self, root: Path) -> Iterator[Path]:
        pending = [root]
        while pending:
            path = pending.pop()
            try:
                if (real := path.resolve(strict=True)) in self._visited:
                    continue
                self._visited.add(real)
                if path.is_file():
                    if path == root or not (path.name == ".DS_Store" or path.name.startswith("._")):
                        yield path
                elif not path.is_dir():
                    Source(path, self.problems).report(None, "skipped: not a regular file")
                elif is_model(path) or is_adapter(path):
                    continue
                elif is_report(path) or _pools.is_pool(path):
                    self._reports_passed.append(path)
                elif path == root or not (path.name in _NEVER_TRACES or (path / "pyvenv.cfg").exists()):
                    pending.extend(sorted(path.iterdir(), reverse=True))
            except (OSError, RuntimeError) as error:
                Source(path, self.problems).report(None, f"could not be read: {getattr(error, 'strerror', error)}")

    def _what_was_found(self) -> str:
        where = ", ".join(map(str, self._paths)) or "no path"
        kinds = Counter(entry.suffix or "no extension" for entry in self._entries).most_common(_PROBLEMS_NAMED)
        found = (
            f"{len(self._entries)} file(s): {', '.join(f'{n} {kind}' for kind, n in kinds)}" if kinds else "no files"
        )
        lines = [f"no readable trace in {where}, which holds {found}"]
        lines += [
            f"  {path}{f', line {line}' if line else ''}: {message}"
            for path, line, message in self.problems[:_PROBLEMS_NAMED]
        ]
        if len(self.problems) > _PROBLEMS_NAMED:
            lines.append(f"  and {len(self.problems) - _PROBLEMS_NAMED} more")
        lines += [
            f"  {path} is a {'report folder' if is_report(path) else 'pool'}, which is read only when named"
            for path in self._reports_passed[:3]
        ]
        return "\n".join([*lines, f"Formats read: {', '.join(self._files.formats)}."])
