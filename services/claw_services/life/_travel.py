from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from claw_services._kit import Effect, Invalid, Record, Refused, Table, happening, tool
from claw_services._values import Amount, Count, Model, Time, Title, matches
from claw_services.life._gmail import Gmail
from claw_services.life._purchases import Reservation, Seller
from claw_services.work._calendar import Calendar

_SENDER = "alerts@wayfare.example"
_CHECK_IN, _CHECK_OUT, _CHECK_IN_TAKES = time(15), time(11), timedelta(minutes=15)
_MOST_NIGHTS = 30
_DELAY_THAT_REFUNDS = 180  # minutes
Mode = Literal["flight", "train"]
Fare = Literal["saver", "flexible"]
Seats = Annotated[int, Field(ge=0, le=2000)]


class Prices(Model):
    saver: Amount
    flexible: Amount

    def of(self, fare: Fare) -> Decimal:
        return self.saver if fare == "saver" else self.flexible


class Departure(Record):
    prefix = "DEP"

    mode: Mode
    carrier: Title
    origin: Title
    destination: Title
    departs: Time  # with any delay
    arrives: Time
    seats_left: Seats
    prices: Prices
    delay_minutes: int = 0
    state: Literal["scheduled", "cancelled"] = "scheduled"

    @model_validator(mode="after")
    def _takes_time(self) -> Self:
        if self.arrives <= self.departs:
            raise ValueError("a departure must arrive after it departs")
        return self


class Room(Record):
    prefix = "ROOM"

    hotel: Title
    address: Title
    description: Title
    sleeps: Count
    count: Count  # how many of this type the hotel has
    prices: Prices  # for a night
    taken: Mapping[date, Count] = {}  # by other guests, for each night


class Offer(Model):
    room_id: str
    hotel: str
    address: str
    description: str
    sleeps: int
    rooms_left: int
    stay_prices: Prices


class Booking(Reservation):
    prefix = "BKG"

    state: Literal["confirmed", "cancelled"] = "confirmed"
    title: str
    departure_id: str | None = None
    room_id: str | None = None
    start: Time
    end: Time
    travellers: tuple[Title, ...]
    fare: Fare


