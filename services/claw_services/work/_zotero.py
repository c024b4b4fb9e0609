import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from claw_services._kit import Effect, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches

Kind = Literal["article", "book", "conference_paper", "report", "thesis"]
Style = Literal["apa", "harvard", "ieee"]
Year = Annotated[int, Field(ge=1000, le=2199)]


def _bare_doi(text: str) -> str:
    doi = re.sub(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", "", text.lower())
    if not re.fullmatch(r"10\.[0-9]{4,9}/\S+", doi):
        raise ValueError("a DOI looks like 10.5555/abc.123")
    return doi


Doi = Annotated[Title, AfterValidator(_bare_doi)]
Authors = Annotated[tuple[Title, ...], Field(min_length=1, max_length=100)]


class Collection(Record):
    prefix = "COL"

    name: Title


class ReadingNote(Model):
    time: Time
    text: Text


class Item(Record):
    prefix = "REF"

    kind: Kind = "article"
    title: Title
    authors: Authors
    year: Year
    venue: str = ""  # the journal, conference or publisher
    volume: str = ""
    pages: str = ""
    doi: Doi | None = None
    abstract: str = ""
    tags: tuple[Title, ...] = ()
    collection_ids: tuple[str, ...] = ()
    notes: tuple[ReadingNote, ...] = ()
    retraction: str | None = None


class ItemLine(Model):
    id: str
    title: str
    authors: tuple[str, ...]
    year: int
    doi: str | None
    tags: tuple[str, ...]
    retraction: str | None


class Citation(Model):
    text: str
    warning: str | None


class Zotero(Service):
    """The owner's library of references, with collections, reading notes and citations."""

    collections: Table[Collection]
    items: Table[Item]

    @tool(Effect.READ)
    def search_items(self, query: str = "", collection_id: str = "", tag: str = "") -> list[ItemLine]:
        """List or search references, by first author. The query also looks in abstracts and notes."""
        collection = collection_id and self.collections.get(collection_id).id
        found = (
            each
            for each in self.items
            if collection in ("", *each.collection_ids)
            and tag.casefold() in ("", *map(str.casefold, each.tags))
            and matches(query, *_searched(each))
        )
        ordered = sorted(found, key=lambda each: (each.authors[0].casefold(), each.year))
        return [ItemLine(**{name: getattr(each, name) for name in ItemLine.model_fields}) for each in ordered]

    @tool(Effect.READ)
    def get_item(self, item_id: str) -> Item:
        """A whole reference, with its abstract and notes."""
        return self.items.get(item_id)

    @tool(Effect.READ)
    def list_collections(self) -> list[Collection]:
        """The collections. A reference may be in several."""
        return list(self.collections)

    @tool(Effect.READ)
    def format_citation(self, item_id: str, style: Style = "apa") -> Citation:
        """A reference as an entry of a bibliography, with a warning if the work was retracted."""
        item = self.items.get(item_id)
        return Citation(text=_cited(item, style), warning=item.retraction and f"retracted: {item.retraction}")

    @tool(Effect.WRITE)
    def add_item(
        self,
        title: Title,
        authors: Authors,
        year: Year,
        kind: Kind = "article",
        venue: str = "",
        volume: str = "",
        pages: str = "",
        doi: Doi | None = None,
        abstract: str = "",
        tags: tuple[Title, ...] = (),
    ) -> Item:
        """Add a reference. Write each author as "Family, Given". No two references have the same DOI."""
        item = Item(id=self.items.next_id(), kind=kind, title=title, authors=authors, year=year, doi=doi, tags=tags)
        return self._saved(item.changed(venue=venue, volume=volume, pages=pages, abstract=abstract))

    @tool(Effect.WRITE)
    def update_item(
        self,
        item_id: str,
        title: Title | None = None,
        authors: Authors | None = None,
        year: Year | None = None,
        venue: str | None = None,
        volume: str | None = None,
        pages: str | None = None,
        doi: Doi | None = None,
        tags: tuple[Title, ...] | None = None,
    ) -> Item:
        """Change the given fields of a reference. `authors` and `tags` replace their lists."""
        item = self.items.get(item_id).edited(title=title, authors=authors, year=year, doi=doi, tags=tags)
        return self._saved(item.edited(venue=venue, volume=volume, pages=pages))

    @tool(Effect.WRITE)
    def add_note(self, item_id: str, text: Text) -> Item:
        """Attach a reading note to a reference."""
        item = self.items.get(item_id)
        return self.items.put(item.changed(notes=(*item.notes, ReadingNote(time=self.now, text=text))))

    @tool(Effect.WRITE)
    def create_collection(self, name: Title) -> Collection:
        """Start a collection. No two have the same name."""
        if known := next((each for each in self.collections if each.name.casefold() == name.casefold()), None):
            raise Refused(f"there is already a collection called {known.name} ({known.id})")
        return self.collections.add(Collection(id=self.collections.next_id(), name=name))

    @tool(Effect.WRITE)
    def add_to_collection(self, item_id: str, collection_id: str) -> Item:
        """Put a reference in a collection. It stays in its others."""
        item, collection = self.items.get(item_id), self.collections.get(collection_id)
        if collection.id in item.collection_ids:
            raise Refused(f"{item.id} is already in {collection.name}")
        return self.items.put(item.changed(collection_ids=(*item.collection_ids, collection.id)))

    @tool(Effect.WRITE)
    def remove_from_collection(self, item_id: str, collection_id: str) -> Item:
        """Take a reference out of a collection. It stays in the library."""
        item, collection = self.items.get(item_id), self.collections.get(collection_id)
        if collection.id not in item.collection_ids:
            raise Refused(f"{item.id} is not in {collection.name}")
        kept = tuple(each for each in item.collection_ids if each != collection.id)
        return self.items.put(item.changed(collection_ids=kept))

    @tool(Effect.IRREVERSIBLE)
    def delete_item(self, item_id: str) -> Item:
        """Delete a reference and its notes for good."""
        return self.items.delete(item_id)

    @happening
    def retract(self, item_id: str, reason: Title) -> Item:
        """The publisher retracts a work."""
        return self.items.put(self.items.get(item_id).changed(retraction=reason))

    def _saved(self, item: Item) -> Item:
        for other in self.items:
            if item.doi and other.doi == item.doi and other.id != item.id:
                raise Refused(f"the DOI {item.doi} is already in the library, as {other.id}")
        return self.items.put(item.changed(tags=tuple(dict.fromkeys(item.tags))))


def _searched(item: Item) -> tuple[object, ...]:
    notes = (each.text for each in item.notes)
    return (item.title, item.year, item.venue, item.doi, item.abstract, *item.authors, *item.tags, *notes)


def _name(author: str, style: Style) -> str:
    """An author with no comma is an organisation, and stays whole."""
    family, _, given = author.partition(",")
    initials = " ".join(f"{each[0]}." for each in given.replace(".", " ").split())
    if not initials:
        return family
    return f"{initials} {family}" if style == "ieee" else f"{family}, {initials}"


def _cited(item: Item, style: Style) -> str:
    *others, last = (_name(each, style) for each in item.authors)
    names = (", & " if style == "apa" else " and ").join(filter(None, [", ".join(others), last]))
    pages, doi = item.pages and f"pp. {item.pages}", item.doi and f"doi: {item.doi}"
    if style == "apa":
        parts = [names, f"({item.year})", item.title, _listed(item.venue, item.volume, item.pages)]
        text = " ".join(each if each.endswith((".", "?", "!")) else f"{each}." for each in parts if each)
        return f"{text} https://doi.org/{item.doi}" if item.doi else text
    if style == "harvard":
        title = item.title if item.kind == "book" else f"'{item.title}'"
        return f"{names} ({item.year}) {_listed(title, item.venue, item.volume, pages, doi)}."
    title = f"{item.title}." if item.kind == "book" else f'"{item.title},"'
    return f"{names}, {title} {_listed(item.venue, item.volume and f'vol. {item.volume}', pages, str(item.year), doi)}."


def _listed(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
