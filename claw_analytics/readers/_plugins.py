"""Readers that other packages register. They convert a file to chat records, so they need nothing private."""

from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points

from claw_analytics.readers._source import Source
from claw_analytics.readers.formats.chat._reader import chat_run
from claw_taxonomy import InputError, Trajectory

GROUP = "claw_analytics.readers"


class Plugin:
    def __init__(self, entry_point: EntryPoint) -> None:
        self.name = entry_point.name
        try:
            self._reader = entry_point.load()
        except Exception as error:
            raise InputError(
                f"the reader {self.name!r} could not be loaded: {type(error).__name__}: {error}"
            ) from error

    def recognises(self, source: Source) -> bool:
        try:
            return bool(self._reader.recognises(source.path))
        except Exception as error:
            source.report(None, f"the reader {self.name!r} failed to examine it: {type(error).__name__}: {error}")
            return False

    def read(self, source: Source) -> Iterator[Trajectory]:
        for record in self._reader.read(source.path):
            if run := chat_run(record, source, None):
                run.format = self.name
                yield run


def installed_plugins() -> list[Plugin]:
    return [Plugin(each) for each in sorted(entry_points(group=GROUP), key=lambda each: each.name)]
