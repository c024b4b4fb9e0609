"""Records that depend on others in their table, as integrations and scheduled jobs do."""

from typing import TypeVar

from claw_services._kit import Record, Refused, Table
from claw_services._values import Title


class Dependent(Record):
    name: Title
    is_enabled: bool = True
    depends_on: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})"


D = TypeVar("D", bound=Dependent)


def upstream(table: Table[D], record: D) -> list[D]:
    """All that the record depends on, however indirectly, the nearest first."""
    found: dict[str, D] = {}
    waiting = list(record.depends_on)
    for id in waiting:
        if id not in found:
            found[id] = table.get(id)
            waiting.extend(found[id].depends_on)
    return list(found.values())


def dependants(table: Table[D], record: D) -> list[D]:
    return [each for each in table if record.id in each.depends_on]


def saved(table: Table[D], record: D) -> D:
    """Keeps names unique, the graph free of cycles, and all that an enabled record depends on enabled."""
    for other in table:
        if other.id != record.id and other.name.casefold() == record.name.casefold():
            raise Refused(f"the name is taken by {other.label}")
    record = record.changed(depends_on=tuple(dict.fromkeys(record.depends_on)))
    needed = upstream(table, record)
    if any(each.id == record.id for each in needed):
        raise Refused(f"{record.label} would depend on itself")
    if record.is_enabled:
        if disabled := [each.label for each in needed if not each.is_enabled]:
            raise Refused(f"{record.name} depends on {', '.join(disabled)}, which must be enabled first")
    elif enabled := [each.label for each in dependants(table, record) if each.is_enabled]:
        raise Refused(f"{record.name} is needed by {', '.join(enabled)}, which must be disabled first")
    return table.put(record)
