from datetime import date, timedelta
from itertools import groupby

from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session, clock
from claw_services.phone._widgets import Page, View, Widget, do, go

_TIME = "YYYY-MM-DD HH:MM"


def start(session: Session) -> Page:
    return _agenda(session, "Upcoming", session.every("calendar_list_events", until=date.max, query=session.query))


def _past(session: Session) -> Page:
    yesterday = session.now.date() - timedelta(days=1)
    events = session.every("calendar_list_events", since=date.min, until=yesterday, query=session.query)
    return _agenda(session, "Past", events[::-1])


def _agenda(session: Session, tab: str, events: list[Json]) -> Page:
    body = []
    for day, group in groupby(events, lambda each: session.day(each["start"])):
        rows = (
            ui.row(each["title"], _span(session, each), each["location"], tap=go(_event, each["id"])) for each in group
        )
        body += ui.section(day, rows)
    found = [ui.search(), *ui.listed(body, "No events")]
    return Page("Calendar", found, [ui.button("New event", go(_new))], ui.tabs(_TABS, tab))


def _span(session: Session, event: Json) -> str:
    is_one_day = session.day(event["start"]) == session.day(event["end"])
    return f"{clock(event['start'])} to {clock(event['end']) if is_one_day else session.time(event['end'])}"


def _event(session: Session, id: str) -> Page:
    event = session.call("calendar_get_event", event_id=id)
    known = {
        "When": f"{session.day(event['start'])}, {_span(session, event)}",
        "Where": event["location"],
        "Organizer": session.name_of(event["organizer"]),
        "Invited": ", ".join(map(session.name_of, event["attendees"])),
        "Declined by": ", ".join(map(session.name_of, event["declined"])),
        "Notes": event["notes"],
    }
    body = [ui.text(event["title"], "lead"), *ui.facts(known)]
    if event["organizer"] != session.owner.work_email:
        decline = ui.leaving(do("calendar_decline_event", "Declined", event_id=id))
        return Page("Event", [*body, ui.button("Decline", decline, "danger")])
    delete = ui.button("Delete event", ui.leaving(do("calendar_delete_event", "Deleted", event_id=id)), "danger")
    return Page("Event", [*body, delete], [ui.button("Move", go(_move, event)), ui.button("Edit", go(_edit, event))])


def _details(event: Json) -> list[Widget]:
    return [
        ui.entry("Location", "location", event.get("location", "")),
        ui.entry("Invite", "attendees", ", ".join(event.get("attendees", ())), "Email addresses, with commas between"),
        ui.entry("Notes", "notes", event.get("notes", "")),
    ]


def _new(session: Session) -> Page:
    fields = [ui.entry("Title", "title"), ui.entry("Start", "start", hint=_TIME), ui.entry("End", "end", hint=_TIME)]
    save = ui.submit("Save", do("calendar_create_event", "Saved"), ui.with_lists("attendees"))
    return ui.form("New event", [*fields, *_details({})], save)


def _edit(session: Session, event: Json) -> Page:
    save = ui.submit("Save", do("calendar_update_event", "Saved", event_id=event["id"]), ui.with_lists("attendees"))
    return ui.form("Edit event", [ui.entry("Title", "title", event["title"]), *_details(event)], save)


def _move(session: Session, event: Json) -> Page:
    begins = event["start"][:16].replace("T", " ")
    save = ui.submit("Save", do("calendar_move_event", "Moved", event_id=event["id"], start=begins))
    return ui.form("Move event", [ui.entry("Start", "start", begins, _TIME)], save)


_TABS: dict[str, View] = {"Upcoming": start, "Past": _past}
