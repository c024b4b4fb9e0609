from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, do, go

_FIELDS = {"phone": "Phone", "email": "Email", "company": "Company", "role": "Role", "note": "Note"}


def start(session: Session) -> Page:
    rows = [
        ui.row(
            each["name"],
            each.get("role"),
            each.get("company"),
            tap=go(_contact, each["id"]),
            menu={"Delete contact": do("contacts_delete_contact", "Deleted", contact_id=each["id"])},
            look="person",
        )
        for each in session.every("contacts_search", query=session.query)
    ]
    return Page("Contacts", [ui.search(), *ui.listed(rows, "No contacts")], [ui.button("New contact", go(_new))])


def _contact(session: Session, id: str) -> Page:
    person = session.call("contacts_get_contact", contact_id=id)
    labels = _FIELDS | {"address": "Address", "birthday": "Birthday"}
    return Page(
        person["name"],
        ui.listed(ui.facts({label: person.get(key) for key, label in labels.items()}), "No details"),
        [ui.button("Edit", go(_edit, person))],
        ui.composer(do("contacts_send_message", "Sent", contact_id=id)) if "phone" in person else (),
    )


def _new(session: Session) -> Page:
    fields = [ui.entry(label, key) for key, label in ({"name": "Name"} | _FIELDS).items()]
    return ui.form("New contact", fields, ui.submit("Save", do("contacts_create_contact", "Saved")))


def _edit(session: Session, person: Json) -> Page:
    fields = [ui.entry(label, key, person.get(key, "")) for key, label in (_FIELDS | {"address": "Address"}).items()]
    save = do("contacts_update_contact", "Saved", contact_id=person["id"])
    return ui.form(person["name"], fields, ui.submit("Save", save))
