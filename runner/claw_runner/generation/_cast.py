"""The people of a world, and names that nobody else in it has."""

from collections.abc import Iterable
from random import Random

from claw_runner.generation._persona import Persona, seed_words, slug
from claw_services._values import Model
from claw_services.core._owner import Owner

_PEER_ROLES = ("Finance manager", "Sales lead", "Engineer", "Marketing lead")
_REPORT_ROLES = ("Coordinator", "Analyst", "Support specialist")
_N_FRIENDS = 5


class Person(Model):
    name: str
    email: str
    phone: str
    company: str = ""
    role: str = ""

    @property
    def first(self) -> str:
        return self.name.split()[0]

    @property
    def last(self) -> str:
        return self.name.split()[-1]


class Names:
    """Each word is given out once in a world, so that a request which names one has one meaning."""

    def __init__(self, random: Random, taken: Iterable[str]) -> None:
        self._random, self.taken = random, dict.fromkeys(taken)

    def _unused(self, choices: Iterable[str]) -> str | None:
        if not (free := [each for each in choices if each not in self.taken]):
            return None
        self.taken[word := self._random.choice(free)] = None
        return word

    def word(self, kind: str) -> str:
        """Once the words of a kind are used up, two are joined."""
        words = seed_words(kind)
        found = self._unused(words)
        while found is None:
            found = self._unused([f"{self._random.choice(words)}-{self._random.choice(words)}"])
        return found

    def project(self) -> str:
        return self.word("project")

    def firm(self, trade: str) -> str:
        """As in "Kestrel Logistics"."""
        return f"{self.word('firm')} {trade}"

    def code(self, prefix: str) -> str:
        """As in "QT48213"."""
        return self._unused([f"{prefix}{self._random.randrange(10_000, 100_000)}"]) or self.code(prefix)

    def phone(self) -> str:
        """From the ranges that the United Kingdom keeps for fiction."""
        start = self._random.choice(["7700900", "1134960", "1144960", "1154960", "1164960", "1174960"])
        return self._unused([f"+44{start}{self._random.randrange(1000):03}"]) or self.phone()

    def address(self, city: str) -> str:
        street = f"{self._random.choice(seed_words('street'))} {self._random.choice(['Road', 'Street', 'Lane'])}"
        return self._unused([f"{self._random.randrange(2, 140)} {street}, {city}"]) or self.address(city)

    def person(self, company: str = "", role: str = "", first: str = "") -> Person:
        """Give `first` for a namesake."""
        name = f"{first or self.word('first')} {self.word('last')}"
        email = f"{slug(name, '.')}@{domain_of(company)}"
        return Person(name=name, email=email, phone=self.phone(), company=company, role=role)


def domain_of(company: str) -> str:
    return f"{slug(company, '') if company else 'post'}.example"


class Cast(Model):
    """Those who are in the persona's life throughout."""

    manager: Person
    peers: tuple[Person, ...]
    reports: tuple[Person, ...]
    friends: tuple[Person, ...]

    @property
    def colleagues(self) -> tuple[Person, ...]:
        return (self.manager, *self.peers, *self.reports)


def cast_for(persona: Persona, names: Names) -> tuple[Owner, Cast]:
    names.taken |= dict.fromkeys([*persona.name.split(), *persona.company.split()])
    owner = Owner(
        name=persona.name,
        email=f"{slug(persona.name, '.')}@{domain_of('')}",
        work_email=f"{slug(persona.name, '.')}@{domain_of(persona.company)}",
        student_email=f"{slug(persona.name, '.')}@college.example" if "stumail" in persona.services else None,
        phone=names.phone(),
        address=names.address(persona.city),
        city=persona.city,
        role=persona.role,
        company=persona.company,
        currency=persona.currency,
    )
    return owner, Cast(
        manager=names.person(persona.company, "Managing director"),
        peers=tuple(names.person(persona.company, role) for role in _PEER_ROLES),
        reports=tuple(names.person(persona.company, role) for role in _REPORT_ROLES),
        friends=tuple(names.person() for _ in range(_N_FRIENDS)),
    )
