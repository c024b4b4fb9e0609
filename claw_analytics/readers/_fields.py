"""Typed values out of JSON that nobody validated."""

import json
import math
from datetime import UTC, datetime
from typing import Any

from claw_taxonomy._patterns import lazy_pattern

_SURROGATE = lazy_pattern("[\ud800-\udfff]")
_EXIT_CODE = lazy_pattern(r"(-?[0-9]{1,10})(?:\.0)?")
_LARGEST_EPOCH_SECONDS = 1e11
_JSON_SPACE = " \t\n\r"
# `json.dumps` and `json.loads` spend longer on preparing than on a short value.
_to_json = json.JSONEncoder(ensure_ascii=False).encode
_from_json = json.JSONDecoder().raw_decode


def encodable(text: str) -> str:
    """JSON allows lone surrogates, and UTF-8 does not."""
    if not text.isascii():
        try:
            text.encode()  # many times faster than a search for them
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isascii() else encodable(value)
    if value is None:
        return ""
    try:
        return encodable(_to_json(value))
    except RecursionError:  # it was parsed from a shallower stack
        return "[nested too deeply]"


def as_name(*candidates: Any) -> str | None:
    """The first candidate that is a non-empty string or a number."""
    for value in candidates:
        if value is None:
            continue
        if type(value) is str and value and value.isascii():
            return value
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            return encodable(str(value))
    return None


def as_exit_code(value: Any) -> int | None:
    return int(match[1]) if (match := _EXIT_CODE.fullmatch(str(value)[:20])) else None


def as_time(value: Any) -> datetime | None:
    """ISO 8601, or epoch seconds or milliseconds. A time with no zone is taken as UTC."""
    if value is None:
        return None
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdigit():
            time = datetime.fromisoformat(value)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        epoch = float(value)
        if epoch <= 0 or not math.isfinite(epoch):
            return None
        return datetime.fromtimestamp(epoch / 1000 if epoch > _LARGEST_EPOCH_SECONDS else epoch, UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def parse_json(text: str) -> Any:
    """The object or array that `text` holds, or None."""
    text = text.strip(_JSON_SPACE)
    if not text.startswith(("{", "[")):
        return None
    try:
        value, end = _from_json(text)
    except (ValueError, RecursionError):
        return None
    return value if end == len(text) else None
