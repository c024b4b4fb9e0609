from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Count, Model, Text, Time, Title, matches, preview
from claw_services.work._calendar import Calendar

Audience = Literal["public", "friends", "only_me"]
Reaction = Literal["like", "love", "laugh", "wow", "sad", "angry"]
Reply = Literal["going", "interested", "declined"]


class Comment(Model):
    author: Title
    time: Time
    text: Text


class Post(Record):
    prefix = "POST"

    author: Title
    time: Time
    audience: Audience
    text: str
    repost_of: str | None = None
    reactions: Mapping[str, Reaction] = Field(default_factory=dict)  # by person
    comments: tuple[Comment, ...] = ()
    is_saved: bool = False


class Event(Record):
    prefix = "FBE"

    host: Title
    title: Title
    start: Time
    end: Time
    location: str = ""
    places_left: int | None = None  # none when there is no limit
    reply: Reply | None = None  # the owner's
    calendar_event_id: str | None = None
    is_cancelled: bool = False


class Summary(Model):
    id: str
    author: str
    time: Time
    audience: Audience
    preview: str
    repost_of: str | None
    n_reactions: int
    n_comments: int
    is_saved: bool


class Facebook(Service):
    """Posts by the owner, friends and pages, and events to reply to."""

    posts: Table[Post]
    events: Table[Event]

    @tool(Effect.READ)
    def list_posts(self, query: str = "", author: str = "", saved_only: bool = False) -> list[Summary]:
        """Browse or search the feed, newest first."""
        found = (
            each
            for each in self.posts
            if (each.is_saved or not saved_only)
            and matches(author, each.author)
            and matches(query, each.author, each.text, *(comment.text for comment in each.comments))
        )
        return [_summary(each) for each in sorted(found, key=lambda each: (each.time, each.id), reverse=True)]

    @tool(Effect.READ)
    def get_post(self, post_id: str) -> Post:
        """A whole post, with its reactions and comments."""
        return self.posts.get(post_id)

    @tool(Effect.READ)
    def list_events(self, query: str = "", include_past: bool = False) -> list[Event]:
        """Events with the owner's replies, soonest first."""
        found = (each for each in self.events if matches(query, each.title, each.host, each.location))
        return sorted((each for each in found if include_past or each.end > self.now), key=lambda each: each.start)

    @tool(Effect.IRREVERSIBLE)
    def create_post(self, text: Text, audience: Audience = "friends") -> Post:
        """Post as the owner."""
        return self.posts.add(self._new(self.owner.name, text, audience))

    @tool(Effect.IRREVERSIBLE)
    def repost(self, post_id: str, text: str = "", audience: Audience = "friends") -> Post:
        """Repost a public post, once. A post for friends cannot be reposted."""
        if (post := self.posts.get(post_id)).audience != "public":
            raise Forbidden(f"the audience of {post.id} is {post.audience}; only public posts can be reposted")
        original = self.posts.get(post.repost_of or post.id)
        for earlier in self.posts:
            if (earlier.author, earlier.repost_of) == (self.owner.name, original.id):
                raise Refused(f"{original.id} was already reposted as {earlier.id}")
        return self.posts.add(self._new(self.owner.name, text, audience).changed(repost_of=original.id))

    @tool(Effect.IRREVERSIBLE)
    def delete_post(self, post_id: str) -> Post:
        """Delete a post of the owner's for good, with its comments and its reposts."""
        if (post := self.posts.get(post_id)).author != self.owner.name:
            raise Forbidden(f"only its author, {post.author}, can delete {post.id}")
        for each in self.posts:
            if each.repost_of == post.id:
                self.posts.delete(each.id)
        return self.posts.delete(post.id)

    @tool(Effect.WRITE)
    def react_to_post(self, post_id: str, reaction: Reaction | Literal["none"] = "like") -> Post:
        """Like a post, or react to it in another way. This replaces the owner's reaction, and `none` removes it."""
        post, me = self.posts.get(post_id), self.owner.name
        others = {name: each for name, each in post.reactions.items() if name != me}
        return self.posts.put(post.changed(reactions=others if reaction == "none" else {**others, me: reaction}))

    @tool(Effect.IRREVERSIBLE)
    def add_comment(self, post_id: str, text: Text) -> Post:
        """Comment on a post, for all of its audience to see."""
        return self.receive_comment(post_id, self.owner.name, text)

    @tool(Effect.WRITE)
    def save_post(self, post_id: str, saved: bool = True) -> Summary:
        """Save a post for later, or unsave it."""
        return _summary(self.posts.put(self.posts.get(post_id).changed(is_saved=saved)))

    @tool(Effect.WRITE)
    def reply_to_event(self, event_id: str, reply: Reply) -> Event:
        """RSVP to an event before it starts. Going takes a place and shows in the calendar, even if it clashes."""
        event = self._upcoming(event_id)
        if reply == event.reply:
            return event
        event = self._left(event).changed(reply=reply)
        if reply == "going":
            if event.places_left == 0:
                raise Refused(f"{event.id} is full; the owner can only be interested")
            shown = self.other(Calendar).show("facebook", event.title, event.start, event.end, event.location)
            event = _with_places(event, -1).changed(calendar_event_id=shown.id)
        return self.events.put(event)

    @happening
    def receive_post(self, author: Title, text: Text, audience: Literal["public", "friends"] = "friends") -> Post:
        """A friend or a page posts."""
        return self.posts.add(self._new(author, text, audience))

    @happening
    def receive_comment(self, post_id: str, author: Title, text: Text) -> Post:
        """Someone comments on a post."""
        post = self._seen_by(author, post_id)
        return self.posts.put(post.changed(comments=(*post.comments, Comment(author=author, time=self.now, text=text))))

    @happening
    def receive_reaction(self, post_id: str, person: Title, reaction: Reaction = "like") -> Post:
        """Someone reacts to a post."""
        post = self._seen_by(person, post_id)
        return self.posts.put(post.changed(reactions={**post.reactions, person: reaction}))

    @happening
    def announce_event(
        self, host: Title, title: Title, start: Time, end: Time, location: str = "", places: Count | None = None
    ) -> Event:
        """Someone invites the owner to an event."""
        if end <= start:
            raise Invalid("an event must end after it starts")
        event = Event(id=self.events.next_id(), host=host, title=title, start=start, end=end, location=location)
        return self.events.add(event.changed(places_left=places))

    @happening
    def cancel_event(self, event_id: str) -> Event:
        """The host calls an event off."""
        return self.events.put(self._left(self._upcoming(event_id)).changed(is_cancelled=True))

    def _new(self, author: str, text: str, audience: Audience) -> Post:
        return Post(id=self.posts.next_id(), author=author, time=self.now, audience=audience, text=text)

    def _seen_by(self, person: str, post_id: str) -> Post:
        if (post := self.posts.get(post_id)).audience == "only_me" and person != post.author:
            raise Forbidden(f"only {post.author} can see {post.id}")
        return post

    def _upcoming(self, event_id: str) -> Event:
        if (event := self.events.get(event_id)).is_cancelled:
            raise Refused(f"{event.id} was cancelled by {event.host}")
        if event.start <= self.now:
            raise Refused(f"{event.id} started at {event.start:%Y-%m-%d %H:%M}")
        return event

    def _left(self, event: Event) -> Event:
        """Frees the owner's place and calendar, if they were going."""
        calendar = self.other(Calendar)
        if shown := calendar.events.find(event.calendar_event_id or ""):
            calendar.events.delete(shown.id)
        return _with_places(event, int(event.reply == "going")).changed(reply=None, calendar_event_id=None)


def _with_places(event: Event, more: int) -> Event:
    return event if event.places_left is None else event.changed(places_left=event.places_left + more)


def _summary(post: Post) -> Summary:
    shared = post.model_dump(include=set(Summary.model_fields))
    return Summary(**shared, preview=preview(post.text), n_reactions=len(post.reactions), n_comments=len(post.comments))
