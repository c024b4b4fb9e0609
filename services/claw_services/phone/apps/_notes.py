from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go


def start(session: Session) -> Page:
    rows = []
    for each in session.every("notes_list_notes", query=session.query):
        id, is_pinned = each["id"], each["is_pinned"]
        menu = {
            "Unpin" if is_pinned else "Pin": do("notes_set_pinned", "Saved", note_id=id, pinned=not is_pinned),
            "Move to trash": do("notes_trash_note", "Moved to the trash", note_id=id),
        }
        rows.append(_row(session, each, menu))
    body = [ui.search(), *ui.listed(rows, "No notes")]
    return Page("Notes", body, [ui.button("New note", go(_form, {}))], ui.tabs(_TABS, "Notes"))


def _trash(session: Session) -> Page:
    rows = [
        _row(session, each, {"Restore": do("notes_restore_note", "Restored", note_id=each["id"])})
        for each in session.every("notes_list_notes", in_trash=True)
    ]
    return Page("Trash", ui.listed(rows, "The trash is empty"), footer=ui.tabs(_TABS, "Trash"))


def _row(session: Session, note: Json, menu: ui.Menu) -> Widget:
    details = (note["is_pinned"] and "Pinned", note["is_locked"] and "Locked", note.get("preview"))
    return ui.row(note["title"], *details, aside=session.day(note["updated"]), tap=go(_note, note["id"]), menu=menu)


def _note(session: Session, id: str) -> Page:
    note = session.call("notes_get_note", note_id=id)
    known = {"Present": ", ".join(map(session.name_of, note["attendees"])), "Changed": session.time(note["updated"])}
    body = [
        ui.text(note["title"], "lead"),
        *ui.paragraphs(note["body"]),
        *ui.section("Action items", map(ui.text, note["action_items"])),
        *ui.section("Details", ui.facts(known)),
    ]
    return Page("Note", body, [ui.button("Edit", go(_form, note))])


def _form(session: Session, note: Json) -> Page:
    fields = [
        ui.entry("Title", "title", note.get("title", "")),
        ui.entry("Text", "body", note.get("body", ""), look="tall"),
    ]
    save = do("notes_update_note", "Saved", note_id=note["id"]) if note else do("notes_create_note", "Saved")
    return ui.form("Edit note" if note else "New note", fields, ui.submit("Save", save))


_TABS: dict[str, View] = {"Notes": start, "Trash": _trash}
