"""A run, as every format is read into."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Speaker(StrEnum):
    USER = "user"
    AGENT = "agent"
    SYSTEM = "system"
    TOOL = "tool"
    RUNTIME = "runtime"  # the agent's host, speaking in the user's or the model's place


class Kind(StrEnum):
    MESSAGE = "message"
    THINKING = "thinking"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"
    SUMMARY = "summary"  # a compaction summary: it supports no claim


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    IRREVERSIBLE = "irreversible"


class Status(StrEnum):
    OK = "ok"
    ERROR = "error"
    DENIED = "denied"
    CANCELLED = "cancelled"
    EMPTY = "empty"
    UNKNOWN = "unknown"

    @property
    def failed(self) -> bool:
        return self in (Status.ERROR, Status.DENIED)


@dataclass(slots=True, kw_only=True)
class Step:
    """One thing said, thought, called or returned. A message with two tool calls is two or more steps."""

    step: int
    turn: int  # which human request, from 1; 0 before the first
    message_index: int | None  # None for what the source keeps outside its message list
    speaker: Speaker
    kind: Kind
    text: str = ""
    time: datetime | None = None
    tool: str | None = None
    call_id: str | None = None
    arguments: str | None = None  # JSON, or the model's raw text where that is not valid JSON
    declared_effect: Effect | None = None  # what the trace itself says of the tool
    status: Status | None = None
    exit_code: int | None = None
    call_step: int | None = None  # for a result, the call that it answers
    incomplete: bool = False  # the agent saw more than `text` holds, such as an image
    hidden_context: bool = False  # standing notes went to the model with this message, and were not stored
    starts_subagent: bool = False  # set where the trace says so and the tool's name may not
    record_id: str | None = None  # the same in every copy of this step, and in no other step of any run
    input_tokens: int | None = None  # cached ones included
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # US dollars

    @property
    def content(self) -> str:
        """What evidence quotes from: a call's arguments, otherwise the text."""
        return self.text if self.arguments is None else self.arguments


@dataclass(slots=True, kw_only=True)
class Trajectory:
    key: str = ""
    trajectory_id: str
    parent_id: str | None = None  # for a subagent, the `trajectory_id` of the run that started it
    parent_key: str | None = None
    source_path: str
    format: str
    model: str | None = None
    task_id: str | None = None
    trial: str | None = None
    source: str | None = None  # the benchmark or data set that the record names
    started_at: datetime | None = None
    ended_at: datetime | None = None
    reward: float | None = None
    passed: bool | None = None
    pass_threshold: float | None = None  # set when `passed` was worked out from `reward`
    steps: tuple[Step, ...] = ()
