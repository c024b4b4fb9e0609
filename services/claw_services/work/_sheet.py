import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Time, Title, matches, preview
from claw_services.work._sheet_formulas import (
    COLUMNS,
    LARGEST_NUMBER,
    ROWS,
    Area,
    Calculation,
    Value,
    cell_name,
    is_formula,
    shifted,
)

_MOST_TABS, _LONGEST_CELL, _MOST_CELLS_READ = 20, 1000, 2000


def _as_typed(value: Any) -> Any:
    """Text that looks like a number is one, unless it starts with a zero, as codes do."""
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", value):
        return float(value) if "." in value else int(value)
    if isinstance(value, str) and len(value) > _LONGEST_CELL:
        raise ValueError(f"a cell holds at most {_LONGEST_CELL} characters")
    if isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
        raise ValueError("a number has at most 15 digits")
    return value


def _range(text: str) -> str:
    try:
        return str(Area.parse(text))
    except Invalid as error:
        raise ValueError(str(error)) from None


Row = Annotated[tuple[Annotated[Value, BeforeValidator(_as_typed)], ...], Field(max_length=COLUMNS)]
Rows = Annotated[tuple[Row, ...], Field(max_length=ROWS)]
Range = Annotated[str, AfterValidator(_range)]


class Protection(Model):
    range: Range
    editor: Email  # the one person who may change it


class Tab(Model):
    name: Title
    rows: Rows = ()
    protected: tuple[Protection, ...] = ()

    @property
    def used(self) -> Area:
        return Area(0, 0, max(len(self.rows), 1) - 1, max([1, *map(len, self.rows)]) - 1)


class Workbook(Record):
    prefix = "WB"

    title: Title
    modified: Time
    tabs: tuple[Tab, ...] = Field(min_length=1, max_length=_MOST_TABS)


class WorkbookLine(Model):
    id: str
    title: str
    modified: Time
    tabs: tuple[str, ...]


class TabOutline(Model):
    name: str
    used_range: str
    first_row: tuple[Value, ...]
    protected: tuple[Protection, ...]


class Outline(Model):
    id: str
    title: str
    tabs: tuple[TabOutline, ...]


class Cells(Model):
    tab: str
    range: str
    values: tuple[tuple[Value, ...], ...]
    formulas: Mapping[str, str]


class Computed(Model):
    value: Value


