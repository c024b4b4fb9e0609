"""What the phone's tools need of a device. It is all in coordinates, so a driver for a real one could meet it."""

from dataclasses import dataclass
from typing import Literal, Protocol

WIDTH, HEIGHT = 390, 844
SWIPE = 520  # less than a screen, so that nothing is skipped
SLIVER = 12  # an element that shows less than this is not in view
Direction = Literal["up", "down"]


@dataclass(frozen=True, kw_only=True)
class Element:
    role: str
    label: str
    value: str
    bounds: tuple[int, int, int, int]  # left, top, right and bottom of the part that is in view
    hint: str = ""  # what an empty field shows in grey
    has_menu: bool = False
    is_focused: bool = False

    @property
    def centre(self) -> tuple[int, int]:
        left, top, right, bottom = self.bounds
        return (left + right) // 2, (top + bottom) // 2


@dataclass(frozen=True, kw_only=True)
class Sight:
    app: str
    title: str
    elements: tuple[Element, ...]
    scrolled: int
    has_more_below: bool


class Device(Protocol):
    def sight(self) -> Sight: ...

    def screenshot(self) -> bytes: ...

    def tap(self, x: int, y: int) -> None: ...

    def long_press(self, x: int, y: int) -> None: ...

    def swipe(self, direction: Direction) -> None: ...

    def type(self, text: str) -> None: ...

    def open(self, app: str) -> None: ...

    def back(self) -> None: ...

    def home(self) -> None: ...

    def refresh(self) -> None:
        """Shows what has happened in the world meanwhile. A real device does so by itself."""

    def close(self) -> None: ...
