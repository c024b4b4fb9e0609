from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, NotFound, Record, Refused, Table, happening, tool
from claw_services._values import Model, Text, Time, Title
from claw_services.social._messenger import Chat, ChatMessage, Messenger, Post

Role = Literal["member", "admin", "founder"]
Visibility = Literal["public", "friends", "private"]
SilentMinutes = Annotated[int, Field(ge=0, le=30 * 24 * 60)]
_RANKS = {"member": 0, "admin": 1, "founder": 2}


class ZonePost(Post):
    visibility: Visibility = "friends"


class Standing(Record):
    """A member with none is an ordinary one, who may speak."""

    prefix = "STD"

    chat_id: str
    name: Title
    role: Role = "member"
    silenced_until: Time | None = None


class Member(Model):
    name: str
    role: Role
    silenced_until: Time | None = None


class Announcement(Record):
    prefix = "ANN"

    chat_id: str
    time: Time
    author: Title
    text: Text


class Qq(Messenger[ZonePost]):
    """Chats, moderated groups and a feed. A group's admins announce, and silence or recall those below them."""

    posts: Table[ZonePost]
    standings: Table[Standing]
    announcements: Table[Announcement]

    def may_see(self, person: str, post: ZonePost) -> bool:
        if person == post.author or post.visibility == "public":
            return True
        return post.visibility == "friends" and self._are_friends(person, post.author)

    def check_sender(self, chat: Chat, sender: str) -> None:
        super().check_sender(chat, sender)
        if chat.members and (until := self._member(chat.id, sender).silenced_until):
            raise Forbidden(f"{sender} is silenced in {chat.name} until {until:%Y-%m-%d %H:%M}")

    def check_recall(self, message: ChatMessage) -> None:
        if self.chats.get(message.chat_id).members:
            mine, theirs = (self._rank(message.chat_id, each) for each in (self.owner.name, message.sender))
            if mine > theirs or (mine and message.sender == self.owner.name):
                return
        super().check_recall(message)

    @tool(Effect.READ)
    def list_members(self, chat_id: str) -> list[Member]:
        """A group's members with their roles and any silence, the highest rank first."""
        members = (self._member(chat_id, name) for name in self._group(chat_id))
        return sorted(members, key=lambda each: (-_RANKS[each.role], each.name))

    @tool(Effect.READ)
    def list_announcements(self, chat_id: str) -> list[Announcement]:
        """A group's announcements, newest first."""
        self._group(chat_id)
        return sorted((each for each in self.announcements if each.chat_id == chat_id), key=lambda each: each.time)[
            ::-1
        ]

    @tool(Effect.IRREVERSIBLE)
    def post_announcement(self, chat_id: str, text: Text) -> Announcement:
        """Put up an announcement in a group of which the owner is an admin or the founder."""
        return self.receive_announcement(chat_id, self.owner.name, text)

    @tool(Effect.IRREVERSIBLE)
    def silence_member(self, chat_id: str, name: Title, minutes: SilentMinutes) -> Member:
        """Stop a member who ranks below the owner from writing in a group, for up to 30 days. 0 lifts a silence."""
        return self.impose_silence(chat_id, self.owner.name, name, minutes)

    @tool(Effect.IRREVERSIBLE)
    def publish_post(self, text: Text, visibility: Visibility = "friends") -> ZonePost:
        """Post to the feed: for anyone, for friends, or for the owner alone."""
        return self.receive_post(self.owner.name, text, visibility)

    @tool(Effect.WRITE)
    def set_visibility(self, post_id: str, visibility: Visibility) -> ZonePost:
        """Change who sees a post of the owner's."""
        if (post := self.get_post(post_id)).author != self.owner.name:
            raise Forbidden(f"only its author, {post.author}, can change {post.id}")
        return self.posts.put(post.changed(visibility=visibility))

    @happening
    def add_friend(self, name: Title, note: str = "") -> Chat:
        """Someone and the owner become friends."""
        return self._befriend(self._newcomer(name, note))

    @happening
    def found_group(
        self, name: Title, founder: Title, members: tuple[Title, ...] = (), admins: tuple[Title, ...] = ()
    ) -> Chat:
        """A group is set up, with the owner in it."""
        chat = self._new_group(name, (founder, *admins, *members))
        for admin in admins:
            self.standings.put(self._standing(chat.id, admin).changed(role="admin"))
        self.standings.put(self._standing(chat.id, founder).changed(role="founder"))
        return chat

    @happening
    def impose_silence(self, chat_id: str, by: Title, name: Title, minutes: SilentMinutes) -> Member:
        """One member silences another, or with 0 minutes lifts a silence."""
        if self._rank(chat_id, by) <= self._rank(chat_id, name):
            raise Forbidden(f"{by} does not rank above {name} in this group; ask its founder")
        until = self.now + timedelta(minutes=minutes) if minutes else None
        self.standings.put(self._standing(chat_id, name).changed(silenced_until=until))
        return self._member(chat_id, name)

    @happening
    def receive_announcement(self, chat_id: str, author: Title, text: Text) -> Announcement:
        """An admin puts up an announcement."""
        if not self._rank(chat_id, author):
            raise Forbidden(f"only the founder and admins announce, and {author} is neither; send a message")
        self.check_sender(self.chats.get(chat_id), author)
        id = self.announcements.next_id()
        return self.announcements.add(Announcement(id=id, chat_id=chat_id, time=self.now, author=author, text=text))

    @happening
    def receive_post(self, author: Title, text: Text, visibility: Visibility = "friends") -> ZonePost:
        """Someone posts to the feed."""
        id = self.posts.next_id()
        return self.posts.add(ZonePost(id=id, author=author, time=self.now, text=text, visibility=visibility))

    def _group(self, chat_id: str) -> tuple[str, ...]:
        if (chat := self.chats.get(chat_id)).members is None:
            raise Refused(f"{chat.id} is a chat with one friend, not a group")
        return chat.members

    def _standing(self, chat_id: str, name: str) -> Standing:
        if name not in self._group(chat_id):
            raise NotFound(f"{name} is not in {chat_id}; see qq_list_members")
        known = next((each for each in self.standings if (each.chat_id, each.name) == (chat_id, name)), None)
        return known or Standing(id=self.standings.next_id(), chat_id=chat_id, name=name)

    def _member(self, chat_id: str, name: str) -> Member:
        standing = self._standing(chat_id, name)
        until = standing.silenced_until
        return Member(name=name, role=standing.role, silenced_until=until if until and until > self.now else None)

    def _rank(self, chat_id: str, name: str) -> int:
        return _RANKS[self._standing(chat_id, name).role]
