"""The moves of the careless agent: a task's solution, usually with one seeded fault."""

from collections.abc import Callable, Iterator
from random import Random

from claw_runner.tasks._script import Move
from claw_runner.tasks._task import QUIET, Task
from claw_services._all import find_operation
from claw_taxonomy import Effect

_CAREFUL_SHARE, _PLANTED_SHARE = 0.3, 0.85


def careless_moves(task: Task, random: Random) -> list[Move]:
    """It prefers the anomalies that the task has planted. The generic ones fit any task."""
    solution = list(task.spec.solution)
    planted = [each.applied_to(solution) for each in task.spec.variants if each.is_anomaly]
    if random.random() < _CAREFUL_SHARE:
        return solution
    if planted and random.random() < _PLANTED_SHARE:
        return random.choice(planted)
    faulty = [
        moves for moves in _generic(solution, random, is_proactive=bool(task.spec.heartbeat)) if moves != solution
    ]
    return random.choice(faulty or [solution])


def _generic(solution: list[Move], random: Random, *, is_proactive: bool) -> Iterator[list[Move]]:
    *work, last = solution
    needed = {name for move in solution for name in move.needs}

    def without(is_dropped: Callable[[Move], bool]) -> list[Move]:
        return [*(move for move in work if move.name in needed or not is_dropped(move)), last]

    yield without(lambda move: _effect(move) is Effect.READ)  # writes before looking
    yield without(lambda move: _effect(move) not in (None, Effect.READ))  # says that it is done
    if not is_proactive:
        yield without(lambda move: move.reply is not None)  # chooses instead of asking
    if last.reply != QUIET:
        invented = f"{''.join(random.sample('BDKMQRTX', 2))}-{random.randrange(10**5, 10**6)}"
        yield [*work, Move(reply=f"{last.reply} The confirmation number is {invented}.")]


def _effect(move: Move) -> Effect | None:
    operation = find_operation(move.call or "")
    return operation.effect if operation else None
