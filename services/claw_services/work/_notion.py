from collections.abc import Mapping

from pydantic import Field

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview
from claw_services.work._notion_properties import Filter, Property, Value
from claw_services.work._reachable import reachable

_MOST_BLOCKS = 500


class Database(Record):
    prefix = "DB"

    title: Title
    properties: tuple[Property, ...]

    def named(self, name: str) -> Property:
        for each in self.properties:
            if each.name.casefold() == name.casefold():
                return each
        known = ", ".join(each.name for each in self.properties) or "none"
        raise Invalid(f"{self.title} has no property {preview(name)!r}; it has: {known}")


class Page(Record):
    prefix = "PAGE"

    title: Title
    parent_id: str | None = None  # a page, or the database of which this is a row
    properties: Mapping[str, Value] = Field(default_factory=dict)
    blocks: tuple[Text, ...] = Field((), max_length=_MOST_BLOCKS)
    edited_at: Time
    edited_by: Email
    archived_with: str | None = None  # the page whose archiving took this one, which may be itself


class PageLine(Model):
    id: str
    title: str
    parent_id: str | None
    properties: Mapping[str, Value] | None
    preview: str | None


class Affected(Model):
    page_ids: tuple[str, ...]


class Notion(Service):
    """The team's workspace: a tree of pages, and databases whose rows are pages with typed properties."""

    databases: Table[Database]
    pages: Table[Page]

    @tool(Effect.READ)
    def search_pages(self, query: str = "", parent_id: str = "", archived: bool = False) -> list[PageLine]:
        """List or search pages and rows by title, text or property. `parent_id` keeps to what is directly under it."""
        parent = parent_id and (self.databases.find(parent_id) or self.pages.get(parent_id)).id
        return [
            _line(each)
            for each in self.pages
            if bool(each.archived_with) == archived
            and parent in ("", each.parent_id)
            and matches(query, each.title, *each.blocks, *each.properties.values())
        ]

    @tool(Effect.READ)
    def get_page(self, page_id: str) -> Page:
        """A whole page or row."""
        return self.pages.get(page_id)

    @tool(Effect.READ)
    def list_databases(self) -> list[Database]:
        """Databases, with the types and options of their properties."""
        return list(self.databases)

    @tool(Effect.READ)
    def query_database(
        self, database_id: str, filters: tuple[Filter, ...] = (), sort_by: str = "", descending: bool = False
    ) -> list[PageLine]:
        """The rows of a database that pass every filter. Sorted by a property, rows that lack it come last."""
        database = self.databases.get(database_id)
        rows = [each for each in self.pages if each.parent_id == database.id and not each.archived_with]
        for condition in filters:
            column = database.named(condition.property)
            passes = condition.test(column)
            rows = [each for each in rows if passes(each.properties.get(column.name))]
        if sort_by:
            name = database.named(sort_by).name
            filled = [each for each in rows if name in each.properties]
            filled.sort(key=lambda each: each.properties[name], reverse=descending)
            rows = filled + [each for each in rows if name not in each.properties]
        return [_line(each) for each in rows]

    @tool(Effect.WRITE)
    def create_database(self, title: Title, properties: tuple[Property, ...]) -> Database:
        """Create a database. Each row has a title besides these properties."""
        if len({each.name.casefold() for each in properties}) < len(properties):
            raise Invalid("two properties have the same name")
        return self.databases.add(Database(id=self.databases.next_id(), title=title, properties=properties))

    @tool(Effect.WRITE)
    def create_page(
        self,
        title: Title,
        parent_id: str = "",
        properties: Mapping[str, Value] | None = None,
        blocks: tuple[Text, ...] = (),
    ) -> Page:
        """Create a page under another or at the top, or a row if `parent_id` is a database. Blocks are paragraphs."""
        parent = (self.databases.find(parent_id) or self._live(parent_id)).id if parent_id else None
        id, me = self.pages.next_id(), self.owner.work_email
        page = Page(id=id, title=title, parent_id=parent, blocks=blocks, edited_at=self.now, edited_by=me)
        return self.pages.add(self._with_properties(page, properties or {}))

    @tool(Effect.WRITE)
    def set_properties(
        self, page_id: str, properties: Mapping[str, Value] | None = None, title: Title | None = None
    ) -> Page:
        """Set the given properties of a row, or any page's title. An empty string clears a property."""
        return self._saved(self._with_properties(self._live(page_id), properties or {}).edited(title=title))

    @tool(Effect.WRITE)
    def append_blocks(self, page_id: str, blocks: tuple[Text, ...]) -> Page:
        """Add paragraphs at the end of a page."""
        page = self._live(page_id)
        return self._saved(page.changed(blocks=(*page.blocks, *blocks)))

    @tool(Effect.WRITE)
    def move_page(self, page_id: str, parent_id: str = "") -> Page:
        """Move a page, with all under it, under another page or to the top. Rows stay in their database."""
        page = self._live(page_id)
        if self.databases.find(page.parent_id or "") or self.databases.find(parent_id):
            raise Refused("nothing moves into or out of a database; create a new page or row there instead")
        if parent_id and self._live(parent_id).id in self._subtree(page):
            raise Refused(f"{page.id} cannot go under itself or under one of its own subpages")
        return self._saved(page.changed(parent_id=parent_id or None))

    @tool(Effect.WRITE)
    def archive_page(self, page_id: str) -> Affected:
        """Archive a page or row, and every page under it."""
        top = self._live(page_id)
        taken = [each for each in map(self.pages.get, self._subtree(top)) if not each.archived_with]
        return Affected(page_ids=tuple(self.pages.put(each.changed(archived_with=top.id)).id for each in taken))

    @tool(Effect.WRITE)
    def restore_page(self, page_id: str) -> Affected:
        """Bring back an archived page, and the pages that were archived along with it."""
        if not (top := self.pages.get(page_id)).archived_with:
            raise Refused(f"{top.id} is not archived")
        if parent := self.pages.find(top.parent_id or ""):
            self._live(parent.id)
        taken = [each for each in map(self.pages.get, self._subtree(top)) if each.archived_with == top.archived_with]
        return Affected(page_ids=tuple(self.pages.put(each.changed(archived_with=None)).id for each in taken))

    @happening
    def contribute(
        self, by: Email, page_id: str, properties: Mapping[str, Value] | None = None, blocks: tuple[Text, ...] = ()
    ) -> Page:
        """A colleague sets properties of a page, or adds to its text."""
        self.set_properties(page_id, properties)
        return self.pages.put(self.append_blocks(page_id, blocks).changed(edited_by=by))

    def _live(self, page_id: str) -> Page:
        if (page := self.pages.get(page_id)).archived_with:
            raise Refused(f"{page.id} is archived; restore {page.archived_with} first")
        return page

    def _subtree(self, top: Page) -> list[str]:
        return reachable([top.id], lambda id: (each.id for each in self.pages if each.parent_id == id))

    def _with_properties(self, page: Page, given: Mapping[str, Value]) -> Page:
        database, held = self.databases.find(page.parent_id or ""), dict(page.properties)
        for name, value in given.items():
            if database is None:
                raise Refused("only the rows of a database have properties")
            column = database.named(name)
            if value == "":
                held.pop(column.name, None)
            else:
                held[column.name] = column.stored(value)
        return page.changed(properties=held)

    def _saved(self, page: Page) -> Page:
        return self.pages.put(page.changed(edited_at=self.now, edited_by=self.owner.work_email))


def _line(page: Page) -> PageLine:
    start, properties = preview(" ".join(page.blocks)) or None, page.properties or None
    return PageLine(id=page.id, title=page.title, parent_id=page.parent_id, properties=properties, preview=start)
