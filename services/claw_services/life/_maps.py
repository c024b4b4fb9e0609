from datetime import datetime, time, timedelta
from math import ceil
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from claw_services._kit import Effect, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Time, Title, matches
from claw_services.life._geography import km_between, km_off_line
from claw_services.life._opening_hours import Hours

Mode = Literal["walk", "cycle", "drive", "transit"]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]
Delay = Annotated[int, Field(ge=1, le=240)]


class _Pace(NamedTuple):
    town_kmh: int
    country_kmh: int
    wait_minutes: int
    rush_factor: float  # on the stretch in town
    longest_km: int


_PACES: dict[Mode, _Pace] = {
    "walk": _Pace(5, 5, 0, 1, 50),
    "cycle": _Pace(15, 18, 0, 1, 200),
    "drive": _Pace(25, 85, 2, 1.6, 1500),
    "transit": _Pace(18, 75, 8, 1.2, 1500),
}
_TOWN_KM, _INCIDENT_REACH_KM = 10, 0.5
_WINDING = 1.3  # how much longer a road is than the straight line
_RUSH_HOURS = ((time(7, 30), time(9, 30)), (time(16, 30), time(18, 30)))


class Place(Record):
    prefix = "PLC"

    name: Title
    category: Title
    address: Title
    latitude: Latitude
    longitude: Longitude
    hours: Hours | None = None

    def is_open(self, moment: datetime) -> bool:
        return self.hours is None or self.hours.include(moment)


class SavedPlace(Record):
    prefix = "SAV"

    label: Title
    place_id: str


class Incident(Record):
    prefix = "INC"

    description: Title
    place_id: str
    modes: tuple[Mode, ...] = ("drive", "transit")
    delay_minutes: Delay
    start: Time
    end: Time


class Nearby(Place):
    straight_km: float


class Route(Model):
    origin: str
    destination: str
    mode: Mode
    km: float
    minutes: int
    leave: Time
    arrive: Time
    is_rush_hour: bool
    incidents: tuple[str, ...]
    is_open_on_arrival: bool


