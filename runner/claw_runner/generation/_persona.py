"""Whose world it is."""

import re
import unicodedata
from datetime import date
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal
from zlib import crc32
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, StringConstraints

from claw_datasets._bundled import BUNDLED_PERSONAS, SEEDS
from claw_runner.tasks._part import Part, Several
from claw_services._all import AREAS
from claw_services.core._documents import check_version, read_document, validated
from claw_services.core._errors import suggestion
from claw_taxonomy import InputError

PERSONA_VERSION = 1
ALWAYS_USED = ("desktop", "calendar", "contacts", "gmail", "workmail", "slack", "banking", "todo", "notes", "sms")
# Never logged on the desktop, and never offered as tools.
PHONE_ONLY = ("sms", "wechat", "photos", "alarms", "health", "smarthome")
_N_UNUSED, _N_NAMES = 6, 150
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


def _optional_service(name: str) -> str:
    if (name := name.strip().lower()) not in AREAS:
        raise ValueError(f"there is no service called {name!r}{suggestion(name, AREAS)}")
    if name in ALWAYS_USED:
        raise ValueError(f"every persona uses {', '.join(ALWAYS_USED)}")
    return name


def _distinct(words: tuple[str, ...]) -> tuple[str, ...]:
    if len({each.casefold() for each in words}) < len(words):
        raise ValueError("one of them is there twice")
    return words


Distinct = Annotated[Several[Words], AfterValidator(_distinct)]


class Persona(Part):
    version: Literal[1] = 1
    name: Words
    role: Words
    company: Words
    city: Words
    industry: Words = "office supplies"
    goods: Annotated[Distinct, Field(min_length=4)] = ("desk lamps", "ring binders", "toner cartridges", "whiteboards")
    other_cities: Annotated[Distinct, Field(min_length=2)] = ("Northport", "Eastwick", "Southbury")
    timezone: ZoneInfo = ZoneInfo("UTC")
    currency: Annotated[str, StringConstraints(to_upper=True, pattern="^[A-Za-z]{3}$")] = "USD"
    interests: Annotated[Distinct, Field(min_length=1)] = ("running", "cooking")
    traits: Several[Words] = ()
    unused_services: Several[Annotated[str, AfterValidator(_optional_service)]] | None = None
    today: Annotated[date, Field(ge=date(2000, 1, 1), le=date(2150, 1, 1))] = date(2026, 3, 10)

    @property
    def id(self) -> str:
        return slug(self.name, "-")

    @property
    def services(self) -> list[str]:
        """Where the file does not say which go unused, the name decides."""
        optional = sorted(AREAS.keys() - set(ALWAYS_USED))
        unused = Random(self.name).sample(optional, _N_UNUSED) if self.unused_services is None else self.unused_services
        return [name for name in sorted(AREAS) if name not in unused]


def slug(text: str, joint: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return joint.join(re.findall("[a-z0-9]+", letters))[:30].strip(joint) or f"x{crc32(text.encode()):08x}"


@cache
def seed_words(kind: str) -> tuple[str, ...]:
    return tuple(read_document(SEEDS / "names.yaml")[kind].split())


def load_persona(path: Path) -> Persona:
    bundled = {each.stem: each for each in BUNDLED_PERSONAS.glob("*.yaml")}
    if not (path := path.expanduser()).exists():
        if str(path) not in bundled:
            raise InputError(f"{path} is neither a file nor a bundled persona: {', '.join(sorted(bundled))}")
        path = bundled[str(path)]
    document = read_document(path)
    check_version(document, PERSONA_VERSION, path)
    return validated(partial(Persona.model_validate, document), path)


def made_up_persona(seed: int, number: int) -> Persona:
    """For one seed, no two numbers give the same name."""
    firsts, lasts = (Random(f"{seed} {kind}").sample(seed_words(kind), _N_NAMES) for kind in ("first", "last"))
    random, lives = Random(f"{seed} persona {number}"), read_document(SEEDS / "lives.yaml")
    trade = random.choice(lives["trades"])
    fields: dict[str, Any] = {
        "name": f"{firsts[number % _N_NAMES]} {lasts[(number + number // _N_NAMES) % _N_NAMES]}",
        "role": random.choice(lives["roles"]),
        "company": f"{random.choice(seed_words('firm'))} {trade['suffix']}",
        "industry": trade["industry"],
        "goods": trade["goods"],
        "interests": random.sample(lives["interests"], 3),
        "traits": random.sample(lives["traits"], 2),
        "today": date.fromordinal(date(2026, 1, 12).toordinal() + random.randrange(330)),
    }
    return Persona.model_validate(fields | random.choice(lives["places"]))
