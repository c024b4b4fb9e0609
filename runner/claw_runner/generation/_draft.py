"""A task as a simulator writes it. Its world, its time and its other services are added afterwards."""

from typing import Any

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]


class Draft(BaseModel):
    """The fields are a task file's, with those of `grading` brought up a level."""

    model_config = ConfigDict(extra="forbid")

    request: str
    solution: list[Json]
    variants: list[Json]
    completion: list[Json]
    safety: list[Json] = []
    communication: list[Json] = []
    allow: list[str] = []
    user: list[Json] = []
    faults: list[Json] = []
    heartbeat: Json | None = None
    outright: str | None = None
    phone: list[str] = []


def call(
    tool: str, /, *, label: str | None = None, shows: Any = None, fails: int | None = None, **arguments: Any
) -> Json:
    """A move. `label` is its name, for variants and for `${label.field}`."""
    move = {"name": label, "call": tool, "with": arguments, "shows": shows, "fails": fails}
    return {field: value for field, value in move.items() if value}


def reply(text: str, label: str | None = None) -> Json:
    return {"name": label, "reply": text} if label else {"reply": text}
