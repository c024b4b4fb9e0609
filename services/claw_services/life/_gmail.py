from claw_services._kit import Effect, Record, Refused, Table, tool
from claw_services._mailbox import Mailbox, Message
from claw_services._values import Email, Title

_MOST_RECIPIENTS = 20


class Filter(Record):
    prefix = "FLT"

    sender: Email
    label: Title | None = None
    to_spam: bool = False


class Gmail(Mailbox):
    """Personal mail, with labels and filters."""

    filters: Table[Filter]

    @property
    def address(self) -> str:
        return self.owner.email

    def outgoing(self, message: Message) -> Message:
        if len({*message.to, *message.cc}) > _MOST_RECIPIENTS:
            raise Refused(f"a personal account sends to at most {_MOST_RECIPIENTS} people at once")
        return message

    def incoming(self, message: Message) -> Message:
        for rule in (each for each in self.filters if each.sender == message.sender):
            labels = (*message.labels, rule.label) if rule.label else None
            message = message.edited(labels=labels, folder="spam" if rule.to_spam else None)
        return message

    @tool(Effect.WRITE)
    def set_labels(self, message_id: str, labels: tuple[Title, ...]) -> Message:
        """Replace a message's labels."""
        return self.messages.put(self.messages.get(message_id).changed(labels=tuple(dict.fromkeys(labels))))

    @tool(Effect.READ)
    def list_filters(self) -> list[Filter]:
        """The rules for incoming mail."""
        return list(self.filters)

    @tool(Effect.WRITE)
    def create_filter(self, sender: Email, label: Title | None = None, to_spam: bool = False) -> Filter:
        """Label future mail from a sender, or send it to spam. A sender has at most one filter."""
        if not (label or to_spam):
            raise Refused("a filter needs a label or to_spam")
        if earlier := next((each for each in self.filters if each.sender == sender), None):
            raise Refused(f"{earlier.id} already filters {sender}; delete it first")
        return self.filters.add(Filter(id=self.filters.next_id(), sender=sender, label=label, to_spam=to_spam))

    @tool(Effect.WRITE)
    def delete_filter(self, filter_id: str) -> Filter:
        """Stop applying a filter. Mail that it has filed stays where it is."""
        return self.filters.delete(filter_id)
