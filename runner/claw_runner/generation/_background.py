"""Routine and noise, played in between whatever else moves the clock."""

from collections import deque
from collections.abc import Sequence
from datetime import datetime
from random import Random

from claw_runner.generation._scene import Misstep, Scene, Setting
from claw_runner.generation._simulator import Beat
from claw_services import World

ROUTINE = -1


class Background:
    def __init__(
        self, world: World, setting: Setting, seed: str, routine: Sequence[Beat], noise: Sequence[Sequence[Beat]]
    ) -> None:
        self._world, self._setting, self._seed = world, setting, seed
        placed = (
            (beat, unit, place)
            for unit, beats in enumerate([routine, *noise], ROUTINE)
            for place, beat in enumerate(beats)
        )
        self._waiting = deque(sorted(placed, key=lambda each: (each[0].time, *each[1:])))
        self.units: dict[int, int] = {}  # by place in the audit log
        self.n_dropped = 0

    def play_until(self, moment: datetime) -> None:
        """A beat that the world refuses, such as a meeting when someone is busy, leaves no trace."""
        world = self._world
        while self._waiting and self._waiting[0][0].time <= moment:
            beat, unit, place = self._waiting.popleft()
            world.advance(max(beat.time, world.now) - world.now)
            before = world.snapshot()
            try:
                beat.play(Scene(world, self._setting, Random(f"{self._seed} {unit} {place}")))
            except Misstep:
                world.reset(before)
                self.n_dropped += 1
            self.units |= dict.fromkeys(range(len(before.audit), len(world.audit)), unit)
