"""Reads one file after another, and settles what depends on several: trials, copies and runs that span files."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from claw_analytics.readers._fields import encodable
from claw_analytics.readers._harbor import Harbor, Trial
from claw_analytics.readers._opening import Opened, Opener, is_our_fault, reporting_faults
from claw_analytics.readers._plugins import Plugin, installed_plugins
from claw_analytics.readers._source import Problem, Reader, Source, run_name
from claw_analytics.readers._trial_copies import TrialCopies
from claw_taxonomy import InputError, Trajectory


class TraceFiles:
    def __init__(self, problems: list[Problem], inputs: Container[Path], format: str | None = None) -> None:
        self._inputs = inputs
        self._problems = problems
        self.format = format and format.strip().lower()
        self.opener = Opener(self.format)
        self.open: Callable[[Source], Opened] = self.opener.open  # the pipeline hands over what it has already read
        self.plugins = installed_plugins()
        own = (name for reader in self.opener.readers for name in reader.formats)
        self.formats = sorted({*own, *(plugin.name for plugin in self.plugins)})
        if self.format is not None and self.format not in self.formats:
            raise InputError(f"there is no format called {format!r}; the formats are: {', '.join(self.formats)}")
        self._sidecar_tests = [
            reader.passes_over for reader in self.opener.readers if type(reader).passes_over is not Reader.passes_over
        ]
        self._harbor = Harbor(problems)
        self._copies: Counter[tuple[str, str]] = Counter()
        self._trial_copies = TrialCopies()
        self._forced: dict[str, bool] = {}  # files read only because of --format, and whether each gave a run

    def is_in_a_trial(self, path: Path) -> bool:
        return self._harbor.trial_of(path) is not None

    def is_sidecar(self, path: Path) -> bool:
        source = Source(path, [], self._inputs)
        for passes_over in self._sidecar_tests:  # noqa: SIM110 (a generator costs more than most of the tests)
            if passes_over(source):
                return True
        return False

    def plugin_for(self, source: Source) -> Plugin | None:
        format = self.format
        return next(
            (each for each in self.plugins if each.name == format or (not format and each.recognises(source))), None
        )

    def read(self, path: Path, *, may_wait: bool = True) -> Iterator[Trajectory]:
        source = Source(path, [], self._inputs)
        trial, found = None, False
        with reporting_faults(source):
            trial = self._harbor.trial_of(path)
            formats, runs = self._runs(source)
            if trial and may_wait and self._trial_copies.must_wait(trial, path, formats):
                return
            for run in runs:
                found = True
                yield from self._settled(run)
        if trial and not found and ".jsonl" not in path.suffixes:
            self._trial_copies.set_aside(trial, source.problems)
        else:
            self._problems.extend(source.problems)
        # A reader that holds a run back may still have something to report.
        source.problems = self._problems

    def finish(self) -> Iterator[Trajectory]:
        """The runs that had to wait for the last file."""
        yield from self._held_back()
        for atif in (True, False):
            for path in self._trial_copies.next_best(atif=atif):
                yield from self.read(path, may_wait=False)
            yield from self._held_back()
        yield from self._trial_copies.last_resorts()
        fault = f"holds no run in the format {self.format}, which --format asked for"
        self._problems.extend(Problem(path, None, fault) for path, gave_one in self._forced.items() if not gave_one)
        self._problems.extend(self._trial_copies.problems())

    def _held_back(self) -> Iterator[Trajectory]:
        for reader in self.opener.readers:
            try:
                yield from chain.from_iterable(map(self._settled, reader.finish()))
            except Exception as error:
                if is_our_fault(error):
                    raise
                cause = f"some runs were not read: {type(error).__name__}: {error}"
                self._problems.append(Problem(f"({reader.formats[0]} files)", None, encodable(cause)))

    def _settled(self, run: Trajectory) -> Iterator[Trajectory]:
        if run.source_path in self._forced:
            if not run.steps:
                return
            self._forced[run.source_path] = True
        trial = self._harbor.trial_of(run.source_path)
        run.key = key_of(run, trial)
        if is_nameless(run):
            # With no id of their own, equal records in one file are repeated trials, not copies.
            self._copies[run.source_path, run.key] += 1
            if (copy := self._copies[run.source_path, run.key]) > 1:
                run.key += f"-{copy}"
        if trial:
            trial.describe(run)
        if trial is None or self._trial_copies.takes(trial, run):
            yield run

    def _runs(self, source: Source) -> tuple[Sequence[str], Iterable[Trajectory]]:
        """The formats of the reader that takes the file, and its runs."""
        if self.is_sidecar(source.path):
            return (), ()
        if plugin := self.plugin_for(source):
            return [plugin.name], plugin.read(source)
        reader, items, is_forced = self.open(source)
        if reader is None:
            return (), ()
        if is_forced:
            self._forced[source.shown_path] = False
        return reader.formats, chain.from_iterable(map(reader.gather, [items], [source]))  # not until it is asked


def is_nameless(run: Trajectory) -> bool:
    return run.trajectory_id == run_name(os.path.basename(run.source_path))  # noqa: PTH119 (once for every run)


def key_of(run: Trajectory, trial: Trial | None = None) -> str:
    """Stored labels name runs by key, so it rests only on what the source says, never on what a reader infers."""
    identity = (run.trajectory_id, run.model, run.task_id, trial.name if trial else run.trial, run.passed, run.reward)
    digest = hashlib.blake2b("\0".join(map(str, identity)).encode(), digest_size=8)
    for step in run.steps:
        digest.update(f"\0{step.tool!s}\0{step.call_id!s}\0{step.time!s}\0{step.content}".encode())
    return digest.hexdigest()
