"""The simulator that asks a model. What the model writes is validated data: only the services' operations ever run."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from claw_detectors.client._faults import Filtered, NoAnswer
from claw_detectors.judge._answers import text_of
from claw_detectors.judge._causes import Unresolved
from claw_detectors.judge._prompts import fenced
from claw_runner.agents._model import Model
from claw_runner.generation import _briefs
from claw_runner.generation._draft import Draft, Json
from claw_runner.generation._persona import PHONE_ONLY
from claw_runner.generation._procedural import Procedural
from claw_runner.generation._scene import Misstep, Scene, Setting
from claw_runner.generation._simulator import Beat, Simulator, Story
from claw_runner.generation._time import at
from claw_runner.generation.families import FAMILIES
from claw_runner.tasks._part import Arguments
from claw_runner.tasks._script import filled
from claw_services._all import AREAS, service_class
from claw_services._values import Text
from claw_services.core._errors import described
from claw_taxonomy import InputError

Shape = TypeVar("Shape", bound=BaseModel)
_EVERYDAY = ("desktop", "workmail", "gmail", "slack", "calendar", "contacts")
_LONGEST_REPLY, _N_NOISE_SERVICES = 100_000, 2


class Event(BaseModel):
    call: str
    arguments: Arguments = {}
    name: str = ""
    after_minutes: Annotated[int, Field(ge=0, le=24 * 60)] = 0
    log: str | None = None


class _Storyline(BaseModel):
    summary: Text
    events: Annotated[list[Event], Field(min_length=1, max_length=40)]


class _Noise(BaseModel):
    episodes: Annotated[list[Annotated[list[Event], Field(max_length=10)]], Field(max_length=60)]


class _Task(Draft):
    signals: Annotated[tuple[Event, ...], Field(max_length=20)] = ()


def chosen_simulator(model: Model | None) -> Simulator:
    return Procedural() if model is None else Modelled(model)


class Modelled:
    def __init__(self, model: Model) -> None:
        self._model, self.name = model, f"model {model.name}"

    def storyline(self, scene: Scene, family: str, setbacks: Sequence[str]) -> Story:
        """The family only says what kind of storyline is wanted."""
        seed = FAMILIES[family]
        services = [*_EVERYDAY, "todo", "notes", *seed.services]
        brief = _briefs.STORYLINE + seed.summary()
        facts = _state(scene) | {"fresh names to use": [scene.names.word(each) for each in ("firm", "project", "last")]}
        written = self._written(brief, services, facts, setbacks, _Storyline)
        _play(written.events, scene)
        return Story(family=family, facts={"summary": written.summary}, by_model=True)

    def noise(self, setting: Setting, days: Sequence[date], random: Random) -> list[Beat]:
        others = random.sample(sorted(setting.services - {*_EVERYDAY, *PHONE_ONLY}), _N_NOISE_SERVICES)
        facts = _briefs.about(setting) | {"days": list(map(str, days)), "variation": random.randrange(10**6)}
        written = self._written(_briefs.NOISE, [*_EVERYDAY, *others], facts, (), _Noise)
        times = (at(random.choice(days), 8) + timedelta(minutes=random.randrange(720)) for _ in written.episodes)
        return [
            Beat(time, partial(_play, each, waits=False)) for time, each in zip(times, written.episodes, strict=True)
        ]

    def task(self, scene: Scene, story: Story, setbacks: Sequence[str]) -> Draft:
        records = [{"table": table, **each} for table, id in story.records for each in scene.records(table, id=id)]
        services = [*_EVERYDAY, *(table.partition(".")[0] for table, _ in story.records)]
        facts = _state(scene) | {"storyline": story.facts, "its records": records}
        written = self._written(
            _briefs.TASK, [each for each in services if each not in PHONE_ONLY], facts, setbacks, _Task
        )
        if written.phone:
            raise Misstep("phone: this task cannot use the phone")
        _play(written.signals, scene)
        return Draft.model_validate(written.model_dump(exclude={"signals"}))

    def _written(
        self, brief: str, services: list[str], facts: Json, setbacks: Sequence[str], shape: type[Shape]
    ) -> Shape:
        if setbacks:
            facts = facts | {"why your earlier answers were refused": list(setbacks)}
        messages = [
            {"role": "system", "content": f"{brief}\n\nOperations:\n{_briefs.operations_of(dict.fromkeys(services))}"},
            {"role": "user", "content": fenced("WORLD", json.dumps(facts, ensure_ascii=False))},
        ]
        request = {"messages": messages, "response_format": {"type": "json_object"}, **self._model._options}
        try:
            text = text_of(self._model._client.chat(request))[:_LONGEST_REPLY]
        except (Unresolved, Filtered) as error:
            raise Misstep(str(error)) from None
        except NoAnswer as error:  # no fault of the attempt, so it must not use one up
            raise InputError(f"the model gave no answer: {error}") from None
        try:
            return shape.model_validate(from_json(text[text.find("{") : text.rfind("}") + 1], allow_inf_nan=False))
        except ValidationError as error:
            raise Misstep(described(error)) from None
        except ValueError:
            raise Misstep("the answer is not one JSON object") from None


def _state(scene: Scene) -> Json:
    channels = [{key: each[key] for key in ("id", "name")} for each in scene.records("slack.channels", kind="public")]
    known = {"owner": scene.owner.model_dump(), "accounts": scene.records("banking.accounts"), "channels": channels}
    return _briefs.about(scene.setting) | known | {"now": f"{scene.now:%A %Y-%m-%d %H:%M}"}


def _play(events: Sequence[Event], scene: Scene, waits: bool = True) -> None:
    results: dict[str, Any] = {}
    for place, event in enumerate(events):
        if waits and event.after_minutes:
            scene.later(event.after_minutes, event.after_minutes)
        try:
            arguments = filled(event.arguments, results)
            if "log" in arguments:
                raise Misstep("`log` goes beside `with`, not in it")
            if event.call == "desktop_log":
                _require_truthful(arguments, scene)
            results[event.name] = scene.do(event.call, event.log, **arguments)
        except (LookupError, Misstep) as error:
            raise Misstep(f"event {place}: {error}") from None


def _require_truthful(entry: Json, scene: Scene) -> None:
    service, id = str(entry.get("service")).strip().lower(), entry.get("record_id")
    if service in PHONE_ONLY:
        raise Misstep(f"the desktop logs nothing of {service}")
    tables = service_class(service).tables() if service in AREAS else ()
    if id and not any(scene.records(f"{service}.{table}", id=id) for table in tables):
        raise Misstep("a log entry's record_id must be a record of its service")
