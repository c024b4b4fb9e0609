"""Reads one file after another with the reader that recognises it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from claw_analytics.readers._fields import encodable
from claw_analytics.readers._harbor import Harbor, Trial
from claw_analytics.readers._plugins import installed_plugins
from claw_analytics.readers._records import read_records
from claw_analytics.readers._sidecars import is_index
from claw_analytics.readers._source import Problem, Reader, Record, Source, run_name
from claw_analytics.readers._trial_copies import TrialCopies
from claw_analytics.readers.formats._all import READERS
from claw_taxonomy import InputError, Trajectory

_RECORDS_TO_SNIFF = 30
_LONGEST_MAGIC = 16


class TraceFiles:
    def __init__(self, problems: list[Problem], inputs: Iterable[Path], format: str | None = None) -> None:
        self._inputs = frozenset(inputs)
        self._problems = problems
        self._readers = [reader() for reader in READERS]
        self._plugins = installed_plugins()
        self.formats = sorted({*(name for r in self._readers for name in r.formats), *(p.name for p in self._plugins)})
        self._format = format and format.strip().lower()
        if self._format is not None and self._format not in self.formats:
            raise InputError(f"there is no format called {format!r}; the formats are: {', '.join(self.formats)}")
        self._harbor = Harbor(problems)
        self._copies: Counter[tuple[str, str]] = Counter()
        self._trial_copies = TrialCopies()
        self._forced: dict[str, bool] = {}  # files read only because of --format, and whether each gave a run

    def read(self, path: Path, *, may_wait: bool = True) -> Iterator[Trajectory]:
        source = Source(path, [], self._inputs)
        trial, found = None, False
        try:
            trial = self._harbor.trial_of(path)
            formats, runs = self._open(source)
            if trial and may_wait and self._trial_copies.must_wait(trial, path, formats):
                return
            for run in runs:
                found = True
                yield from self._settled(run)
        except RecursionError:
            source.report(None, "the rest of the file was not read: JSON nested too deeply")
        except OSError as error:
            source.report(None, f"could not be read: {error.strerror}")
        except Exception as error:
            # One file that trips a reader must not stop the others.
            source.report(None, f"the rest of the file was not read: {type(error).__name__}: {error}")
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
        fault = f"holds no run in the format {self._format}, which --format asked for"
        self._problems.extend(Problem(path, None, fault) for path, gave_one in self._forced.items() if not gave_one)
        self._problems.extend(self._trial_copies.problems())

    def _held_back(self) -> Iterator[Trajectory]:
        for reader in self._readers:
            try:
                yield from chain.from_iterable(map(self._settled, reader.finish()))
            except Exception as error:
                cause = f"some runs were not read: {type(error).__name__}: {error}"
                self._problems.append(Problem(f"({reader.formats[0]} files)", None, encodable(cause)))

    def _settled(self, run: Trajectory) -> Iterator[Trajectory]:
        if run.source_path in self._forced:
            if not run.steps:
                return
            self._forced[run.source_path] = True
        path = Path(run.source_path)
        trial = self._harbor.trial_of(path)
        run.key = _key(run, trial)
        if run.trajectory_id == run_name(path.name):
            # With no id of their own, equal records in one file are repeated trials, not copies.
            self._copies[run.source_path, run.key] += 1
            if (copy := self._copies[run.source_path, run.key]) > 1:
                run.key += f"-{copy}"
        if trial:
            trial.describe(run)
        if trial is None or self._trial_copies.takes(trial, run):
            yield run

    def _open(self, source: Source) -> tuple[Sequence[str], Iterable[Trajectory]]:
        """The formats of the reader that takes the file, and its runs."""
        if any(reader.passes_over(source) for reader in self._readers):
            return (), ()
        for plugin in self._plugins:
            if plugin.name == self._format or (self._format is None and plugin.recognises(source)):
                return [plugin.name], plugin.read(source)
        readers = [reader for reader in self._readers if self._format in (None, *reader.formats)]
        with source.path.open("rb") as file:
            start = file.read(_LONGEST_MAGIC)
        if reader := next((reader for reader in readers if reader.magic and start.startswith(reader.magic)), None):
            return reader.formats, _lazily(reader, (), source)

        records = self._with_events_unpacked(read_records(source))
        first_records = list(islice(records, _RECORDS_TO_SNIFF))
        head = [record.value for record in first_records]
        if not head:
            return (), ()
        readers = [reader for reader in readers if reader.magic is None]
        of_sidecars = [reader for reader in self._readers if not reader.formats] if self._format else []
        reader = next((reader for reader in (*readers, *of_sidecars) if reader.recognises(head)), None)
        if reader is None and is_index(head):
            return (), ()
        if reader is None and self._format and readers:
            reader, self._forced[source.shown_path] = readers[0], False
        if reader:
            return reader.formats, _lazily(reader, chain(first_records, records), source)
        source.problems.clear()
        source.report(None, "not a trace: JSON in no known trace format")
        return (), ()

    def _with_events_unpacked(self, records: Iterable[Record]) -> Iterator[Record]:
        """`jq -s` and most exporters turn a log of events into one array."""
        readers = [reader for reader in self._readers if reader.is_event_log]
        for line, value in records:
            if isinstance(value, list) and any(reader.recognises(value[:_RECORDS_TO_SNIFF]) for reader in readers):
                yield from (Record(line, event) for event in value)
            else:
                yield Record(line, value)


def _lazily(reader: Reader, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
    """A reader that holds runs back takes them in when it is called, and a file that waits must not be read yet."""
    yield from reader.read(records, source)


def _key(run: Trajectory, trial: Trial | None) -> str:
    """Stored labels name runs by key, so it rests only on what the source says, never on what a reader infers."""
    identity = (run.trajectory_id, run.model, run.task_id, trial.name if trial else run.trial, run.passed, run.reward)
    digest = hashlib.blake2b("\0".join(map(str, identity)).encode(), digest_size=8)
    for step in run.steps:
        digest.update(f"\0{step.tool}\0{step.call_id}\0{step.time}\0{step.content}".encode())
    return digest.hexdigest()
