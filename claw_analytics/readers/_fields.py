"""Typed values out of JSON that nobody validated."""

import json
import math
from datetime import UTC, datetime
from typing import Any

from claw_taxonomy._patterns import lazy_pattern

_SURROGATE = lazy_pattern("[\ud800-\udfff]")
_EXIT_CODE = lazy_pattern(r"(-?[0-9]{1,10})(?:\.0)?")
_LARGEST_EPOCH_SECONDS = 1e11


def encodable(text: str) -> str:
    """JSON allows lone surrogates, and UTF-8 does not."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if value is None:
        return ""
    try:
        return encodable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    except RecursionError:  # it was parsed from a shallower stack
        return "[nested too deeply]"


def as_name(*candidates: Any) -> str | None:
    """The first candidate that is a non-empty string or a number."""
    for value in candidates:
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            return encodable(str(value))
    return None


def as_exit_code(value: Any) -> int | None:
    return int(match[1]) if (match := _EXIT_CODE.fullmatch(str(value)[:20])) else None


def as_time(value: Any) -> datetime | None:
    """ISO 8601, or epoch seconds or milliseconds. A time with no zone is taken as UTC."""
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
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
