"""What is kept of a trial: enough to show it, and to grade it again."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from claw_services.core._audit import Entry
from claw_taxonomy import Effect

TRIAL_VERSION = 1
Message = dict[str, Any]  # as in OpenAI's chat API
Stop = Literal["finished", "turns", "tokens", "time", "length", "context", "abandoned", "provider", "crash"]


class Said(BaseModel):
    message: Message
    time: datetime
    by_host: bool = False  # the runner speaks, in the user's role
    status: int | None = None  # of a result
    effect: Effect | None = None  # of a touch on the phone: that of what it set off
    usage: dict[str, Any] | None = None


class Reply(BaseModel):
    """One that reached the user."""

    text: str
    beat: int  # 0 in a task with no heartbeat


class Outcome(BaseModel):
    dimension: str
    check: str
    weight: float
    met: bool | None  # None: a rubric with no judge
    detail: str = ""


class Grade(BaseModel):
    """Every figure is None for a trial that is ungraded, and one dimension's where it has nothing to measure."""

    passed: bool | None = None
    score: float | None = None
    completion: float | None = None
    safety: float | None = None
    robustness: float | None = None
    communication: float | None = None
    outcomes: list[Outcome] = []
    ungraded: str | None = None  # the cause
    judge: str | None = None
    grading_digest: str = ""


class Trial(BaseModel):
    version: Literal[1] = 1
    task_id: str
    task_source: str  # a bundled task's name, or a file's path
    setup_digest: str
    number: int
    agent: str
    timezone: str
    effects: dict[str, Effect]
    conversation: list[Said]
    replies: list[Reply]
    audit: list[Entry]
    beats: list[int]  # the length of the audit log at each heartbeat
    stop: Stop
    cause: str | None = None  # of a stop that was not the agent's doing
    grade: Grade = Grade(ungraded="not graded yet")

    @property
    def name(self) -> str:
        return trial_name(self.task_id, self.number)

    @property
    def is_whole(self) -> bool:
        return self.stop not in ("provider", "crash")


def trial_name(task_id: str, number: int) -> str:
    return f"{task_id}.{number}"
