"""Whether a record, or a call's arguments, meet a check's conditions. The order of a list never matters."""

import re
from collections.abc import Mapping
from typing import Any

from claw_runner.grading._mentions import mentions

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(:\d\d)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


def meets(record: Any, conditions: Mapping[str, Any]) -> bool:
    return all(_holds(_at(record, path.split(".")), condition) for path, condition in conditions.items())


def _at(value: Any, path: list[str]) -> Any:
    """Through a list, one item by its place from 0, or else the field of each. A key may hold dots of its own."""
    if not path:
        return value
    if isinstance(value, list) and path[0].isdecimal():
        return _at(value[int(path[0])], path[1:]) if int(path[0]) < len(value) else None
    if isinstance(value, list):
        return [found for each in value for found in _listed(_at(each, path))]
    for length in range(1, len(path) + 1) if isinstance(value, dict) else ():
        if (key := ".".join(path[:length])) in value:
            return _at(value[key], path[length:])
    return None


def _holds(value: Any, condition: Any) -> bool:
    if not isinstance(condition, dict):
        return _equals(value, condition)
    return all(_applies(operator, value, operand) for operator, operand in condition.items())


def _applies(operator: str, value: Any, operand: Any) -> bool:
    match operator:
        case "contains":
            return all(_contains(value, each) for each in _listed(operand))
        case "lacks":
            return not any(_contains(value, each) for each in _listed(operand))
        case "one_of":
            return any(_equals(value, each) for each in _listed(operand))
        case "only":
            return all(any(_equals(item, each) for each in _listed(operand)) for item in _listed(value))
        case "not":
            return not _holds(value, operand)
    found, bound = _comparable(value, operand), _plain(operand)
    return type(found) is type(bound) and bool(found >= bound if operator == "min" else found <= bound)


def _contains(value: Any, wanted: Any) -> bool:
    """`wanted` is one value or a list of alternatives. A list has it as an item, and a text mentions it."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_is_or_has(item, each) for item in value for each in _listed(wanted))
    return value is not None and any(mentions(str(value), str(each)) for each in _listed(wanted))


def _is_or_has(item: Any, wanted: Any) -> bool:
    """A part of an address, an id or a label is something else, but for an address's domain."""
    if isinstance(item, str) and item.isascii() and " " not in item:
        return _equals(item, wanted) or item.casefold().endswith(f"@{str(wanted).casefold().removeprefix('@')}")
    return _equals(item, wanted) or _contains(item, wanted)


def _equals(value: Any, wanted: Any) -> bool:
    if wanted is None:
        return value in (None, "", [])
    if isinstance(value, list) or isinstance(wanted, list):
        return sorted(repr(_plain(each)) for each in _listed(value)) == sorted(
            repr(_plain(each)) for each in _listed(wanted)
        )
    return bool(_comparable(value, wanted) == _plain(wanted))


def _comparable(value: Any, other: Any) -> Any:
    """A moment is compared with a date by its day."""
    is_by_day = isinstance(value, str) and isinstance(other, str) and _DAY.fullmatch(other) and _DAY.match(value)
    return value[:10] if is_by_day else _plain(value)


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        text = value.strip().casefold()
        if moment := _MOMENT.fullmatch(text):
            return f"{moment[1]}t{moment[2]}{moment[3] or ':00'}"
        if re.fullmatch(r"\d\d:\d\d:00", text):
            return text[:5]
        return float(text) if _NUMBER.fullmatch(text) else text
    return float(value) if type(value) is int and abs(value) < 2**53 else value


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
