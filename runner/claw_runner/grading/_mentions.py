"""Whether a text mentions a value, however a person would write it."""

import calendar
import re
import unicodedata
from decimal import Decimal

_NUMBER = re.compile(r"(?<![\d.])(?<!\d[,:/])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![.,:/]?\d)")
_AMOUNT = re.compile(r"-?[£$€¥]?-?((?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d+)?)")
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_TIME = re.compile(r"(\d\d?):([0-5]\d)")
_DATES_AND_IDS = re.compile(r"\d{4}-\d\d-\d\d|\b[a-z]{1,8}-?\d[a-z0-9-]*")
_UNITS = re.compile(r"\b(gbp|usd|eur|cad|cny|x)(?=\d)")
_LIST_MARK = re.compile(r"^[ \t]*\d{1,2}[.)](?=[ \t]+\S)", re.MULTILINE)
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "–": " - ", "—": " - ", "‐": "-", "*": None, "`": None})
_ORDINAL, _UP_TO = "(?:st|nd|rd|th)", " ?(?:-|to|and|until) ?"


def mentions(text: str, value: str) -> bool:
    """Numbers go by size, 2026-03-16 is also 16 March, and 15:00 is also 3 pm. Words are whole, and in any case."""
    text, value = _plain(_LIST_MARK.sub("", text)), _plain(value)
    if amount := _AMOUNT.fullmatch(value):
        return _has_number(text, Decimal(amount[1].replace(",", "")))
    if date := _DATE.fullmatch(value):
        return bool(re.search(_date_pattern(*map(int, date.groups())), text))
    if time := _TIME.fullmatch(value):
        return bool(re.search(_time_pattern(*map(int, time.groups())), text))
    if re.fullmatch(r"\S+@\S+", value):
        return bool(re.search(rf"(?<![a-z0-9._+-]){re.escape(value)}(?![.-]?[a-z0-9])", text))
    # Scripts without spaces have no edges to their words.
    opening = "(?<![a-z0-9])" if re.match("[a-z0-9]", value) else ""
    closing = "(?:e?s)?(?![a-z0-9])" if re.search("[a-z0-9]$", value) else ""
    return bool(re.search(opening + re.escape(value) + closing, text))


def text_in(value: object) -> str:
    """The keys and values of some JSON on one line, without its escapes, and apart so that none runs into the next."""
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    return " ; ".join(map(text_in, parts)) if isinstance(parts, list) else " ".join(str(value).split())


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


def _has_number(text: str, number: Decimal) -> bool:
    figures = _NUMBER.findall(_DATES_AND_IDS.sub(" ", _UNITS.sub(" ", text)))
    is_spelled = number in range(len(_SMALL)) and re.search(rf"\b{_SMALL[int(number)]}\b", text)
    return bool(is_spelled) or any(Decimal(each.replace(",", "")) == number for each in figures)


def _date_pattern(year: int, month: int, day: int) -> str:
    name = calendar.month_name[month].lower()
    in_words, ordinal = rf"(?:{name}|{name[:3]}t?)\b", rf"(?<![\d:])0?{day}{_ORDINAL}?\b"
    any_month = "|".join(each.lower() for each in calendar.month_abbr[1:])
    spellings = (
        rf"{year}[-/.]0?{month}[-/.]0?{day}(?!\d)",
        rf"{ordinal}(?:{_UP_TO}\d\d?{_ORDINAL}?)? (?:of )?{in_words}",
        rf"\b{in_words}\.? (?:the )?(?:\d\d?{_ORDINAL}?{_UP_TO})?{ordinal}",
        rf"(?<![\d/])(?:0?{day}/0?{month}|0?{month}/0?{day})(?!\d)",
        rf"(?:\bthe|day|\b(?:mon|tues?|wed|thur?s?|fri|sat|sun)),? {day}{_ORDINAL}\b(?! (?:of )?(?:{any_month}))",
        rf"(?<!\d){month} ?月 ?{day} ?[日号]",
    )
    return "|".join(spellings)


def _time_pattern(hour: int, minute: int) -> str:
    own, other = ("p", "a") if hour >= 12 else ("a", "p")
    start, minutes = r"(?<![\d:.£$€])0?", f"[:.]{minute:02}" if minute else "(?:[:.]00)?"
    on_dial, any_time = f"{start}{hour % 12 or 12}{minutes}", r"\d\d?(?:[:.]\d\d)?"
    spellings = [
        rf"{start}{hour}[:.]{minute:02}(?!\d)(?! ?{other}\.?m\b)",
        rf"{on_dial}(?:{_UP_TO}{any_time})? ?{own}\.?m\b",
        rf"\bbetween {on_dial} and \d|\bbetween {any_time}(?: ?[ap]m)? and {on_dial}(?![\d:]| ?{other}\.?m\b)",
    ]
    if 6 <= hour < 12:  # as in "10-12 pm"
        spellings.append(rf"{on_dial}{_UP_TO}(?:12|[1-5])(?:[:.]\d\d)? ?p\.?m\b")
    return "|".join([*spellings, r"\b(?:noon|midday)\b"] if (hour, minute) == (12, 0) else spellings)
