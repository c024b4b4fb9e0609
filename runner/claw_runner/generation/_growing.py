"""Grows a world a round at a time: a storyline among noise and routine. An attempt that fails is rolled back."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count
from random import Random

from claw_runner.generation._background import ROUTINE, Background
from claw_runner.generation._cast import Names, Person, cast_for
from claw_runner.generation._founding import found, routine
from claw_runner.generation._history import Plan, Round, blueprint_of
from claw_runner.generation._persona import Persona
from claw_runner.generation._scene import Misstep, Scene
from claw_runner.generation._simulator import Beat, Simulator, Story
from claw_runner.generation._time import at, workday
from claw_runner.generation.families import FAMILIES
from claw_services import World
from claw_services.core._owner import Owner
from claw_taxonomy import InputError

ATTEMPTS = 3
_LEAST_WORKDAYS, _DAWN, _PHONE_EVERY = 3, 6, 6
_MOST_ROUNDS, _MOST_NOISE, _MOST_DAYS = 200, 10, 1000


def check_sizes(rounds: int, noise_ratio: int, days: int) -> None:
    if not (1 <= rounds <= _MOST_ROUNDS and 0 <= noise_ratio <= _MOST_NOISE and 1 <= days <= _MOST_DAYS):
        raise InputError(
            f"give 1 to {_MOST_ROUNDS} rounds, a noise ratio of 0 to {_MOST_NOISE}, and 1 to {_MOST_DAYS:,} days"
        )


def plan_for(persona: Persona, simulator: Simulator, *, seed: int, rounds: int, noise_ratio: int, days: int) -> Plan:
    check_sizes(rounds, noise_ratio, days)
    owner, cast = cast_for(persona, Names(Random(f"{seed} {persona.name} cast"), ()))
    sizes = {"seed": seed, "rounds": rounds, "noise_ratio": noise_ratio, "days": days}
    return Plan(persona=persona, owner=owner, cast=cast, simulator=simulator.name, **sizes)


def names_taken(plan: Plan, rounds: Sequence[Round]) -> list[str]:
    people: list[Owner | Person] = [plan.owner, *plan.cast.colleagues, *plan.cast.friends]
    own = [word for each in people for word in (*each.name.split(), *each.company.split(), each.phone)]
    return [*own, *(name for each in rounds for name in each.names)]


def further_rounds(plan: Plan, simulator: Simulator, done: Sequence[Round]) -> Iterator[Round]:
    """Each depends only on the plan and on the rounds before it, so a build that resumes gives the same world."""
    rounds, workdays = list(done), max(_LEAST_WORKDAYS, math.ceil((plan.days * 5 / 7 + 3) / plan.rounds))
    first_day = workday(workday(plan.persona.today), -workdays * plan.rounds)
    world = World(blueprint_of(plan, rounds or [Round(number=0, end=at(first_day, _DAWN))]))
    for number in range(len(rounds), plan.rounds + 1):
        world.audit.clear()
        grower = _Grower(plan, simulator, world, rounds)
        rounds.append(grower.grown(workday(first_day, workdays * number)) if number else grower.founded())
        yield rounds[-1]


class _Grower:
    def __init__(self, plan: Plan, simulator: Simulator, world: World, earlier: Sequence[Round]) -> None:
        self._plan, self._simulator, self._world, self._earlier = plan, simulator, world, earlier
        self._setting, self._taken = plan.setting, names_taken(plan, earlier)
        self._seed = f"{plan.seed} {plan.persona.name} {len(earlier)}"
        self._start = world.snapshot()

    def founded(self) -> Round:
        found(scene := Scene(self._world, self._setting, Random(self._seed), self._taken))
        return self._round(scene, None, None, [])

    def grown(self, last_day: date) -> Round:
        world, end = self._world, at(last_day, _DAWN)
        days = [world.now.date() + timedelta(days=n) for n in range((last_day - world.now.date()).days)]
        usual = [beat for day in days for beat in routine(day, Random(f"{self._seed} {day}"))]
        setbacks: list[str] = []
        noise = [self._noise(days, unit, setbacks) for unit in range(self._plan.noise_ratio)]
        n_of_noise = len(setbacks)
        for attempt in count():
            background = Background(world, self._setting, self._seed, usual, noise)
            random = Random(f"{self._seed} attempt {attempt}")
            scene = Scene(world, self._setting, random, self._taken, background.play_until)
            try:
                scene.later(130, 300)
                story = None
                if attempt < ATTEMPTS and (family := self._family(attempt)):
                    story = self._simulator.storyline(scene, family, setbacks[n_of_noise:])
                if world.now > end:
                    raise Misstep("the storyline took more than three working days")
            except Misstep as error:
                setbacks.append(f"{family}: {error}")
                world.reset(self._start)
            else:
                break
        self._read_mail(scene, background)
        scene.until(end)
        return self._round(scene, story, background, setbacks)

    def _read_mail(self, scene: Scene, background: Background) -> None:
        """Or a storyline's mail would stand out, months later, as the only unread."""
        own = (entry for place, entry in enumerate(self._world.audit) if place not in background.units)
        for table, id in dict.fromkeys((table, id) for entry in own for table, id, _ in entry.changes):
            if table.endswith("mail.messages") and scene.records(table, id=id, is_read=False):
                scene.do(f"{table.partition('.')[0]}_file_message", log=False, message_id=id, is_read=True)

    def _noise(self, days: list[date], unit: int, setbacks: list[str]) -> list[Beat]:
        for attempt in range(ATTEMPTS):
            try:
                return self._simulator.noise(self._setting, days, Random(f"{self._seed} noise {unit} {attempt}"))
            except Misstep as error:
                setbacks.append(f"noise: {error}")
        return []

    def _family(self, attempt: int) -> str | None:
        """One of those told least often. Every sixth storyline is the phone's."""
        told = [each.story.family for each in self._earlier if each.story]
        usable = [name for name, each in FAMILIES.items() if self._setting.services.issuperset(each.services)]
        wants_phone = len(self._earlier) % _PHONE_EVERY == 2 and not attempt and self._plan.simulator == "procedural"
        fitting = [name for name in usable if (FAMILIES[name].needs == "phone") == wants_phone]
        choices = fitting or [name for name in usable if FAMILIES[name].needs != "phone"]
        Random(f"{self._seed} family {attempt}").shuffle(choices)
        return min(choices, key=told.count, default=None)

    def _round(self, scene: Scene, story: Story | None, background: Background | None, setbacks: list[str]) -> Round:
        made = Round(number=len(self._earlier), end=self._world.now, setbacks=setbacks)
        made.names = list(scene.names.taken)[len(set(self._taken)) :]
        made.noise = [{} for _ in range(self._plan.noise_ratio)]
        made.n_beats_dropped = background.n_dropped if background else 0
        of_story: dict[tuple[str, str], None] = {}
        for place, entry in enumerate(self._world.audit):
            unit = background.units.get(place) if background else ROUTINE
            for table, id, record in entry.changes:
                if unit is None:
                    of_story[table, id] = None
                elif unit != ROUTINE and id not in made.changes.get(table, ()) and not self._was_there(table, id):
                    made.noise[unit].setdefault(table, []).append(id)
                made.changes.setdefault(table, {})[id] = record
        made.story = story and story.model_copy(update={"records": tuple(of_story)})
        return made

    def _was_there(self, table: str, id: str) -> bool:
        return id in (self._start.rows.get(table) or self._world._blueprint.rows(table)).by_id