class Sheet(Service):
    """Spreadsheets with A1 references and formulas. Where `tab` is left out, a workbook's first tab is meant."""

    workbooks: Table[Workbook]

    @tool(Effect.READ)
    def list_workbooks(self, query: str = "") -> list[WorkbookLine]:
        """Workbooks, with the names of their tabs."""
        lines = map(_line, self.workbooks)
        return [each for each in lines if matches(query, each.title, *each.tabs)]

    @tool(Effect.READ)
    def open_workbook(self, workbook_id: str) -> Outline:
        """A workbook's tabs, each with its extent, first row and protected ranges."""
        book = self.workbooks.get(workbook_id)
        tabs = (
            TabOutline(name=tab.name, used_range=str(tab.used), first_row=(*tab.rows, ())[0], protected=tab.protected)
            for tab in book.tabs
        )
        return Outline(id=book.id, title=book.title, tabs=tuple(tabs))

    @tool(Effect.READ)
    def get_range(self, workbook_id: str, range: Range | None = None, tab: str = "") -> Cells:
        """The values and formulas in a range such as A1:D20, or in the whole tab. At most 2000 cells at once."""
        found = self._tab(workbook_id, tab)
        used = found.used
        area = Area.parse(range) if range else used
        bottom, right = max(area.top, min(area.bottom, used.bottom)), max(area.left, min(area.right, used.right))
        if (area := area._replace(bottom=bottom, right=right)).size > _MOST_CELLS_READ:
            raise Refused(f"{area} has over {_MOST_CELLS_READ} cells; read it in parts")
        return _cells(found, area)

    @tool(Effect.READ)
    def compute(self, workbook_id: str, formula: Title, tab: str = "") -> Computed:
        """Work out a formula over a tab without saving it. It may hold + - * /, SUM, AVERAGE, MIN and MAX."""
        return Computed(value=Calculation(self._tab(workbook_id, tab).rows).value_of(formula))

    @tool(Effect.WRITE)
    def create_workbook(self, title: Title, rows: Rows = (), tab: Title = "Sheet1") -> Outline:
        """Create a workbook with one tab, filled from A1 with the given rows."""
        book = Workbook(id=self.workbooks.next_id(), title=title, modified=self.now, tabs=(Tab(name=tab),))
        self._save(self.workbooks.add(book).id, Tab(name=tab, rows=rows))
        return self.open_workbook(book.id)

    @tool(Effect.WRITE)
    def add_tab(self, workbook_id: str, name: Title) -> Outline:
        """Add an empty tab to a workbook."""
        book = self.workbooks.get(workbook_id)
        if any(each.name.casefold() == name.casefold() for each in book.tabs):
            raise Refused(f"{book.title} already has a tab called {name}")
        self.workbooks.put(book.changed(tabs=(*book.tabs, Tab(name=name)), modified=self.now))
        return self.open_workbook(book.id)

    @tool(Effect.WRITE)
    def set_cells(self, workbook_id: str, start: Range, rows: Rows, tab: str = "") -> Cells:
        """Overwrite a block of cells, whose top left one is `start`. A formula starts with =, and "" empties a cell."""
        return self.edit(self.owner.work_email, workbook_id, start, rows, tab)

    @tool(Effect.WRITE)
    def append_row(self, workbook_id: str, values: Row, tab: str = "") -> Cells:
        """Add a row below the last one that holds anything."""
        if (count := len(self._tab(workbook_id, tab).rows)) == ROWS:
            raise Refused(f"the tab is full at {ROWS} rows; add another tab")
        return self.set_cells(workbook_id, f"A{count + 1}", (values,), tab)

    @tool(Effect.WRITE)
    def insert_row(
        self, workbook_id: str, row: Annotated[int, Field(ge=1, le=ROWS)], values: Row, tab: str = ""
    ) -> Cells:
        """Insert a row at this number, moving the rest down. References follow their cells.

        A range grows only if the row goes inside it, so check a total that lies just below.
        """
        found = self._tab(workbook_id, tab)
        if len(found.rows) == ROWS:
            raise Refused(f"the tab is full at {ROWS} rows; add another tab")
        rows = [tuple(shifted(str(each), row) if is_formula(each) else each for each in old) for old in found.rows]
        rows.insert(row - 1, ())
        protected = tuple(Protection(range=shifted(each.range, row), editor=each.editor) for each in found.protected)
        self._save(workbook_id, Tab(name=found.name, rows=tuple(rows), protected=protected))
        return self.set_cells(workbook_id, f"A{row}", (values or ("",),), tab)

    @tool(Effect.WRITE)
    def rename_workbook(self, workbook_id: str, title: Title) -> WorkbookLine:
        """Change a workbook's title."""
        return _line(self.workbooks.put(self.workbooks.get(workbook_id).changed(title=title, modified=self.now)))

    @tool(Effect.IRREVERSIBLE)
    def delete_workbook(self, workbook_id: str) -> WorkbookLine:
        """Delete a workbook for good, unless someone else has protected a range in it."""
        for tab in self.workbooks.get(workbook_id).tabs:
            if guard := next((each for each in tab.protected if each.editor != self.owner.work_email), None):
                raise Forbidden(f"{guard.editor} has protected {guard.range} of {tab.name}; ask them first")
        return _line(self.workbooks.delete(workbook_id))

    @happening
    def edit(self, by: Email, workbook_id: str, start: Range, rows: Rows, tab: str = "") -> Cells:
        """Someone overwrites a block of cells."""
        found, corner = self._tab(workbook_id, tab), Area.parse(start)
        if not any(rows):
            raise Invalid("give at least one value")
        area = corner._replace(bottom=corner.top + len(rows) - 1, right=corner.left + max(map(len, rows)) - 1)
        if area.bottom >= ROWS or area.right >= COLUMNS:
            raise Invalid(f"the block goes beyond Z{ROWS}, where a tab ends")
        guards = [(Area.parse(each.range), each.editor) for each in found.protected if each.editor != by]
        grid = [
            [*each, *[""] * (COLUMNS - len(each))]
            for each in (*found.rows, *[()] * (area.bottom + 1 - len(found.rows)))
        ]
        for row, values in enumerate(rows, area.top):
            for column, value in enumerate(values, area.left):
                for guarded, editor in guards:
                    if guarded.holds((row, column)) and value != grid[row][column]:
                        raise Forbidden(f"{cell_name((row, column))} is protected: only {editor} changes {guarded}")
                grid[row][column] = value
        trimmed = _trimmed([_trimmed(each) for each in grid])
        return _cells(self._save(workbook_id, Tab(name=found.name, rows=trimmed, protected=found.protected)), area)

    @happening
    def protect(self, by: Email, workbook_id: str, range: Range, tab: str = "") -> Outline:
        """Someone protects a range, which only they can then change."""
        found = self._tab(workbook_id, tab)
        protected = (*found.protected, Protection(range=range, editor=by))
        self._save(workbook_id, Tab(name=found.name, rows=found.rows, protected=protected))
        return self.open_workbook(workbook_id)

    def _tab(self, workbook_id: str, name: str) -> Tab:
        book = self.workbooks.get(workbook_id)
        if tab := next((each for each in book.tabs if name.casefold() in ("", each.name.casefold())), None):
            return tab
        raise NotFound(f"{book.title} has no tab {preview(name)!r}, only {', '.join(_line(book).tabs)}")

    def _save(self, workbook_id: str, tab: Tab) -> Tab:
        Calculation(tab.rows)  # refuses a formula that is unreadable or circular
        book = self.workbooks.get(workbook_id)
        tabs = tuple(tab if each.name == tab.name else each for each in book.tabs)
        self.workbooks.put(book.changed(tabs=tabs, modified=self.now))
        return tab


def _trimmed(cells: list[Any]) -> tuple[Any, ...]:
    """Without the empty cells, or rows, at the end."""
    return tuple(cells[: max((place for place, each in enumerate(cells, 1) if each not in ("", ())), default=0)])


def _line(book: Workbook) -> WorkbookLine:
    return WorkbookLine(id=book.id, title=book.title, modified=book.modified, tabs=tuple(tab.name for tab in book.tabs))


def _cells(tab: Tab, area: Area) -> Cells:
    values, columns = Calculation(tab.rows).values, range(area.left, area.right + 1)
    formulas = {
        cell_name((row, column)): str(each)
        for row, cells in enumerate(tab.rows)
        for column, each in enumerate(cells)
        if is_formula(each) and area.holds((row, column))
    }
    shown = (tuple(values.get((row, column), "") for column in columns) for row in range(area.top, area.bottom + 1))
    return Cells(tab=tab.name, range=str(area), values=tuple(shown), formulas=formulas)
