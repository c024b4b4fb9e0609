"""The simulator that needs no model: families of storylines, and kinds of noise, filled in by a seed."""

from collections.abc import Sequence
from datetime import date, timedelta
from random import Random

from claw_runner.generation._draft import Draft
from claw_runner.generation._scene import Scene, Setting
from claw_runner.generation._simulator import Beat, Story
from claw_runner.generation._time import at
from claw_runner.generation.families import FAMILIES
from claw_runner.generation.noise import NOISES

_BEATS_A_DAY = 5


class Procedural:
    name = "procedural"

    def storyline(self, scene: Scene, family: str, setbacks: Sequence[str]) -> Story:
        return Story(family=family, facts=FAMILIES[family].plant(scene).model_dump(mode="json"))

    def noise(self, setting: Setting, days: Sequence[date], random: Random) -> list[Beat]:
        beats, usable = [], [each for each in NOISES if setting.services.issuperset(each.services)]
        for day in days:
            kinds = [each for each in usable if day.weekday() < 5 or not each.at_work]
            n_beats = _BEATS_A_DAY if day.weekday() < 5 else 2
            for kind in random.choices(kinds, [each.weight for each in kinds], k=n_beats):
                minutes = random.randrange(60 * (10 if kind.at_work else 13))
                beats.append(Beat(at(day, 8) + timedelta(minutes=minutes), kind.play))
        return beats

    def task(self, scene: Scene, story: Story, setbacks: Sequence[str]) -> Draft:
        return FAMILIES[story.family].model_validate(story.facts).pose(scene)
