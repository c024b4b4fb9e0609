"""A solution's moves on the phone. They go by labels, so they hold on any device."""

from typing import Any

from claw_runner.generation._draft import Json, call


def tap(text: str, *, shows: Any = None, label: str | None = None) -> Json:
    return call("phone_tap", label=label, shows=shows, text=text)


def fill(field: str, text: object, *, shows: Any = None, label: str | None = None) -> list[Json]:
    """`label` names the typing, whose `text` a variant can change."""
    return [tap(field), call("phone_type", label=label, shows=shows, text=str(text))]


def search_in(app: str, query: str, *, shows: Any = None) -> list[Json]:
    return [call("phone_open", app=app), *fill("Search", query, shows=shows)]
