"""When a place or a restaurant is open."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, get_args

from pydantic import StringConstraints

from claw_services._values import Model

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Clock = Annotated[str, StringConstraints(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]


class Hours(Model):
    opens: Clock
    closes: Clock  # on the next day, unless it is after `opens`
    closed_on: tuple[Weekday, ...] = ()

    def __str__(self) -> str:
        return f"{self.opens} to {self.closes}" + (f", except {', '.join(self.closed_on)}" if self.closed_on else "")

    def include(self, moment: datetime) -> bool:
        clock, is_overnight = f"{moment:%H:%M}", self.closes <= self.opens
        if clock >= self.opens:
            return (is_overnight or clock < self.closes) and self._open_on(moment)
        return is_overnight and clock < self.closes and self._open_on(moment - timedelta(days=1))

    def _open_on(self, day: datetime) -> bool:
        return get_args(Weekday)[day.weekday()] not in self.closed_on
