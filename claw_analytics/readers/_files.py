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
from claw_analytics.readers._source import Problem, Record, Source, run_name
from claw_analytics.readers.formats import READERS
from claw_taxonomy import InputError, Trajectory

_RECORDS_TO_SNIFF = 30
_LONGEST_MAGIC = 16
# A trial often holds one run several times. The agent's own log keeps the most, and a log of requests the least.
_AGENTS_OWN = ("openclaw", "claude-code", "codex", "swe-agent", "mini-swe-agent")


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
        self._trials_read: set[Trial] = set()
        self._second_best: dict[Trial, list[tuple[Path, bool]]] = {}  # each file, and whether it is ATIF
        self._unread_in_trial: dict[Trial, list[Problem]] = {}

    def read(self, path: Path, *, may_wait: bool = True) -> Iterator[Trajectory]:
        source = Source(path, [], self._inputs)
        trial, found = None, False
        try:
            trial = self._harbor.trial_of(path)
            formats, runs = self._open(source)
            if trial and may_wait and formats and not any(name in _AGENTS_OWN for name in formats):
                self._second_best.setdefault(trial, []).append((path, "atif" in formats))
                return
            for run in runs:
                found = True
                yield self._settled(run)
        except RecursionError:
            source.report(None, "the rest of the file was not read: JSON nested too deeply")
        except OSError as error:
            source.report(None, f"could not be read: {error.strerror}")
        except Exception as error:
            # One file that trips a reader must not stop the others.
            source.report(None, f"the rest of the file was not read: {type(error).__name__}: {error}")
        if trial and not found and ".jsonl" not in path.suffixes:
            self._unread_in_trial.setdefault(trial, []).extend(source.problems)
        else:
            self._problems.extend(source.problems)
        # A reader that holds a run back may still have something to report.
        source.problems = self._problems

    def finish(self) -> Iterator[Trajectory]:
        """The runs that had to wait for the last file."""
        yield from self._held_back()
        for wanted_atif in (True, False):
            waiting = [files for trial, files in self._second_best.items() if trial not in self._trials_read]
            for path in (path for files in waiting for path, is_atif in files if is_atif is wanted_atif):
                yield from self.read(path, may_wait=False)
            yield from self._held_back()
        # A trial's logs and settings are worth a mention only if it gave no run.
        for trial, problems in self._unread_in_trial.items():
            if trial not in self._trials_read:
                self._problems.extend(problems)

    def _held_back(self) -> Iterator[Trajectory]:
        for reader in self._readers:
            try:
                yield from map(self._settled, reader.finish())
            except Exception as error:
                cause = f"some runs were not read: {type(error).__name__}: {error}"
                self._problems.append(Problem(f"({reader.formats[0]} files)", None, encodable(cause)))

    def _settled(self, run: Trajectory) -> Trajectory:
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
            self._trials_read.add(trial)
        return run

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
            return reader.formats, reader.read((), source)

        records = self._with_events_unpacked(read_records(source))
        first_records = list(islice(records, _RECORDS_TO_SNIFF))
        head = [record.value for record in first_records]
        if not head:
            return (), ()
        readers = [reader for reader in readers if reader.magic is None]
        reader = next((reader for reader in readers if reader.recognises(head)), None)
        if reader is None and is_index(head):
            return (), ()
        if reader := reader or (readers[0] if self._format and readers else None):
            return reader.formats, reader.read(chain(first_records, records), source)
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


def _key(run: Trajectory, trial: Trial | None) -> str:
    """Stored labels name runs by key, so it rests only on what the source says, never on what a reader infers."""
    identity = (run.trajectory_id, run.model, run.task_id, trial.name if trial else run.trial, run.passed, run.reward)
    digest = hashlib.blake2b("\0".join(map(str, identity)).encode(), digest_size=8)
    for step in run.steps:
        digest.update(f"\0{step.tool}\0{step.call_id}\0{step.time}\0{step.content}".encode())
    return digest.hexdigest()
