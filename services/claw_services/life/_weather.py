from datetime import date, timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field

from claw_services._kit import Effect, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches
from claw_services.life._gmail import Gmail

Sky = Literal["sunny", "cloudy", "fog", "showers", "rain", "snow", "storm"]
Level = Literal["yellow", "amber", "red"]
Hazard = Literal["wind", "rain", "flood", "snow", "ice", "fog", "heat", "thunder"]
Celsius = Annotated[int, Field(ge=-90, le=60)]
Percent = Annotated[int, Field(ge=0, le=100)]
Speed = Annotated[int, Field(ge=0, le=400)]
_RISING_LEVELS: tuple[Level, ...] = get_args(Level)
_HORIZON_DAYS = 10
_MOST_PLACES = 5
_ALERT_SENDER = "alerts@weather.example"


class Forecast(Record):
    prefix = "FCT"

    city: Title
    day: date
    sky: Sky
    low_c: Celsius
    high_c: Celsius
    rain_percent: Percent
    wind_kmh: Speed


class WeatherWarning(Record):
    prefix = "WRN"

    city: Title
    level: Level
    hazard: Hazard
    start: Time
    end: Time
    advice: Text


class Place(Record):
    prefix = "PLC"

    city: Title
    alerts_from: Level | None = None


class Coverage(Model):
    city: str
    last_day: date


class Weather(Service):
    """Ten-day forecasts and weather warnings by city, with alerts for saved places."""

    forecasts: Table[Forecast]
    warnings: Table[WeatherWarning]
    places: Table[Place]

    @tool(Effect.READ)
    def list_cities(self, query: str = "") -> list[Coverage]:
        """The cities that are covered, each with the last day of its forecast."""
        last_days = {each.city: each.day for each in sorted(self.forecasts, key=lambda each: each.day)}
        return [Coverage(city=city, last_day=day) for city, day in sorted(last_days.items()) if matches(query, city)]

    @tool(Effect.READ)
    def get_forecast(self, city: Title | None = None, day: date | None = None) -> list[Forecast]:
        """A city's forecast for one day, or for the ten from today. By default, the owner's city."""
        name = self._covered(city or self.owner.city)
        if day:
            self._require_in_horizon(day)
        first, last = (day, day) if day else self._horizon()
        found = (each for each in self.forecasts if each.city == name and first <= each.day <= last)
        return sorted(found, key=lambda each: each.day)

    @tool(Effect.READ)
    def list_warnings(self, city: Title | None = None) -> list[WeatherWarning]:
        """Warnings in force or to come, the gravest first. By default, for every city."""
        name = city and self._covered(city)
        found = (each for each in self.warnings if each.end > self.now and name in (None, each.city))
        return sorted(found, key=lambda each: (-_RISING_LEVELS.index(each.level), each.start))

    @tool(Effect.READ)
    def list_places(self) -> list[Place]:
        """The owner's saved places, each with the level from which its warnings are mailed."""
        return list(self.places)

    @tool(Effect.WRITE)
    def save_place(self, city: Title) -> Place:
        """Save a covered city, up to 5 in all."""
        name = self._covered(city)
        if same := next((each for each in self.places if each.city == name), None):
            raise Refused(f"{name} is already saved as {same.id}")
        if len(self.places) >= _MOST_PLACES:
            raise Refused(f"at most {_MOST_PLACES} places can be saved; remove one first")
        return self.places.add(Place(id=self.places.next_id(), city=name))

    @tool(Effect.WRITE)
    def remove_place(self, place_id: str) -> Place:
        """Remove a saved place, which ends its alerts."""
        return self.places.delete(place_id)

    @tool(Effect.WRITE)
    def set_alerts(self, place_id: str, from_level: Literal[Level, "off"]) -> Place:
        """Have a saved place's new warnings, of this level or graver, sent to the owner's personal mail."""
        level = None if from_level == "off" else from_level
        return self.places.put(self.places.get(place_id).changed(alerts_from=level))

    @happening
    def issue_forecast(
        self, city: Title, day: date, sky: Sky, low_c: Celsius, high_c: Celsius, rain_percent: Percent, wind_kmh: Speed
    ) -> Forecast:
        """A day's forecast is issued or revised. A city is covered from its first."""
        self._require_in_horizon(day)
        if low_c > high_c:
            raise Invalid("the low is above the high")
        name = self._spelling(city) or city
        id = next(
            (each.id for each in self.forecasts if (each.city, each.day) == (name, day)), self.forecasts.next_id()
        )
        forecast = Forecast(
            id=id, city=name, day=day, sky=sky, low_c=low_c, high_c=high_c, rain_percent=rain_percent, wind_kmh=wind_kmh
        )
        return self.forecasts.put(forecast)

    @happening
    def issue_warning(
        self, city: Title, level: Level, hazard: Hazard, start: Time, end: Time, advice: Text
    ) -> WeatherWarning:
        """A warning is issued, and mailed to the owner if they asked for it."""
        if end <= max(start, self.now):
            raise Invalid("a warning must end in the future, and after it starts")
        name, id = self._covered(city), self.warnings.next_id()
        reached = _RISING_LEVELS[: _RISING_LEVELS.index(level) + 1]
        if any(each.city == name and each.alerts_from in reached for each in self.places):
            body = f"From {start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}. {advice}"
            self.other(Gmail).receive(_ALERT_SENDER, f"{level.capitalize()} {hazard} warning for {name}", body)
        warning = WeatherWarning(id=id, city=name, level=level, hazard=hazard, start=start, end=end, advice=advice)
        return self.warnings.add(warning)

    @happening
    def lift_warning(self, warning_id: str) -> WeatherWarning:
        """A warning is withdrawn."""
        return self.warnings.delete(warning_id)

    def _horizon(self) -> tuple[date, date]:
        return self.now.date(), self.now.date() + timedelta(days=_HORIZON_DAYS - 1)

    def _require_in_horizon(self, day: date) -> None:
        first, last = self._horizon()
        if not first <= day <= last:
            raise Refused(f"forecasts run from {first} to {last}; there is none for {day}")

    def _spelling(self, city: str) -> str | None:
        return next((each.city for each in self.forecasts if each.city.casefold() == city.casefold()), None)

    def _covered(self, city: str) -> str:
        if (name := self._spelling(city)) is None:
            raise NotFound(f"{city} is not covered; list_cities has those that are")
        return name
