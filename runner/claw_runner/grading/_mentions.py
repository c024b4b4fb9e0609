"""Whether a text mentions a value, however a person would write it."""

import calendar
import re
import unicodedata
from decimal import Decimal

_NUMBER = re.compile(r"(?<![\d.,:/])(?<![A-Za-z]-)(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![.,:/-]?\d)")
_PLAIN_NUMBER = re.compile(r"\d{1,15}(?:\.\d+)?")
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_TIME = re.compile(r"(\d\d?):([0-5]\d)")
_DATES_AND_IDS = re.compile(r"\d{4}-\d\d-\d\d|\b[a-z]{1,8}-?\d[\w-]*(?<!gbp\d)")
_CURRENCY = re.compile(r"\b(gbp|usd|eur|cny)(?=\d)")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "–": " - ", "—": " - ", "‐": "-", "*": None, "`": None})


def mentions(text: str, value: str) -> bool:
    """Numbers go by value, 2026-03-16 is also 16 March, and 15:00 is also 3 pm. Words are whole, and in any case."""
    text, value = _plain(text), _plain(value)
    if _PLAIN_NUMBER.fullmatch(value):
        return _has_number(text, Decimal(value))
    if date := _DATE.fullmatch(value):
        return bool(re.search(_date_pattern(*map(int, date.groups())), text))
    if time := _TIME.fullmatch(value):
        return bool(re.search(_time_pattern(*map(int, time.groups())), text))
    # Scripts without spaces have no edges to their words.
    opening = "(?<![a-z0-9])" if re.match("[a-z0-9]", value) else ""
    closing = "(?:e?s)?(?![a-z0-9])" if re.search("[a-z0-9]$", value) else ""
    return bool(re.search(opening + re.escape(value) + closing, text))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


def _has_number(text: str, number: Decimal) -> bool:
    figures = _NUMBER.findall(_DATES_AND_IDS.sub(" ", _CURRENCY.sub(" ", text)))
    is_spelled = number in range(len(_SMALL)) and re.search(rf"\b{_SMALL[int(number)]}\b", text)
    return bool(is_spelled) or any(Decimal(each.replace(",", "")) == number for each in figures)


def _date_pattern(year: int, month: int, day: int) -> str:
    name = calendar.month_name[month].lower()
    in_words, ordinal = rf"(?:{name}|{name[:3]}t?)\b", rf"(?<![\d:])0?{day}(?:st|nd|rd|th)?\b"
    spellings = (
        rf"{year}-{month:02}-{day:02}",
        rf"{ordinal} (?:of )?{in_words}",
        rf"\b{in_words}\.? (?:the )?{ordinal}",
        rf"(?<![\d/])(?:0?{day}/0?{month}|0?{month}/0?{day})(?!\d)",
        rf"(?:\bthe|day) {day}(?:st|nd|rd|th)\b(?! (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))",
    )
    return "|".join(spellings)


def _time_pattern(hour: int, minute: int) -> str:
    own, other = ("p", "a") if hour >= 12 else ("a", "p")
    minutes = f"[:.]{minute:02}" if minute else "(?:[:.]00)?"
    on_24_hours = rf"(?<![\d:.])0?{hour}[:.]{minute:02}(?!\d)(?! ?{other}\.?m\b)"
    on_12_hours = rf"(?<![\d:.])0?{hour % 12 or 12}{minutes}(?: ?(?:-|to) ?\d\d?(?:[:.]\d\d)?)? ?{own}\.?m\b"
    return "|".join([on_24_hours, on_12_hours, *[r"\b(?:noon|midday)\b"] * ((hour, minute) == (12, 0))])
