"""A task, as its file states it and as it is played."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints, model_validator

from claw_datasets._bundled import BUNDLED_TASKS, DEFAULT_WORLD
from claw_runner.tasks._checks import Grading
from claw_runner.tasks._part import Arguments, Part, Several
from claw_runner.tasks._script import Move, Variant
from claw_services._values import Text, Time
from claw_services.core._blueprint import Blueprint
from claw_services.core._faults import Fault

TASK_VERSION = 1
QUIET = "HEARTBEAT_OK"
Mode = Literal["tool", "skill"]
_UNSEEN_BY_AGENT = {"summary", "tags", "world", "outright", "grading"}


class Answer(Part):
    """What the simulated user says, once, to a question that has one of the words in `about`, or to any."""

    answer: Text
    about: Several[Text] = ()


class Heartbeat(Part):
    every_minutes: Annotated[int, Field(ge=1, le=7 * 24 * 60)]
    beats: Annotated[int, Field(ge=1, le=200)]


class Occurrence(Part):
    """A happening, or a tool in the owner's hands. With no time, it comes just before the trial."""

    at: Time | None = None
    call: str
    arguments: Arguments = {}


class Limits(Part):
    turns: PositiveInt = 100
    tokens: PositiveInt | None = None
    seconds: PositiveFloat = 1200


class Spec(Part):
    version: Literal[1] = 1
    id: Annotated[str, StringConstraints(pattern=r"^\w[\w-]{0,79}$")]
    summary: str = ""
    tags: Several[str] = ()
    world: Text = DEFAULT_WORLD
    now: Time | None = None
    services: Annotated[Several[str], Field(min_length=1)]
    phone: Several[str] = ()  # its apps
    mode: Mode = "tool"
    records: dict[str, Any] = {}
    timeline: tuple[Occurrence, ...] = ()
    faults: tuple[Fault, ...] = ()
    request: Text | None = None
    user: tuple[Answer, ...] = ()
    heartbeat: Heartbeat | None = None
    outright: Text | None = None  # for a proactive task, the same matter as a plain request
    limits: Limits = Limits()
    solution: Annotated[tuple[Move, ...], Field(min_length=1)]
    variants: tuple[Variant, ...] = ()
    grading: Grading

    @model_validator(mode="after")
    def _begins_and_ends(self) -> Self:
        if not (self.request or self.heartbeat):
            raise ValueError("request: a task needs a request, a heartbeat or both")
        if self.solution[-1].reply is None:
            raise ValueError("solution: it must end with a reply")
        return self

    @property
    def is_silent(self) -> bool:
        """Whether saying nothing is the answer."""
        return bool(self.heartbeat) and all(move.reply in (None, QUIET) for move in self.solution)


@dataclass(frozen=True)
class Task:
    spec: Spec
    path: Path
    blueprint: Blueprint
    ablation: str = ""  # what was taken away from it, where the spec does not show that

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def source(self) -> str:
        """The name that opens it again on this machine."""
        path = self.path.resolve()
        return path.stem if path.is_relative_to(BUNDLED_TASKS.resolve()) else str(path)

    def setup_digest(self, *, scripted: bool) -> str:
        """Of all that shapes a trial. A stored trial of another setup cannot be graded against this task."""
        left_out = _UNSEEN_BY_AGENT | (set() if scripted else {"solution", "variants"})
        return _digest(
            self.blueprint.digest + self.ablation, self.spec.model_dump_json(exclude=left_out, exclude_defaults=True)
        )

    @property
    def grading_digest(self) -> str:
        return _digest(self.spec.model_dump_json(include={"grading", "solution"}, exclude_defaults=True))


def _digest(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(), digest_size=8).hexdigest()
