"""A rollout's lines, gathered. What an item means often shows only in the events after it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._responses import Item, is_call, is_output, without_media
from claw_analytics.readers._source import Record, Source
from claw_analytics.readers.formats.codex._scripts import RUN_ITEMS
from claw_analytics.readers.formats.codex._tools import polled_handle

_CALL_ENDS = ("exec_command_end", "patch_apply_end", "mcp_tool_call_end")
_TOKENS = ("input_tokens", "cached_input_tokens", "output_tokens")


@dataclass(slots=True)
class Entry:
    time: datetime | None
    item: Item
    typed: bool = False  # an event says that a person sent it
    ran: list[dict[str, Any]] = field(default_factory=list)  # for a script, the records of the calls that it made
    event: dict[str, Any] = field(default_factory=dict)  # for an output, what the interface was told of the call
    usage: list[dict[str, Any]] = field(default_factory=list)


def is_script(item: Item) -> bool:
    return item.get("type") == "custom_tool_call" and item.get("name") == "exec"


def is_early_header(record: dict[str, Any]) -> bool:
    return {"id", "timestamp"} <= record.keys() <= {"id", "timestamp", "instructions", "git"}


class Rollout:
    def __init__(self) -> None:
        self.metas: list[dict[str, Any]] = []  # its own, then those of the sessions that it was copied from
        self.entries: list[Entry] = []
        self.model: str | None = None
        self.has_user_events = False
        self._has_replies = False
        self._early_prompt: str | None = None
        self._events: dict[str | None, dict[str, Any]] = {}
        self._open_scripts: dict[str | None, Entry] = {}
        self._total: dict[str, int] | None = None

    def is_followed_by(self, meta: dict[str, Any]) -> bool:
        """Whether this starts another session, as when files were joined, rather than repeating a relative's."""
        relatives = (each.get(key) for each in self.metas[:8] for key in ("id", "forked_from_id"))
        return self._has_replies and meta.get("id") not in relatives

    def add_item(self, item: Item, time: datetime | None) -> None:
        item = {key: without_media(value) if key in ("content", "output") else value for key, value in item.items()}
        entry, call_id = Entry(time, item), as_name(item.get("call_id"))
        self._has_replies |= is_call(item) or item.get("role") == "assistant"
        if is_script(item):
            self._open_scripts[call_id] = entry
        elif is_output(item):
            entry.event = self._events.pop(call_id, {})
            self._open_scripts.pop(call_id, None)
        elif item.get("role") == "user":
            entry.typed = _holds(item, self._early_prompt)
            self._early_prompt = None if entry.typed else self._early_prompt
            self._open_scripts.clear()
        elif (handle := polled_handle(item)) and handle[0] == "cell":
            self._open_scripts[call_id] = entry
        self.entries.append(entry)

    def add_event(self, event: dict[str, Any]) -> None:
        kind, item = event.get("type"), as_dict(event.get("item"))
        if kind == "token_count":
            self._count(as_dict(event.get("info")))
        elif kind == "user_message":
            self._note_typed(as_text(event.get("message")))
        elif kind in _CALL_ENDS:
            self._events[as_name(event.get("call_id"))] = _verdict(event)
        elif kind == "item_completed" and item.get("type") == "UserMessage":
            self._note_typed(next(iter(texts_of(item)), ""))
        elif kind == "item_completed" and item.get("type") in RUN_ITEMS:
            self._events[as_name(item.get("id"))] = _verdict(item)
            if self._open_scripts:
                next(reversed(self._open_scripts.values())).ran.append(item)

    def _note_typed(self, text: str) -> None:
        """The event follows its item in most versions, and comes first in some."""
        self.has_user_events = True
        latest = self.entries[-1] if self.entries else None
        if latest and not latest.typed and latest.item.get("role") == "user" and _holds(latest.item, text):
            latest.typed = True
        else:
            self._early_prompt = text

    def _count(self, info: dict[str, Any]) -> None:
        """Totals are cumulative and are repeated. A fork inherits its parent's, and a resumed session may restart."""
        reported = as_dict(info.get("total_token_usage"))
        total = {name: reported[name] for name in _TOKENS if type(reported.get(name)) is int}
        if not total or total == self._total:
            return
        growth = {name: amount - (self._total or {}).get(name, 0) for name, amount in total.items()}
        if self._total is None or min(growth.values()) < 0:
            growth = as_dict(info.get("last_token_usage")) or total
        self._total = total
        if self.entries:
            self.entries[-1].usage.append(growth)


def texts_of(message: Item) -> list[str]:
    content = message.get("content")
    parts = [{"text": content}] if isinstance(content, str) else map(as_dict, as_list(content))
    return [as_text(part["text"]) for part in parts if "text" in part]


def _holds(message: Item, text: str | None) -> bool:
    return text is not None and text.strip()[:200] in "".join(texts_of(message))


def _verdict(event: dict[str, Any]) -> dict[str, Any]:
    return {key: event[key] for key in ("status", "exit_code", "success", "result") if key in event}


def rollouts(records: Iterable[Record], source: Source) -> Iterator[Rollout]:
    rollout = Rollout()
    for line, value in records:
        record = as_dict(value)
        kind, payload, time = record.get("type"), as_dict(record.get("payload")), as_time(record.get("timestamp"))
        if kind == "session_meta" or is_early_header(record):
            meta = {"timestamp": record.get("timestamp"), **(payload or record)}
            if rollout.is_followed_by(meta):
                yield rollout
                rollout = Rollout()
            rollout.metas.append(meta)
        elif not record or (kind == "response_item" and not payload):
            source.report(line, "line skipped: not a rollout record")
        elif kind == "response_item" or (kind and "payload" not in record):
            rollout.add_item(payload or record, time)
        elif kind == "event_msg":
            rollout.add_event(payload)
        elif kind == "turn_context":
            rollout.model = as_name(payload.get("model")) or rollout.model
        elif kind == "compacted":  # its `replacement_history` only repeats earlier items
            rollout.add_item({"type": "compaction", "text": payload.get("message")}, time)
    yield rollout
