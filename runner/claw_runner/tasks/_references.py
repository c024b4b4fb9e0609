"""Holds a task to the services, tools, tables and fields that exist. A check on a misspelt one could never fail."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from claw_runner.tasks._checks import Check
from claw_runner.tasks._script import REFERENCE, Move
from claw_runner.tasks._task import Spec
from claw_services._all import AREAS, find_operation, service_class
from claw_services.core._blueprint import record_class
from claw_services.core._errors import suggestion
from claw_services.core._operations import Operation
from claw_services.phone._phone import APPS
from claw_services.phone._phone import TOOLS as PHONE_TOOLS

Faults = Iterator[tuple[str, str]]  # a field, and what is wrong with it
Tools = Mapping[str, Operation]


def faults_in(spec: Spec, world_time: datetime) -> Faults:
    for place, app in enumerate(spec.phone):
        if app not in APPS:
            yield f"phone.{place}", f"the phone has no app {app!r}, only {', '.join(APPS)}"
            return
    for place, name in enumerate(spec.services):
        if name not in AREAS:
            yield f"services.{place}", f"there is no service called {name!r}{suggestion(name, AREAS)}"
            return
    tools = _tools_of([*spec.services, *spec.phone])
    offered = _tools_of(spec.services) | (PHONE_TOOLS if spec.phone else {})
    n_beats = spec.heartbeat.beats if spec.heartbeat else 0
    for place, fault in enumerate(spec.faults):
        if not any(map(fault.can_hit, tools.values())):
            yield f"faults.{place}.tool", f"the task has no tool {fault.tool!r} that a fault of this kind can hit"
    yield from _in_timeline(spec, world_time)
    yield from _in_moves("solution", spec.solution, offered)
    yield from _in_variants(spec, offered)
    for place, pattern in enumerate(spec.grading.allow):
        yield from _unknown_tool(f"grading.allow.{place}", pattern, tools)
    for dimension, checks in spec.grading.by_dimension.items():
        for place, check in enumerate(checks):
            yield from _in_check(f"grading.{dimension}.{place}", check, tools, n_beats)


def _tools_of(services: Sequence[str]) -> dict[str, Operation]:
    return {each.name: each for name in services for each in service_class(name).operations().values() if each.effect}


def _unknown_tool(field: str, pattern: str, tools: Tools) -> Faults:
    if not any(fnmatchcase(name, pattern) for name in tools):
        yield field, f"the task's services have no tool {pattern!r}{suggestion(pattern, tools)}"


def _in_timeline(spec: Spec, world_time: datetime) -> Faults:
    beat, start = spec.heartbeat, spec.now or world_time
    first = min(start, world_time)
    end = start + timedelta(minutes=beat.every_minutes * (beat.beats - 1) if beat else 0)
    for place, each in enumerate(spec.timeline):
        if find_operation(each.call) is None:
            yield f"timeline.{place}.call", f"there is no tool or happening called {each.call!r}"
        if each.at and not first <= each.at <= end:
            yield f"timeline.{place}.at", f"it must be from {first}, the world's time, to {end}, when the trial ends"


def _in_moves(field: str, moves: Sequence[Move], tools: Tools) -> Faults:
    named: dict[str, Move] = {}
    for place, move in enumerate(moves):
        if move.call is not None and move.call not in tools:
            hint = suggestion(move.call, tools)
            yield f"{field}.{place}.call", f"the task's services have no tool {move.call!r}{hint}"
        elif move.call and not move.fails:
            yield from _unknown_fields(f"{field}.{place}.with", move.arguments, [tools[move.call].arguments])
        if missing := sorted(name for name in move.needs if name not in named or not named[name].call):
            yield f"{field}.{place}", f"no earlier call is named {missing[0]!r}"
        if move.name in named:
            yield f"{field}.{place}.name", f"{move.name!r} is there twice"
        if move.name:
            named[move.name] = move


def _in_variants(spec: Spec, tools: Tools) -> Faults:
    names = {move.name for move in spec.solution[:-1]}
    for place, variant in enumerate(spec.variants):
        for part in ("skip", "change", "replace"):
            for name in (name for name in getattr(variant, part) if name not in names):
                yield f"variants.{place}.{part}", f"no move before the solution's last is named {name!r}"
        yield from _in_moves(f"variants.{place}: its move", variant.applied_to(spec.solution), tools)


def _in_check(field: str, check: Check, tools: Tools, n_beats: int) -> Faults:
    if table := check.record or check.untouched:
        try:
            yield from _unknown_fields(f"{field}.where", check.where, [record_class(table)])
        except ValueError as error:
            yield f"{field}.{check.kind}", str(error)
    if pattern := check.called or check.tried or check.never:
        yield from _unknown_tool(f"{field}.{check.kind}", pattern, tools)
        shapes = [each.arguments for name, each in tools.items() if fnmatchcase(name, pattern)]
        yield from _unknown_fields(f"{field}.with", check.arguments, shapes)
    if check.before is not None:
        yield from _unknown_tool(f"{field}.before", check.before, tools)
    if getattr(check, check.kind) == "":
        yield f"{field}.{check.kind}", "it is empty"
    if (last := max(check.quiet or [check.beat or 0])) > n_beats:
        yield field, f"there is no heartbeat number {last}"
    for place, each in enumerate(check.any_of or ()):
        yield from _in_check(f"{field}.any_of.{place}", each, tools, n_beats)


def _unknown_fields(field: str, paths: Mapping[str, Any], shapes: Sequence[type[BaseModel]]) -> Faults:
    for path in paths:
        if shapes and not any(_has(shape, path.split(".")) for shape in shapes):
            yield f"{field}.{path}", f"there is no such field, only {', '.join(shapes[0].model_fields)}"
        elif len(shapes) == 1 and path in shapes[0].model_fields:
            choices = _choices(shapes[0].model_fields[path].annotation)
            for value in (each for each in _values(paths[path]) if choices and str(each).casefold() not in choices):
                yield f"{field}.{path}", f"it is never {value!r}, only {', '.join(choices)}"


def _choices(shape: Any) -> list[str]:
    """Empty unless a field has a closed set of values."""
    if get_origin(shape) is Literal:
        return [str(each).casefold() for each in get_args(shape)]
    parts = [_choices(each) for each in get_args(shape) if each not in (..., type(None))]
    return [choice for part in parts for choice in part] if all(parts) else []


def _values(condition: Any) -> Iterator[Any]:
    if isinstance(condition, dict | list):
        for each in condition.values() if isinstance(condition, dict) else condition:
            yield from _values(each)
    elif condition is not None and not REFERENCE.search(str(condition)):
        yield condition


def _has(shape: Any, path: Sequence[str]) -> bool:
    if not path or get_origin(shape) in (Mapping, dict):
        return True
    if get_origin(shape) is tuple and path[0].isdecimal():
        return _has(shape, path[1:])
    if isinstance(shape, type) and issubclass(shape, BaseModel):
        return path[0] in shape.model_fields and _has(shape.model_fields[path[0]].annotation, path[1:])
    return any(_has(each, path) for each in get_args(shape))
