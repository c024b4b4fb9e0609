from typing import Literal

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Phone, Text, Time, matches

_LONGEST = 480  # three parts


class TextMessage(Record):
    prefix = "SMS"

    time: Time
    number: Phone  # the other party's
    direction: Literal["in", "out"]
    text: Text


class BlockedNumber(Record):
    prefix = "BLK"

    number: Phone


class Sms(Service):
    """Text messages on the owner's phone number."""

    messages: Table[TextMessage]
    blocked: Table[BlockedNumber]

    @tool(Effect.READ)
    def list_messages(self, number: Phone | None = None, query: str = "") -> list[TextMessage]:
        """Texts, newest first: all, or those exchanged with one number."""
        found = (each for each in self.messages if number in (None, each.number) and matches(query, each.text))
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.IRREVERSIBLE)
    def send_message(self, number: Phone, text: Text) -> TextMessage:
        """Send a text of at most 480 characters."""
        if len(text) > _LONGEST:
            raise Invalid(f"a text has at most {_LONGEST} characters, and this has {len(text)}")
        if self._block_on(number):
            raise Refused(f"{number} is blocked; unblock it first")
        return self._stored(number, "out", text)

    @tool(Effect.WRITE)
    def set_blocked(self, number: Phone, blocked: bool) -> BlockedNumber:
        """Block or unblock a number. Texts from a blocked number are dropped."""
        block = self._block_on(number)
        if bool(block) == blocked:
            raise Refused(f"{number} is {'already' if blocked else 'not'} blocked")
        if block:
            return self.blocked.delete(block.id)
        return self.blocked.add(BlockedNumber(id=self.blocked.next_id(), number=number))

    @happening
    def receive(self, number: Phone, text: Text) -> TextMessage | BlockedNumber:
        """A text arrives."""
        return self._block_on(number) or self._stored(number, "in", text)

    def _block_on(self, number: str) -> BlockedNumber | None:
        return next((each for each in self.blocked if each.number == number), None)

    def _stored(self, number: str, direction: Literal["in", "out"], text: str) -> TextMessage:
        id = self.messages.next_id()
        return self.messages.add(TextMessage(id=id, time=self.now, number=number, direction=direction, text=text))
