"""Where a simulator acts. All that it does goes through the services' own operations, and is logged as it happens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any, Literal, TypeVar

from claw_runner.generation._cast import Cast, Names, Person
from claw_runner.generation._persona import PHONE_ONLY, Persona
from claw_runner.generation._time import at, in_working_hours, workday
from claw_services import World
from claw_services._all import find_operation
from claw_services._values import cents, preview
from claw_services.core._world import as_json
from claw_services.desktop._desktop import SHELL
from claw_taxonomy import InputError

T = TypeVar("T")
Json = dict[str, Any]
_NOTICED = ("receive", "invite", "assign", "announce", "charge", "credit", "refund", "issue_bill", "delay", "cancel")
_WHO, _WHAT = ("sender", "to", "author", "counterparty", "merchant"), ("subject", "title", "topic", "name", "text")
_SYMBOLS = {"GBP": "£", "EUR": "€", "USD": "$", "CAD": "$", "AUD": "$"}


class Misstep(Exception):
    """A simulator did what the world does not allow. What it was making is rolled back."""


@dataclass(frozen=True)
class Setting:
    persona: Persona
    cast: Cast
    services: frozenset[str]


class Scene:
    def __init__(
        self,
        world: World,
        setting: Setting,
        random: Random,
        taken: Sequence[str] = (),
        meanwhile: Callable[[datetime], None] = lambda until: None,
    ) -> None:
        """`meanwhile` plays whatever else is due before the clock is moved."""
        self.world, self.setting, self.random, self._meanwhile = world, setting, random, meanwhile
        self.owner, self.persona, self.cast = world.owner, setting.persona, setting.cast
        self.names = Names(random, taken)
        self.trial_starts: datetime | None = None

    @property
    def now(self) -> datetime:
        return self.world.now

    @property
    def me(self) -> str:
        """The owner's first name."""
        return self.owner.name.split()[0]

    def do(self, call: str, /, log: str | Literal[False] | None = None, **arguments: Any) -> Json:
        """A tool in the owner's hands, or a happening. Returns its result.

        The desktop logs what the owner does or receives, outside the phone. `log` gives the entry's details.
        """
        operation = find_operation(call)
        if operation is None or call == SHELL or operation.service not in self.setting.services:
            raise Misstep(f"this world has no operation called {call[:80]!r}")
        try:
            result = self.world.happen(call, as_json(arguments))
        except InputError as error:
            raise Misstep(str(error)) from None
        action = operation.method.__name__
        is_seen = log or (log is None and (operation.effect or action.startswith(_NOTICED)))
        if is_seen and operation.service not in (*PHONE_ONLY, "desktop"):
            self.note(operation.service, action, log or _gist({**arguments, **result}), result.get("id", ""))
        return result

    def note(self, service: str, action: str, details: str, record_id: str = "") -> None:
        """A line in the desktop's logs, for something that leaves no record: a search, or a page that was viewed."""
        self.do("desktop_log", service=service, action=action, record_id=record_id, details=details)

    def records(self, table: str, **fields: Any) -> list[Json]:
        """Those with these values, as they are now. Nothing is logged."""
        rows = (self.world._rows.get(table) or self.world._blueprint.rows(table)).by_id.values()
        found: list[Json] = as_json([row for row in rows if all(getattr(row, k) == v for k, v in fields.items())])
        return found

    def peek(self, tool: str, /, **arguments: Any) -> Json:
        """What a read would show now. Nothing is logged."""
        result = self.do(tool, log=False, **arguments)
        self.world.audit.pop()
        return result

    def until(self, moment: datetime) -> None:
        self._meanwhile(moment)
        self.world.advance(max(moment, self.now) - self.now)

    def later(self, least: int = 15, most: int = 120) -> None:
        """Minutes pass, and with them any night or weekend."""
        self.until(in_working_hours(self.now + timedelta(minutes=self.random.randint(least, most))))

    def next_day(self) -> None:
        self.until(at(self.workday(1), 8) + timedelta(minutes=self.random.randint(10, 150)))

    def workday(self, n: int) -> date:
        return workday(self.now.date(), n)

    def start_trial(self) -> None:
        """For a task with a heartbeat: what happens after this, happens between its beats."""
        self.later(10, 40)
        self.until(self.now + timedelta(minutes=-self.now.minute % 30))
        self.trial_starts = self.now

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def amount(self, least: float, most: float, step: float = 0.05) -> Decimal:
        return cents(self.random.randint(round(least / step), round(most / step)) * step)

    def cash(self, amount: Decimal | float) -> str:
        """As in "£1,250.50"."""
        figure = f"{amount:,.2f}".removesuffix(".00")
        return (
            f"{symbol}{figure}" if (symbol := _SYMBOLS.get(self.owner.currency)) else f"{figure} {self.owner.currency}"
        )

    def contact(self, company: str = "", role: str = "", first: str = "") -> Person:
        """Someone new, added to the address book."""
        person = self.names.person(company, role, first)
        self.do("contacts_create_contact", **{field: value for field, value in vars(person).items() if value})
        return person

    def account(self, kind: Literal["current", "savings", "credit"] = "current") -> str:
        """The id of "Everyday", "Savings" or "Credit card"."""
        return str(self.records("banking.accounts", kind=kind)[0]["id"])

    def channel(self, name: Literal["general", "team", "random"]) -> str:
        return str(self.records("slack.channels", name=name)[0]["id"])

    def direct_channel(self, colleague: Person) -> str:
        found = self.records("slack.channels", kind="direct")
        return str(next(each["id"] for each in found if colleague.email in each["members"]))


def _gist(facts: Json) -> str:
    """Who and what, and none of the content, which stays in the service."""
    who, what = (next((facts[name] for name in names if facts.get(name)), "") for names in (_WHO, _WHAT))
    if facts.get("folder") in ("sent", "drafts"):
        who = f"to {', '.join(facts['to'])}" if facts["to"] else ""
    return ": ".join(
        preview(each, 70) for each in (who, what or facts.get("query", "")) if each and isinstance(each, str)
    )
