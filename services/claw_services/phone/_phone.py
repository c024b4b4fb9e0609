"""The phone, as the tools that an agent gets."""

from collections.abc import Sequence
from typing import Any

from claw_services.core._audit import Result
from claw_services.core._errors import Refused, quoted, suggestion
from claw_services.core._operations import Operation
from claw_services.core._world import World
from claw_services.phone._browser import BrowserDevice
from claw_services.phone._chromium import require_browser
from claw_services.phone._device import Device, Element, Sight
from claw_services.phone._fingers import Fingers
from claw_services.phone._installed import TITLES
from claw_services.phone._plain import PlainDevice
from claw_services.phone._shell import Shell
from claw_taxonomy import Effect, InputError

__all__ = ["APPS", "TOOLS", "Phone", "require_browser"]

APPS = tuple(TITLES)
# Reads, as far as can be told beforehand. The runner gives each touch the effect of what it set off.
TOOLS = {
    f"phone_{name}": Operation("phone", getattr(Fingers, name), Effect.READ)
    for name in ("look", "open", "tap", "long_press", "swipe", "type", "back", "home")
}


class Phone:
    """Any thread may use it, but like its world only one at a time."""

    def __init__(self, world: World, apps: Sequence[str], *, in_browser: bool) -> None:
        if unknown := [each for each in apps if each not in APPS]:
            raise InputError(f"the phone has no app {quoted(unknown[0])}, only {', '.join(APPS)}")
        installed = tuple(dict.fromkeys(apps))
        self._world, self._shell = world, Shell(world, installed)
        self._device: Device = BrowserDevice(self._shell) if in_browser else PlainDevice(self._shell)
        self._fingers = Fingers(self._device, installed)

    def call(self, tool: str, arguments: Any = None) -> Result:
        """The screen afterwards. If the touch set off something that failed, its error and status come with it."""
        if (operation := TOOLS.get(tool)) is None:
            return Result.error(404, f"unknown tool {quoted(tool)}{suggestion(tool, TOOLS)}")
        self._shell.begin_touch()
        try:
            operation.method(self._fingers, **vars(self._world._understood(operation, arguments)))
        except Refused as error:
            return Result.error(error.status, str(error))
        screen, failure = _described(self._device.sight()), self._shell.failure
        status, error_fields = (failure.status, failure.body) if failure else (200, {})
        return Result(status, error_fields | screen, self._shell.delay)

    def screenshot(self) -> bytes:
        """A PNG."""
        return self._device.screenshot()

    def close(self) -> None:
        self._device.close()


def _described(sight: Sight) -> dict[str, Any]:
    return {
        "app": sight.app,
        "title": sight.title,
        "elements": [_entry(number, each) for number, each in enumerate(sight.elements, 1)],
        "scrolled": sight.scrolled,
        "more_above": sight.scrolled > 0,
        "more_below": sight.has_more_below,
    }


def _entry(number: int, element: Element) -> dict[str, Any]:
    hint = "" if element.value or element.hint == element.label else element.hint
    optional = {"value": element.value, "hint": hint, "has_menu": element.has_menu, "focused": element.is_focused}
    given = {name: value for name, value in optional.items() if value}
    return {"number": number, "role": element.role, "label": element.label, **given, "bounds": list(element.bounds)}
