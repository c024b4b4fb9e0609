"""The phone's own state, whichever device shows it: the pages that are open, what was typed, a menu, a toast."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count

from claw_services.core._audit import Result
from claw_services.core._world import World
from claw_services.phone import _widgets as ui
from claw_services.phone._installed import TITLES, first_view
from claw_services.phone._session import Failed, Session
from claw_services.phone._widgets import Action, Page, View, Widget

HOME = "home"
_PASSING_TROUBLE, _TRIES_AFTER_WRITE = (429, 500), 4
_INVALID, _ARGUMENT = "invalid arguments: ", re.compile(r"(?:settings\.)?(\w+)(?:\.\d+)?(?=: )")


@dataclass(frozen=True)
class Visit:
    app: str
    view: View
    page: Page
    serial: int  # a device keeps its scroll position while this stays the same
    entered: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Screen:
    app: str
    now: datetime
    page: Page
    serial: int
    back: Sequence[Widget]
    menu: Page | None  # it lies over the page, and takes every touch
    focus: str
    toast: str
    has_failed: bool

    @property
    def front(self) -> Page:
        return self.menu or self.page

    @property
    def widgets(self) -> list[Widget]:
        """Those that can be touched. A device names one by its place here."""
        return [*(() if self.menu else self.back), *self.front.actions, *self.front.body, *self.front.footer]


class Shell:
    def __init__(self, world: World, apps: Sequence[str]) -> None:
        self._world, self._serials = world, count()
        icons = [Widget("app", TITLES[each], each, tap=ui.Launch(each)) for each in apps]
        home = Page("Home", icons)
        self._visits = [Visit(HOME, lambda session: home, home, next(self._serials))]
        self._menu: Page | None = None
        self._menu_serial, self._focus = 0, ""
        self.begin_touch()

    def begin_touch(self) -> None:
        self._toast, self.delay = "", 0.0
        self.failure: Result | None = None

    @property
    def screen(self) -> Screen:
        visit = self._visits[-1]
        body, footer = (
            [_filled(each, visit.entered) for each in part] for part in (visit.page.body, visit.page.footer)
        )
        return Screen(
            app=visit.app,
            now=self._world.now,
            page=replace(visit.page, body=body, footer=footer),
            serial=self._menu_serial if self._menu else visit.serial,
            back=[] if visit.app == HOME else [ui.button("Back", ui.Back(), "back")],
            menu=self._menu,
            focus="" if self._menu else self._focus,
            toast=self._toast,
            has_failed=self.failure is not None,
        )

    def tap(self, place: int | None) -> None:
        """`place` is None where there is no widget."""
        widget = None if place is None else self.screen.widgets[place]
        self._menu, self._focus = None, widget.key if widget and widget.role == "field" else ""
        if widget and widget.options:
            self._offer(widget.label, [(label, ui.Enter(widget.key, each)) for each, label in widget.options.items()])
        elif widget and widget.tap:
            self.act(widget.tap)

    def long_press(self, place: int | None) -> None:
        if place is not None and (widget := self.screen.widgets[place]).menu:
            self._offer(widget.label, list(widget.menu.items()))

    def type(self, text: str) -> None:
        self.act(ui.Enter(self._focus, text))

    def home(self) -> None:
        self._show(self._visits[:1])

    def refresh(self) -> None:
        visit = self._visits[-1]
        try:
            self._visits[-1] = replace(visit, page=self._load(visit.view, visit.entered))
        except Failed as failed:
            self._report(failed)

    def act(self, action: Action) -> None:
        """What fails leaves the screen as it was, but for a toast, so that it can be tried again."""
        *earlier, visit = self._visits
        try:
            match action:
                case ui.Launch(app):
                    self._show([self._visits[0], self._visit(app, first_view(app))])
                case ui.Go(view, replaces):
                    self._show([*(earlier if replaces else self._visits), self._visit(visit.app, view)])
                case ui.Back() if self._menu or not earlier:
                    self._menu = None
                case ui.Back():
                    self._show([*earlier[:-1], self._visit(earlier[-1].app, earlier[-1].view, earlier[-1].entered)])
                case ui.Enter(ui.SEARCH, value):
                    self._visits[-1] = self._visit(visit.app, visit.view, visit.entered | {ui.SEARCH: value})
                case ui.Enter(key, value):
                    visit.entered[key] = value
                case ui.Do():
                    self._write(action)
        except Failed as failed:
            self._report(failed)

    def _write(self, action: ui.Do) -> None:
        visit, session = self._visits[-1], Session(self._world)
        first = {each.key: each.value for each in (*visit.page.body, *visit.page.footer)}
        changed = {key: each for key, each in visit.entered.items() if key != ui.SEARCH and each != first.get(key)}
        try:
            session.call(action.operation, **action.arguments | (action.shape(changed) if action.shape else {}))
        finally:
            self.delay += session.delay
        self._toast = action.done
        *earlier, visit = self._visits[:-1] if action.leaves else self._visits
        entered = {ui.SEARCH: visit.entered.get(ui.SEARCH, "")} if action.shape else visit.entered
        serial = next(self._serials) if action.leaves or action.shape else visit.serial
        self._show([*earlier, Visit(visit.app, visit.view, self._reloaded(visit, entered), serial, entered)])

    def _reloaded(self, visit: Visit, entered: dict[str, str]) -> Page:
        """The write has worked, so the touch must not fail: whoever tried it again would write twice."""
        for _ in range(_TRIES_AFTER_WRITE):
            try:
                return self._load(visit.view, entered)
            except Failed as failed:
                trouble = failed
            if trouble.result.status not in _PASSING_TROUBLE:
                break
        again = ui.button("Try again", ui.Go(visit.view, replaces=True))
        return Page(visit.page.title, [ui.text(f"This page could not be loaded: {trouble}", "empty"), again])

    def _visit(self, app: str, view: View, entered: dict[str, str] | None = None) -> Visit:
        return Visit(app, view, self._load(view, entered or {}), next(self._serials), entered or {})

    def _load(self, view: View, entered: dict[str, str]) -> Page:
        session = Session(self._world, entered.get(ui.SEARCH, ""))
        try:
            return view(session)
        finally:
            self.delay += session.delay

    def _show(self, visits: list[Visit]) -> None:
        self._visits, self._menu, self._focus = visits, None, ""

    def _offer(self, title: str, actions: Sequence[tuple[str, Action]]) -> None:
        items = [Widget("menu item", label, tap=action) for label, action in actions]
        self._menu, self._menu_serial = Page(title, items, footer=[Widget("button", "Cancel")]), next(self._serials)

    def _report(self, failed: Failed) -> None:
        message, page = str(failed), self._visits[-1].page
        if message.startswith(_INVALID):  # in terms of the page's fields, since the arguments are not on the screen
            labels = {each.key: each.label for each in (*page.body, *page.footer)}
            message = message.removeprefix(_INVALID).partition(". It takes: ")[0]
            message = _ARGUMENT.sub(lambda found: labels.get(found[1], found[0]), message)
        self._toast, self.failure = message, replace(failed.result, body=failed.result.body | {"error": message})


def _filled(widget: Widget, entered: dict[str, str]) -> Widget:
    if not widget.key:
        return widget
    value = entered.get(widget.key, widget.value)
    if widget.role == "toggle":
        return replace(widget, value=value, tap=ui.Enter(widget.key, ui.OFF if value == ui.ON else ui.ON))
    return replace(widget, value=widget.options.get(value, value))
