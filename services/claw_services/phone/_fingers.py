"""The phone's tools, in terms of any device. The agent reads their docstrings."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from claw_services._values import Text, preview
from claw_services.core._errors import Invalid, NotFound, Refused, quoted
from claw_services.phone._device import HEIGHT, WIDTH, Device, Direction, Element, Sight
from claw_services.phone._installed import TITLES

X = Annotated[int, Field(ge=0, lt=WIDTH)]
Y = Annotated[int, Field(ge=0, lt=HEIGHT)]
Number = Annotated[int, Field(ge=1)]
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Fingers:
    def __init__(self, device: Device, apps: Sequence[str]) -> None:
        self._device, self._apps = device, apps

    def look(self) -> None:
        """See the phone's screen as it is now. Like every phone tool, this returns the elements in view, with their
        bounds as left, top, right and bottom."""
        self._device.refresh()

    def open(self, app: str) -> None:
        """Open one of the phone's apps at its first page."""
        found = [each for each in self._apps if _folded(app) in (each, _folded(TITLES[each]))]
        if not found:
            raise NotFound(f"there is no app called {quoted(app)}; the phone has {', '.join(self._apps)}")
        self._device.open(found[0])

    def tap(
        self, element: Number | None = None, text: Text | None = None, x: X | None = None, y: Y | None = None
    ) -> None:
        """Tap the phone's screen. Give an element's number, or its label (or a part that no other in view has) as
        text, or x and y."""
        self._device.tap(*self._point(element, text, x, y))

    def long_press(
        self, element: Number | None = None, text: Text | None = None, x: X | None = None, y: Y | None = None
    ) -> None:
        """Press and hold on the phone, which opens the menu of an element that has one. Give an element's number, or
        its label (or a part that no other in view has) as text, or x and y."""
        self._device.long_press(*self._point(element, text, x, y))

    def swipe(self, direction: Direction) -> None:
        """Scroll the phone's screen. Swiping up shows what is further down."""
        self._device.swipe(direction)

    def type(self, text: str) -> None:
        """Replace the text of the phone's focused field. Tap the field first."""
        if not any(each.is_focused for each in self._device.sight().elements):
            raise Refused("no field in view has the focus; tap one first")
        self._device.type(_CONTROL_CHARACTERS.sub("", text))

    def back(self) -> None:
        """Close the phone's menu, or go back a page."""
        self._device.back()

    def home(self) -> None:
        """Go to the phone's home screen."""
        self._device.home()

    def _point(self, element: int | None, text: str | None, x: int | None, y: int | None) -> tuple[int, int]:
        match element, text, x, y:
            case int(number), None, None, None:
                return _numbered(self._device.sight(), number).centre
            case None, str(label), None, None:
                return _labelled(self._device.sight(), label).centre
            case None, None, int(across), int(down):
                return across, down
        raise Invalid("invalid arguments: give one of element, text, or x with y")


def _numbered(sight: Sight, number: int) -> Element:
    if number > len(sight.elements):
        raise NotFound(f"there is no element {number}; the screen has {len(sight.elements)}")
    return sight.elements[number - 1]


def _labelled(sight: Sight, text: str) -> Element:
    wanted = _folded(text)
    labels = {number: _folded(each.label) for number, each in enumerate(sight.elements, 1)}
    found = [number for number, label in labels.items() if label == wanted]
    found = found or [number for number, label in labels.items() if wanted in label]
    if not found:
        hint = "; there is more below" if sight.has_more_below else "; there is more above" if sight.scrolled else ""
        raise NotFound(f"nothing in view is labelled {quoted(text)}{hint}")
    if len(found) > 1:
        names = ", ".join(f"{number} ({preview(sight.elements[number - 1].label, 60)})" for number in found)
        raise Refused(f"{quoted(text)} could mean the elements {names}; give a number")
    return sight.elements[found[0] - 1]


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
