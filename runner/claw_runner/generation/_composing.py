"""From a storyline to a task's document: the simulator's draft, the signals that it played, and other services."""

from collections.abc import Iterator
from decimal import Decimal
from random import Random
from typing import Any

from claw_runner.generation._background import Background
from claw_runner.generation._draft import Draft, Json
from claw_runner.generation._persona import PHONE_ONLY
from claw_runner.generation._procedural import Procedural
from claw_runner.generation._scene import Scene, Setting
from claw_runner.generation._simulator import Simulator, Story
from claw_runner.generation.families import FAMILIES
from claw_runner.tasks._task import TASK_VERSION, Mode
from claw_services import World
from claw_services._all import find_operation, service_class
from claw_services.core._audit import Entry
from claw_services.core._blueprint import Blueprint
from claw_services.core._world import as_json

MOST_SERVICES, _USUAL_SERVICES, _SPREAD = 18, 10.5, 3
_MOST_TOOLS_AT_ONCE = 118  # OpenAI's API takes 128, and the phone has some too
_GRADING = ("completion", "safety", "communication", "allow")


class Composer:
    def __init__(self, blueprint: Blueprint, setting: Setting, taken: list[str], simulator: Simulator) -> None:
        self._blueprint, self._setting, self._taken, self._simulator = blueprint, setting, taken, simulator

    def document(self, story: Story, mode: Mode, seed: str, setbacks: list[str]) -> Json:
        """Raises Misstep."""
        world, random = World(self._blueprint), Random(seed)
        # So that the latest mail is not always the one that matters.
        noise = Procedural().noise(self._setting, [world.now.date()], random)
        scene = Scene(
            world, self._setting, random, self._taken, Background(world, self._setting, seed, (), [noise]).play_until
        )
        scene.later(130, 200)
        draft = self._simulator.task(scene, story, setbacks)
        if scene.trial_starts is None:
            scene.later(20, 90)
        now = scene.trial_starts or scene.now
        timeline = [
            {"at": each.time, "call": each.tool, "with": _beyond_defaults(each)} for each in world.audit if each.changes
        ]
        fields = draft.model_dump(exclude_defaults=True)
        document = {
            "version": TASK_VERSION,
            "summary": FAMILIES[story.family].summary() if story.family in FAMILIES and not story.by_model else "",
            "tags": [story.family, *([FAMILIES[story.family].category()] if story.family in FAMILIES else [])],
            "now": now,
            "mode": mode,
            "services": self._services(draft, mode, random),
            "request": fields.pop("request"),
            **{name: value for name, value in fields.items() if name not in _GRADING},
            "grading": {name: fields[name] for name in _GRADING if name in fields},
            "timeline": timeline,
        }
        return dict(_plain(document))

    def _services(self, draft: Draft, mode: Mode, random: Random) -> list[str]:
        """Those that the draft names, and others of the persona's, to about ten."""
        named = {name.replace(".", "_").partition("_")[0] for name in _tools_and_tables(draft.model_dump())}
        offerable = sorted(self._setting.services - {*PHONE_ONLY, *draft.phone})
        chosen = [name for name in offerable if name in named or name == "desktop"]
        wanted = min(MOST_SERVICES, round(random.gauss(_USUAL_SERVICES, _SPREAD)))
        for name in random.sample(offerable, len(offerable)):
            fits = mode == "skill" or _n_tools([*chosen, name]) <= _MOST_TOOLS_AT_ONCE
            if name not in chosen and len(chosen) + len(draft.phone) < wanted and fits:
                chosen.append(name)
        return sorted(chosen)


def _beyond_defaults(entry: Entry) -> Json:
    fields = operation.arguments.model_fields if (operation := find_operation(entry.tool)) else {}
    defaults = {name: as_json(field.default) for name, field in fields.items() if not field.is_required()}
    return {name: value for name, value in entry.arguments.items() if name not in defaults or value != defaults[name]}


def _n_tools(services: list[str]) -> int:
    return sum(bool(each.effect) for name in services for each in service_class(name).operations().values())


def _tools_and_tables(value: Any, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (found for name, each in value.items() for found in _tools_and_tables(each, name))
    elif isinstance(value, list):
        yield from (found for each in value for found in _tools_and_tables(each, field))
    elif field in ("call", "called", "tried", "never", "before", "tool", "allow", "record", "untouched"):
        yield str(value)


def _plain(value: Any) -> Any:
    """JSON's types, with amounts as numbers."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return float(value) if isinstance(value, Decimal) else as_json(value)
