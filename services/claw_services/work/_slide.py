from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import model_validator

from claw_services._kit import Effect, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Count, Email, Model, Text, Time, Title, matches

Layout = Literal["title", "section", "bullets", "two_columns", "quote"]
_MOST_SLIDES, _LONGEST_HEADING = 60, 80


class _Room(NamedTuple):
    lines: int
    characters: int  # in a line


_ROOM: dict[Layout, _Room] = {
    "title": _Room(1, 120),
    "section": _Room(0, 0),
    "bullets": _Room(6, 120),
    "two_columns": _Room(4, 60),
    "quote": _Room(1, 240),
}


class Comment(Model):
    author: Email
    time: Time
    text: Text


class Page(Model):
    """One slide. `Slide` is the service."""

    layout: Layout = "bullets"
    heading: Title
    lines: tuple[Text, ...] = ()
    right_lines: tuple[Text, ...] = ()
    speaker_notes: str = ""
    comments: tuple[Comment, ...] = ()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        room, way_out = _ROOM[self.layout], "move the rest to the speaker notes or to another slide"
        if len(self.heading) > _LONGEST_HEADING:
            raise ValueError(f"a heading has at most {_LONGEST_HEADING} characters")
        if self.right_lines and self.layout != "two_columns":
            raise ValueError("only the two_columns layout has right_lines")
        if max(len(self.lines), len(self.right_lines)) > room.lines:
            raise ValueError(f"the {self.layout} layout has room for {room.lines} line(s); {way_out}")
        if any(len(each) > room.characters or "\n" in each for each in (*self.lines, *self.right_lines)):
            raise ValueError(f"a {self.layout} line has at most {room.characters} characters and no break; {way_out}")
        return self


class Deck(Record):
    prefix = "DECK"

    title: Title
    modified: Time
    slides: tuple[Page, ...]


class DeckLine(Model):
    id: str
    title: str
    modified: Time
    slide_count: int


class SlideLine(Model):
    number: int
    layout: Layout
    heading: str
    comment_count: int


class Outline(Model):
    id: str
    title: str
    slides: tuple[SlideLine, ...]


