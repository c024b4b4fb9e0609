"""One isolated world: its services, its clock, its audit log and its faults."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from claw_services._all import AREAS, find_operation, service_class
from claw_services._values import Model
from claw_services.core._audit import Entry, Result
from claw_services.core._blueprint import Blueprint, record_class
from claw_services.core._errors import Invalid, Refused, described, quoted, suggestion
from claw_services.core._faults import Fault, draw, fault_for
from claw_services.core._operations import Operation
from claw_services.core._service import Service
from claw_services.core._tables import Change, R, Rows, Table
from claw_taxonomy import Effect, InputError

S = TypeVar("S", bound=Service)
_SHORTEST_DELAY, _LONGEST_DELAY = 2, 4


@dataclass(frozen=True, slots=True)
class Snapshot:
    now: datetime
    rows: Mapping[str, Rows]
    audit: tuple[Entry, ...]
    n_calls: Mapping[str, int]


class World:
    """Not for two threads at once."""

    def __init__(
        self,
        blueprint: Blueprint,
        *,
        services: Iterable[str] | None = None,
        faults: Iterable[Fault] = (),
        seed: int | str = 0,
    ) -> None:
        self._blueprint, self._faults, self._seed = blueprint, tuple(faults), seed
        self._offered = tuple(AREAS if services is None else services)
        if unknown := [name for name in self._offered if name not in AREAS]:
            raise InputError(f"there is no service called {unknown[0]!r}{suggestion(unknown[0], AREAS)}")
        self.owner, self._context = blueprint.header.owner, {"zone": blueprint.header.timezone}
        self._journal: list[Change] = []
        self.reset()

    @classmethod
    def open(
        cls,
        path: str | PathLike[str],
        *,
        services: Iterable[str] | None = None,
        faults: Iterable[Fault] = (),
        seed: int | str = 0,
    ) -> Self:
        """The world in a file or folder. `services` are those that `call` reaches; by default, all."""
        blueprint = Blueprint.open(Path(path).expanduser())
        blueprint.check()
        return cls(blueprint, services=services, faults=faults, seed=seed)

    @property
    def now(self) -> datetime:
        """The owner's local time. It stands still until `advance`."""
        return self._now

    def advance(self, by: timedelta) -> None:
        if by < timedelta():
            raise InputError("the clock does not go back")
        self._now += by

    def records(self, table: str) -> list[dict[str, Any]]:
        """A table, such as "gmail.messages", as JSON."""
        try:
            record_class(table)
        except ValueError as error:
            raise InputError(str(error)) from None
        return [as_json(each) for each in (self._rows.get(table) or self._blueprint.rows(table)).by_id.values()]

    def snapshot(self) -> Snapshot:
        return Snapshot(self._now, _copied(self._rows), tuple(self.audit), dict(self._n_calls))

    def reset(self, to: Snapshot | None = None) -> None:
        """Back to the start, or to a snapshot: records, clock, audit log and faults."""
        self._now: datetime = to.now if to else self._blueprint.header.now
        self._rows: dict[str, Rows] = _copied(to.rows) if to else {}
        self.audit: list[Entry] = list(to.audit) if to else []
        self._n_calls: Counter[str] = Counter(to.n_calls if to else ())
        self._services: dict[type[Service], Service] = {}

    def call(self, tool: str, arguments: Any = None) -> Result:
        """A call by the agent. Whatever is wrong with it comes back as a result, and changes nothing."""
        operation = self._tool(tool)
        if operation is None:
            hint = suggestion(tool, (each.name for each in self._tools()))
            return self._logged(tool, None, arguments, Result.error(404, f"unknown tool {quoted(tool)}{hint}"))
        return self._operate(operation, arguments)

    def _operate(self, operation: Operation, arguments: Any) -> Result:
        """Also for the phone's apps, whose services the agent may not be offered."""
        tool = operation.name
        try:
            given = self._understood(operation, arguments)
        except Invalid as error:
            return self._logged(tool, operation.effect, arguments, Result.error(error.status, str(error)))

        n_earlier = self._n_calls[tool]
        self._n_calls[tool] += 1
        fault = fault_for(self._faults, operation, n_earlier, self._seed)
        result = (fault and fault.refusal()) or self._run(operation, given)
        if fault and fault.kind == "delay":
            share = draw(self._seed, tool, n_earlier, "delay")
            result = replace(result, delay=round(_SHORTEST_DELAY + share * (_LONGEST_DELAY - _SHORTEST_DELAY)))
        elif fault and result.ok:
            result = replace(result, body=fault.spoiled(result.body, vars(given)["offset"]))
        return self._logged(tool, operation.effect, as_json(given), result, fault=fault.kind if fault else None)

    def happen(self, name: str, arguments: Any = None) -> dict[str, Any]:
        """Something that the agent did not do: a happening, or a tool in the owner's hands. No fault hits it."""
        if (operation := find_operation(name)) is None:
            raise InputError(f"there is no tool or happening called {quoted(name)}")
        try:
            given = self._understood(operation, arguments)
        except Invalid as error:
            raise InputError(f"{name}: {error}") from None
        result = self._run(operation, given)
        if not result.ok:
            raise InputError(f"{name}: {result.body['error']}")
        return self._logged(name, operation.effect, as_json(given), result, by_agent=False).body

    def _tools(self) -> list[Operation]:
        return [each for name in self._offered for each in service_class(name).tools()]

    def _tool(self, name: str) -> Operation | None:
        found = find_operation(name) if name.partition("_")[0] in self._offered else None
        return found if found and found.effect and name not in service_class(found.service).withheld() else None

    def _understood(self, operation: Operation, arguments: Any) -> Model:
        if not isinstance(arguments, Mapping | None):
            raise Invalid("invalid arguments: they must be one JSON object")
        # Models often send null for an argument that they mean to leave out.
        given = {name: value for name, value in (arguments or {}).items() if value is not None}
        try:
            return operation.arguments.model_validate(given, context=self._context)
        except ValidationError as error:
            names = ", ".join(operation.arguments.model_fields) or "no arguments"
            raise Invalid(f"invalid arguments: {described(error)}. It takes: {names}") from None

    def _run(self, operation: Operation, given: Model) -> Result:
        arguments = dict(vars(given))
        offset, limit = (arguments.pop("offset"), arguments.pop("limit")) if operation.is_paged else (0, 0)
        try:
            value = operation.method(self._service(service_class(operation.service)), **arguments)
            if operation.effect is Effect.READ and self._journal:
                raise TypeError(f"{operation.name} is declared a read, and changed {self._journal[0].table}")
            return Result(200, _page(value, offset, limit) if operation.is_paged else as_json(value))
        except BaseException as error:
            while self._journal:
                table, id, before, _ = self._journal.pop()
                self._rows[table].set(id, before)
            if isinstance(error, Refused):
                return Result.error(error.status, str(error))
            if isinstance(error, ValidationError):
                return Result.error(Invalid.status, f"invalid arguments: {described(error)}")
            if isinstance(error, OverflowError):
                return Result.error(Invalid.status, "invalid arguments: a date or a number is out of range")
            raise

    def _logged(
        self,
        tool: str,
        effect: Effect | None,
        arguments: Any,
        result: Result,
        *,
        fault: str | None = None,
        by_agent: bool = True,
    ) -> Result:
        changes = tuple((each.table, each.id, as_json(each.after)) for each in self._journal)
        self._journal.clear()
        self.audit.append(
            Entry(
                time=self._now,
                by_agent=by_agent,
                tool=tool,
                effect=effect,
                arguments=arguments,
                status=result.status,
                fault=fault,
                changes=changes,
            )
        )
        return result

    def _service(self, kind: type[S]) -> S:
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast(S, self._services[kind])

    def _table(self, name: str, kind: type[R]) -> Table[R]:
        if name not in self._rows:
            self._rows[name] = self._blueprint.rows(name).copy()
        return Table(name, kind, self._rows[name], self._journal)


def as_json(value: Any) -> Any:
    """A field that is None is left out."""
    return to_jsonable_python(value, exclude_none=True)


def _copied(tables: Mapping[str, Rows]) -> dict[str, Rows]:
    return {name: rows.copy() for name, rows in tables.items()}


def _page(items: list[Any], offset: int, limit: int) -> dict[str, Any]:
    shown, has_more = items[offset : offset + limit], offset + limit < len(items)
    page = {"items": as_json(shown), "total": len(items), "has_more": has_more}
    return {**page, "next_offset": offset + limit} if has_more else page
