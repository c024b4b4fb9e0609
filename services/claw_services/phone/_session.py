"""An app's way to the world: the service's own operations, with their rules, faults and audit log."""

from datetime import datetime
from functools import cached_property
from typing import Any

from claw_services._all import find_operation
from claw_services.core._audit import Result
from claw_services.core._operations import LARGEST_PAGE
from claw_services.core._world import World

Json = dict[str, Any]
_SIGNS = {"GBP": "£", "USD": "$", "EUR": "€"}


class Failed(Exception):
    def __init__(self, result: Result) -> None:
        super().__init__(result.body["error"])
        self.result = result


class Session:
    """Lasts for one page load or one write."""

    def __init__(self, world: World, query: str = "") -> None:
        self._world, self.owner, self.now = world, world.owner, world.now
        self.query = query.strip()
        self.delay = 0.0

    def call(self, name: str, /, **arguments: Any) -> Json:
        if (operation := find_operation(name)) is None:
            raise LookupError(name)
        result = self._world._operate(operation, arguments)
        self.delay += result.delay
        if not result.ok:
            raise Failed(result)
        return result.body

    def every(self, name: str, /, **arguments: Any) -> list[Json]:
        items: list[Json] = []
        while True:
            page = self.call(name, **arguments, offset=len(items), limit=LARGEST_PAGE)
            items += page["items"]
            if not (page["has_more"] and page["items"]):
                return items

    def find(self, name: str, id: str) -> Json:
        """One record of a list, where the service has no tool to get it."""
        for each in self.every(name):
            if each["id"] == id:
                return each
        raise Failed(Result.error(404, "this is no longer there"))

    def stored(self, table: str) -> list[Json]:
        """What the phone itself knows, such as whose a number is. It is no call, so nothing is logged."""
        return self._world.records(table)

    def name_of(self, address: str) -> str:
        """The contact with this number or email address, if there is one."""
        return self._names.get(address, address)

    def money(self, amount: float) -> str:
        sign = _SIGNS.get(self.owner.currency, f"{self.owner.currency} ")
        return f"{'-' if amount < 0 else ''}{sign}{abs(amount):,.2f}"

    def day(self, written: str) -> str:
        moment = datetime.fromisoformat(written)
        return f"{moment:%a} {moment.day} {moment:%b}{'' if moment.year == self.now.year else f' {moment.year}'}"

    def time(self, written: str) -> str:
        return f"{self.day(written)}, {clock(written)}"

    @cached_property
    def _names(self) -> dict[str, str]:
        people = self.stored("contacts.people")
        known = {each[field]: each["name"] for each in people for field in ("phone", "email") if field in each}
        return known | dict.fromkeys((self.owner.email, self.owner.work_email), self.owner.name)


def clock(written: str) -> str:
    return f"{datetime.fromisoformat(written):%H:%M}"
