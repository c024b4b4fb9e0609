"""The half of the health service that keeps measurements and workouts."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, tool
from claw_services._values import Model, Time

Metric = Literal["weight_kg", "resting_pulse", "systolic", "diastolic", "temperature_c", "sleep_hours", "steps"]
Activity = Literal["run", "walk", "cycle", "swim", "strength", "yoga"]
Minutes = Annotated[int, Field(ge=1, le=1440)]
Kilometres = Annotated[float, Field(gt=0)]
_PLAUSIBLE = {
    "weight_kg": (20, 350),
    "resting_pulse": (25, 200),
    "systolic": (60, 260),
    "diastolic": (30, 160),
    "temperature_c": (32, 43),
    "sleep_hours": (0, 24),
    "steps": (0, 100_000),
}
_DAILY_TOTALS = ("sleep_hours", "steps")
_FASTEST_KMH = {"run": 26, "walk": 10, "cycle": 65, "swim": 8}


class Measurement(Record):
    prefix = "MEA"

    time: Time
    metric: Metric
    value: float


class Workout(Record):
    prefix = "WKT"

    start: Time
    activity: Activity
    minutes: Minutes
    km: Kilometres | None = None

    @property
    def end(self) -> datetime:
        return self.start + timedelta(minutes=self.minutes)


class Week(Model):
    monday: date
    n_workouts: int
    active_minutes: int
    km: Mapping[str, float]  # by activity
    averages: Mapping[str, float]  # by metric


class Fitness(Service):
    measurements: Table[Measurement]
    workouts: Table[Workout]

    @tool(Effect.READ)
    def list_measurements(
        self, metric: Metric | None = None, since: date | None = None, until: date | None = None
    ) -> list[Measurement]:
        """Measurements, newest first. Both dates are included."""
        found = (
            each for each in self.measurements if metric in (None, each.metric) and _is_in(each.time, since, until)
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def list_workouts(self, since: date | None = None, until: date | None = None) -> list[Workout]:
        """Workouts, newest first. Both dates are included."""
        found = (each for each in self.workouts if _is_in(each.start, since, until))
        return sorted(found, key=lambda each: each.start, reverse=True)

    @tool(Effect.READ)
    def get_week(self, day: date | None = None) -> Week:
        """Workout totals and average measurements for the week, Monday to Sunday, of this day or of today."""
        day = day or self.now.date()
        monday = day - timedelta(days=day.weekday())
        sunday = monday + timedelta(days=6)
        workouts, km = self.list_workouts(monday, sunday), dict[str, float]()
        for workout in workouts:
            if workout.km:
                km[workout.activity] = round(km.get(workout.activity, 0) + workout.km, 2)
        values: dict[str, list[float]] = {}
        for each in self.list_measurements(None, monday, sunday):
            values.setdefault(each.metric, []).append(each.value)
        averages = {metric: round(fmean(each), 1) for metric, each in values.items()}
        minutes = sum(each.minutes for each in workouts)
        return Week(monday=monday, n_workouts=len(workouts), active_minutes=minutes, km=km, averages=averages)

    @tool(Effect.WRITE)
    def log_measurement(self, metric: Metric, value: float, time: Time | None = None) -> Measurement:
        """Record a measurement, by default as of now. Steps and sleep have one figure a day, which this replaces."""
        time, (low, high) = self._past(time), _PLAUSIBLE[metric]
        if not low <= value <= high:
            raise Invalid(f"{metric} must be from {low} to {high}; check the unit")
        earlier = self.list_measurements(metric, time.date(), time.date()) if metric in _DAILY_TOTALS else []
        id = earlier[0].id if earlier else self.measurements.next_id()
        return self.measurements.put(Measurement(id=id, time=time, metric=metric, value=value))

    @tool(Effect.WRITE)
    def log_workout(self, activity: Activity, start: Time, minutes: Minutes, km: Kilometres | None = None) -> Workout:
        """Record a finished workout. It cannot overlap another."""
        workout = Workout(id=self.workouts.next_id(), start=start, activity=activity, minutes=minutes, km=km)
        self._past(workout.end)
        if km and activity not in _FASTEST_KMH:
            raise Invalid(f"{activity} has no distance; leave km out")
        if km and km * 60 / minutes > _FASTEST_KMH[activity]:
            raise Invalid(f"that is over {_FASTEST_KMH[activity]} km/h; check the distance and the minutes")
        if other := next((each for each in self.workouts if each.start < workout.end and start < each.end), None):
            raise Refused(f"this overlaps {other.id}, from {other.start:%Y-%m-%d %H:%M} to {other.end:%H:%M}")
        return self.workouts.add(workout)

    @tool(Effect.IRREVERSIBLE)
    def delete_measurement(self, measurement_id: str) -> Measurement:
        """Delete a measurement for good."""
        return self.measurements.delete(measurement_id)

    @tool(Effect.IRREVERSIBLE)
    def delete_workout(self, workout_id: str) -> Workout:
        """Delete a workout for good."""
        return self.workouts.delete(workout_id)

    def _past(self, moment: datetime | None) -> datetime:
        if moment and moment > self.now:
            raise Refused(f"{moment:%Y-%m-%d %H:%M} is still to come; it is now {self.now:%Y-%m-%d %H:%M}")
        return moment or self.now


def _is_in(moment: datetime, since: date | None, until: date | None) -> bool:
    return (since or date.min) <= moment.date() <= (until or date.max)
