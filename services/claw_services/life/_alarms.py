import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, WithJsonSchema, model_validator

from claw_services._kit import Effect, Record, Refused, Service, Table, tool
from claw_services._values import Time

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEK: tuple[Weekday, ...] = get_args(Weekday)
_DAYS_SEARCHED = 15  # a weekly alarm that has rung today and skips next week


def _clock(text: str) -> str:
    if not (parts := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", text.strip())):
        raise ValueError("write a time of day on the 24-hour clock, as 06:45")
    return f"{parts[1]:0>2}:{parts[2]}"


Clock = Annotated[str, AfterValidator(_clock), WithJsonSchema({"type": "string", "description": "24-hour HH:MM"})]
Weekdays = Annotated[tuple[Weekday, ...], AfterValidator(lambda days: tuple(each for each in _WEEK if each in days))]


class Alarm(Record):
    prefix = "ALM"

    at: Clock
    label: str = ""
    repeat: Weekdays = ()
    day: date | None = None  # of an alarm that rings once
    is_on: bool = True
    skipped: date | None = None

    @model_validator(mode="after")
    def _repeats_or_rings_once(self) -> Self:
        if self.repeat and self.day:
            raise ValueError("an alarm has repeat days or one day, not both")
        return self

    def ring_after(self, now: datetime) -> datetime | None:
        """With neither repeat days nor a day, any day will do."""
        days = [self.day] if self.day else [now.date() + timedelta(days=n) for n in range(_DAYS_SEARCHED)]
        due = (day for day in days if day != self.skipped and _WEEK[day.weekday()] in (self.repeat or _WEEK))
        rings = (datetime.combine(day, time.fromisoformat(self.at)) for day in due)
        return next((each for each in rings if each > now), None)


class TimedAlarm(Alarm):
    next_ring: Time | None = None


class Alarms(Service):
    """The alarm clock on the owner's phone."""

    alarms: Table[Alarm]

    @tool(Effect.READ)
    def list_alarms(self) -> list[TimedAlarm]:
        """Alarms, the next to ring first. One that is off, or has rung its once, has no `next_ring`."""
        timed = map(self._timed, self.alarms)
        return sorted(timed, key=lambda each: (each.next_ring is None, each.next_ring or self.now, each.at))

    @tool(Effect.WRITE)
    def create_alarm(self, at: Clock, label: str = "", repeat: Weekdays = (), day: date | None = None) -> TimedAlarm:
        """Set an alarm for repeat days or for one day. With neither it rings once, when that time next comes."""
        return self._armed(Alarm(id=self.alarms.next_id(), at=at, label=label, repeat=repeat, day=day))

    @tool(Effect.WRITE)
    def update_alarm(
        self,
        alarm_id: str,
        at: Clock | None = None,
        label: str | None = None,
        repeat: Weekdays | None = None,
        day: date | None = None,
    ) -> TimedAlarm:
        """Change the given fields of an alarm. A new time, repeat or day turns it on and forgets a skip."""
        alarm = self.alarms.get(alarm_id).edited(label=label)
        if at is None and repeat is None and day is None:
            return self._timed(self.alarms.put(alarm))
        if repeat is None and day is None:
            return self._armed(self._rewound(alarm).changed(at=at))
        return self._armed(alarm.edited(at=at).changed(repeat=repeat or (), day=day))

    @tool(Effect.WRITE)
    def switch_alarm(self, alarm_id: str, on: bool) -> TimedAlarm:
        """Turn an alarm on or off. Turning it on forgets a skip, and sets a spent one to ring once more."""
        alarm = self.alarms.get(alarm_id)
        return self._armed(self._rewound(alarm)) if on else self._timed(self.alarms.put(alarm.changed(is_on=False)))

    @tool(Effect.WRITE)
    def skip_next_ring(self, alarm_id: str) -> TimedAlarm:
        """Silence a repeating alarm for its next ring only."""
        alarm = self.alarms.get(alarm_id)
        if not (alarm.repeat and (ring := self._timed(alarm).next_ring)):
            raise Refused(f"{alarm.id} is off or rings once; only a repeating alarm that is on can skip")
        if alarm.skipped and datetime.combine(alarm.skipped, ring.time()) > self.now:
            raise Refused(f"{alarm.id} already skips {alarm.skipped}; turn it off for a longer break")
        return self._timed(self.alarms.put(alarm.changed(skipped=ring.date())))

    @tool(Effect.IRREVERSIBLE)
    def delete_alarm(self, alarm_id: str) -> Alarm:
        """Delete an alarm for good."""
        return self.alarms.delete(alarm_id)

    def _rewound(self, alarm: Alarm) -> Alarm:
        return alarm if alarm.ring_after(self.now) else alarm.changed(day=None)

    def _armed(self, alarm: Alarm) -> TimedAlarm:
        alarm = alarm.changed(is_on=True, skipped=None)
        if (ring := alarm.ring_after(self.now)) is None:
            raise Refused(f"{alarm.day} {alarm.at} is in the past; it is now {self.now:%Y-%m-%d %H:%M}")
        alarm = alarm if alarm.repeat else alarm.changed(day=ring.date())
        for other in self.alarms:
            if other.id != alarm.id and (other.at, other.repeat, other.day) == (alarm.at, alarm.repeat, alarm.day):
                raise Refused(f"{other.id} has the same time and days; change it or turn it on instead")
        return self._timed(self.alarms.put(alarm))

    def _timed(self, alarm: Alarm) -> TimedAlarm:
        return TimedAlarm(**vars(alarm), next_ring=alarm.ring_after(self.now) if alarm.is_on else None)