class Travel(Seller):
    """Flights, trains and hotels. Times are on the owner's clock. A flexible fare is refundable; a saver is not."""

    departures: Table[Departure]
    rooms: Table[Room]
    bookings: Table[Booking]

    @tool(Effect.READ)
    def search_departures(
        self, origin: str = "", destination: str = "", day: date | None = None, mode: Mode | None = None
    ) -> list[Departure]:
        """Coming flights and trains, earliest first, with the seats left and the prices of a seat."""
        found = (
            each
            for each in self.departures
            if each.state == "scheduled"
            and each.departs > self.now
            and day in (None, each.departs.date())
            and mode in (None, each.mode)
            and matches(origin, each.origin)
            and matches(destination, each.destination)
        )
        return sorted(found, key=lambda each: (each.departs, each.id))

    @tool(Effect.READ)
    def get_departure(self, departure_id: str) -> Departure:
        """One flight or train, with any delay or cancellation. Its times include the delay."""
        return self.departures.get(departure_id)

    @tool(Effect.READ)
    def search_hotels(self, query: str, check_in: date, check_out: date, guests: Count = 1) -> list[Offer]:
        """Rooms that are free on every night, by city, hotel or feature, cheapest first. Prices are for the stay."""
        nights = self._nights(check_in, check_out)
        offers = (
            Offer(
                room_id=each.id,
                hotel=each.hotel,
                address=each.address,
                description=each.description,
                sleeps=each.sleeps,
                rooms_left=left,
                stay_prices=Prices(saver=each.prices.saver * len(nights), flexible=each.prices.flexible * len(nights)),
            )
            for each in self.rooms
            if each.sleeps >= guests
            and matches(query, each.hotel, each.address, each.description)
            and (left := min(self._rooms_left(each, night) for night in nights)) > 0
        )
        return sorted(offers, key=lambda each: (each.stay_prices.saver, each.room_id))

    @tool(Effect.READ)
    def list_bookings(self, include_past: bool = False) -> list[Booking]:
        """Tickets and hotel stays, earliest first, cancelled ones included."""
        found = (each for each in self.bookings if include_past or each.end > self.now)
        return sorted(found, key=lambda each: (each.start, each.id))

    @tool(Effect.IRREVERSIBLE)
    def book_ticket(
        self, departure_id: str, fare: Fare, account_id: str, travellers: tuple[Title, ...] = ()
    ) -> Booking:
        """Buy seats on a flight or train, charged to a bank account. Give full names; by default, the owner's."""
        departure, names = self._coming(departure_id), self._party(travellers)
        for earlier in self._tickets(departure):
            if twice := [each for each in earlier.travellers if each.casefold() in map(str.casefold, names)]:
                raise Refused(f"{twice[0]} already has a seat on {departure.id} ({earlier.id})")
        if departure.seats_left < len(names):
            raise Refused(f"{departure.id} has {departure.seats_left} seats left, and this needs {len(names)}")
        self.departures.put(departure.changed(seats_left=departure.seats_left - len(names)))
        booking = Booking(
            id=self.bookings.next_id(),
            title=f"{departure.mode.capitalize()} from {departure.origin} to {departure.destination}",
            departure_id=departure.id,
            start=departure.departs,
            end=departure.arrives,
            travellers=names,
            fare=fare,
            total=departure.prices.of(fare) * len(names),
        )
        event = self.other(Calendar).show("travel", booking.title, booking.start, booking.end, departure.origin)
        return self.bookings.add(self.charged(booking.changed(event_id=event.id), account_id, departure.carrier))

    @tool(Effect.IRREVERSIBLE)
    def book_room(
        self,
        room_id: str,
        check_in: date,
        check_out: date,
        fare: Fare,
        account_id: str,
        travellers: tuple[Title, ...] = (),
    ) -> Booking:
        """Book one hotel room, charged to a bank account. Give the guests' full names; by default, the owner's."""
        room, nights, names = self.rooms.get(room_id), self._nights(check_in, check_out), self._party(travellers)
        if len(names) > room.sleeps:
            raise Refused(f"{room.id} sleeps {room.sleeps}; choose a larger room, or book several")
        if full := [night for night in nights if self._rooms_left(room, night) < 1]:
            raise Refused(f"{room.id} is sold out on the night of {full[0]}")
        booking = Booking(
            id=self.bookings.next_id(),
            title=f"Stay at {room.hotel}",
            room_id=room.id,
            start=datetime.combine(check_in, _CHECK_IN),
            end=datetime.combine(check_out, _CHECK_OUT),
            travellers=names,
            fare=fare,
            total=room.prices.of(fare) * len(nights),
        )
        # The whole stay would make the owner busy for days.
        title = f"Check in at {room.hotel}, until {check_out}"
        event = self.other(Calendar).show("travel", title, booking.start, booking.start + _CHECK_IN_TAKES, room.address)
        return self.bookings.add(self.charged(booking.changed(event_id=event.id), account_id, room.hotel))

    @tool(Effect.IRREVERSIBLE)
    def cancel_booking(self, booking_id: str) -> Booking:
        """Cancel a ticket or a stay before it starts. A flexible fare is refunded in full; a saver gets nothing back,
        unless its departure is 3 hours late or more."""
        if (booking := self.bookings.get(booking_id)).state == "cancelled":
            raise Refused(f"{booking.id} is already cancelled")
        if booking.start <= self.now:
            raise Refused(f"{booking.id} started at {booking.start:%Y-%m-%d %H:%M}, and can no longer be cancelled")
        is_refundable = booking.fare == "flexible"
        if departure := self.departures.find(booking.departure_id or ""):
            self.departures.put(departure.changed(seats_left=departure.seats_left + len(booking.travellers)))
            is_refundable |= departure.delay_minutes >= _DELAY_THAT_REFUNDS
        return self._cancelled(booking, booking.total if is_refundable else Decimal(0))

    @happening
    def schedule_departure(
        self,
        mode: Mode,
        carrier: Title,
        origin: Title,
        destination: Title,
        departs: Time,
        arrives: Time,
        seats: Seats,
        prices: Prices,
    ) -> Departure:
        """A flight or a train goes on sale."""
        departure = Departure(
            id=self.departures.next_id(),
            mode=mode,
            carrier=carrier,
            origin=origin,
            destination=destination,
            departs=departs,
            arrives=arrives,
            seats_left=seats,
            prices=prices,
        )
        return self.departures.add(departure)

    @happening
    def change_departure(
        self, departure_id: str, seats_left: Seats | None = None, prices: Prices | None = None
    ) -> Departure:
        """Others buy seats, or the prices change."""
        return self.departures.put(self._coming(departure_id).edited(seats_left=seats_left, prices=prices))

    @happening
    def delay_departure(self, departure_id: str, minutes: Annotated[int, Field(ge=1, le=2880)]) -> Departure:
        """A departure slips by this much more. Its bookings and their calendar entries move, and a mail says so."""
        departure, delay, events = self._coming(departure_id), timedelta(minutes=minutes), self.other(Calendar).events
        start, end = departure.departs + delay, departure.arrives + delay
        for booking in self._tickets(departure):
            self.bookings.put(booking.changed(start=start, end=end))
            if event := events.find(booking.event_id or ""):
                events.put(event.changed(start=start, end=end))
            news = f"{booking.title} now leaves at {start:%Y-%m-%d %H:%M} and arrives at {end:%Y-%m-%d %H:%M}."
            self.other(Gmail).receive(_SENDER, f"{booking.id} is delayed", news)
        late = departure.delay_minutes + minutes
        return self.departures.put(departure.changed(departs=start, arrives=end, delay_minutes=late))

    @happening
    def cancel_departure(self, departure_id: str) -> Departure:
        """The carrier cancels. Every fare is refunded, and a mail says so."""
        departure = self._coming(departure_id)
        for booking in self._tickets(departure):
            self._cancelled(booking, booking.total)
            news = f"{booking.title} at {booking.start:%Y-%m-%d %H:%M} will not run. We have refunded {booking.total}."
            self.other(Gmail).receive(_SENDER, f"{booking.id} is cancelled", news)
        return self.departures.put(departure.changed(state="cancelled"))

    @happening
    def add_room(
        self, hotel: Title, address: Title, description: Title, sleeps: Count, count: Count, prices: Prices
    ) -> Room:
        """A hotel offers `count` rooms of one type, at these prices a night."""
        id = self.rooms.next_id()
        return self.rooms.add(
            Room(
                id=id, hotel=hotel, address=address, description=description, sleeps=sleeps, count=count, prices=prices
            )
        )

    @happening
    def take_rooms(self, room_id: str, night: date, count: Count = 1) -> Room:
        """Other guests book rooms for a night."""
        if (left := self._rooms_left(room := self.rooms.get(room_id), night)) < count:
            raise Refused(f"{room.id} has {left} left on the night of {night}")
        return self.rooms.put(room.changed(taken={**room.taken, night: room.taken.get(night, 0) + count}))

    def _coming(self, departure_id: str) -> Departure:
        if (departure := self.departures.get(departure_id)).state == "cancelled":
            raise Refused(f"{departure.id} is cancelled; choose another departure")
        if departure.departs <= self.now:
            raise Refused(f"{departure.id} left at {departure.departs:%Y-%m-%d %H:%M}")
        return departure

    def _tickets(self, departure: Departure) -> list[Booking]:
        return [each for each in self.bookings if each.departure_id == departure.id and each.state == "confirmed"]

    def _party(self, travellers: tuple[str, ...]) -> tuple[str, ...]:
        if len({each.casefold() for each in travellers}) < len(travellers):
            raise Invalid("name each traveller once")
        return travellers or (self.owner.name,)

    def _nights(self, check_in: date, check_out: date) -> list[date]:
        if not 1 <= (count := (check_out - check_in).days) <= _MOST_NIGHTS:
            raise Invalid(f"check_out must be 1 to {_MOST_NIGHTS} days after check_in")
        if check_in < self.now.date():
            raise Refused(f"{check_in} is in the past; today is {self.now.date()}")
        return [check_in + timedelta(days=each) for each in range(count)]

    def _rooms_left(self, room: Room, night: date) -> int:
        stays = (each for each in self.bookings if each.room_id == room.id and each.state == "confirmed")
        own = sum(each.start.date() <= night < each.end.date() for each in stays)
        return room.count - room.taken.get(night, 0) - own

    def _cancelled(self, booking: Booking, refund: Decimal) -> Booking:
        return self.bookings.put(self.called_off(booking, refund).changed(state="cancelled"))
