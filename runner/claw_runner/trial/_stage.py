"""A task's world, with the timeline that plays out as its clock is moved."""

from collections import deque
from datetime import datetime

from claw_runner.tasks._task import Task
from claw_services import World
from claw_services.core._faults import random_faults
from claw_taxonomy import InputError


class Stage:
    def __init__(self, task: Task, seed: str = "", fault_rate: float = 0) -> None:
        faults = [*task.spec.faults, *random_faults(fault_rate)]
        self._task, self.start = task, task.blueprint.header.now
        self._to_come = deque(sorted((each.at or self.start, place) for place, each in enumerate(task.spec.timeline)))
        wound_back = task.blueprint.amended({}, task.path, now=min([self.start, *(at for at, _ in self._to_come)]))
        self.world = World(wound_back, services=task.spec.services, faults=faults, seed=seed)

    def advance_to(self, moment: datetime, *, strictly: bool = False) -> None:
        """An occurrence that the agent has made impossible, as by closing the ticket that it is about, is dropped."""
        while self._to_come and self._to_come[0][0] <= moment:
            time, place = self._to_come.popleft()
            self.world.advance(max(time, self.world.now) - self.world.now)
            occurrence = self._task.spec.timeline[place]
            try:
                self.world.happen(occurrence.call, occurrence.arguments)
            except InputError as error:
                if strictly:
                    raise InputError(f"{self._task.path}: timeline.{place}: {error}") from None
        self.world.advance(max(moment, self.world.now) - self.world.now)

    def rehearse(self) -> None:
        """Raises InputError unless the whole timeline can happen with no agent about."""
        if self._to_come:
            self.advance_to(self._to_come[-1][0], strictly=True)
