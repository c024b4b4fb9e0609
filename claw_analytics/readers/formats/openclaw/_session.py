"""OpenClaw's entries, wherever they were stored. They are read in order, because side branches happened too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_time
from claw_analytics.readers._source import Record, Source
from claw_analytics.readers.formats.openclaw._entries import Entries
from claw_taxonomy import Trajectory

_REDACTION = re.compile(r"(?i)[<\[](?:truncated|redacted)")


@dataclass(slots=True)
class Conversation:
    """One copy of a session, or of its part between two resets."""

    run: Trajectory
    session_id: str
    forked_from: str | None  # a path or an id
    is_redacted: bool
    spawned: list[str] = field(default_factory=list)  # its subagents' session keys
    announced: dict[str, str] = field(default_factory=dict)  # their keys by session id, from completion notices


def is_header(entry: dict[str, Any]) -> bool:
    return entry.get("type") == "session" and "id" in entry


def conversations(
    records: Iterable[Record], source: Source, session_id: str | None = None, *, is_redacted: bool = False
) -> Iterator[Conversation]:
    """`session_id` names a session whose header is lost."""
    part: _Part | None = None
    for line, value in records:
        entry = as_dict(value)
        if is_header(entry):
            if part:
                yield from part.finished(source, is_redacted)
            part = _Part(entry)
            continue
        part = part or _Part({"id": session_id})
        if not entry:
            source.report(line, "line skipped: not a transcript entry")
        elif entry.get("type") == "reset":
            if part.has_steps:
                yield from part.finished(source, is_redacted)
                part = part.after(entry)
        elif not part.entries.add(entry):
            source.report(line, "line skipped: the message has no known role")
    if part:
        yield from part.finished(source, is_redacted)


class _Part:
    def __init__(self, header: dict[str, Any], number: int = 1, *, follows_a_gap: bool = False) -> None:
        self._header = header
        self._number = number
        self.entries = Entries(as_name(header.get("modelId")), follows_a_gap=follows_a_gap)

    @property
    def has_steps(self) -> bool:
        return bool(self.entries.transcript.steps)

    def after(self, reset: dict[str, Any]) -> "_Part":
        header = {**self._header, "timestamp": reset.get("timestamp"), "modelId": self.entries.configured_model}
        # With `firstKeptEntryId`, the model still sees the old conversation's end.
        return _Part(header, self._number + 1, follows_a_gap=bool(reset.get("firstKeptEntryId")))

    def finished(self, source: Source, is_redacted: bool) -> Iterator[Conversation]:
        if self._number > 1 and not self.has_steps:
            return
        if is_redacted:
            for step in self.entries.transcript.steps:
                step.incomplete |= bool(_REDACTION.search(step.text))
        session_id = as_name(self._header.get("id")) or source.name
        models = self.entries.models
        run = self.entries.transcript.trajectory(
            source,
            "openclaw",
            session_id if self._number == 1 else f"{session_id}#{self._number}",
            model=models.most_common(1)[0][0] if models else self.entries.configured_model,
            started_at=as_time(self._header.get("timestamp")),
        )
        forked_from = as_name(self._header.get("parentSession"))
        yield Conversation(run, session_id, forked_from, is_redacted, self.entries.spawned, self.entries.announced)
