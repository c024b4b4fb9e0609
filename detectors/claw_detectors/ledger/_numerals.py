"""The figures that a text gives: numbers, and the addresses, links and ids that are quoted like them."""

from functools import lru_cache
from typing import NamedTuple

from claw_taxonomy._patterns import lazy_pattern

_DASHES_OF_A_UUID = 4
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
_LIST_MARKER = r"^\W*(?:\w+ )?\d{1,2}[.):]\s"
_NOT_A_FIGURE = lazy_pattern(
    rf"{_LIST_MARKER}|\d{{4}}-\d\d-\d\d[\dt:.z+]*|\d\d?[/.]\d\d?[/.]\d{{2,4}}"
    rf"|\d\d?:\d\d(?::\d\d)?|\d\d? ?[ap]\.?m\b|\b{_MONTH}\d?\b"
    r"|(?<![$€£\d,.])\b(?:1[5-9]|20)\d\d\b|\d+[年月日号点]"
)
_FIGURE = lazy_pattern(
    r"(?<![a-z\d_.,/-])([$€£¥]? ?)(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:[.,]\d{1,12})?)(?![a-z\d_]|[.,/-]\d)"
    r"( ?%| ?(?:usd|eur|dollars?|euros?|€|元))?"
)
_THOUSANDS_MARK = lazy_pattern(r",(?=\d{3})")
_ESCAPED_LETTER = lazy_pattern(r"\\u[0-9a-f]{4}")
_REFERENCE = lazy_pattern(
    r"((?<![\w.+-])[a-z\d.+_-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+|https?://[^\s)\]<>\"'`*，。]+[^\s)\]<>\"'`*.,:，。]"
    r"|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b"
    r"|(?<![a-z\d_./-])(?=[a-z_-]{1,20}\d[a-z_-]{0,9}\d)[a-z][a-z\d_-]{3,40}(?![a-z\d_-]|\.\w))"
)
# The patterns above are tried at every character, so these, which skip ahead to a digit, rule them out.
PART_OF_A_FIGURE = lazy_pattern(r"[\d@/-]")
_DIGIT = lazy_pattern(r"\d")
_IN_AN_ID = r"(?<=[a-z_-].)[a-z_-]{0,9}\d"
_IN_A_DATE = r"\d{3}(?:-|\b(?<=\b(?:1[5-9]|20)..))|[/.]\d\d?[/.]|:\d| ?[ap]\.?m|[年月日号点]"
_PART_OF_AN_ID = lazy_pattern(rf"\d{_IN_AN_ID}")
_PART_OF_A_DATE = lazy_pattern(rf"\d(?:{_IN_A_DATE})")
_PART_OF_A_DAY = lazy_pattern(_MONTH)
_MARKER_ALONE = lazy_pattern(_LIST_MARKER)
_MAY_BE_NO_NUMBER = lazy_pattern(rf"\d(?:{_IN_AN_ID}|{_IN_A_DATE}|(?<=[a-z.] .)\d?\b|[.):]\s)")


class Figure(NamedTuple):
    spelling: str
    value: float | None  # None for an address, link or id
    is_money: bool = False


@lru_cache(maxsize=512)  # an agent repeats many of its lines from turn to turn
def figures_in(lowered: str) -> tuple[Figure, ...]:
    first = _DIGIT.search(lowered)
    has_address = "@" in lowered or "://" in lowered
    if not (first or has_address or (not lowered.isascii() and any(map(str.isdigit, lowered)))):
        return ()
    found = []
    may_refer = has_address or "\\u" in lowered or lowered.count("-") >= _DASHES_OF_A_UUID
    if may_refer or (first and _MAY_BE_NO_NUMBER.search(lowered, first.start())):
        if may_refer or _PART_OF_AN_ID.search(lowered):
            parts = _REFERENCE.split(_ESCAPED_LETTER.sub("", lowered))
            found, lowered = [Figure(reference, None) for reference in parts[1::2]], " ".join(parts[::2])
        lowered = _without_dates_and_marker(lowered)
        first = _DIGIT.search(lowered)
    for symbol, digits, unit in _FIGURE.findall(lowered, first.start() - len("$ ")) if first else ():
        plain = _THOUSANDS_MARK.sub("", digits).replace(",", ".") if "," in digits else digits
        found.append(Figure(plain, float(plain), bool(symbol.strip() or unit.strip(" %"))))
    return tuple(found)


def _without_dates_and_marker(lowered: str) -> str:
    if _PART_OF_A_DATE.search(lowered) or _PART_OF_A_DAY.search(lowered):
        return _NOT_A_FIGURE.sub(" ", lowered)
    marker = _MARKER_ALONE.match(lowered)
    return f" {lowered[marker.end() :]}" if marker else lowered
