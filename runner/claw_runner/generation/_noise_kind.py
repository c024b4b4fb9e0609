from collections.abc import Callable
from typing import NamedTuple

from claw_runner.generation._scene import Scene


class Noise(NamedTuple):
    """A kind of event that no task is about. It takes no time, and books nothing beyond its own day."""

    play: Callable[[Scene], None]
    services: tuple[str, ...] = ()  # that it uses, beyond those which every persona has
    at_work: bool = False  # only in working hours
    weight: float = 1
