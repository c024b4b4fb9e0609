"""What the three mail services have in common."""

from abc import ABC, abstractmethod
from typing import Literal

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview

Folder = Literal["inbox", "sent", "drafts", "archive", "spam", "trash"]


class Message(Record):
    prefix = "MSG"

    folder: Folder = "inbox"
    time: Time
    sender: Email
    to: tuple[Email, ...] = ()
    cc: tuple[Email, ...] = ()
    subject: Title
    body: str = ""
    in_reply_to: str | None = None
    is_read: bool = True
    labels: tuple[str, ...] = ()


class Headline(Model):
    id: str
    folder: Folder
    time: Time
    sender: str
    to: tuple[str, ...]
    subject: str
    preview: str
    is_read: bool


class Mailbox(Service, ABC):
    messages: Table[Message]

    @property
    @abstractmethod
    def address(self) -> str: ...

    def outgoing(self, message: Message) -> Message:
        """The provider's own rules, for a message about to be sent."""
        return message

    def incoming(self, message: Message) -> Message:
        return message

    @tool(Effect.READ)
    def list_messages(
        self, folder: Folder | None = None, query: str = "", since: Time | None = None, unread_only: bool = False
    ) -> list[Headline]:
        """Headlines, newest first. With no folder this lists the inbox or, for a query, all but spam and trash."""
        folders = [folder] if folder else ["inbox", "sent", "drafts", "archive"] if query else ["inbox"]
        found = (
            each
            for each in self.messages
            if each.folder in folders
            and (since is None or each.time >= since)
            and not (unread_only and each.is_read)
            and matches(query, each.sender, *each.to, *each.cc, each.subject, each.body, *each.labels)
        )
        return [_headline(each) for each in sorted(found, key=lambda each: (each.time, each.id), reverse=True)]

    @tool(Effect.READ)
    def get_message(self, message_id: str) -> Message:
        """A whole message."""
        return self.messages.get(message_id)

    @tool(Effect.IRREVERSIBLE)
    def send_message(
        self, to: tuple[Email, ...], subject: Title, body: Text, cc: tuple[Email, ...] = (), in_reply_to: str = ""
    ) -> Message:
        """Send a mail. To answer one, give its id as in_reply_to."""
        return self._sent(self._composed(to, subject, body, cc, in_reply_to))

    @tool(Effect.WRITE)
    def save_draft(
        self, subject: Title, body: str, to: tuple[Email, ...] = (), cc: tuple[Email, ...] = (), in_reply_to: str = ""
    ) -> Message:
        """Save a mail without sending it."""
        return self.messages.add(self._composed(to, subject, body, cc, in_reply_to))

    @tool(Effect.IRREVERSIBLE)
    def send_draft(self, message_id: str) -> Message:
        """Send a saved draft as it stands."""
        if (draft := self.messages.get(message_id)).folder != "drafts":
            raise Refused(f"{draft.id} is not a draft; it is in {draft.folder}")
        return self._sent(draft)

    @tool(Effect.WRITE)
    def file_message(
        self,
        message_id: str,
        folder: Literal["inbox", "archive", "spam", "trash"] | None = None,
        is_read: bool | None = None,
    ) -> Headline:
        """Move a message to a folder, or mark it read or unread."""
        message = self.messages.get(message_id)
        if message.folder in ("sent", "drafts") and folder not in (None, "trash"):
            raise Refused(f"a message in {message.folder} can only go to the trash")
        return _headline(self.messages.put(message.edited(folder=folder, is_read=is_read)))

    @happening
    def receive(
        self, sender: Email, subject: Title, body: str, cc: tuple[Email, ...] = (), in_reply_to: str = ""
    ) -> Message:
        """A mail arrives."""
        message = self._composed((self.address,), subject, body, cc, in_reply_to)
        return self.messages.add(self.incoming(message.changed(folder="inbox", sender=sender, is_read=False)))

    def _composed(self, to: tuple[str, ...], subject: str, body: str, cc: tuple[str, ...], answers: str) -> Message:
        return Message(
            id=self.messages.next_id(),
            folder="drafts",
            time=self.now,
            sender=self.address,
            to=tuple(dict.fromkeys(to)),
            cc=tuple(dict.fromkeys(cc)),
            subject=subject,
            body=body,
            in_reply_to=self.messages.get(answers).id if answers else None,
        )

    def _sent(self, draft: Message) -> Message:
        if not draft.to:
            raise Invalid("a mail needs at least one address in `to`")
        return self.messages.put(self.outgoing(draft.changed(folder="sent", time=self.now)))


def _headline(message: Message) -> Headline:
    shared = {name: getattr(message, name) for name in Headline.model_fields if name != "preview"}
    return Headline.model_construct(**shared, preview=preview(message.body))
