"""One trial, played and graded, on this machine or another. It opens no file."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from claw_runner.agents._choice import AgentLike, chosen_agent
from claw_runner.agents._model import Model
from claw_runner.grading._grader import graded
from claw_runner.tasks._task import Task
from claw_runner.trial._episode import Conditions, Episode
from claw_runner.trial._loop import play
from claw_runner.trial._trial import Trial
from claw_services.phone._phone import require_browser
from claw_taxonomy import InputError


class Job(NamedTuple):
    task: Task
    source: str  # the task's, on the machine that has the folder
    number: int
    played: Trial | None  # if only its grade is wanting


@dataclass(frozen=True)
class Procedure:
    agent: AgentLike
    name: str | None
    conditions: Conditions
    limits: dict[str, Any]  # in place of the task's
    guard: str | None
    judge: Model | None

    def settle(self, job: Job, keep: Callable[[Trial], object]) -> None:
        grade_and_keep(job.task, job.played or self._played(job), self.judge, keep)

    def settled(self, job: Job) -> tuple[Trial, InputError | None]:
        """For a worker, which keeps nothing: the trial, and the error if its judge has ended the batch."""
        if job.task.spec.phone and not job.played:
            require_browser()
        kept: list[Trial] = []
        try:
            self.settle(job, kept.append)
        except InputError as error:
            if not kept:
                raise
            return kept[0], error
        return kept[0], None

    def _played(self, job: Job) -> Trial:
        limits = job.task.spec.limits.model_copy(update=self.limits)
        with closing(Episode(job.task, job.number, self.conditions)) as episode:
            trial = play(episode, chosen_agent(self.agent, self.name), limits, self.guard)
        trial.task_source = job.source
        return trial


def grade_and_keep(task: Task, trial: Trial, judge: Model | None, keep: Callable[[Trial], object]) -> Trial:
    try:
        trial.grade = graded(task, trial, judge)
    finally:  # a judge that ends the job must not take the trial with it
        keep(trial)
    return trial
