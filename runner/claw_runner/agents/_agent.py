"""What the loop needs of an agent."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from claw_runner.trial._trial import Message

if TYPE_CHECKING:
    from claw_runner.trial._episode import Episode

Respond = Callable[[list[Message], list[dict[str, Any]]], Any]  # from messages and tools to the next message


class Agent(NamedTuple):
    name: str
    start: "Callable[[Episode], Respond]"  # once for each trial
