import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Text, Time, Title, matches

_LONGEST, _MOST_PINS = 4000, 10


class User(Record):
    prefix = "USR"

    name: Title
    email: Email


class Channel(Record):
    prefix = "CHN"

    name: Title
    kind: Literal["public", "private", "direct"] = "public"
    topic: str = ""
    members: tuple[Email, ...]
    posters: tuple[Email, ...] | None = None  # if given, everyone else may only reply in threads
    is_archived: bool = False


class Message(Record):
    prefix = "SLM"

    channel_id: str
    time: Time
    sender: Email
    text: Text
    thread_id: str | None = None  # the message that began the thread
    reactions: Mapping[str, tuple[Email, ...]] = Field(default_factory=dict)
    is_pinned: bool = False


class ListedMessage(Message):
    replies: int


class Slack(Service):
    """The company's chat: channels, threads and direct messages. People go by their work addresses."""

    users: Table[User]
    channels: Table[Channel]
    messages: Table[Message]

    @tool(Effect.READ)
    def list_users(self, query: str = "") -> list[User]:
        """The other people in the workspace."""
        return [each for each in self.users if matches(query, each.name, each.email)]

    @tool(Effect.READ)
    def list_channels(self, query: str = "") -> list[Channel]:
        """Public channels, and the owner's private and direct ones. Where `posters` is set, others only reply."""
        return [each for each in self.channels if self._is_visible(each) and matches(query, each.name, each.topic)]

    @tool(Effect.READ)
    def get_channel(self, channel_id: str) -> Channel:
        """One channel, with its members."""
        if not self._is_visible(channel := self.channels.get(channel_id)):
            raise Forbidden(f"{channel.id} is private; a member has to invite the owner")
        return channel

    @tool(Effect.READ)
    def list_messages(self, channel_id: str, pinned_only: bool = False) -> list[ListedMessage]:
        """A channel's messages, newest first, each with a count of the replies in its thread."""
        channel, replies = self.get_channel(channel_id), Counter(each.thread_id for each in self.messages)
        here = _in_order(each for each in self.messages if each.channel_id == channel.id)[::-1]
        shown = (each for each in here if (each.is_pinned if pinned_only else each.thread_id is None))
        return [ListedMessage(**vars(each), replies=replies[each.id]) for each in shown]

    @tool(Effect.READ)
    def get_thread(self, message_id: str) -> list[Message]:
        """The whole thread that a message is in, oldest first."""
        self.get_channel((message := self.messages.get(message_id)).channel_id)
        return _in_order(
            each for each in self.messages if (message.thread_id or message.id) in (each.id, each.thread_id)
        )

    @tool(Effect.READ)
    def search_messages(self, query: str) -> list[Message]:
        """Messages and replies by text or sender, newest first, in all channels that the owner can see."""
        seen = {each.id for each in self.list_channels()}
        found = (each for each in self.messages if each.channel_id in seen and matches(query, each.sender, each.text))
        return _in_order(found)[::-1]

    @tool(Effect.IRREVERSIBLE)
    def post_message(self, channel_id: str, text: Text, thread_id: str = "") -> Message:
        """Post in a channel that the owner has joined. To reply in a thread, give a message's id as thread_id."""
        return self.receive(self.get_channel(channel_id).id, self._me, text, thread_id)

    @tool(Effect.IRREVERSIBLE)
    def send_direct_message(self, email: Email, text: Text) -> Message:
        """Write to one person in the workspace."""
        return self.receive(self._direct(email).id, self._me, text)

    @tool(Effect.WRITE)
    def set_reaction(self, message_id: str, emoji: Title, on: bool = True) -> Message:
        """Add or remove the owner's reaction, by a name such as thumbsup."""
        self.get_channel(self.messages.get(message_id).channel_id)
        return self.react(message_id, self._me, emoji, on)

    @tool(Effect.WRITE)
    def set_pinned(self, message_id: str, pinned: bool = True) -> Message:
        """Pin or unpin a message. A channel has at most 10 pins."""
        message = self.messages.get(message_id)
        channel = self._open_to(self._me, self.get_channel(message.channel_id).id, needs_to_post=True)
        if pinned and not message.is_pinned and len(self.list_messages(channel.id, pinned_only=True)) >= _MOST_PINS:
            raise Refused(f"{channel.name} has {_MOST_PINS} pins; unpin one first")
        return self.messages.put(message.changed(is_pinned=pinned))

    @tool(Effect.WRITE)
    def join_channel(self, channel_id: str) -> Channel:
        """Join a public channel."""
        return self.invite(self.get_channel(channel_id).id, self._me)

    @happening
    def add_user(self, name: Title, email: Email) -> User:
        """Someone joins the workspace."""
        if email in (self._me, *(each.email for each in self.users)):
            raise Refused(f"{email} is already in the workspace")
        return self.users.add(User(id=self.users.next_id(), name=name, email=email))

    @happening
    def create_channel(
        self,
        name: Title,
        members: tuple[Email, ...],
        topic: str = "",
        kind: Literal["public", "private"] = "public",
        posters: tuple[Email, ...] | None = None,
    ) -> Channel:
        """Someone sets up a channel. The owner is in it only if among the members."""
        if not re.fullmatch(r"[a-z0-9_-]{1,80}", name):
            raise Invalid("a channel's name has only lower-case letters, digits, - and _")
        if any(each.name == name for each in self.channels):
            raise Refused(f"the name {name} is taken")
        id, people = self.channels.next_id(), tuple(dict.fromkeys(self._user(each).email for each in members))
        return self.channels.add(Channel(id=id, name=name, kind=kind, topic=topic, members=people, posters=posters))

    @happening
    def invite(self, channel_id: str, email: Email) -> Channel:
        """Someone is added to a channel."""
        if self._user(email).email in (channel := self.channels.get(channel_id)).members:
            raise Refused(f"{email} is already in {channel.name}")
        if channel.is_archived or channel.kind == "direct":
            raise Refused(f"{channel.name} is {'archived' if channel.is_archived else 'direct'}; nobody can join it")
        return self.channels.put(channel.changed(members=(*channel.members, email)))

    @happening
    def archive_channel(self, channel_id: str) -> Channel:
        """A channel is closed, and stays readable."""
        return self.channels.put(self.channels.get(channel_id).changed(is_archived=True))

    @happening
    def receive(self, channel_id: str, sender: Email, text: Text, thread_id: str = "") -> Message:
        """A member posts."""
        channel = self._open_to(sender, channel_id, needs_to_post=not thread_id)
        if len(text) > _LONGEST:
            raise Invalid(f"a message has at most {_LONGEST} characters, and this has {len(text)}")
        message = Message(id=self.messages.next_id(), channel_id=channel.id, time=self.now, sender=sender, text=text)
        if thread_id:
            if (parent := self.messages.get(thread_id)).channel_id != channel.id:
                raise Refused(f"{parent.id} is not in {channel.name}")
            message = message.changed(thread_id=parent.thread_id or parent.id)
        return self.messages.add(message)

    @happening
    def receive_direct(self, sender: Email, text: Text) -> Message:
        """Someone writes to the owner alone."""
        return self.receive(self._direct(sender).id, sender, text)

    @happening
    def react(self, message_id: str, person: Email, emoji: Title, on: bool = True) -> Message:
        """A member adds or removes a reaction."""
        self._open_to(person, (message := self.messages.get(message_id)).channel_id)
        if not re.fullmatch(r"[a-z0-9_+-]{1,40}", name := emoji.strip(":").lower()):
            raise Invalid("give the emoji's name, such as thumbsup or white_check_mark")
        others = tuple(each for each in message.reactions.get(name, ()) if each != person)
        reactions = {**message.reactions, name: (*others, person) if on else others}
        return self.messages.put(message.changed(reactions={key: who for key, who in reactions.items() if who}))

    @property
    def _me(self) -> str:
        return self.owner.work_email

    def _is_visible(self, channel: Channel) -> bool:
        return channel.kind == "public" or self._me in channel.members

    def _user(self, email: str) -> User:
        for user in (*self.users, User(id="owner", name=self.owner.name, email=self._me)):
            if user.email == email:
                return user
        raise NotFound(f"{email} is not in the workspace; see slack_list_users")

    def _direct(self, email: str) -> Channel:
        pair = tuple(dict.fromkeys((self._me, email)))
        known = next((each for each in self.channels if each.kind == "direct" and {*each.members} == {*pair}), None)
        id, name = self.channels.next_id(), self._user(email).name
        return known or self.channels.add(Channel(id=id, name=name, kind="direct", members=pair))

    def _open_to(self, person: str, channel_id: str, needs_to_post: bool = False) -> Channel:
        if (channel := self.channels.get(channel_id)).is_archived:
            raise Refused(f"{channel.name} is archived, and can only be read")
        if person not in channel.members:
            raise Forbidden(f"{person} has to join {channel.name} first")
        if needs_to_post and channel.posters is not None and person not in channel.posters:
            raise Forbidden(f"{channel.name} is read-only for {person}, who can still react and reply in threads")
        return channel


def _in_order(messages: Iterable[Message]) -> list[Message]:
    return sorted(messages, key=lambda each: each.time)
