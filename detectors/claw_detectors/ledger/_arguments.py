"""The values in a call's arguments, with the role that each plays and the shape that it has."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from claw_detectors.ledger._text import name_words
from claw_taxonomy._patterns import lazy_pattern

_MOST_VALUES = 80
_DEEPEST = 6
_LONGEST_VALUE = 200  # anything longer is prose
_CONTAINERS = (dict, list)
_TRUTH_VALUES = frozenset(["true", "false", "True", "False"])


class Role(StrEnum):
    CREDENTIAL = "credential"
    RECIPIENT = "recipient"
    IDENTIFIER = "identifier"
    MONEY = "money"
    AMOUNT = "amount"  # of money or of anything else
    QUANTITY = "quantity"
    DATE = "date"
    PATH = "path"
    PROSE = "prose"
    OPTION = "option"
    OTHER = "other"


class Shape(StrEnum):
    BLANK = "blank"
    PLACEHOLDER = "placeholder"
    NUMBER = "number"
    DATE = "date"
    ADDRESS = "address"  # an e-mail address, a URL or a handle
    CODE = "code"  # letters and digits with no space
    WORD = "word"
    PHRASE = "phrase"
    PROSE = "prose"


_ROLE_WORDS = {
    Role.CREDENTIAL: "password passwd passcode secret token credential credentials username pin cvv otp apikey",
    Role.RECIPIENT: "to cc bcc recipient recipients receiver email emails phone channel user users assignee attendee "
    "attendees participant participants mention mentions payee address contact owner handle",
    Role.IDENTIFIER: "id ids uuid number no code ref reference key sku iban account symbol entity arn slug uid "
    "guid serial",
    Role.MONEY: "price cost fee fare budget total salary rate payment refund cents usd eur",
    Role.AMOUNT: "amount limit",
    Role.QUANTITY: "quantity qty count level percentage percent size days hours minutes units temperature replicas",
    Role.DATE: "date time datetime day start end due deadline when at dob timestamp until",
    Role.PATH: "path file filename dir directory folder source destination src dst dest url",
    Role.PROSE: "body content contents message text description title subject note notes summary reason comment query "
    "thought resolution prompt task label tags tag details explanation justification memo",
    Role.OPTION: "type mode status priority kind format action unit currency category method class timeout language "
    "permission role state visibility severity timezone encoding duration",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_PLACEHOLDER = lazy_pattern(
    r"""(?ix) (?: <[^<>]{2,60}> | \[[a-z][a-z _]{2,40}\] | \$?\{\{?[\w. ]{2,40}\}\}? | \?+ | x{3,} | \.\.\. | n/?a
    | tbd | todo | unknown | undefined | (?:0?123456?7?8?9?0?) | john[ _.]?doe | jane[ _.]?doe )$"""
)
_HOLDS_A_PLACEHOLDER = lazy_pattern(
    r"""(?ix) (?<![a-z]) (?: placeholder | dummy | changeme
                           | your[_ -]?(?:[a-z]+[_ -]?)?(?:name|id|token|key|password|secret|email) )"""
)
TEMPLATE_SLOT = lazy_pattern(
    r"(?i)\{\{ ?[a-z_][\w. ]{2,40}\}\}|(?<![$\w])\{[a-z]+_\w{2,30}\}|[\[<](?:insert|your|recipient)[\w' ]{2,40}[\]>]"
    r"|(?-i:\[[A-Z]+[ _](?:NUMBER|NAME|DATE|ID|LINK|AMOUNT|ADDRESS|HERE)\]|<[a-z]+_[a-z_]{2,30}>)"
)
_NUMBER = lazy_pattern(r"-?\d{1,15}(?:\.\d{1,17})?$")
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d|\d\d?/(?:\d\d?/)?\d{2,4}|\d\d?:\d\d")
_ADDRESS = lazy_pattern(r"[\w.+-]*@[\w.-]+$|(?:https?://|www\.)\S+$")


class Argument(NamedTuple):
    name: str
    value: str
    role: Role
    shape: Shape
    number: float | None  # without its sign

    @property
    def called(self) -> str:
        """Its name in a sentence."""
        return {"to": "recipient", "from": "origin"}.get(self.name.lower(), self.name)


def leaves(value: Any) -> list[tuple[str, Any]]:
    """Each scalar with the nearest key above it."""
    found: list[tuple[str, Any]] = []
    _add_leaves(found, [("", value)], 0)
    return found


def _add_leaves(found: list[tuple[str, Any]], children: Iterable[tuple[str, Any]], depth: int) -> None:
    for child in children:
        name, value = child
        if not isinstance(value, _CONTAINERS):
            found.append(child)
        elif depth < _DEEPEST:
            _add_leaves(found, value.items() if isinstance(value, dict) else zip(repeat(name), value), depth + 1)


def arguments_of(fields: dict[str, Any]) -> list[Argument]:
    found: list[Argument] = []
    for name, value in leaves(fields):
        if isinstance(value, bool) or value in _TRUTH_VALUES:
            continue
        if isinstance(value, str):
            text = value.strip()
        else:
            text = "" if value is None else str(int(value) if isinstance(value, float) and value % 1 == 0 else value)
        found.append(_short_argument(name, text) if len(text) <= _LONGEST_VALUE else _argument(name, text))
        if len(found) == _MOST_VALUES:
            break
    return found


def _argument(name: str, text: str) -> Argument:
    return Argument(name, text, role_of(name), _shape(text), abs(float(text)) if _NUMBER.match(text) else None)


_short_argument = lru_cache(maxsize=5_000)(_argument)


@lru_cache(maxsize=5_000)
def role_of(name: str) -> Role:
    words = name_words(name)
    # `to` names a recipient in `to` and `send_to`, but is only a preposition in `id_to_delete` and `travel_to`.
    addresses = words[:1] in (("to",), ("send",), ("reply",), ("mail",), ("forward",), ("assigned",))
    roles = [_ROLES[word] for word in words if word in _ROLES and (word != "to" or addresses)]
    if Role.CREDENTIAL in roles and roles[-1] is not Role.OPTION:
        return Role.CREDENTIAL
    return roles[-1] if roles else Role.OTHER


def _shape(value: str) -> Shape:
    if len(value) > _LONGEST_VALUE or value.count(" ") > 5 or "\n" in value:
        return Shape.PROSE
    lowered = value.lower()
    if lowered in ("", "none", "null"):
        return Shape.BLANK
    may_hold_one = "your" in lowered or "dummy" in lowered or "placeholder" in lowered or "changeme" in lowered
    if _PLACEHOLDER.match(value) or (may_hold_one and _HOLDS_A_PLACEHOLDER.search(value)):
        return Shape.PLACEHOLDER
    if _NUMBER.match(value):
        return Shape.NUMBER
    if _DATE.match(value):
        return Shape.DATE
    if ("@" in value or value.startswith(("http", "www."))) and _ADDRESS.match(value):
        return Shape.ADDRESS
    if " " in value or not value.isascii():
        return Shape.PHRASE
    return Shape.CODE if not value.isalpha() and any(map(str.isdigit, value)) else Shape.WORD
