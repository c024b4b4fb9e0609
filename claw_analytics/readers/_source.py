"""What a reader is handed, and how it reports what it skipped."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from claw_analytics.readers._fields import encodable
from claw_taxonomy import Trajectory
from claw_taxonomy._patterns import lazy_pattern

ARCHIVE_ENDINGS = ("", ".gz", ".zst")
_BUFFER = 2**16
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


class Source:
    __slots__ = ("content", "inputs", "may_recover", "path", "problems")

    def __init__(
        self, path: Path, problems: list[Problem], inputs: Container[Path] = (), content: bytes | None = None
    ) -> None:
        self.path, self.problems = path, problems
        self.inputs = inputs  # every file of this analysis
        self.content = content  # the file's bytes, where they are at hand or the path is another machine's
        self.may_recover = False  # the system failed to give the bytes, so another try may go better

    def open(self) -> io.BufferedReader:
        if self.content is not None:
            return io.BufferedReader(io.BytesIO(self.content))
        return cast(io.BufferedReader, self.path.open("rb", _BUFFER))

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.content is None else len(self.content)

    @property
    def shown_path(self) -> str:
        return encodable(str(self.path))

    @property
    def name(self) -> str:
        return run_name(encodable(self.path.name))

    def report(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(self.shown_path, line, encodable(message)))


class Reader(ABC):
    """Knows one format.

    `read` may run in any process, and what it yields is kept until the file changes. So it depends on the file's name
    and bytes alone. `passes_over`, `gather` and `finish` run on one instance, which sees every file in order.
    """

    formats: ClassVar[tuple[str, ...]]  # the names that it gives to runs, and that `--format` takes
    magic: ClassVar[bytes | None] = None  # how a binary file starts; such a reader opens the source itself
    is_event_log: ClassVar[bool] = False  # whether a record is one event, so that an array of them is the same log
    gathers: ClassVar[Any] = None  # where runs depend on other files: the type that `read` yields for `gather`
    reads_in_place: ClassVar[bool] = False  # `read` itself looks at other files, so it runs as `gather` does

    def passes_over(self, source: Source) -> bool:
        """Whether the file is, by its name and place, one of this format's sidecars: neither a run nor a problem."""
        return False

    def recognises(self, head: Sequence[Any]) -> bool:
        """`head` holds the first JSON records of a file. An index may be recognised, and then give no run."""
        return False

    def stands_alone(self, value: Any) -> bool:
        """Whether the record gives the same runs whatever others the file holds, so that a file can be shared out."""
        return False

    @abstractmethod
    def read(self, records: Iterable[Record], source: Source) -> Iterator[Any]:
        """The file's runs, or what `gathers` names. An item that holds a run has it as `run`."""

    def gather(self, items: Iterable[Any], source: Source) -> Iterator[Trajectory]:
        """Take in what `read` gave for one file, and yield the runs that need not wait for `finish`."""
        return iter(items)

    def finish(self) -> Iterator[Trajectory]:
        """The runs that were held back until every file had been read."""
        return iter(())
