from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Invalid, Record, Refused, Table, happening, tool
from claw_services._values import Amount, Count, Model, Time, Title, cents
from claw_services.life._maps import Maps, Route
from claw_services.life._purchases import Reservation, Seller
from claw_services.work._calendar import Calendar

_FIRM = "Kerbside Cars"
_SHORTEST_NOTICE, _LONGEST_NOTICE = timedelta(minutes=5), timedelta(days=30)
_FREE_CANCELLATION, _LATE_FEE = timedelta(hours=1), Decimal(5)
_LONGEST_KM = 200
Stars = Annotated[int, Field(ge=1, le=5)]
Multiplier = Annotated[float, Field(gt=1, le=5)]


class VehicleClass(Record):
    prefix = "VEH"

    name: Title
    seats: Count
    base_fare: Amount
    per_km: Amount
    per_minute: Amount


class Surge(Record):
    prefix = "SRG"

    start: Time
    end: Time
    multiplier: Multiplier


class Quote(Model):
    vehicle_id: str
    vehicle: str
    seats: int
    pickup: Time
    arrival: Time
    km: float
    surge: float
    price: Amount


class Ride(Reservation):
    prefix = "RIDE"

    # The clock alone makes a booked ride under_way and then completed, so the table need not say so.
    state: Literal["booked", "under_way", "completed", "cancelled"] = "booked"
    origin_id: str
    destination_id: str
    title: str
    vehicle_id: str
    passengers: Count = 1
    pickup: Time
    arrival: Time
    driver: str | None = None
    stars: Stars | None = None


