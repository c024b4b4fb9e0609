"""OpenClaw's and pi's files: transcripts and their archives, trajectory exports, and the index of sessions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_name, encodable
from claw_analytics.readers._sidecars import is_session_index
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats.openclaw._copies import Sessions
from claw_analytics.readers.formats.openclaw._folders import StateFolders, is_companion
from claw_analytics.readers.formats.openclaw._session import Conversation, is_header
from claw_analytics.readers.formats.openclaw._wrappers import is_wrapped, unwrapped
from claw_taxonomy import Trajectory


class _Read(NamedTuple):
    conversation: Conversation | None = None
    entries: list[tuple[str, dict[str, str | None]]] | None = None  # of the index of sessions

    @property
    def run(self) -> Trajectory | None:
        return self.conversation.run if self.conversation else None


def _links(entry: Any) -> dict[str, str | None]:
    return {name: as_name(as_dict(entry).get(name)) for name in ("sessionId", "spawnedBy")}


class OpenClawReader(Reader):
    formats = ("openclaw",)
    is_event_log = True
    gathers = _Read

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

    def read(self, records: Iterable[Record], source: Source) -> Iterator[_Read]:
        records = iter(records)
        first = next(records, None)
        if first and is_session_index(first.value):
            yield _Read(entries=[(encodable(key), _links(entry)) for key, entry in first.value.items()])
        elif first:
            yield from map(_Read, unwrapped(chain([first], records), source))

    def gather(self, items: Iterable[_Read], source: Source) -> Iterator[Trajectory]:
        self._sessions = Sessions.of(source)
        for conversation, entries in items:
            self._sessions.add([conversation] if conversation else [], source)
            self._sessions.add_index(entries or [])
        return iter(())

    def finish(self) -> Iterator[Trajectory]:
        return self._sessions.release() if self._sessions else iter(())