class Maps(Service):
    """Places, opening hours, routes and traffic. Give a place by its id, or by a saved label such as home."""

    places: Table[Place]
    saved_places: Table[SavedPlace]
    incidents: Table[Incident]

    @tool(Effect.READ)
    def search_places(self, query: str = "") -> list[Place]:
        """Places by name, category or address. One with no hours is always open."""
        found = (each for each in self.places if matches(query, each.name, each.category, each.address))
        return sorted(found, key=lambda each: (each.name, each.id))

    @tool(Effect.READ)
    def get_place(self, place: str) -> Place:
        """One place, by its id or its saved label."""
        saved = self._saved(place)
        if found := self.places.find(saved.place_id if saved else place):
            return found
        raise NotFound("that is neither a place's id nor a saved label; find the id with maps_search_places")

    @tool(Effect.READ)
    def search_nearby(
        self, place: str, query: str = "", within_km: Annotated[float, Field(gt=0)] = 3, open_at: Time | None = None
    ) -> list[Nearby]:
        """Places around a place, nearest first. With open_at, only those that are open then."""
        centre = self.get_place(place)
        found = (
            Nearby(**vars(each), straight_km=round(km, 2))
            for each in self.search_places(query)
            if each != centre
            and (km := km_between(centre, each)) <= within_km
            and (open_at is None or each.is_open(open_at))
        )
        return sorted(found, key=lambda each: each.straight_km)

    @tool(Effect.READ)
    def get_route(
        self,
        origin: str,
        destination: str,
        mode: Mode = "drive",
        leave_at: Time | None = None,
        arrive_by: Time | None = None,
    ) -> Route:
        """Distance and time between two places (ids or saved labels), allowing for rush hour and incidents.
        It leaves now, or at leave_at, or as late as arrive_by allows."""
        if leave_at and arrive_by:
            raise Invalid("give leave_at or arrive_by, not both")
        start, end = self.get_place(origin), self.get_place(destination)
        if start == end:
            raise Invalid(f"the origin and the destination are both {start.name}")
        if (km := round(km_between(start, end) * _WINDING, 1)) > (longest := _PACES[mode].longest_km):
            raise Refused(f"it is {km} km, and {mode} routes go up to {longest} km")
        on_the_way = [
            each
            for each in self.incidents
            if mode in each.modes and km_off_line(self.places.get(each.place_id), start, end) <= _INCIDENT_REACH_KM
        ]

        def leaving(moment: datetime) -> Route:
            is_rush_hour = moment.weekday() < 5 and any(first <= moment.time() < last for first, last in _RUSH_HOURS)
            met = [each for each in on_the_way if each.start <= moment < each.end]
            minutes = _minutes(km, _PACES[mode], is_rush_hour) + sum(each.delay_minutes for each in met)
            arrive = moment + timedelta(minutes=minutes)
            return Route(
                origin=start.name,
                destination=end.name,
                mode=mode,
                km=km,
                minutes=minutes,
                leave=moment,
                arrive=arrive,
                is_rush_hour=is_rush_hour,
                incidents=tuple(each.description for each in met),
                is_open_on_arrival=end.is_open(arrive),
            )

        route = leaving(arrive_by or leave_at or self.now)
        # By the minute, since leaving just before a jam can be later than allowing for it.
        while arrive_by and route.arrive > arrive_by:
            route = leaving(route.leave - timedelta(minutes=1))
        return route

    @tool(Effect.READ)
    def list_incidents(self) -> list[Incident]:
        """Present and planned roadworks, closures and accidents. Each delays the routes that pass its place."""
        return sorted((each for each in self.incidents if each.end > self.now), key=lambda each: (each.start, each.id))

    @tool(Effect.READ)
    def list_saved_places(self) -> list[SavedPlace]:
        """The owner's labels for places, such as home and work."""
        return list(self.saved_places)

    @tool(Effect.WRITE)
    def save_place(self, label: Title, place_id: str) -> SavedPlace:
        """Give a place a label. A label in use moves to this place."""
        if self.places.find(label.upper()):
            raise Refused(f"{label} is a place's id; choose a word as the label")
        id = earlier.id if (earlier := self._saved(label)) else self.saved_places.next_id()
        return self.saved_places.put(SavedPlace(id=id, label=label, place_id=self.get_place(place_id).id))

    @tool(Effect.WRITE)
    def remove_saved_place(self, label: Title) -> SavedPlace:
        """Forget a label. The place stays on the map."""
        if (saved := self._saved(label)) is None:
            raise NotFound(f"no place is saved as {label}; see maps_list_saved_places")
        return self.saved_places.delete(saved.id)

    @happening
    def add_place(
        self,
        name: Title,
        category: Title,
        address: Title,
        latitude: Latitude,
        longitude: Longitude,
        hours: Hours | None = None,
    ) -> Place:
        """A place appears on the map."""
        id = self.places.next_id()
        place = Place(id=id, name=name, category=category, address=address, latitude=latitude, longitude=longitude)
        return self.places.add(place.changed(hours=hours))

    @happening
    def change_hours(self, place_id: str, hours: Hours) -> Place:
        """A place changes its opening hours."""
        return self.places.put(self.get_place(place_id).changed(hours=hours))

    @happening
    def report_incident(
        self,
        description: Title,
        place_id: str,
        delay_minutes: Delay,
        end: Time,
        start: Time | None = None,
        modes: tuple[Mode, ...] = ("drive", "transit"),
    ) -> Incident:
        """Something slows the traffic around a place, by default from now."""
        if end <= (start := start or self.now):
            raise Invalid("an incident must end after it starts")
        incident = Incident(
            id=self.incidents.next_id(),
            description=description,
            place_id=self.get_place(place_id).id,
            modes=modes,
            delay_minutes=delay_minutes,
            start=start,
            end=end,
        )
        return self.incidents.add(incident)

    def _saved(self, label: str) -> SavedPlace | None:
        return next((each for each in self.saved_places if each.label.casefold() == label.strip().casefold()), None)


def _minutes(km: float, pace: _Pace, is_rush_hour: bool) -> int:
    town = min(km, _TOWN_KM)
    hours = town / pace.town_kmh * (pace.rush_factor if is_rush_hour else 1) + (km - town) / pace.country_kmh
    return max(1, pace.wait_minutes + ceil(round(hours * 60, 6)))
