"""OpenClaw's and pi's files: transcripts and their archives, trajectory exports, and the index of sessions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from claw_analytics.readers._fields import as_dict
from claw_analytics.readers._sidecars import is_session_index
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats.openclaw._copies import Sessions
from claw_analytics.readers.formats.openclaw._folders import StateFolders, is_companion
from claw_analytics.readers.formats.openclaw._session import is_header
from claw_analytics.readers.formats.openclaw._wrappers import is_wrapped, unwrapped
from claw_taxonomy import Trajectory


class OpenClawReader(Reader):
    formats = ("openclaw",)
    is_event_log = True

    def __init__(self) -> None:
        self._state_folders = StateFolders()
        self._sessions: Sessions | None = None

    def passes_over(self, source: Source) -> bool:
        return self._state_folders.keeps_private(source) or is_companion(source)

    def recognises(self, head: Sequence[Any]) -> bool:
        # A message is enough, since the header's line may be damaged.
        return (len(head) == 1 and is_session_index(head[0])) or any(
            is_header(record) or (record.get("type") == "message" and "parentId" in record) or is_wrapped(record)
            for record in map(as_dict, head)
        )

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        self._sessions = Sessions.of(source)
        records = iter(records)
        first = next(records, None)
        if first and is_session_index(first.value):
            self._sessions.add_index(first.value.items())
        elif first:
            self._sessions.add(unwrapped(chain([first], records), source), source)
        return iter(())

    def finish(self) -> Iterator[Trajectory]:
        return self._sessions.release() if self._sessions else iter(())
