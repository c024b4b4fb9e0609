from datetime import date
from typing import Literal

from claw_services._kit import Effect, Forbidden, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches, preview

Section = Literal["world", "local", "business", "technology", "science", "culture", "sport"]
_UNLOCKS_A_MONTH = 3


class Story(Record):
    prefix = "STY"

    section: Section
    time: Time
    outlet: Title
    headline: Title
    body: Text
    is_paywalled: bool = False
    unlocked: Time | None = None
    superseded_by: str | None = None  # its correction
    corrects: str | None = None
    is_liked: bool = False
    is_saved: bool = False


class Repost(Record):
    prefix = "RPT"

    story_id: str
    time: Time
    comment: str = ""


class Teaser(Model):
    id: str
    section: Section
    time: Time
    outlet: str
    headline: str
    preview: str | None  # none while it is locked
    is_locked: bool
    superseded_by: str | None
    is_liked: bool
    is_saved: bool


class Allowance(Model):
    month: str
    unlocked: tuple[str, ...]
    left: int


class News(Service):
    """A news app, with a monthly allowance of paywalled stories."""

    stories: Table[Story]
    reposts: Table[Repost]

    @tool(Effect.READ)
    def list_stories(
        self, section: Section | None = None, query: str = "", since: date | None = None, saved_only: bool = False
    ) -> list[Teaser]:
        """Browse or search stories, newest first. One that has been corrected shows only among the saved."""
        found = (
            each
            for each in self.stories
            if (each.is_saved if saved_only else not each.superseded_by)
            and section in (None, each.section)
            and each.time.date() >= (since or date.min)
            and matches(query, each.headline, each.outlet, "" if self._is_locked(each) else each.body)
        )
        return [self._teaser(each) for each in sorted(found, key=lambda each: (each.time, each.id), reverse=True)]

    @tool(Effect.READ)
    def get_story(self, story_id: str) -> Story:
        """A whole story. A paywalled one must be unlocked first."""
        if self._is_locked(story := self.stories.get(story_id)):
            raise Forbidden(f"{story.id} is paywalled; unlock it first ({self.get_allowance().left} left this month)")
        return story

    @tool(Effect.READ)
    def get_allowance(self) -> Allowance:
        """The paywalled stories unlocked this calendar month, and how many more can be."""
        month = f"{self.now:%Y-%m}"
        used = tuple(each.id for each in self.stories if each.unlocked and f"{each.unlocked:%Y-%m}" == month)
        return Allowance(month=month, unlocked=used, left=max(_UNLOCKS_A_MONTH - len(used), 0))

    @tool(Effect.READ)
    def list_reposts(self) -> list[Repost]:
        """The owner's reposts, newest first."""
        return sorted(self.reposts, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.IRREVERSIBLE)
    def unlock_story(self, story_id: str) -> Story:
        """Spend one of the month's 3 unlocks on a paywalled story. It stays open for good, as do its corrections."""
        if not self._is_locked(story := self.stories.get(story_id)):
            raise Refused(f"{story.id} is already open to read")
        if not self.get_allowance().left:
            raise Refused(f"this month's {_UNLOCKS_A_MONTH} unlocks are used; there are more on the 1st")
        return self.stories.put(story.changed(unlocked=self.now))

    @tool(Effect.WRITE)
    def like_story(self, story_id: str, liked: bool = True) -> Teaser:
        """Like a story, or take the like back."""
        return self._teaser(self.stories.put(self.stories.get(story_id).changed(is_liked=liked)))

    @tool(Effect.WRITE)
    def save_story(self, story_id: str, saved: bool = True) -> Teaser:
        """Save a story for later, or unsave it. This does not unlock it."""
        return self._teaser(self.stories.put(self.stories.get(story_id).changed(is_saved=saved)))

    @tool(Effect.IRREVERSIBLE)
    def repost_story(self, story_id: str, comment: str = "") -> Repost:
        """Repost a story in public, once. It must be open to read, and not superseded by a correction."""
        story = self.get_story(story_id)
        self._require_current(story)
        if earlier := next((each for each in self.reposts if each.story_id == story.id), None):
            raise Refused(f"{story.id} was already reposted as {earlier.id}")
        return self.reposts.add(Repost(id=self.reposts.next_id(), story_id=story.id, time=self.now, comment=comment))

    @happening
    def publish_story(
        self, section: Section, outlet: Title, headline: Title, body: Text, is_paywalled: bool = False
    ) -> Story:
        """An outlet runs a story."""
        id = self.stories.next_id()
        story = Story(id=id, section=section, time=self.now, outlet=outlet, headline=headline, body=body)
        return self.stories.add(story.changed(is_paywalled=is_paywalled))

    @happening
    def correct_story(self, story_id: str, headline: Title, body: Text) -> Story:
        """An outlet replaces a story with a corrected one."""
        self._require_current(old := self.stories.get(story_id))
        new = self.publish_story(old.section, old.outlet, headline, body, old.is_paywalled)
        self.stories.put(old.changed(superseded_by=new.id))
        return self.stories.put(new.changed(corrects=old.id))

    def _require_current(self, story: Story) -> None:
        if story.superseded_by:
            raise Refused(f"{story.id} has been corrected; use {story.superseded_by}")

    def _is_locked(self, story: Story) -> bool:
        if not story.is_paywalled or story.unlocked:
            return False
        return story.corrects is None or self._is_locked(self.stories.get(story.corrects))

    def _teaser(self, story: Story) -> Teaser:
        is_locked, shared = self._is_locked(story), story.model_dump(include=set(Teaser.model_fields))
        return Teaser(**shared, is_locked=is_locked, preview=None if is_locked else preview(story.body))
