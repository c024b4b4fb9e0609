from dataclasses import replace

from claw_services._values import matches, preview
from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, Widget, do, go


def start(session: Session) -> Page:
    messages = session.every("sms_list_messages")
    latest: dict[str, Json] = {}
    for each in messages:
        latest.setdefault(each["number"], each)
    blocked = {each["number"] for each in session.stored("sms.blocked")}
    threads = [
        _thread_row(session, each, is_blocked=number in blocked)
        for number, each in latest.items()
        if matches(session.query, session.name_of(number), number)
    ]
    hits = [_hit(session, each) for each in messages if session.query and matches(session.query, each["text"])]
    found = ui.listed([*threads, *ui.section("In messages", hits)], "No messages")
    return Page("Messages", [ui.search(), *found], [ui.button("New message", go(_recipients))])


def thread(session: Session, number: str) -> Page:
    name = session.name_of(number)
    messages = session.every("sms_list_messages", number=number, query=session.query)
    bubbles = [
        ui.bubble(each["text"], "Me" if is_mine else name, session.time(each["time"]), is_mine=is_mine)
        for each in messages
        for is_mine in [each["direction"] == "out"]
    ]
    return Page(
        name if name == number else f"{name} ({number})",
        [ui.search(), *ui.listed(bubbles, "No messages")],
        footer=ui.composer(do("sms_send_message", "Sent", number=number)),
    )


def _thread_row(session: Session, last: Json, *, is_blocked: bool) -> Widget:
    number = last["number"]
    verb = "Unblock" if is_blocked else "Block"
    return ui.row(
        session.name_of(number),
        is_blocked and "Blocked",
        f"{'Me: ' if last['direction'] == 'out' else ''}{preview(last['text'], 70)}",
        aside=session.day(last["time"]),
        tap=go(thread, number),
        menu={f"{verb} number": do("sms_set_blocked", f"{verb}ed", number=number, blocked=not is_blocked)},
        look="person",
    )


def _hit(session: Session, message: Json) -> Widget:
    who = f"{'To' if message['direction'] == 'out' else 'From'} {session.name_of(message['number'])}"
    return ui.row(message["text"], who, session.time(message["time"]), tap=go(thread, message["number"]))


def _recipients(session: Session) -> Page:
    people = sorted(session.stored("contacts.people"), key=lambda each: each["name"])
    rows = [
        ui.row(each["name"], each["phone"], tap=replace(go(thread, each["phone"]), replaces=True), look="person")
        for each in people
        if "phone" in each and matches(session.query, each["name"], each["phone"])
    ]
    other = ui.button("Enter a number", ui.Go(_to_number, replaces=True))
    return Page("To", [ui.search(), *ui.listed(rows, "No contacts")], [other])


def _to_number(session: Session) -> Page:
    fields = [
        ui.entry("Number", "number", hint="With + and the country code"),
        ui.entry("Message", "text", look="tall"),
    ]
    return ui.form("New message", fields, ui.submit("Send", do("sms_send_message", "Sent")))
