"""The `since` window. It cuts into a long session rather than taking or leaving it whole."""

import re
from datetime import UTC, date, datetime, timedelta

from claw_taxonomy import InputError, Trajectory

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = re.compile(r"(\d{1,5}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")


def parse_since(since: str | date) -> datetime:
    text = since.strip() if isinstance(since, str) else since.isoformat()
    if match := _DURATION.fullmatch(text.lower()):
        return datetime.now(UTC) - timedelta(**{_UNITS[match[2][0]]: int(match[1])})
    try:
        time = datetime.fromisoformat(re.sub(r"^(\d{4})[/.](\d\d)[/.]", r"\1-\2-", text))
    except ValueError:
        raise InputError(
            f"--since {text!r}: give a date (2026-03-31), a time (2026-03-31T09:00) or an age (7d, 12h)"
        ) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def is_dated(run: Trajectory) -> bool:
    return run.started_at is not None or any(step.time for step in run.steps)


def first_step_since(run: Trajectory, since: datetime) -> int | None:
    """None when the whole run lies before the window."""
    if not any(step.time for step in run.steps):
        return 0 if run.started_at and run.started_at >= since else None
    return next((step.step for step in run.steps if step.time and step.time >= since), None)
