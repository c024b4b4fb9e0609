"""What apps build their pages from, and what a touch can set off."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from claw_services.phone._session import Json, Session

SEARCH = "search"
ON, OFF = "on", "off"
View = Callable[[Session], "Page"]


@dataclass(frozen=True)
class Go:
    view: View
    replaces: bool = False


@dataclass(frozen=True)
class Do:
    operation: str
    arguments: Json
    done: str  # the toast
    leaves: bool = False
    # From what has been entered on the page, by key, to more arguments.
    shape: Callable[[dict[str, str]], Json] | None = None


@dataclass(frozen=True)
class Enter:
    key: str
    value: str


@dataclass(frozen=True)
class Launch:
    app: str


@dataclass(frozen=True)
class Back:
    pass


Action = Go | Do | Enter | Launch | Back
Menu = Mapping[str, Action]


@dataclass(frozen=True)
class Widget:
    role: str
    label: str
    value: str = ""
    aside: str = ""  # a time or an amount, at the right
    look: str = ""
    tap: Action | None = None
    menu: Menu = field(default_factory=dict)
    key: str = ""  # under which what is entered here is kept
    hint: str = ""
    options: Mapping[str, str] = field(default_factory=dict)  # labels by value


@dataclass(frozen=True)
class Page:
    title: str
    body: Sequence[Widget]
    actions: Sequence[Widget] = ()
    footer: Sequence[Widget] = ()


def go(view: Callable[..., Page], *subject: Any) -> Go:
    return Go(lambda session: view(session, *subject))


def do(operation: str, done: str, /, **arguments: Any) -> Do:
    return Do(operation, arguments, done)


def leaving(action: Do) -> Do:
    return replace(action, leaves=True)


def row(
    label: str, *details: object, aside: str = "", tap: Action | None = None, menu: Menu | None = None, look: str = ""
) -> Widget:
    return Widget("row", label, joined(*details), aside, look, tap, menu or {})


def bubble(said: str, sender: str, time: str, *, is_mine: bool, menu: Menu | None = None) -> Widget:
    return Widget("message", said, joined(sender, time), look="mine" if is_mine else "", menu=menu or {})


def text(words: str, look: str = "") -> Widget:
    return Widget("text", words, look=look)


def paragraphs(words: str) -> list[Widget]:
    return [text(each.strip()) for each in re.split(r"\n\s*\n", words) if each.strip()]


def facts(known: Mapping[str, object]) -> list[Widget]:
    return [Widget("text", name, str(value), look="fact") for name, value in known.items() if value]


def section(title: str, widgets: Iterable[Widget]) -> list[Widget]:
    return [Widget("heading", title), *found] if (found := list(widgets)) else []


def listed(widgets: Iterable[Widget], nothing: str) -> list[Widget]:
    return list(widgets) or [text(nothing, "empty")]


def entry(label: str, key: str, value: object = "", hint: str = "", look: str = "") -> Widget:
    return Widget("field", label, str(value), look=look, key=key, hint=hint)


def search() -> Widget:
    """Typing in it loads the page again, with `session.query`."""
    return entry("Search", SEARCH, hint="Search", look="search")


def choice(label: str, key: str, options: Mapping[str, str], value: str = "") -> Widget:
    return Widget("choice", label, value, key=key, options=options)


def toggle(label: str, is_on: bool, tap: Action | None = None, *, key: str = "") -> Widget:
    """With a key, it is part of a form."""
    return Widget("toggle", label, ON if is_on else OFF, tap=tap, key=key)


def button(label: str, tap: Action, look: str = "") -> Widget:
    return Widget("button", label, look=look, tap=tap)


def submit(label: str, action: Do, shape: Callable[[dict[str, str]], Json] = dict) -> Widget:
    """By default, each field that was changed gives the argument that its key names."""
    return button(label, replace(action, shape=shape))


def form(title: str, fields: Sequence[Widget], finish: Widget) -> Page:
    """Its button is in the title bar, and goes back once it has worked."""
    action = leaving(finish.tap) if isinstance(finish.tap, Do) else finish.tap
    return Page(title, fields, [replace(finish, tap=action)])


def composer(action: Do, label: str = "Message") -> list[Widget]:
    return [entry(label, "text", hint=label), submit("Send", action)]


def tabs(views: Mapping[str, View], current: str) -> list[Widget]:
    return [
        Widget("tab", name, "selected" if name == current else "", tap=Go(view, replaces=True))
        for name, view in views.items()
    ]


def joined(*parts: object) -> str:
    return " · ".join(str(each) for each in parts if each)


def with_lists(*keys: str) -> Callable[[dict[str, str]], Json]:
    """A shape for fields that hold several values with commas between."""
    return lambda entered: {
        key: [each.strip() for each in value.split(",") if each.strip()] if key in keys else value
        for key, value in entered.items()
    }
