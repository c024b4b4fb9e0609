"""What a reader is handed, and how it reports what it skipped."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from claw_analytics.readers._fields import encodable
from claw_taxonomy import Trajectory
from claw_taxonomy._patterns import lazy_pattern

ARCHIVE_ENDINGS = ("", ".gz", ".zst")
_EXTENSIONS = lazy_pattern(r"(\.(json|jsonl|ndjson|txt|log))?(\.(gz|zst|zstd))?$", re.IGNORECASE)


class Problem(NamedTuple):
    source_path: str
    line: int | None
    message: str


class Record(NamedTuple):
    line: int
    value: Any


def run_name(file_name: str) -> str:
    """A file's name without the extensions that say how it is stored."""
    return _EXTENSIONS.sub("", file_name, count=1) or file_name


@dataclass(slots=True)
class Source:
    path: Path
    problems: list[Problem]
    inputs: Container[Path] = ()  # every file of this analysis

    @property
    def shown_path(self) -> str:
        return encodable(str(self.path))

    @property
    def name(self) -> str:
        return run_name(encodable(self.path.name))

    def report(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(self.shown_path, line, encodable(message)))


class Reader(ABC):
    """Knows one format. An instance lasts for one analysis, so it may gather a run from several files."""

    formats: ClassVar[tuple[str, ...]]  # the names that it gives to runs, and that `--format` takes
    magic: ClassVar[bytes | None] = None  # how a binary file starts; such a reader opens `source.path` itself
    is_event_log: ClassVar[bool] = False  # whether a record is one event, so that an array of them is the same log

    def passes_over(self, source: Source) -> bool:
        """Whether the file is, by its name and place, one of this format's sidecars: neither a run nor a problem."""
        return False

    def recognises(self, head: Sequence[Any]) -> bool:
        """`head` holds the first JSON records of a file. An index may be recognised, and then give no run."""
        return False

    @abstractmethod
    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]: ...

    def finish(self) -> Iterator[Trajectory]:
        """The runs that were held back until every file had been read."""
        return iter(())
