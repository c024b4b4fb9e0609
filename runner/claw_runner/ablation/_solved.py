"""A task's solution as it plays out, which shows what its text does not: when it speaks, and what a tap sets off."""

from claw_runner.tasks._proving import played
from claw_runner.tasks._task import Task
from claw_runner.trial._trial import Trial


def solved(task: Task) -> Trial:
    return played(task, task.spec.solution)[0]
