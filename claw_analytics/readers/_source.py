"""What a reader is handed, and how it reports what it skipped."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from claw_analytics.readers._fields import encodable
from claw_taxonomy import Trajectory

ARCHIVE_ENDINGS = ("", ".gz", ".zst")
_EXTENSIONS = re.compile(r"(\.(json|jsonl|ndjson|txt|log))?(\.(gz|zst|zstd))?$", re.IGNORECASE)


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

    @property
    def shown_path(self) -> str:
        return encodable(str(self.path))

    @property
    def name(self) -> str:
        return run_name(encodable(self.path.name))

    def report(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(self.shown_path, line, encodable(message)))


class Reader(NamedTuple):
    recognises: Callable[[Sequence[Any]], bool]  # given the file's first records
    read: Callable[[Iterable[Record], Source], Iterator[Trajectory]]
