"""The files that wrap OpenClaw's entries in something else: cold archives and trajectory exports."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text
from claw_analytics.readers._source import Record, Source
from claw_analytics.readers.formats.openclaw._session import Conversation, conversations, is_header

_RECORDS_TO_SNIFF = 30


def is_wrapped(record: dict[str, Any]) -> bool:
    return _is_cold_event(record) or _is_trajectory(record) or _is_branch(record)


def unwrapped(records: Iterable[Record], source: Source, session_id: str | None = None) -> Iterator[Conversation]:
    """The conversations in a transcript, whether it is plain or wrapped."""
    records = iter(records)
    first_records = list(islice(records, _RECORDS_TO_SNIFF))
    head: Sequence[dict[str, Any]] = [as_dict(value) for _, value in first_records]
    records = chain(first_records, records)
    if any(map(_is_cold_event, head)):
        session_id = session_id or as_name(head[0].get("sessionId"))
        return conversations(_cold_entries(records, source), source, session_id)
    if any(map(_is_trajectory, head)):
        return conversations(_exported_entries(records), source, is_redacted=True)
    if any(map(_is_branch, head)):
        return conversations(_branch_entries(records), source, is_redacted=True)
    return conversations(records, source, session_id)


def parsed_entry(line: int, text: Any, source: Source) -> Iterator[Record]:
    """The entry that a row holds as JSON, unless it is damaged."""
    try:
        yield Record(line, json.loads(text, strict=False))
    except (ValueError, TypeError, RecursionError):
        source.report(line, "entry skipped: not valid JSON")


def _is_cold_event(record: dict[str, Any]) -> bool:
    return record.get("kind") == "event" and "event_json" in as_dict(record.get("row"))


def _is_trajectory(record: dict[str, Any]) -> bool:
    return record.get("traceSchema") == "openclaw-trajectory"


def _is_branch(record: dict[str, Any]) -> bool:
    return is_header(as_dict(record.get("header"))) and isinstance(record.get("entries"), list)


def _cold_entries(records: Iterable[Record], source: Source) -> Iterator[Record]:
    rows: list[tuple[int, int, Any]] = []
    for line, value in records:
        if as_dict(value).get("kind") == "event":
            row = as_dict(value.get("row"))
            seq = row["seq"] if type(row.get("seq")) is int else rows[-1][0] if rows else 0
            rows.append((seq, line, row.get("event_json")))
    for _, line, text in sorted(rows, key=lambda row: row[0]):
        yield from parsed_entry(line, text, source)


def _exported_entries(records: Iterable[Record]) -> Iterator[Record]:
    """A call is there up to three times, so only the transcript's messages are taken."""
    session_id: str | None = ""
    for line, value in records:
        event = as_dict(value)
        kind, data = as_text(event.get("type")), as_dict(event.get("data"))
        if event.get("source") != "transcript" or kind == "tool.call":
            continue
        named = as_name(event.get("sessionId"))
        if session_id == "" or named not in (None, session_id):
            session_id = named
            yield Record(line, {"type": "session", "id": session_id})
        kind = kind.removeprefix("session.") if kind.startswith("session.") else "message" if "message" in data else ""
        yield Record(line, {**data, "type": kind, "id": event.get("entryId"), "timestamp": event.get("ts")})


def _branch_entries(records: Iterable[Record]) -> Iterator[Record]:
    for line, value in records:
        branch = as_dict(value)
        yield from (Record(line, entry) for entry in (branch.get("header"), *as_list(branch.get("entries"))))
