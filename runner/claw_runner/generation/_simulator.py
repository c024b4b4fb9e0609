"""What writes a world's events and its tasks."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from random import Random
from typing import Any, NamedTuple, Protocol

from claw_runner.generation._draft import Draft
from claw_runner.generation._scene import Scene, Setting
from claw_services._values import Model


class Story(Model):
    """What a simulator remembers of a storyline. No agent sees it."""

    family: str
    facts: dict[str, Any]
    by_model: bool = False
    records: tuple[tuple[str, str], ...] = ()  # the table and id of each that it made or changed


class Beat(NamedTuple):
    """Something brief, beside the storyline."""

    time: datetime
    play: Callable[[Scene], None]


class Simulator(Protocol):
    """A method raises `Misstep` for an attempt that failed. `setbacks` are the causes of the attempts before it."""

    name: str

    def storyline(self, scene: Scene, family: str, setbacks: Sequence[str]) -> Story:
        """Plays one out, within three working days."""

    def noise(self, setting: Setting, days: Sequence[date], random: Random) -> list[Beat]:
        """One round of it, over those days."""

    def task(self, scene: Scene, story: Story, setbacks: Sequence[str]) -> Draft:
        """Plays the latest signals, and writes the task that they and the storyline give."""
