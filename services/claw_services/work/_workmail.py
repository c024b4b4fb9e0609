from datetime import date, timedelta

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Table, happening, tool
from claw_services._mailbox import Mailbox, Message
from claw_services._values import Email, Model, Text, Title, matches, preview

_RECALL_HOURS = 24


class Colleague(Record):
    prefix = "COL"

    name: Title
    email: Email
    role: str = ""


class DistributionList(Record):
    prefix = "DL"

    name: Title
    email: Email
    members: tuple[Email, ...]  # people, or other lists


class Absence(Record):
    prefix = "OOO"

    person: Email
    until: date
    text: Text
    has_replied: bool = False  # the owner is told once


class Delivery(Record):
    prefix = "MSG"  # it has its message's id

    internal: tuple[Email, ...] = ()
    outside: tuple[Email, ...] = ()
    bounced: tuple[Email, ...] = ()
    read_by: tuple[Email, ...] = ()
    recalled_from: tuple[Email, ...] = ()


class DirectoryEntry(Model):
    name: str
    email: str
    role: str | None = None
    members: tuple[str, ...] | None = None
    away_until: date | None = None


class Workmail(Mailbox):
    """Company mail. Unknown company addresses bounce, and a subject with "confidential" may not go outside."""

    colleagues: Table[Colleague]
    lists: Table[DistributionList]
    absences: Table[Absence]
    deliveries: Table[Delivery]

    @property
    def address(self) -> str:
        return self.owner.work_email

    def outgoing(self, message: Message) -> Message:
        delivery = self.deliveries.put(self._routed(message))
        if delivery.outside and self._is_confidential(message):
            raise Forbidden(f"confidential mail may not leave the company, and {delivery.outside[0]} is outside it")
        self.messages.put(message)  # so that the answers can refer to it
        if delivery.bounced:
            text = f"No such address: {preview(', '.join(delivery.bounced), 2000)}. Look it up in the directory."
            self._notify(f"postmaster@{self._domain}", "Undeliverable", text, message)
        for person in delivery.internal:
            if (absence := self._absence(person)) and not absence.has_replied:
                self.absences.put(absence.changed(has_replied=True))
                self._notify(person, "Automatic reply", absence.text, message)
        return message

    @tool(Effect.READ)
    def search_directory(self, query: str = "") -> list[DirectoryEntry]:
        """Colleagues, with any absence, and distribution lists, with their members."""
        entries = [DirectoryEntry(name=each.name, email=each.email, members=each.members) for each in self.lists]
        for each in self.colleagues:
            until = absence.until if (absence := self._absence(each.email)) else None
            entries.append(DirectoryEntry(name=each.name, email=each.email, role=each.role, away_until=until))
        found = (each for each in entries if matches(query, each.name, each.email, each.role))
        return sorted(found, key=lambda each: each.name)

    @tool(Effect.READ)
    def get_delivery(self, message_id: str) -> Delivery:
        """Who a sent mail reached, with lists expanded, and which colleagues have read it."""
        if delivery := self.deliveries.find(message_id):
            return delivery
        if (message := self.messages.get(message_id)).folder != "sent":
            raise Refused(f"{message.id} is not a sent mail; it is in {message.folder}")
        return self._routed(message)

    @tool(Effect.IRREVERSIBLE)
    def recall_message(self, message_id: str) -> Delivery:
        """Take a mail back, within 24 hours, from colleagues who have not read it. Outsiders keep their copies."""
        delivery = self.get_delivery(message_id)
        if self.now - self.messages.get(message_id).time > timedelta(hours=_RECALL_HOURS):
            raise Refused(f"{delivery.id} was sent over {_RECALL_HOURS} hours ago; send a correction")
        unread = tuple(each for each in delivery.internal if each not in delivery.read_by)
        if not unread or delivery.recalled_from:
            raise Refused(f"no colleague has an unread copy of {delivery.id}; send a correction")
        return self.deliveries.put(delivery.changed(recalled_from=unread))

    @happening
    def add_colleague(self, name: Title, email: Email, role: str = "") -> Colleague:
        """Someone joins the company."""
        self._require_vacant(email)
        return self.colleagues.add(Colleague(id=self.colleagues.next_id(), name=name, email=email, role=role))

    @happening
    def create_list(self, name: Title, email: Email, members: tuple[Email, ...]) -> DistributionList:
        """A distribution list is set up."""
        self._require_vacant(email)
        return self.lists.add(DistributionList(id=self.lists.next_id(), name=name, email=email, members=members))

    @happening
    def go_away(self, person: Email, until: date, text: Text) -> Absence:
        """A colleague turns on an automatic reply, up to and including a day."""
        if all(each.email != person for each in self.colleagues):
            raise NotFound(f"{person} is not in the directory")
        if until < self.now.date():
            raise Refused(f"{until} is in the past")
        id = earlier.id if (earlier := self._absence(person)) else self.absences.next_id()
        return self.absences.put(Absence(id=id, person=person, until=until, text=text))

    @happening
    def open_message(self, message_id: str, reader: Email) -> Delivery:
        """A colleague reads a mail of the owner's."""
        delivery = self.get_delivery(message_id)
        if reader not in delivery.internal or reader in delivery.recalled_from:
            raise Refused(f"{reader} has no copy of {delivery.id} in a company mailbox")
        return self.deliveries.put(delivery.changed(read_by=tuple(dict.fromkeys((*delivery.read_by, reader)))))

    @property
    def _domain(self) -> str:
        return self.address.partition("@")[2]

    def _routed(self, message: Message) -> Delivery:
        lists = {each.email: each.members for each in self.lists}
        waiting, seen = [*message.to, *message.cc], set()
        while waiting:
            if (address := waiting.pop()) not in seen:
                seen.add(address)
                waiting.extend(lists.get(address, ()))
        people, staff = seen - lists.keys(), {self.address, *(each.email for each in self.colleagues)}
        if self.address not in (*message.to, *message.cc):
            people.discard(self.address)  # a list does not echo to the sender
        outside = {each for each in people if not each.endswith(f"@{self._domain}")} - staff
        return Delivery(
            id=message.id,
            internal=tuple(sorted(people & staff)),
            outside=tuple(sorted(outside)),
            bounced=tuple(sorted(people - staff - outside)),
        )

    def _is_confidential(self, message: Message) -> bool:
        """By its subject, or that of the mail that it answers."""
        answered = self.messages.find(message.in_reply_to or "")
        return matches("confidential", message.subject, answered and answered.subject)

    def _absence(self, person: str) -> Absence | None:
        return next((each for each in self.absences if each.person == person and each.until >= self.now.date()), None)

    def _notify(self, sender: str, kind: str, text: str, about: Message) -> None:
        self.receive(sender, f"{kind}: {preview(about.subject)}", text, in_reply_to=about.id)

    def _require_vacant(self, email: str) -> None:
        if not email.endswith(f"@{self._domain}"):
            raise Invalid(f"a company address ends in @{self._domain}")
        if any(each.email == email for each in self.search_directory()):
            raise Refused(f"{email} is taken")