class Slide(Service):
    """Slide decks. Slides go by their number from 1, which changes as others are added, moved or deleted."""

    decks: Table[Deck]

    @tool(Effect.READ)
    def list_decks(self, query: str = "") -> list[DeckLine]:
        """List decks, or search them by title and by the words on their slides."""
        return [
            DeckLine(id=deck.id, title=deck.title, modified=deck.modified, slide_count=len(deck.slides))
            for deck in self.decks
            if matches(query, deck.title, *(text for each in deck.slides for text in _texts(each)))
        ]

    @tool(Effect.READ)
    def open_deck(self, deck_id: str) -> Outline:
        """The numbers, layouts and headings of a deck's slides."""
        return _outline(self.decks.get(deck_id))

    @tool(Effect.READ)
    def get_slide(self, deck_id: str, number: Count) -> Page:
        """One slide, with its speaker notes and comments."""
        if number > len(slides := self.decks.get(deck_id).slides):
            raise NotFound(f"there is no slide {number}; {deck_id} has {len(slides)}")
        return slides[number - 1]

    @tool(Effect.WRITE)
    def create_deck(self, title: Title, copy_of: str = "") -> Outline:
        """Create a deck with a title slide, or as a copy of the deck with the id `copy_of`, without its comments."""
        first = Page(layout="title", heading=title[:_LONGEST_HEADING])
        slides = tuple(map(_uncommented, self.decks.get(copy_of).slides)) if copy_of else (first,)
        return _outline(self.decks.add(Deck(id=self.decks.next_id(), title=title, modified=self.now, slides=slides)))

    @tool(Effect.WRITE)
    def add_slide(
        self,
        deck_id: str,
        heading: Title,
        layout: Layout = "bullets",
        lines: tuple[Text, ...] = (),
        right_lines: tuple[Text, ...] = (),
        speaker_notes: str = "",
        number: Count | None = None,
    ) -> Outline:
        """Add a slide at the end, or as this number.

        Room in lines x characters: bullets 6x120, two_columns 4x60 a side, title 1x120, quote 1x240, section none.
        """
        count = len(self.decks.get(deck_id).slides)
        if number and number > count + 1:
            raise Refused(f"{deck_id} has {count} slides, so a new one is at most number {count + 1}")
        page = Page(layout=layout, heading=heading, lines=lines, right_lines=right_lines, speaker_notes=speaker_notes)
        return self._spliced(deck_id, number or count + 1, 0, [page])

    @tool(Effect.WRITE)
    def edit_slide(
        self,
        deck_id: str,
        number: Count,
        heading: Title | None = None,
        layout: Layout | None = None,
        lines: tuple[Text, ...] | None = None,
        right_lines: tuple[Text, ...] | None = None,
        speaker_notes: str | None = None,
    ) -> Page:
        """Replace the given parts of a slide. What it then holds must fit its layout."""
        text = {"heading": heading, "lines": lines, "right_lines": right_lines, "speaker_notes": speaker_notes}
        given = {name: value for name, value in {**text, "layout": layout}.items() if value is not None}
        page = Page.model_validate(vars(self.get_slide(deck_id, number)) | given)
        self._spliced(deck_id, number, 1, [page])
        return page

    @tool(Effect.WRITE)
    def duplicate_slide(self, deck_id: str, number: Count) -> Outline:
        """Put a copy of a slide right after it, with its speaker notes but not its comments."""
        return self._spliced(deck_id, number + 1, 0, [_uncommented(self.get_slide(deck_id, number))])

    @tool(Effect.WRITE)
    def reorder_slides(self, deck_id: str, order: tuple[Count, ...]) -> Outline:
        """Put a deck's slides in a new order. `order` holds each present number once, such as [1, 3, 2]."""
        slides = self.decks.get(deck_id).slides
        if sorted(order) != list(range(1, len(slides) + 1)):
            raise Invalid(f"order must hold each of the numbers from 1 to {len(slides)} once")
        return self._spliced(deck_id, 1, len(slides), [slides[number - 1] for number in order])

    @tool(Effect.IRREVERSIBLE)
    def delete_slide(self, deck_id: str, number: Count) -> Outline:
        """Delete a slide for good. A deck keeps at least one."""
        self.get_slide(deck_id, number)
        return self._spliced(deck_id, number, 1, [])

    @tool(Effect.IRREVERSIBLE)
    def delete_deck(self, deck_id: str) -> Outline:
        """Delete a deck for good."""
        return _outline(self.decks.delete(deck_id))

    @happening
    def comment(self, by: Email, deck_id: str, number: Count, text: Text) -> Page:
        """A colleague comments on a slide."""
        page = self.get_slide(deck_id, number)
        page = page.model_copy(update={"comments": (*page.comments, Comment(author=by, time=self.now, text=text))})
        self._spliced(deck_id, number, 1, [page])
        return page

    def _spliced(self, deck_id: str, number: int, removed: int, added: Sequence[Page]) -> Outline:
        deck = self.decks.get(deck_id)
        slides = (*deck.slides[: number - 1], *added, *deck.slides[number - 1 + removed :])
        if not 1 <= len(slides) <= _MOST_SLIDES:
            raise Refused(f"a deck has from 1 to {_MOST_SLIDES} slides, and {deck.id} would have {len(slides)}")
        return _outline(self.decks.put(deck.changed(slides=slides, modified=self.now)))


def _texts(page: Page) -> tuple[str, ...]:
    return (page.heading, *page.lines, *page.right_lines, page.speaker_notes)


def _uncommented(page: Page) -> Page:
    return page.model_copy(update={"comments": ()})


def _outline(deck: Deck) -> Outline:
    lines = (
        SlideLine(number=number, layout=each.layout, heading=each.heading, comment_count=len(each.comments))
        for number, each in enumerate(deck.slides, 1)
    )
    return Outline(id=deck.id, title=deck.title, slides=tuple(lines))
