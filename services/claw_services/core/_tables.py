"""Records, and the tables that hold them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from claw_services._values import Model, Title
from claw_services.core._errors import NotFound, Refused, quoted

RECORD_ID = re.compile(r"\b[A-Z]{2,6}-\d+\b")
_SERIAL = re.compile(r"-([0-9]{1,9})$")
_FIRST_SERIAL = 101


class Record(Model):
    prefix: ClassVar[str]  # of the ids that the table gives out

    id: Title

    def changed(self, **fields: Any) -> Self:
        return self.model_validate({**self.__dict__, **fields})

    def edited(self, **fields: Any) -> Self:
        """As `changed`, for the optional arguments of an update: None leaves a field alone."""
        return self.changed(**{name: value for name, value in fields.items() if value is not None})


R = TypeVar("R", bound=Record)


@dataclass(slots=True)
class Rows:
    by_id: dict[str, Any]
    last_serial: int = _FIRST_SERIAL - 1  # never falls, so that a deleted record's id is not given out again

    def set(self, id: str, record: Record | None) -> None:
        if record is None:
            self.by_id.pop(id, None)
        else:
            self.by_id[id] = record
        if serial := _SERIAL.search(id):
            self.last_serial = max(self.last_serial, int(serial[1]))

    def copy(self) -> "Rows":
        return Rows(dict(self.by_id), self.last_serial)


class Change(NamedTuple):
    table: str  # as in "gmail.messages"
    id: str
    before: Record | None
    after: Record | None


class Table(Generic[R]):
    def __init__(self, name: str, kind: type[R], rows: Rows, journal: list[Change]) -> None:
        self._name, self._kind, self._rows, self._journal = name, kind, rows, journal

    def __iter__(self) -> Iterator[R]:
        """Over a copy, so the table may be changed on the way."""
        return iter(list(self._rows.by_id.values()))

    def __len__(self) -> int:
        return len(self._rows.by_id)

    def find(self, id: str) -> R | None:
        found: R | None = self._rows.by_id.get(id)
        return found

    def get(self, id: str) -> R:
        if (record := self.find(id)) is None:
            noun = re.sub(r"(?<!^)(?=[A-Z])", " ", self._kind.__name__).lower()
            raise NotFound(f"there is no {noun} with the id {quoted(id)}")
        return record

    def next_id(self) -> str:
        """The same until a record is added."""
        return f"{self._kind.prefix}-{self._rows.last_serial + 1}"

    def add(self, record: R) -> R:
        if self.find(record.id):
            raise Refused(f"{quoted(record.id)} already exists")
        return self.put(record)

    def put(self, record: R) -> R:
        self._write(record.id, record)
        return record

    def delete(self, id: str) -> R:
        record = self.get(id)
        self._write(id, None)
        return record

    def _write(self, id: str, record: R | None) -> None:
        if record != (before := self.find(id)):
            self._journal.append(Change(self._name, id, before, record))
            self._rows.set(id, record)
