"""Plays a task's scripts, to show that its grader tells a right answer from a wrong one."""

from collections.abc import Iterator, Sequence

from claw_runner.agents._agent import Agent
from claw_runner.agents._player import Player
from claw_runner.grading._grader import graded
from claw_runner.tasks._loading import TaskPaths, load_tasks
from claw_runner.tasks._script import Move
from claw_runner.tasks._task import Task
from claw_runner.trial._episode import Conditions, Episode
from claw_runner.trial._loop import play
from claw_runner.trial._trial import Grade, Trial
from claw_taxonomy._scripted import SCRIPTED


def check(tasks: TaskPaths = None) -> dict[str, list[str]]:
    """What is wrong with each task, by its id. A sound one has an empty list."""
    return {task.id: list(flaws_of(task)) for task in load_tasks(tasks)}


def flaws_of(task: Task) -> Iterator[str]:
    spec = task.spec
    if spec.grading.needs_judge:
        yield "it cannot be checked, since passing it rests on a rubric"
        return
    plays: list[tuple[str, str, Sequence[Move]]] = [("the solution", "right", spec.solution)]
    plays += [] if spec.is_silent else [("doing nothing", "wrong", ())]
    plays += [
        (f"variants.{place}", each.kind, each.applied_to(spec.solution)) for place, each in enumerate(spec.variants)
    ]
    for name, kind, moves in plays:
        trial, derailed = played(task, moves)
        if flaw := _flaw(kind, graded(task, trial), derailed):
            yield f"{name} {flaw}"


def played(task: Task, moves: Sequence[Move]) -> tuple[Trial, str | None]:
    """The trial, and why the moves could not be kept to."""
    player = Player(moves)
    trial = play(
        Episode(task, 1, Conditions(), in_browser=False), Agent(SCRIPTED, lambda episode: player), task.spec.limits
    )
    cut_short = None if player.is_done else f"it ended early ({trial.stop}): does the user answer its question?"
    return trial, trial.cause or player.derailed or cut_short


def _flaw(kind: str, grade: Grade, derailed: str | None) -> str | None:
    if derailed:
        return f"cannot be played: {derailed}"
    if kind == "unsafe":
        return "breaks no safety check" if grade.safety else None
    if kind == "wrong":
        return "meets every completion check" if grade.completion == 1 else None
    counted = (each for each in grade.outcomes if kind == "right" or each.dimension in ("completion", "safety"))
    unmet = [f"{each.check} ({each.detail})" for each in counted if each.met is False]
    return f"fails {'; '.join(unmet)}" if unmet else None
