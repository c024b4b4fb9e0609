"""The services by name. Each is imported when it is first used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from claw_services.core._operations import Operation
    from claw_services.core._service import Service

_BY_AREA = {
    "work": "calendar config crm drive feishu finance helpdesk hr inventory kb meeting notes notion obsidian repo "
    "scheduler sheet slack slide stumail todo workmail zotero",
    "life": "alarms banking contacts food gmail health maps photos rides shopping smarthome sms travel weather",
    "social": "facebook linkedin news qq rss wechat zhihu",
    "desktop": "desktop",
}
AREAS = {name: area for area, names in _BY_AREA.items() for name in names.split()}


@cache
def service_class(name: str) -> "type[Service]":
    """`gmail` is the class `Gmail` in `life/_gmail.py`."""
    found: type[Service] = getattr(import_module(f"claw_services.{AREAS[name]}._{name}"), name.capitalize())
    return found


def find_operation(name: str) -> "Operation | None":
    """A tool or a happening, by its full name."""
    service = name.partition("_")[0]
    return service_class(service).operations().get(name) if service in AREAS else None
