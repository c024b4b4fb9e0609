"""Each takes one thing from a task, and gives None where that would change nothing."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from claw_runner.ablation._solved import solved
from claw_runner.tasks._task import Task
from claw_services.core._tables import RECORD_ID

_ACTIVITY, _LOG = "desktop.activity", "desktop_log"


def without_history(task: Task) -> Task | None:
    return _forgetting(task, "no history", None)


def with_history_of(days: int, task: Task) -> Task | None:
    now = task.blueprint.header.now
    return _forgetting(task, f"{days} days of history", now - min(timedelta(days), now - now.replace(1, 1, 1)))


def with_one_service(task: Task) -> Task | None:
    """The one in which the solution last changes something, or else the first that it uses. It may be an app."""
    spec = task.spec
    offered = {*spec.services, *spec.phone}
    calls = [each for each in solved(task).audit if each.by_agent and each.tool.partition("_")[0] in offered]
    if not calls:
        return None
    tool = next((each for each in reversed(calls) if each.changes), calls[0]).tool
    kept = (tool.partition("_")[0],)
    is_by_phone = kept[0] in spec.phone and not any(move.call == tool for move in spec.solution)
    services, phone = ((), kept) if is_by_phone else (kept, ())
    if (services, phone) == (spec.services, spec.phone):
        return None
    return _changed(task, "one service", {}, services=services, phone=phone)


def without_phone(task: Task) -> Task | None:
    return _changed(task, "no phone", {}, phone=()) if task.spec.phone else None


def with_noise_ratio(ratio: int, task: Task) -> Task | None:
    ids: dict[str, set[str]] = {}
    for unit in task.blueprint.header.noise[ratio:]:
        for table, added in unit.items():
            ids.setdefault(table, set()).update(task.blueprint.rows(table).by_id.keys() & added)
    # The timeline has noise of its own, which may go on from a record, and so from those that the record names.
    named = set(RECORD_ID.findall(str([each.arguments for each in task.spec.timeline])))
    while kept := [(table, id) for table, its in ids.items() for id in its & named]:
        for table, id in kept:
            ids[table].remove(id)
            named.update(RECORD_ID.findall(repr(task.blueprint.rows(table).by_id[id])))
    return _changed(task, f"noise ratio {ratio}", ids) if any(ids.values()) else None


def _forgetting(task: Task, name: str, until: datetime | None) -> Task | None:
    spec, start = task.spec, task.blueprint.header.now
    if "desktop" not in spec.services:  # the only way to the logs
        return None
    records: Mapping[str, Any] = task.blueprint.rows(_ACTIVITY).by_id
    ids = [id for id, each in records.items() if until is None or each.time < until]
    timeline = tuple(each for each in spec.timeline if each.call != _LOG or (until and (each.at or start) >= until))
    return _changed(task, name, {_ACTIVITY: ids}, timeline=timeline) if ids or timeline != spec.timeline else None


def _changed(task: Task, name: str, removed: Mapping[str, Collection[str]], **fields: Any) -> Task:
    spec, blueprint = task.spec.model_copy(update=fields), task.blueprint.without(removed)
    return replace(task, spec=spec, blueprint=blueprint, ablation=name)
