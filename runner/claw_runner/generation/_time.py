"""Working days, and dates as people write them."""

from datetime import date, datetime, time, timedelta

_OPENS, _CLOSES = time(8), time(18, 30)


def workday(day: date, n: int = 0) -> date:
    """The nth working day after or, below zero, before. For 0, the day itself or the next one."""
    while n == 0 and day.weekday() >= 5:
        day += timedelta(days=1)
    for _ in range(abs(n)):
        day += timedelta(days=1 if n > 0 else -1)
        while day.weekday() >= 5:
            day += timedelta(days=1 if n > 0 else -1)
    return day


def at(day: date, hour: int, minute: int = 0) -> datetime:
    return datetime.combine(day, time(hour, minute))


def in_working_hours(moment: datetime) -> datetime:
    if moment.weekday() < 5 and _OPENS <= moment.time() <= _CLOSES:
        return moment
    return at(workday(moment.date(), int(moment.time() > _CLOSES)), _OPENS.hour, moment.minute)


def spoken(day: date) -> str:
    """As in "Tuesday 17 March"."""
    return f"{day:%A} {day.day} {day:%B}"


def clock(moment: datetime | time) -> str:
    return f"{moment:%H:%M}"
