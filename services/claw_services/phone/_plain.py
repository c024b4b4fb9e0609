"""A device with no browser, where every widget is one row of the same height."""

from collections.abc import Iterator, Sequence

from claw_services.phone._device import HEIGHT, SLIVER, SWIPE, WIDTH, Direction, Element, Sight
from claw_services.phone._shell import Screen, Shell
from claw_services.phone._widgets import Back, Launch, Widget, joined
from claw_taxonomy import InputError

_BAR_TOP, _TOP, _BOTTOM, _ROW = 44, 100, HEIGHT - 80, 72
Bounds = tuple[int, int, int, int]


class PlainDevice:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._scrolled: dict[int, int] = {}

    def sight(self) -> Sight:
        screen = self._shell.screen
        elements = [
            Element(
                role=widget.role,
                label=widget.label,
                value=joined(widget.value, widget.aside),
                bounds=bounds,
                hint=widget.hint,
                has_menu=bool(widget.menu),
                is_focused=widget.role == "field" and widget.key == screen.focus,
            )
            for widget, bounds in zip(screen.widgets, self._layout(screen), strict=True)
            if bounds[3] - bounds[1] >= SLIVER
        ]
        if screen.toast:
            elements.append(Element(role="toast", label=screen.toast, value="", bounds=(0, 0, WIDTH, _BAR_TOP)))
        return Sight(
            app=screen.app,
            title=screen.front.title,
            elements=tuple(elements),
            scrolled=self._offset(screen),
            has_more_below=self._offset(screen) < _farthest(screen),
        )

    def screenshot(self) -> bytes:
        raise InputError("a phone that is not in a browser has no screenshots")

    def tap(self, x: int, y: int) -> None:
        self._shell.tap(self._place_at(x, y))

    def long_press(self, x: int, y: int) -> None:
        self._shell.long_press(self._place_at(x, y))

    def swipe(self, direction: Direction) -> None:
        screen = self._shell.screen
        self._scrolled[screen.serial] = max(self._offset(screen) + (SWIPE if direction == "up" else -SWIPE), 0)

    def type(self, text: str) -> None:
        self._shell.type(text)

    def open(self, app: str) -> None:
        self._shell.act(Launch(app))

    def back(self) -> None:
        self._shell.act(Back())

    def home(self) -> None:
        self._shell.home()
        self._scrolled.clear()

    def refresh(self) -> None:
        self._shell.refresh()

    def close(self) -> None:
        self._scrolled.clear()

    def _offset(self, screen: Screen) -> int:
        return min(self._scrolled.get(screen.serial, 0), _farthest(screen))

    def _layout(self, screen: Screen) -> Iterator[Bounds]:
        page, first = screen.front, _TOP - self._offset(screen)
        yield from _side_by_side([*(() if screen.menu else screen.back), *page.actions], _BAR_TOP, _TOP)
        for top in range(first, first + _ROW * len(page.body), _ROW):
            yield 0, max(top, _TOP), WIDTH, min(top + _ROW, _BOTTOM)
        yield from _side_by_side(page.footer, _BOTTOM, HEIGHT)

    def _place_at(self, x: int, y: int) -> int | None:
        layout = enumerate(self._layout(self._shell.screen))
        return next((place for place, (left, top, right, end) in layout if left <= x < right and top <= y < end), None)


def _farthest(screen: Screen) -> int:
    return max(_ROW * len(screen.front.body) - (_BOTTOM - _TOP), 0)


def _side_by_side(widgets: Sequence[Widget], top: int, bottom: int) -> Iterator[Bounds]:
    for place in range(len(widgets)):
        yield WIDTH * place // len(widgets), top, WIDTH * (place + 1) // len(widgets), bottom
