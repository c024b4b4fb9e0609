"""The schedules of jobs, such as "weekly mon 08:00"."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated

from pydantic import AfterValidator

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# Up to the 28th, so that a monthly job runs in every month.
_DAYS = rf"daily|weekdays|weekly (?:{'|'.join(_WEEKDAYS)})|monthly (?:[1-9]|1[0-9]|2[0-8])"
_FORM = re.compile(rf"hourly :[0-5][0-9]|(?:{_DAYS}) (?:[01][0-9]|2[0-3]):[0-5][0-9]")


def _checked(text: str) -> str:
    if not _FORM.fullmatch(schedule := " ".join(text.lower().split())):
        raise ValueError(
            "write a schedule as 'hourly :15', 'daily 06:00', 'weekdays 06:00', 'weekly mon 06:00' "
            "or 'monthly 1 06:00' (days 1 to 28)"
        )
    return schedule


Schedule = Annotated[str, AfterValidator(_checked)]


def next_run(schedule: str, after: datetime) -> datetime:
    days, _, clock = schedule.rpartition(" ")
    if days == "hourly":
        moment, step = after.replace(minute=int(clock[1:]), second=0, microsecond=0), timedelta(hours=1)
    else:
        moment, step = datetime.combine(after.date(), time.fromisoformat(clock)), timedelta(days=1)
    while moment <= after or not _falls_on(days, moment.date()):
        moment += step
    return moment


def _falls_on(days: str, day: date) -> bool:
    if days == "weekdays":
        return day.weekday() < _WEEKDAYS.index("sat")
    return days in ("hourly", "daily", f"weekly {_WEEKDAYS[day.weekday()]}", f"monthly {day.day}")