class Rides(Seller):
    """Taxis between places in maps, each given by its id or by a saved label such as home."""

    vehicles: Table[VehicleClass]
    surges: Table[Surge]
    trips: Table[Ride]

    @tool(Effect.READ)
    def list_quotes(
        self, origin: str, destination: str, pickup: Time | None = None, passengers: Count = 1
    ) -> list[Quote]:
        """Prices and arrival times in each vehicle with enough seats, cheapest first. Places are maps ids or saved
        labels. The pickup is from 5 minutes (the default) to 30 days ahead."""
        route = self._route(origin, destination, pickup)
        quotes = (self._quote(route, each) for each in self.vehicles if each.seats >= passengers)
        return sorted(quotes, key=lambda each: (each.price, each.vehicle_id))

    @tool(Effect.READ)
    def list_rides(self) -> list[Ride]:
        """Past and booked rides, the latest pickup first."""
        rides = (self.get_ride(each.id) for each in self.trips)
        return sorted(rides, key=lambda each: (each.pickup, each.id), reverse=True)

    @tool(Effect.READ)
    def get_ride(self, ride_id: str) -> Ride:
        """One ride, with its driver once there is one."""
        if (ride := self.trips.get(ride_id)).state == "cancelled" or self.now < ride.pickup:
            return ride
        return ride.changed(state="under_way" if self.now < ride.arrival else "completed")

    @tool(Effect.IRREVERSIBLE)
    def book_ride(
        self,
        origin: str,
        destination: str,
        vehicle_id: str,
        account_id: str,
        pickup: Time | None = None,
        passengers: Count = 1,
    ) -> Ride:
        """Book a ride at the quoted price, charged now to a bank account. It may not overlap another ride."""
        if (vehicle := self.vehicles.get(vehicle_id)).seats < passengers:
            raise Refused(f"{vehicle.name} seats {vehicle.seats}; choose a larger vehicle")
        route, maps = self._route(origin, destination, pickup), self.other(Maps)
        for other in self.trips:
            if other.state != "cancelled" and other.pickup < route.arrive and route.leave < other.arrival:
                raise Refused(f"it overlaps {other.id}, from {other.pickup:%Y-%m-%d %H:%M} to {other.arrival:%H:%M}")
        start, title = maps.get_place(origin), f"Ride from {route.origin} to {route.destination}"
        ride = Ride(
            id=self.trips.next_id(),
            origin_id=start.id,
            destination_id=maps.get_place(destination).id,
            title=title,
            vehicle_id=vehicle.id,
            passengers=passengers,
            pickup=route.leave,
            arrival=route.arrive,
            total=self._quote(route, vehicle).price,
            event_id=self.other(Calendar).show("rides", title, route.leave, route.arrive, start.address).id,
        )
        return self.trips.add(self.charged(ride, account_id, _FIRM))

    @tool(Effect.IRREVERSIBLE)
    def cancel_ride(self, ride_id: str) -> Ride:
        """Cancel a ride before its pickup, for a refund. With less than an hour to go, a fee of 5 is kept."""
        ride = self._booked(ride_id)
        return self._cancelled(ride, min(_LATE_FEE, ride.total) if ride.pickup - self.now < _FREE_CANCELLATION else 0)

    @tool(Effect.IRREVERSIBLE)
    def rate_ride(self, ride_id: str, stars: Stars) -> Ride:
        """Give a completed ride 1 to 5 stars, once."""
        if (ride := self.get_ride(ride_id)).state != "completed":
            raise Refused(f"{ride.id} is {ride.state}; only a completed ride can be rated")
        if ride.stars:
            raise Refused(f"{ride.id} already has {ride.stars} stars")
        return self.trips.put(ride.changed(stars=stars))

    @happening
    def add_vehicle_class(
        self, name: Title, seats: Count, base_fare: Amount, per_km: Amount, per_minute: Amount
    ) -> VehicleClass:
        """The firm offers a kind of vehicle."""
        id = self.vehicles.next_id()
        return self.vehicles.add(
            VehicleClass(id=id, name=name, seats=seats, base_fare=base_fare, per_km=per_km, per_minute=per_minute)
        )

    @happening
    def announce_surge(self, start: Time, end: Time, multiplier: Multiplier) -> Surge:
        """Pickups in this span cost more. Rides already booked keep their price."""
        if end <= start:
            raise Invalid("a surge must end after it starts")
        return self.surges.add(Surge(id=self.surges.next_id(), start=start, end=end, multiplier=multiplier))

    @happening
    def assign_driver(self, ride_id: str, driver: Title) -> Ride:
        """A driver takes a ride."""
        return self.trips.put(self._booked(ride_id).changed(driver=driver))

    @happening
    def drop_ride(self, ride_id: str) -> Ride:
        """The firm cancels a ride, and refunds it in full."""
        return self._cancelled(self._booked(ride_id), 0)

    def _route(self, origin: str, destination: str, pickup: datetime | None) -> Route:
        first, last = self.now + _SHORTEST_NOTICE, self.now + _LONGEST_NOTICE
        if pickup and not first <= pickup <= last:
            raise Refused(f"a pickup must be from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M}")
        route = self.other(Maps).get_route(origin, destination, "drive", pickup or first)
        if route.km > _LONGEST_KM:
            raise Refused(f"it is {route.km} km, and rides go up to {_LONGEST_KM} km")
        return route

    def _quote(self, route: Route, vehicle: VehicleClass) -> Quote:
        surge = max((each.multiplier for each in self.surges if each.start <= route.leave < each.end), default=1)
        fare = vehicle.base_fare + vehicle.per_km * cents(route.km) + vehicle.per_minute * route.minutes
        return Quote(
            vehicle_id=vehicle.id,
            vehicle=vehicle.name,
            seats=vehicle.seats,
            pickup=route.leave,
            arrival=route.arrive,
            km=route.km,
            surge=surge,
            price=cents(fare * Decimal(str(surge))),
        )

    def _booked(self, ride_id: str) -> Ride:
        if (ride := self.get_ride(ride_id)).state != "booked":
            raise Refused(f"{ride.id} is {ride.state}; only a ride that awaits its pickup can change")
        return ride

    def _cancelled(self, ride: Ride, fee: Decimal | int) -> Ride:
        return self.trips.put(self.called_off(ride, ride.total - fee).changed(state="cancelled"))
