"""The plain record that every tracing format is read into."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from claw_analytics.readers._source import Source
from claw_taxonomy import Kind, Speaker

_NO_TIME = datetime.min.replace(tzinfo=UTC)


class Role(Enum):
    MODEL = auto()
    TOOL = auto()
    AGENT = auto()
    ASIDE = auto()  # a guardrail or an evaluator: its model calls are no part of the conversation
    OTHER = auto()


class Part(NamedTuple):
    """One piece of a message, before it is known whether an earlier span has already shown it."""

    speaker: Speaker
    kind: Kind
    text: str = ""  # for a call, its arguments
    tool: str | None = None
    call_id: str | None = None
    failed: bool = False
    incomplete: bool = False


@dataclass(slots=True, kw_only=True, eq=False)
class Span:
    source: Source
    trace_id: str
    span_id: str
    parent_id: str | None = None
    conversation_id: str | None = None
    role: Role = Role.OTHER
    start: datetime | None = None
    end: datetime | None = None
    error: str | None = None  # None unless it failed; empty if it failed without a word
    inputs: list[Part] = field(default_factory=list)
    outputs: list[Part] = field(default_factory=list)
    # Of a model call.
    model: str | None = None
    response_id: str | None = None
    usage: dict[str, Any] = field(default_factory=dict)  # as `Transcript.count` takes it
    cost: float | None = None
    # Of a tool call.
    call: Part | None = None
    result: Part | None = None

    @property
    def period(self) -> tuple[datetime, datetime]:
        start = self.start or _NO_TIME
        return start, self.end or start
