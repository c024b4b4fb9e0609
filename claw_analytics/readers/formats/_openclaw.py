"""OpenClaw and pi transcripts. Entries are read in file order, because side branches happened too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._source import ARCHIVE_ENDINGS, Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import Kind, Speaker, Trajectory

_RUNTIME_MODELS = ("delivery-mirror", "gateway-injected")
_RUNTIME_OPENINGS = ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "[Subagent Context]", "[OpenClaw heartbeat poll]")
_COMPANION = re.compile(
    r"(.+)\.(?:checkpoint\.[\w-]+\.jsonl|trajectory\.jsonl|openai\.json|jsonl\.lock|jsonl\.bak\b.*)(?:\.gz|\.zst)?$"
)
_SILENCE = "NO_REPLY"


def _is_header(entry: dict[str, Any]) -> bool:
    return entry.get("type") == "session" and "id" in entry


def _recognises(head: Sequence[Any]) -> bool:
    # The second test finds a transcript whose header line is damaged.
    return any(
        _is_header(entry) or (entry.get("type") == "message" and "parentId" in entry) for entry in map(as_dict, head)
    )


class _Session:
    def __init__(self, header: dict[str, Any]) -> None:
        self._header = header
        self._transcript = Transcript()
        self._configured_model = as_name(header.get("modelId"))
        self._models: Counter[str] = Counter()
        self._messages = 0

    def add(self, entry: dict[str, Any]) -> bool:
        """Returns False for a message entry that holds no message with a known role."""
        kind, time = entry.get("type"), as_time(entry.get("timestamp"))
        self._transcript.begin_message(None, time)
        if kind == "message":
            return self._add_message(as_dict(entry.get("message")), time)
        if kind in ("compaction", "branch_summary"):
            self._transcript.say(Speaker.RUNTIME, as_text(entry.get("summary")), kind=Kind.SUMMARY)
        elif kind == "custom_message":
            self._transcript.say(Speaker.RUNTIME, flatten(entry.get("content"))[0])
        elif kind == "model_change":
            self._configured_model = as_name(entry.get("modelId"))
        return True

    def _add_message(self, message: dict[str, Any], time: datetime | None) -> bool:
        transcript = self._transcript
        transcript.begin_message(self._messages, time or as_time(message.get("timestamp")))
        self._messages += 1
        role = message.get("role")
        if role in ("branchSummary", "compactionSummary"):
            transcript.say(Speaker.RUNTIME, as_text(message.get("summary")), kind=Kind.SUMMARY)
        elif role == "bashExecution":
            transcript.say(Speaker.RUNTIME, f"$ {as_text(message.get('command'))}\n{as_text(message.get('output'))}")
        elif role == "assistant":
            # A copy made for delivery is not a claim by the model, and must not become evidence for one either.
            if message.get("model") in _RUNTIME_MODELS or _text_of(message) == _SILENCE:
                return True
            add_message(transcript, message)
            if message.get("content") and (model := as_name(message.get("model"))):
                self._models[model] += 1
        else:
            return add_message(transcript, message, speaker=Speaker.RUNTIME if _from_runtime(message) else None)
        return True

    def trajectory(self, source: Source) -> Trajectory:
        steps = tuple(self._transcript.steps)
        times = (as_time(self._header.get("timestamp")), *(step.time for step in steps))
        return Trajectory(
            trajectory_id=as_name(self._header.get("id")) or source.name,
            source_path=source.shown_path,
            format="openclaw",
            model=self._models.most_common(1)[0][0] if self._models else self._configured_model,
            started_at=next(filter(None, times), None),
            steps=steps,
        )


def _text_of(message: dict[str, Any]) -> str:
    return flatten(message.get("content"))[0].strip()


def _from_runtime(message: dict[str, Any]) -> bool:
    if message.get("role") != "user":
        return message.get("role") == "custom"
    if as_dict(message.get("provenance")).get("kind") in ("inter_session", "internal_system"):
        return True
    # The gateway may put a time stamp before the marker.
    return any(opening in _text_of(message)[:100] for opening in _RUNTIME_OPENINGS)


def _read(records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
    session = None
    for line, value in records:
        entry = as_dict(value)
        if _is_header(entry):
            if session:
                yield session.trajectory(source)
            session = _Session(entry)
            continue
        session = session or _Session({})
        if not entry:
            source.report(line, "line skipped: not a transcript entry")
        elif not session.add(entry):
            source.report(line, "line skipped: the message has no known role")
    if session:
        yield session.trajectory(source)


class OpenClawReader(Reader):
    formats = ("openclaw",)
    is_event_log = True

    def passes_over(self, source: Source) -> bool:
        match = _COMPANION.match(source.path.name)
        copied = (source.path.with_name(f"{match[1]}.jsonl{end}") for end in ARCHIVE_ENDINGS) if match else ()
        return any(path in source.inputs for path in copied)

    def recognises(self, head: Sequence[Any]) -> bool:
        return _recognises(head)

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        return _read(records, source)


READER = OpenClawReader
