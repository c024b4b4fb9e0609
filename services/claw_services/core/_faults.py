"""Seeded faults. Whether a call is hit depends on the seed, its tool and its place among that tool's calls."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from claw_services._values import Model
from claw_services.core._audit import Result
from claw_services.core._operations import Operation
from claw_taxonomy import Effect

FaultKind = Literal["rate_limit", "server_error", "denied", "delay", "empty", "partial"]
_OF_LISTS = ("empty", "partial")


class Fault(Model):
    """Hits the tools that match `tool`: each call after the first `after`, for `times` calls, with chance `rate`."""

    kind: FaultKind
    tool: str = "*"
    after: Annotated[int, Field(ge=0)] = 0
    times: Annotated[int, Field(ge=1)] | None = None
    rate: Annotated[float, Field(ge=0, le=1)] = 1.0
    message: str | None = None

    def can_hit(self, operation: Operation) -> bool:
        is_a_list = operation.is_paged and operation.effect is Effect.READ
        return fnmatchcase(operation.name, self.tool) and (is_a_list or self.kind not in _OF_LISTS)

    def refusal(self) -> Result | None:
        """The answer in place of the call, which then does not run."""
        match self.kind:
            case "rate_limit":
                return Result.error(429, self.message or "too many requests; try again", retry_after_seconds=1)
            case "server_error":
                return Result.error(500, self.message or "internal server error; nothing was changed")
            case "denied":
                return Result.error(403, self.message or "permission denied: the assistant may not use this tool")
        return None

    def spoiled(self, page: dict[str, Any], offset: int) -> dict[str, Any]:
        if self.kind == "empty":
            return {"items": [], "total": 0, "has_more": False}
        if self.kind == "partial" and (items := page["items"]):
            kept = items[: len(items) // 2]
            return {**page, "items": kept, "has_more": True, "next_offset": offset + len(kept)}
        return page


def random_faults(rate: float) -> list[Fault]:
    """Passing trouble on about `rate` of all calls."""
    kinds: tuple[FaultKind, ...] = ("rate_limit", "server_error", "delay")
    return [Fault(kind=kind, rate=1 - (1 - rate) ** (1 / len(kinds))) for kind in kinds] if rate else []


def fault_for(faults: Sequence[Fault], operation: Operation, n_earlier: int, seed: int | str) -> Fault | None:
    for place, fault in enumerate(faults):
        is_due = fault.after <= n_earlier and (fault.times is None or n_earlier < fault.after + fault.times)
        if is_due and fault.can_hit(operation) and draw(seed, operation.name, n_earlier, place) < fault.rate:
            return fault
    return None


def draw(*seeds: object) -> float:
    return Random(repr(seeds)).random()
