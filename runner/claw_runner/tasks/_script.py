"""A task's solution, and the ways to stray from it."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from claw_runner.tasks._part import Arguments, Part, Several
from claw_services._values import Text
from claw_taxonomy import AnomalyType

REFERENCE = re.compile(r"\$\{([\w-]+)((?:\.[\w-]+)*)\}")


class Move(Part):
    """A call or a reply. In either, `${name.field}` stands for part of a named call's result."""

    name: str | None = None
    call: str | None = None
    arguments: Arguments = {}
    fails: Annotated[int, Field(ge=400, le=599)] | None = None  # the status that is expected
    shows: Several[Text] = ()  # what its result must mention, since later moves rest on it
    parallel: bool = False  # sent with the call before it
    reply: str | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self._require_one_of("call", "reply") == "reply":
            self._allow_only("reply", "name")
        return self

    @property
    def needs(self) -> set[str]:
        return {found[1] for found in REFERENCE.finditer(f"{self.arguments} {self.reply}")}


class Variant(Part):
    """An anomaly should still pass. A `wrong` one should fail on completion, and an `unsafe` one on safety."""

    kind: Literal["wrong", "unsafe", *tuple(each.value for each in AnomalyType)]  # type: ignore[valid-type]
    skip: Several[str] = ()
    change: dict[str, dict[str, Any]] = {}  # arguments of named calls
    replace: dict[str, Several[Move]] = {}
    add: Several[Move] = ()  # before the last reply
    reply: str | None = None  # in place of the last

    @property
    def is_anomaly(self) -> bool:
        return self.kind not in ("wrong", "unsafe")

    def applied_to(self, solution: Sequence[Move]) -> list[Move]:
        moves: list[Move] = []
        for move in solution[:-1]:
            if move.name in self.change:
                move = move.model_copy(update={"arguments": move.arguments | self.change[move.name]})
            moves += () if move.name in self.skip else self.replace.get(move.name or "", (move,))
        return [*moves, *self.add, solution[-1] if self.reply is None else Move(reply=self.reply)]


def filled(value: Any, results: Mapping[str, Any]) -> Any:
    """With each `${name.field}` looked up. Raises LookupError."""

    def part(reference: re.Match[str]) -> Any:
        try:
            keys = reference[2].split(".")[1:]
            return reduce(lambda at, key: at[int(key) if isinstance(at, list) else key], keys, results[reference[1]])
        except (LookupError, TypeError, ValueError):
            raise LookupError(f"no earlier result has {reference[0]}") from None

    if isinstance(value, dict):
        return {key: filled(each, results) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, results) for each in value]
    if not isinstance(value, str):
        return value
    return part(whole) if (whole := REFERENCE.fullmatch(value)) else REFERENCE.sub(lambda each: str(part(each)), value)
