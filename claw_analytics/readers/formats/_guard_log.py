"""What `claw-analyze serve` records: a file for each conversation, and one for each day's spans."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_time
from claw_analytics.readers._messages import add_message, declare_tools
from claw_analytics.readers._per_folder import PerFolder
from claw_analytics.readers._responses import Items, is_item
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats._otel import OpenTelemetryReader
from claw_analytics.readers.spans._span import Span
from claw_taxonomy import Trajectory

VERSION_KEY, VERSION = "claw-guard", 1  # how each line begins
MARKER = "claw-guard.json"
_OPENING = f'{{"{VERSION_KEY}":'.encode()


def whole_lines(source: Source) -> Iterator[Record]:
    """A line that has no end yet is being written, or was cut by a kill. Either way it was never acknowledged."""
    with source.open() as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n"):
                return
            try:
                yield Record(number, json.loads(line))
            except (ValueError, RecursionError):
                source.report(number, "line skipped: not valid JSON")


def entries(records: Iterable[Record], source: Source) -> Iterator[Record]:
    """The lines that this release can read."""
    for record in records:
        version = as_dict(record.value).get(VERSION_KEY)
        if not isinstance(version, int):
            source.report(record.line, "line skipped: not an entry of a guard's record")
        elif version > VERSION:
            source.report(record.line, f"the record has format version {version}; upgrade claw-analytics to read it")
            return
        else:
            yield record


class _Run:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._transcript = Transcript()
        self._items = Items(self._transcript)
        self._n_messages = 0
        self._model: str | None = None

    def add(self, entry: dict[str, Any], line: int) -> None:
        """A message that was only checked never happened, and gives no step."""
        transcript, time = self._transcript, as_time(entry.get("time"))
        declare_tools(transcript, entry.get("tools"))
        for message in map(as_dict, as_list(entry.get("observed"))):
            if "role" not in message or is_item(message):
                is_known = self._items.add(message, self._n_messages, time)
            else:
                self._items.open_message = None
                transcript.begin_message(self._n_messages, time)
                is_known = add_message(transcript, message)
            if not is_known:
                self._source.report(line, f"message {self._n_messages} skipped: it has no known role")
            transcript.count(message.get("usage"))
            self._model = as_name(message.get("model"), self._model)
            self._n_messages += 1

    def trajectory(self, name: str | None) -> Trajectory:
        return self._transcript.trajectory(self._source, "guard-log", name, model=self._model)


class _Read(NamedTuple):
    run: Trajectory | None = None
    span: Span | None = None


class GuardLogReader(Reader):
    formats = ("guard-log",)
    gathers = _Read

    def __init__(self) -> None:
        self._spans = OpenTelemetryReader()
        self._is_in_a_record = PerFolder(_is_part_of_a_record)

    def passes_over(self, source: Source) -> bool:
        path, name = source.path, source.path.name
        if name in (MARKER, ".gitignore"):
            return path.with_name(MARKER).exists()
        return name.endswith(".jsonl", 1) and self._is_in_a_record.around(source) and not _has_a_line(path)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(isinstance(as_dict(value).get(VERSION_KEY), int) and "time" in value for value in head)

    def read(self, records: Iterable[Record], source: Source) -> Iterator[_Read]:
        with source.open() as file:
            is_as_written = file.read(len(_OPENING)) == _OPENING
        if is_as_written:  # not compressed or reformatted, so a server may be adding to it
            source.problems.clear()
            records = whole_lines(source)
        runs: dict[str | None, _Run] = {}
        for record in (lines := entries(records, source)):
            if "resourceSpans" in record.value:
                yield from (_Read(span=span) for span in self._spans.read(chain([record], lines), source))
                break
            name = as_name(record.value.get("conversation"))
            if name not in runs:
                runs[name] = _Run(source)
            runs[name].add(record.value, record.line)
        yield from (_Read(run.trajectory(name)) for name, run in runs.items())

    def gather(self, items: Iterable[_Read], source: Source) -> Iterator[Trajectory]:
        for are_spans, group in groupby(items, key=lambda item: item.span is not None):
            if are_spans:
                yield from self._spans.gather((item.span for item in group if item.span), source)
            else:
                yield from (item.run for item in group if item.run)

    def finish(self) -> Iterator[Trajectory]:
        return self._spans.finish()


def _is_part_of_a_record(folder: Path, _: Container[Path]) -> bool:
    return folder.name in ("conversations", "spans") and folder.with_name(MARKER).exists()


def _has_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline().endswith(b"\n")
