"""A family of tasks: one thing to be worked out, in any persona's world."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, Literal, Self

from claw_runner.generation._draft import Draft
from claw_runner.generation._scene import Scene
from claw_services._values import Model


class Family(Model, ABC):
    """Its fields are the facts of one storyline. Its docstring says what must be worked out."""

    services: ClassVar[tuple[str, ...]]  # that it uses, beyond those which every persona has
    needs: ClassVar[Literal["history", "phone"] | None] = None  # the filters prove it of each task

    @classmethod
    @abstractmethod
    def plant(cls, scene: Scene) -> Self:
        """The storyline, which may be months old by the time of its task."""

    @abstractmethod
    def pose(self, scene: Scene) -> Draft:
        """The signals of the last hours, and the task."""

    @classmethod
    def family_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()

    @classmethod
    def category(cls) -> str:
        return cls.__module__.split(".")[-2]

    @classmethod
    def summary(cls) -> str:
        return " ".join((cls.__doc__ or "").split())
