"""Values as people and spreadsheets write them. Each parser raises ValueError with the value at fault."""

import math
import re
import unicodedata
from typing import Any

_UNKNOWN = frozenset(["", "-", "?", "n/a", "na", "#n/a", "nan", "none", "null", "unknown"])
_TRUE = "true t yes y pass passed success succeeded ok resolved correct wahr vrai verdadero verdadeiro ja ✓ ✔"
_FALSE = "false f no n fail failed failure unresolved incorrect falsch faux falso nein ✗ ✘"
_FLAGS = {**dict.fromkeys(_TRUE.split(), True), **dict.fromkeys(_FALSE.split(), False)}


def cell_text(value: Any) -> str:
    # A spreadsheet puts an apostrophe before a cell that it keeps as text.
    return "" if value is None else str(value).strip().removeprefix("'")


def _plain(value: Any) -> str:
    """An East Asian keyboard types full-width digits and points."""
    return unicodedata.normalize("NFKC", cell_text(value))


def is_unknown(value: Any) -> bool:
    return cell_text(value).lower() in _UNKNOWN


def parse_flag(value: Any) -> bool | None:
    if is_unknown(value):
        return None
    text = _plain(value).lower()
    if text in _FLAGS:
        return _FLAGS[text]
    if re.fullmatch(r"[01]([.,]0+)?", text):
        return text[0] == "1"
    raise ValueError(f"{str(value)[:40]!r} is neither true nor false")


def parse_number(value: Any) -> float | None:
    if is_unknown(value):
        return None
    if isinstance(value, bool):
        return float(value)
    text = re.sub(r"\s", "", _plain(value)).replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) and not text.endswith("1,000"):
        raise ValueError(f"{text!r} is ambiguous: write it with a decimal point and no thousands separator")
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{str(value)[:40]!r} is not a number")
    return number / 100 if text.endswith("%") else number
