from functools import partial

from claw_services._values import preview
from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go

_MOVES = {"inbox": "Move to inbox", "archive": "Move to archive", "spam": "Report spam", "trash": "Move to trash"}


def start(session: Session) -> Page:
    return _folder(session, "inbox")


def _folder(session: Session, folder: str) -> Page:
    # A search from the inbox covers the other folders too.
    wanted = None if folder == "inbox" else folder
    rows = [_row(session, each) for each in session.every("gmail_list_messages", folder=wanted, query=session.query)]
    body, title = [ui.search(), *ui.listed(rows, "No mail")], folder.capitalize()
    return Page(title, body, [ui.button("Compose", go(_compose, {}))], ui.tabs(_TABS, title))


def _row(session: Session, mail: Json) -> Widget:
    is_mine, is_read = mail["folder"] in ("sent", "drafts"), mail["is_read"]
    file = partial(do, "gmail_file_message", "Done", message_id=mail["id"])
    folders = ["trash"] if is_mine else [each for each in _MOVES if each != mail["folder"]]
    menu = {f"Mark as {'unread' if is_read else 'read'}": file(is_read=not is_read)}
    return ui.row(
        mail["subject"],
        not is_read and "Unread",
        f"To {', '.join(map(session.name_of, mail['to']))}" if is_mine else session.name_of(mail["sender"]),
        preview(mail["preview"], 60),
        aside=session.day(mail["time"]),
        tap=go(_mail, mail["id"]),
        menu=menu | {_MOVES[each]: file(folder=each) for each in folders},
        look="" if is_read else "strong",
    )


def _mail(session: Session, id: str) -> Page:
    mail = session.call("gmail_get_message", message_id=id)
    sender = ui.joined(*dict.fromkeys((session.name_of(mail["sender"]), mail["sender"])))
    known = {
        "From": sender,
        "To": ", ".join(mail["to"]),
        "Cc": ", ".join(mail["cc"]),
        "Date": session.time(mail["time"]),
    }
    body = [ui.text(mail["subject"], "lead"), *ui.facts(known), *ui.paragraphs(mail["body"])]
    if mail["folder"] == "drafts":
        return Page("Draft", body, [ui.button("Send", ui.leaving(do("gmail_send_draft", "Sent", message_id=id)))])
    to = mail["to"] if mail["folder"] == "sent" else [mail["sender"]]
    reply = {"to": to, "subject": f"Re: {mail['subject'].removeprefix('Re: ')}", "in_reply_to": id}
    return Page("Mail", body, [ui.button("Reply", go(_compose, reply))])


def _compose(session: Session, given: Json) -> Page:
    fields = [
        ui.entry("To", "to", ", ".join(given.get("to", ())), "Email addresses, with commas between"),
        ui.entry("Cc", "cc"),
        ui.entry("Subject", "subject", given.get("subject", "")),
        ui.entry("Message", "body", look="tall"),
    ]
    send = ui.submit("Send", do("gmail_send_message", "Sent", **given), ui.with_lists("to", "cc"))
    return ui.form("New mail", fields, send)


_TABS: dict[str, View] = {
    each.capitalize(): partial(_folder, folder=each) for each in ("inbox", "sent", "drafts", "archive", "spam", "trash")
}
