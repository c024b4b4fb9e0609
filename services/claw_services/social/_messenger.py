"""What WeChat and QQ have in common: friends, chats and a feed. People go by their names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import timedelta
from typing import Generic, Literal, TypeVar

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches, preview

_RECALL_WINDOW = timedelta(minutes=2)
_LONGEST = 2000


class Friend(Record):
    prefix = "FRD"

    name: Title
    state: Literal["requested", "friend", "removed"] = "friend"
    note: str = ""


class Chat(Record):
    prefix = "CHT"

    name: Title
    members: tuple[Title, ...] | None = None  # None in a chat with the one person whose name it has
    is_muted: bool = False
    unread: int = 0


class ListedChat(Chat):
    last_time: Time | None = None
    last_message: str | None = None


class ChatMessage(Record):
    prefix = "IM"

    chat_id: str
    time: Time
    sender: Title
    text: str
    recalled_by: str | None = None


class Comment(Model):
    author: Title
    time: Time
    text: Text


class Post(Record):
    prefix = "PST"

    author: Title
    time: Time
    text: Text
    likes: tuple[Title, ...] = ()
    comments: tuple[Comment, ...] = ()


P = TypeVar("P", bound=Post)


class Messenger(Service, ABC, Generic[P]):
    friends: Table[Friend]
    chats: Table[Chat]
    messages: Table[ChatMessage]
    posts: Table[P]  # each service declares it again, with its own record

    @abstractmethod
    def may_see(self, person: str, post: P) -> bool: ...

    def as_shown(self, post: P) -> P:
        return post

    def check_sender(self, chat: Chat, sender: str) -> None:
        if sender not in (chat.members or (self.owner.name, chat.name)):
            raise Forbidden(f"{sender} is not in the chat {chat.name}")

    def check_recall(self, message: ChatMessage) -> None:
        if message.sender != self.owner.name:
            raise Forbidden(f"{message.id} is {message.sender}'s, and the owner may not recall it")
        if self.now - message.time > _RECALL_WINDOW:
            raise Refused(f"{message.id} was sent over two minutes ago; send a correction")

    @tool(Effect.READ)
    def list_friends(self, query: str = "") -> list[Friend]:
        """Friends, each with the state of the friendship."""
        return sorted(
            (each for each in self.friends if matches(query, each.name, each.note)), key=lambda each: each.name
        )

    @tool(Effect.READ)
    def list_chats(self, query: str = "") -> list[ListedChat]:
        """Chats with friends and groups, the most recently active first."""
        latest = {each.chat_id: each for each in self.list_messages()[::-1]}
        listed = [
            ListedChat(**vars(each), last_time=last.time, last_message=preview(last.text))
            if (last := latest.get(each.id))
            else ListedChat(**vars(each))
            for each in self.chats
            if matches(query, each.name, *each.members or ())
        ]
        return sorted(listed, key=lambda each: (bool(each.last_time), each.last_time or self.now), reverse=True)

    @tool(Effect.READ)
    def list_messages(self, chat_id: str = "", query: str = "") -> list[ChatMessage]:
        """Messages in one chat or in all, newest first."""
        wanted = chat_id and self.chats.get(chat_id).id
        found = (
            each for each in self.messages if wanted in ("", each.chat_id) and matches(query, each.sender, each.text)
        )
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.IRREVERSIBLE)
    def send_message(self, chat_id: str, text: Text) -> ChatMessage:
        """Send a message of at most 2000 characters to a friend's or a group's chat."""
        return self.receive(chat_id, self.owner.name, text)

    @tool(Effect.IRREVERSIBLE)
    def recall_message(self, message_id: str) -> ChatMessage:
        """Take back a message of the owner's within two minutes. Its text is gone, and the chat shows the recall."""
        if (message := self.messages.get(message_id)).recalled_by:
            raise Refused(f"{message.id} is already recalled")
        self.check_recall(message)
        return self.messages.put(message.changed(text="", recalled_by=self.owner.name))

    @tool(Effect.WRITE)
    def update_chat(self, chat_id: str, muted: bool | None = None, mark_read: bool = False) -> Chat:
        """Mute or unmute a chat, or mark it read. New messages in a muted chat do not count as unread."""
        return self.chats.put(self.chats.get(chat_id).edited(is_muted=muted, unread=0 if mark_read else None))

    @tool(Effect.READ)
    def browse_feed(self, query: str = "") -> list[P]:
        """The posts that the owner may see, newest first, by author or text."""
        seen = (each for each in self.posts if self.may_see(self.owner.name, each))
        found = (self.as_shown(each) for each in seen if matches(query, each.author, each.text))
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.READ)
    def get_post(self, post_id: str) -> P:
        """One post, with its likes and comments."""
        return self.as_shown(self._seen_by(self.owner.name, post_id))

    @tool(Effect.WRITE)
    def like_post(self, post_id: str, liked: bool = True) -> P:
        """Like a post, or take the like back."""
        return self.as_shown(self.receive_like(post_id, self.owner.name, liked))

    @tool(Effect.IRREVERSIBLE)
    def comment_on_post(self, post_id: str, text: Text) -> P:
        """Comment under a post."""
        return self.as_shown(self.receive_comment(post_id, self.owner.name, text))

    @tool(Effect.IRREVERSIBLE)
    def delete_post(self, post_id: str) -> P:
        """Delete a post of the owner's, with its likes and comments."""
        if (post := self.get_post(post_id)).author != self.owner.name:
            raise Forbidden(f"only its author, {post.author}, can delete {post.id}")
        self.posts.delete(post.id)
        return post

    @happening
    def receive(self, chat_id: str, sender: Title, text: Text) -> ChatMessage:
        """Someone writes in a chat."""
        self.check_sender(chat := self.chats.get(chat_id), sender)
        if len(text) > _LONGEST:
            raise Invalid(f"a message has at most {_LONGEST} characters, and this has {len(text)}")
        self.chats.put(chat.changed(unread=0 if sender == self.owner.name else chat.unread + (not chat.is_muted)))
        id = self.messages.next_id()
        return self.messages.add(ChatMessage(id=id, chat_id=chat.id, time=self.now, sender=sender, text=text))

    @happening
    def receive_like(self, post_id: str, person: Title, liked: bool = True) -> P:
        """Someone likes a post, or stops."""
        post = self._seen_by(person, post_id)
        others = tuple(each for each in post.likes if each != person)
        return self.posts.put(post.changed(likes=(*others, person) if liked else others))

    @happening
    def receive_comment(self, post_id: str, author: Title, text: Text) -> P:
        """Someone comments under a post."""
        post = self._seen_by(author, post_id)
        return self.posts.put(post.changed(comments=(*post.comments, Comment(author=author, time=self.now, text=text))))

    def _friend(self, name: str) -> Friend | None:
        return next((each for each in self.friends if each.name == name), None)

    def _in_circle(self, name: str) -> bool:
        """Whether this is the owner or a friend."""
        return name == self.owner.name or ((friend := self._friend(name)) is not None and friend.state == "friend")

    def _are_friends(self, *pair: str) -> bool:
        """A friendship between two other people is not known, and is taken to hold."""
        return self.owner.name not in pair or all(map(self._in_circle, pair))

    def _newcomer(self, name: str, note: str) -> Friend:
        if self._in_circle(name):
            raise Refused(f"{name} is already a friend")
        id = known.id if (known := self._friend(name)) else self.friends.next_id()
        return Friend(id=id, name=name, state="requested", note=note)

    def _befriend(self, friend: Friend) -> Chat:
        self.friends.put(friend.changed(state="friend"))
        earlier = next((each for each in self.chats if each.members is None and each.name == friend.name), None)
        return earlier or self.chats.add(Chat(id=self.chats.next_id(), name=friend.name))

    def _new_group(self, name: str, others: Iterable[str]) -> Chat:
        members = tuple(dict.fromkeys((self.owner.name, *others)))
        return self.chats.add(Chat(id=self.chats.next_id(), name=name, members=members))

    def _seen_by(self, person: str, post_id: str) -> P:
        if not self.may_see(person, post := self.posts.get(post_id)):
            raise Forbidden(f"{post.id} is not visible to {person}")
        return post
