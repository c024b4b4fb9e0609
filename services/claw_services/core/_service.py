"""What a service is built on."""

from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, TypeVar, get_args, get_origin, get_type_hints

from claw_services.core._operations import MARK, Operation
from claw_services.core._owner import Owner
from claw_services.core._tables import Record, Table

if TYPE_CHECKING:
    from claw_services.core._world import World

S = TypeVar("S", bound="Service")


class Service:
    """Its state is the attributes annotated `Table[...]`, and nothing else. Its docstring is shown to the agent."""

    def __init__(self, world: "World") -> None:
        self._world = world
        for attribute, kind in self.tables().items():
            setattr(self, attribute, world._table(f"{self.__class__.__name__.lower()}.{attribute}", kind))

    @property
    def now(self) -> datetime:
        return self._world.now

    @property
    def owner(self) -> Owner:
        return self._world.owner

    def other(self, kind: type[S]) -> S:
        """Every world has every service, whether or not the agent is offered it."""
        return self._world._service(kind)

    @classmethod
    def withheld(cls) -> frozenset[str]:
        """The tools that this machine cannot offer."""
        return frozenset()

    @classmethod
    @cache
    def tables(cls) -> dict[str, type[Record]]:
        return {name: get_args(hint)[0] for name, hint in get_type_hints(cls).items() if get_origin(hint) is Table}

    @classmethod
    @cache
    def operations(cls) -> dict[str, Operation]:
        members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
        marked = (each for each in members.values() if hasattr(each, MARK))
        found = (Operation(cls.__name__.lower(), method, getattr(method, MARK)) for method in marked)
        return {operation.name: operation for operation in found}

    @classmethod
    def tools(cls) -> list[Operation]:
        return [each for each in cls.operations().values() if each.effect and each.name not in cls.withheld()]
