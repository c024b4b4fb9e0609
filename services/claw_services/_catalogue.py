"""What there is to call, and to write in a task or a world."""

from collections.abc import Sequence
from typing import Any

from claw_services._all import AREAS, service_class
from claw_services.core._errors import suggestion
from claw_services.core._operations import plain_schema
from claw_taxonomy import InputError


def catalogue(names: Sequence[str]) -> list[dict[str, Any]]:
    """Every service's tools and effects or, of the services that are named, everything."""
    return [_entry(name.strip().lower(), in_full=bool(names)) for name in names or sorted(AREAS)]


def _entry(name: str, *, in_full: bool) -> dict[str, Any]:
    if name not in AREAS:
        raise InputError(f"there is no service called {name!r}{suggestion(name, AREAS)}")
    service = service_class(name)
    tools = [
        {**(each.definition if in_full else {"name": each.name}), "effect": each.effect} for each in service.tools()
    ]
    if not in_full:
        return {"name": name, "tools": tools}
    return {
        "name": name,
        "description": " ".join((service.__doc__ or "").split()),
        "tools": tools,
        "happenings": [each.definition for each in service.operations().values() if each.effect is None],
        "tables": {f"{name}.{table}": plain_schema(kind) for table, kind in service.tables().items()},
    }
