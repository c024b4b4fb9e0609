"""A device that is a page in Chromium. Input goes to the page, which says which widget it reached."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from zlib import crc32

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from claw_services.phone._chromium import CHROMIUM
from claw_services.phone._device import HEIGHT, SLIVER, SWIPE, WIDTH, Direction, Element, Sight
from claw_services.phone._shell import Shell
from claw_services.phone._widgets import Back, Launch
from claw_taxonomy import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Page

T = TypeVar("T")
_WEB = Path(__file__).with_name("web")


class BrowserDevice:
    """The shell is used only in the caller's thread, and the page only in the browser's."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._page: Page | None = None
        self._drawn = ("", -1)
        self._scrolled: dict[int, int] = {}

    def sight(self) -> Sight:
        seen = self._on_page(lambda page: page.evaluate("sliver => phone.sight(sliver)", SLIVER))
        elements = (Element(**each | {"bounds": tuple(each["bounds"])}) for each in seen["elements"])
        return Sight(**seen | {"elements": tuple(elements)})

    def screenshot(self) -> bytes:
        return self._on_page(lambda page: page.screenshot())

    def tap(self, x: int, y: int) -> None:
        self._shell.tap(self._press(x, y, "left"))

    def long_press(self, x: int, y: int) -> None:
        # It raises `contextmenu`, as a held finger does, and no timing can turn it into a tap.
        self._shell.long_press(self._press(x, y, "right"))

    def swipe(self, direction: Direction) -> None:
        def turn_wheel(page: "Page") -> int:
            distance = SWIPE if direction == "up" else -SWIPE
            if aim := page.evaluate("distance => phone.aim(distance)", distance):
                page.mouse.move(aim["x"], aim["y"])
                page.mouse.wheel(0, distance)
                page.wait_for_function("to => Math.abs(phone.scrolled() - to) <= 1", arg=aim["to"])
            return int(page.evaluate("phone.scrolled()"))

        self._scrolled[self._shell.screen.serial] = self._on_page(turn_wheel)

    def type(self, text: str) -> None:
        def replace_text(page: "Page") -> str:
            page.keyboard.press("ControlOrMeta+A")
            page.keyboard.press("Backspace")
            page.keyboard.insert_text(text)
            return str(page.evaluate("document.activeElement.value"))

        self._shell.type(self._on_page(replace_text))

    def open(self, app: str) -> None:
        self._shell.act(Launch(app))

    def back(self) -> None:
        self._shell.act(Back())

    def home(self) -> None:
        self._shell.home()

    def refresh(self) -> None:
        self._shell.refresh()

    def close(self) -> None:
        if self._page:
            CHROMIUM.run(self._discard_page)

    def _press(self, x: int, y: int, button: Literal["left", "right"]) -> int | None:
        def press(page: "Page") -> Any:
            page.mouse.click(x, y, button=button)
            return page.evaluate("phone.takeTouched()")

        place: int | None = self._on_page(press)
        return place

    def _on_page(self, job: Callable[["Page"], T]) -> T:
        """With the shell's screen drawn. The page holds no state, so a job can be done again on a new one."""
        screen = self._shell.screen
        drawing = (_templates().get_template("screen.html").render(screen=screen), screen.serial)

        def attempt() -> T:
            if self._page is None:
                self._page, self._drawn = _new_page(), ("", -1)
            if drawing != self._drawn:
                self._page.evaluate("args => phone.draw(...args)", [drawing[0], self._scrolled.get(screen.serial, 0)])
                self._drawn = drawing
            return job(self._page)

        def with_recovery() -> T:
            for _ in range(2):
                try:
                    return attempt()
                except InputError:
                    raise
                except Exception as error:  # Playwright raises a bare one when its driver has died
                    cause = str(error).partition("\n")[0]
                    self._discard_page()
            raise InputError(f"the phone's browser keeps failing: {cause}")

        return CHROMIUM.run(with_recovery)

    def _discard_page(self) -> None:
        page, self._page = self._page, None
        if page:
            with suppress(Exception):
                page.context.close()


def _new_page() -> "Page":
    context = CHROMIUM.browser().new_context(viewport={"width": WIDTH, "height": HEIGHT}, offline=True)
    context.route("**/*", lambda route: route.abort())
    page = context.new_page()
    page.set_content(_templates().get_template("frame.html").render())
    page.evaluate((_WEB / "phone.js").read_text(encoding="utf-8"))
    return page


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(_WEB), autoescape=True, undefined=StrictUndefined)
    templates.filters["hue"] = lambda text: crc32(text.encode()) % 360
    return templates
