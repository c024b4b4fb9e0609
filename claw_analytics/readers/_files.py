"""Reads one file after another with the reader that recognises it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from claw_analytics.readers import _chat, _claw_eval, _openclaw
from claw_analytics.readers._foreign import foreign_format
from claw_analytics.readers._harbor import Harbor, Trial
from claw_analytics.readers._records import read_records
from claw_analytics.readers._sidecars import is_index, repeats_a_transcript
from claw_analytics.readers._source import Problem, Record, Source
from claw_taxonomy import Trajectory

_EVENT_READERS = (_openclaw.READER, _claw_eval.READER)
_READERS = (*_EVENT_READERS, _chat.READER)
_RECORDS_TO_SNIFF = 8


class TraceFiles:
    def __init__(self, problems: list[Problem], inputs: Iterable[Path] = ()) -> None:
        self._inputs = frozenset(inputs)
        self._problems = problems
        self._harbor = Harbor(problems)
        self._trials_read: set[Trial] = set()
        self._unread_in_trial: dict[Trial, list[Problem]] = {}

    def read(self, path: Path) -> Iterator[Trajectory]:
        source = Source(path, [])
        trial, found = None, False
        try:
            trial = self._harbor.trial_of(path)
            copies: Counter[str] = Counter()
            for run in () if repeats_a_transcript(path, self._inputs) else _read_file(source):
                run.key = _key(run, trial)
                copies[run.key] += 1
                if copies[run.key] > 1 and run.trajectory_id == source.name:
                    # With no id of their own, equal records in one file are repeated trials, not copies.
                    run.key += f"-{copies[run.key]}"
                if trial:
                    trial.describe(run)
                    self._trials_read.add(trial)
                found = True
                yield run
        except RecursionError:
            source.report(None, "the rest of the file was not read: JSON nested too deeply")
        except OSError as error:
            source.report(None, f"could not be read: {error.strerror}")
        if trial and not found and ".jsonl" not in path.suffixes:
            self._unread_in_trial.setdefault(trial, []).extend(source.problems)
        else:
            self._problems.extend(source.problems)

    def finish(self) -> None:
        """A trial's logs, settings and ATIF copy are worth a mention only if it gave no run."""
        for trial, problems in self._unread_in_trial.items():
            if trial not in self._trials_read:
                self._problems.extend(problems)


def _read_file(source: Source) -> Iterator[Trajectory]:
    records = _with_events_unpacked(read_records(source))
    first_records = list(islice(records, _RECORDS_TO_SNIFF))
    head = [record.value for record in first_records]
    if not head:
        return
    if name := foreign_format(head):
        source.report(None, f"skipped: there is no reader for {name}")
    elif reader := next((reader for reader in _READERS if reader.recognises(head)), None):
        yield from reader.read(chain(first_records, records), source)
    elif not is_index(head):
        source.problems.clear()
        source.report(None, "not a trace: JSON in no known trace format")


def _with_events_unpacked(records: Iterable[Record]) -> Iterator[Record]:
    """`jq -s` and most exporters turn a log of events into one array."""
    for line, value in records:
        if isinstance(value, list) and any(reader.recognises(value[:_RECORDS_TO_SNIFF]) for reader in _EVENT_READERS):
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
