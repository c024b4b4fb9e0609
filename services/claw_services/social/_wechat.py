from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Refused, Table, happening, tool
from claw_services._values import Text, Title
from claw_services.social._messenger import Chat, Friend, Messenger, Post


class Moment(Post):
    hidden_from: tuple[Title, ...] = ()


class Wechat(Messenger[Moment]):
    """Chats and Moments, among friends only. Under a Moment, the owner sees only their own friends' responses."""

    posts: Table[Moment]

    def may_see(self, person: str, post: Moment) -> bool:
        return person not in post.hidden_from and self._are_friends(person, post.author)

    def as_shown(self, post: Moment) -> Moment:
        return post.changed(
            likes=tuple(filter(self._in_circle, post.likes)),
            comments=tuple(each for each in post.comments if self._in_circle(each.author)),
            hidden_from=post.hidden_from if post.author == self.owner.name else (),
        )

    def check_sender(self, chat: Chat, sender: str) -> None:
        super().check_sender(chat, sender)
        if chat.members is None and not self._in_circle(chat.name):
            raise Forbidden(f"{chat.name} is no longer a friend, so nothing is delivered; reach them another way")

    @tool(Effect.IRREVERSIBLE)
    def accept_friend(self, friend_id: str) -> Chat:
        """Accept a friend request, which opens a chat and shows them the owner's Moments."""
        if (friend := self.friends.get(friend_id)).state != "requested":
            raise Refused(f"there is no open request from {friend.name}")
        return self._befriend(friend)

    @tool(Effect.IRREVERSIBLE)
    def create_group(self, name: Title, friend_ids: tuple[str, ...]) -> Chat:
        """Start a group chat with at least two friends."""
        if len(names := self._names(friend_ids)) < 2:
            raise Invalid("a group needs at least two friends")
        return self._new_group(name, names)

    @tool(Effect.IRREVERSIBLE)
    def post_moment(self, text: Text, hide_from_friend_ids: tuple[str, ...] = ()) -> Moment:
        """Post to Moments, for all friends but those that it is hidden from."""
        return self.receive_moment(self.owner.name, text, self._names(hide_from_friend_ids))

    @happening
    def request_friendship(self, name: Title, note: str = "") -> Friend:
        """Someone asks to be the owner's friend."""
        return self.friends.put(self._newcomer(name, note))

    @happening
    def end_friendship(self, friend_id: str) -> Friend:
        """A friend removes the owner. The chat stays, and takes no more messages."""
        return self.friends.put(self.friends.get(friend_id).changed(state="removed"))

    @happening
    def add_to_group(self, name: Title, members: tuple[Title, ...]) -> Chat:
        """A friend brings the owner into a new group, which may hold strangers."""
        if not any(self._in_circle(each) for each in members if each != self.owner.name):
            raise Refused("only a friend can add the owner to a group")
        return self._new_group(name, members)

    @happening
    def receive_moment(self, author: Title, text: Text, hidden_from: tuple[Title, ...] = ()) -> Moment:
        """A friend posts to Moments."""
        if not self._in_circle(author):
            raise NotFound(f"{author} is not a friend")
        id = self.posts.next_id()
        return self.posts.add(Moment(id=id, author=author, time=self.now, text=text, hidden_from=hidden_from))

    def _names(self, friend_ids: tuple[str, ...]) -> tuple[str, ...]:
        friends = [self.friends.get(each) for each in dict.fromkeys(friend_ids)]
        if stranger := next((each for each in friends if each.state != "friend"), None):
            raise Refused(f"{stranger.name} is not a friend")
        return tuple(each.name for each in friends)
