from datetime import date

from claw_services._kit import Effect, Record, Refused, Service, Table, tool
from claw_services._values import Email, Phone, Text, Title, matches
from claw_services.life._sms import Sms, TextMessage


class Contact(Record):
    prefix = "CON"

    name: Title
    email: Email | None = None
    phone: Phone | None = None
    company: str | None = None
    role: str | None = None
    address: str | None = None
    birthday: date | None = None
    note: str | None = None


class Contacts(Service):
    """The owner's address book."""

    people: Table[Contact]

    @tool(Effect.READ)
    def search(self, query: str = "") -> list[Contact]:
        """Contacts by name, address, number, company, role or note. Several may share a name."""
        found = (each for each in self.people if matches(query, *vars(each).values()))
        return sorted(found, key=lambda each: each.name)

    @tool(Effect.READ)
    def get_contact(self, contact_id: str) -> Contact:
        """One contact."""
        return self.people.get(contact_id)

    @tool(Effect.WRITE)
    def create_contact(
        self,
        name: Title,
        email: Email | None = None,
        phone: Phone | None = None,
        company: str | None = None,
        role: str | None = None,
        note: str | None = None,
    ) -> Contact:
        """Add a contact. No two have the same email address or number."""
        contact = Contact(id=self.people.next_id(), name=name, email=email, phone=phone, company=company, role=role)
        return self._saved(contact.edited(note=note))

    @tool(Effect.WRITE)
    def update_contact(
        self,
        contact_id: str,
        email: Email | None = None,
        phone: Phone | None = None,
        company: str | None = None,
        role: str | None = None,
        address: str | None = None,
        note: str | None = None,
    ) -> Contact:
        """Change the fields that are given."""
        contact = self.people.get(contact_id)
        return self._saved(
            contact.edited(email=email, phone=phone, company=company, role=role, address=address, note=note)
        )

    @tool(Effect.IRREVERSIBLE)
    def delete_contact(self, contact_id: str) -> Contact:
        """Delete a contact for good."""
        return self.people.delete(contact_id)

    @tool(Effect.IRREVERSIBLE)
    def send_message(self, contact_id: str, text: Text) -> TextMessage:
        """Send an SMS to a contact's number."""
        contact = self.people.get(contact_id)
        if contact.phone is None:
            raise Refused(f"{contact.name} has no phone number")
        return self.other(Sms).send_message(contact.phone, text)

    def _saved(self, contact: Contact) -> Contact:
        own = {contact.email, contact.phone} - {None}
        for other in self.people:
            if other.id != contact.id and (shared := own & {other.email, other.phone}):
                raise Refused(f"{min(map(str, shared))} belongs to {other.name} ({other.id})")
        return self.people.put(contact)
