"""OpenClaw's entries, wherever they were stored. They are read in order, because side branches happened too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._source import Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.openclaw._background import BackgroundCommands
from claw_taxonomy import Kind, Speaker, Step, Trajectory

_RUNTIME_MODELS = ("delivery-mirror", "gateway-injected")
_RUNTIME_OPENINGS = ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "[Subagent Context]", "[OpenClaw heartbeat poll]")
_SILENCE = "NO_REPLY"
_BOOTSTRAP = "openclaw:bootstrap-context"
_ANNOUNCEMENT = re.compile(r"\nsource: subagent\nsession_key: (\S+)\nsession_id: (\S+)\n")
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
        elif not part.add(entry):
            source.report(line, "line skipped: the message has no known role")
    if part:
        yield from part.finished(source, is_redacted)


class _Part:
    def __init__(self, header: dict[str, Any], number: int = 1) -> None:
        self._header = header
        self._number = number
        self._transcript = Transcript()
        self._background = BackgroundCommands(self._transcript.steps)
        self._configured_model = as_name(header.get("modelId"))
        self._models: Counter[str] = Counter()
        self._messages = 0
        self._latest_input: Step | None = None
        self._next_input_has_gap = False
        self._context_came_first = False
        self._wait: Step | None = None  # the result of a yield, until something wakes the agent
        self._unanswered: set[int] = set()
        self._spawned: list[str] = []
        self._announced: dict[str, str] = {}

    @property
    def has_steps(self) -> bool:
        return bool(self._transcript.steps)

    def after(self, reset: dict[str, Any]) -> "_Part":
        header = {**self._header, "timestamp": reset.get("timestamp"), "modelId": self._configured_model}
        part = _Part(header, self._number + 1)
        part._next_input_has_gap = bool(reset.get("firstKeptEntryId"))  # the model still sees the old one's end
        return part

    def add(self, entry: dict[str, Any]) -> bool:
        """Returns False for a message entry that holds no message with a known role."""
        kind, message = entry.get("type"), as_dict(entry.get("message"))
        time = as_time(entry.get("timestamp")) or as_time(message.get("timestamp"))
        record_id = _record_id(entry, time)
        if kind == "message":
            self._transcript.begin_message(self._messages, time, record_id)
            self._messages += 1
            return self._add_message(message)
        self._transcript.begin_message(None, time)
        if kind in ("compaction", "branch_summary"):
            self._transcript.say(Speaker.RUNTIME, as_text(entry.get("summary")), kind=Kind.SUMMARY)
        elif kind == "custom_message":
            self._transcript.say(Speaker.RUNTIME, flatten(entry.get("content"))[0])
        elif kind == "model_change":
            self._configured_model = as_name(entry.get("modelId"))
        elif kind == "custom" and as_text(entry.get("customType")).startswith(_BOOTSTRAP):
            # The workspace's files went to the model with the request. The sign is written once the reply is done.
            if self._latest_input:
                self._latest_input.hidden_context = True
            else:
                self._context_came_first = True
        return True

    def _add_message(self, message: dict[str, Any]) -> bool:
        transcript, role = self._transcript, message.get("role")
        steps_before = len(transcript.steps)
        if role in ("branchSummary", "compactionSummary"):
            transcript.say(Speaker.RUNTIME, as_text(message.get("summary")), kind=Kind.SUMMARY)
        elif role == "bashExecution":
            transcript.say(Speaker.RUNTIME, f"$ {as_text(message.get('command'))}\n{as_text(message.get('output'))}")
        elif role == "assistant":
            self._unanswered.clear()
            self._add_reply(message)
        elif role == "user" and self._is_a_repeat(message):
            pass
        elif not add_message(transcript, message, speaker=Speaker.RUNTIME if _from_runtime(message) else None):
            return False
        elif len(transcript.steps) > steps_before:
            if transcript.steps[-1].kind is Kind.TOOL_RESULT:
                self._note_result(transcript.steps[-1], as_dict(message.get("details")))
            elif role == "user":
                self._note_input(transcript.steps[-1])
        return True

    def _is_a_repeat(self, message: dict[str, Any]) -> bool:
        """A fault in compaction has written one request a hundred thousand times."""
        text = hash(_text_of(message))
        is_repeat = text in self._unanswered
        self._unanswered.add(text)
        return is_repeat

    def _add_reply(self, message: dict[str, Any]) -> None:
        # A copy made for delivery is not a claim by the model, and must not become evidence for one either.
        if message.get("model") in _RUNTIME_MODELS:
            return
        if self._wait:
            self._wait.incomplete, self._wait = True, None  # what woke the agent was not stored
        if _text_of(message) != _SILENCE:
            add_message(self._transcript, message)
            if message.get("content") and (model := as_name(message.get("model"))):
                self._models[model] += 1
        self._transcript.count(message.get("usage"))

    def _note_input(self, step: Step) -> None:
        step.incomplete |= self._next_input_has_gap
        step.hidden_context = self._context_came_first and self._latest_input is None
        self._latest_input, self._next_input_has_gap, self._wait = step, False, None
        if step.speaker is Speaker.RUNTIME:
            self._announced.update((session_id, key) for key, session_id in _ANNOUNCEMENT.findall(step.text))

    def _note_result(self, result: Step, details: dict[str, Any]) -> None:
        self._background.follow(result, details)
        if result.tool == "sessions_spawn" and (key := as_name(details.get("childSessionKey"))):
            self._spawned.append(key)
        if details.get("status") == "yielded":
            self._wait = result

    def finished(self, source: Source, is_redacted: bool) -> Iterator[Conversation]:
        if self._number > 1 and not self.has_steps:
            return
        if is_redacted:
            for step in self._transcript.steps:
                step.incomplete |= bool(_REDACTION.search(step.text))
        session_id = as_name(self._header.get("id")) or source.name
        run = self._transcript.trajectory(
            source,
            "openclaw",
            session_id if self._number == 1 else f"{session_id}#{self._number}",
            model=self._models.most_common(1)[0][0] if self._models else self._configured_model,
            started_at=as_time(self._header.get("timestamp")),
        )
        forked_from = as_name(self._header.get("parentSession"))
        yield Conversation(run, session_id, forked_from, is_redacted, self._spawned, self._announced)


def _record_id(entry: dict[str, Any], time: datetime | None) -> str | None:
    """An entry's id is short, and unique only within its file."""
    entry_id = as_name(entry.get("id"))
    return f"{entry_id}@{time.isoformat()}" if entry_id and time else None


def _text_of(message: dict[str, Any]) -> str:
    return flatten(message.get("content"))[0].strip()


def _from_runtime(message: dict[str, Any]) -> bool:
    if message.get("role") != "user":
        return message.get("role") == "custom"
    if as_dict(message.get("provenance")).get("kind") in ("inter_session", "internal_system"):
        return True
    # The gateway may put a time stamp before the marker.
    start = _text_of(message)[:100]
    return any(opening in start for opening in _RUNTIME_OPENINGS)
