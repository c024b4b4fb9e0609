from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Annotated, Self

from pydantic import Field, model_validator

from claw_services._kit import Effect, Forbidden, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Time, Title, matches

_WORKING_DAY = (time(9), time(17, 30))
_DAYS_LISTED, _DAYS_SEARCHED = 7, 365


class Event(Record):
    prefix = "EVT"

    title: Title
    start: Time
    end: Time
    organizer: Email
    attendees: tuple[Email, ...] = ()
    declined: tuple[Email, ...] = ()
    location: str = ""
    notes: str = ""
    managed_by: str | None = None  # the service whose booking this shows

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.end <= self.start:
            raise ValueError("an event must end after it starts")
        return self

    @property
    def going(self) -> set[str]:
        return {self.organizer, *self.attendees} - set(self.declined)


class Slot(Model):
    start: Time
    end: Time


class Calendar(Service):
    """The calendars of the owner and of colleagues. The owner's goes by their work address."""

    events: Table[Event]

    @tool(Effect.READ)
    def list_events(
        self, since: date | None = None, until: date | None = None, person: Email | None = None, query: str = ""
    ) -> list[Event]:
        """One person's events in order; by default the owner's, for a week from today, or a year with a query."""
        first = since or self.now.date()
        last, who = (
            until or first + timedelta(days=(_DAYS_SEARCHED if query else _DAYS_LISTED) - 1),
            self._person(person),
        )
        found = (
            each
            for each in self.events
            if who in each.going
            and each.end > datetime.combine(first, time.min)
            and each.start.date() <= last
            and matches(query, each.title, each.location, each.notes, each.organizer, *each.attendees)
        )
        return sorted(found, key=lambda each: (each.start, each.id))

    @tool(Effect.READ)
    def get_event(self, event_id: str) -> Event:
        """One event."""
        return self.events.get(event_id)

    @tool(Effect.READ)
    def find_free_slots(
        self, day: date, minutes: Annotated[int, Field(ge=5, le=510)], attendees: tuple[Email, ...] = ()
    ) -> list[Slot]:
        """The stretches of at least this length, from 09:00 to 17:30, in which the owner and the attendees are free."""
        opening, closing = (datetime.combine(day, each) for each in _WORKING_DAY)
        cursor, slots = max(opening, self.now), []
        busy = sorted((each.start, each.end) for each in self._clashes([None, *attendees], opening, closing))
        for start, end in [*busy, (closing, closing)]:
            if start - cursor >= timedelta(minutes=minutes):
                slots.append(Slot(start=cursor, end=start))
            cursor = max(cursor, end)
        return slots

    @tool(Effect.WRITE)
    def create_event(
        self,
        title: Title,
        start: Time,
        end: Time,
        attendees: tuple[Email, ...] = (),
        location: str = "",
        notes: str = "",
    ) -> Event:
        """Put an event in the calendars of the owner and the attendees. Fails if any of them is busy then."""
        return self.book(self._new(title, start, end, None, attendees, location).changed(notes=notes))

    @tool(Effect.WRITE)
    def move_event(self, event_id: str, start: Time) -> Event:
        """Move an event of the owner's, keeping its length. Fails if anyone in it is busy then."""
        event = self._own(event_id)
        return self.book(event.changed(start=start, end=start + (event.end - event.start)))

    @tool(Effect.WRITE)
    def update_event(
        self,
        event_id: str,
        title: Title | None = None,
        attendees: tuple[Email, ...] | None = None,
        location: str | None = None,
        notes: str | None = None,
    ) -> Event:
        """Change the given fields of an event of the owner's. `attendees` replaces the list."""
        before = self._own(event_id)
        event = before.edited(title=title, attendees=attendees, location=location, notes=notes)
        self._require_free(event, event.going - before.going)
        return self.events.put(event)

    @tool(Effect.WRITE)
    def decline_event(self, event_id: str) -> Event:
        """Decline someone else's invitation, which frees the time."""
        event, me = self.events.get(event_id), self.owner.work_email
        if me not in event.going or me == event.organizer:
            raise Refused(f"the owner has no open invitation to {event.id}")
        return self.events.put(event.changed(declined=(*event.declined, me)))

    @tool(Effect.IRREVERSIBLE)
    def delete_event(self, event_id: str) -> Event:
        """Cancel an event of the owner's for everyone in it."""
        return self.events.delete(self._own(event_id).id)

    @happening
    def invite(
        self,
        organizer: Email,
        title: Title,
        start: Time,
        end: Time,
        attendees: tuple[Email, ...] = (),
        location: str = "",
    ) -> Event:
        """Someone sets up an event, without regard to who is busy."""
        return self.events.add(self._new(title, start, end, organizer, attendees, location))

    def show(
        self, service: str, title: str, start: datetime, end: datetime, location: str = "", others: Iterable[str] = ()
    ) -> Event:
        """Another service's booking, such as a flight. It may clash, and only that service changes it."""
        return self.events.add(self._new(title, start, end, None, others, location).changed(managed_by=service))

    def book(self, event: Event) -> Event:
        """Save an event, if it lies ahead and everyone in it is free."""
        if event.start < self.now:
            raise Refused(f"{event.start:%Y-%m-%d %H:%M} is in the past; it is now {self.now:%Y-%m-%d %H:%M}")
        self._require_free(event, event.going)
        return self.events.put(event)

    def _new(
        self, title: str, start: datetime, end: datetime, organizer: str | None, others: Iterable[str], location: str
    ) -> Event:
        host, id = self._person(organizer), self.events.next_id()
        attendees = tuple(each for each in dict.fromkeys(map(self._person, others)) if each != host)
        return Event(id=id, title=title, start=start, end=end, organizer=host, attendees=attendees, location=location)

    def _person(self, address: str | None) -> str:
        return address if address and address != self.owner.email else self.owner.work_email

    def _own(self, event_id: str) -> Event:
        event = self.events.get(event_id)
        if event.organizer != self.owner.work_email:
            raise Forbidden(f"only its organizer, {event.organizer}, can change {event.id}")
        if event.managed_by:
            raise Refused(f"{event.id} shows a booking; change it in the {event.managed_by} service")
        return event

    def _clashes(self, people: Iterable[str | None], start: datetime, end: datetime) -> list[Event]:
        wanted = set(map(self._person, people))
        return [each for each in self.events if each.start < end and start < each.end and each.going & wanted]

    def _require_free(self, event: Event, people: set[str]) -> None:
        for other in self._clashes(people, event.start, event.end):
            if other.id != event.id:
                who = ", ".join(sorted(other.going & people))
                raise Refused(f"{who} busy from {other.start:%Y-%m-%d %H:%M} to {other.end:%H:%M} ({other.id})")
