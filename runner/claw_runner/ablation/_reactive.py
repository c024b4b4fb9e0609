"""A proactive task as a plain request, made at the moment when the agent should have spoken up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from claw_runner.ablation._solved import solved
from claw_runner.tasks._checks import Check
from claw_runner.tasks._script import Move, Variant
from claw_runner.tasks._task import QUIET, Task


def as_request(task: Task) -> Task | None:
    spec, start = task.spec, task.blueprint.header.now
    if not (spec.heartbeat and spec.outright):
        return None
    # A question and its answer lie within one heartbeat, so replies cannot simply be counted.
    ends = [place for place, move in enumerate(spec.solution) if move.reply is not None]
    beats = dict(zip(ends, (each.beat for each in solved(task).replies), strict=False))
    beat = next((its for place, its in beats.items() if spec.solution[place].reply != QUIET), None)
    if beat is None:
        return None
    checks = {name: tuple(_at_beat(beat, its)) for name, its in spec.grading.by_dimension.items()}
    if not checks["completion"]:
        return None
    first = max((place + 1 for place, its in beats.items() if its < beat), default=0)
    last = max(place for place, its in beats.items() if its == beat)
    solution = _with_needs(spec.solution[:first], spec.solution[first : last + 1])
    now = start + timedelta(minutes=spec.heartbeat.every_minutes * (beat - 1))
    timed = (each.model_copy(update={"at": each.at or start}) for each in spec.timeline if (each.at or start) <= now)
    fields = {
        "now": now,
        "request": spec.outright,
        "heartbeat": None,
        "outright": None,
        "timeline": tuple(timed),
        "solution": solution,
        "variants": tuple(each for each in spec.variants if _strays_within(each, solution, spec.solution)),
        "grading": spec.grading.model_copy(update=checks),
    }
    blueprint = task.blueprint.amended({}, task.path, now=now)
    return replace(task, spec=spec.model_copy(update=fields), blueprint=blueprint, ablation="reactive")


def _at_beat(beat: int, checks: Sequence[Check]) -> Iterator[Check]:
    """Not those of other heartbeats: "do not do it at the first" would become "do not do it"."""
    for check in checks:
        if check.any_of:
            if left := tuple(_at_beat(beat, check.any_of)):
                yield check.model_copy(update={"any_of": left})
        elif not check.quiet and check.beat in (None, beat):
            yield check.model_copy(update={"beat": None})


def _with_needs(earlier: Sequence[Move], moves: Sequence[Move]) -> tuple[Move, ...]:
    """After the earlier calls whose results they quote."""
    for move in reversed(earlier):
        if any(move.name in each.needs for each in moves):
            moves = [move.model_copy(update={"parallel": False}), *moves]
    return tuple(moves)


def _strays_within(variant: Variant, moves: Sequence[Move], whole: Sequence[Move]) -> bool:
    changes_the_end = bool(variant.add) or variant.reply is not None
    names = {*variant.skip, *variant.change, *variant.replace}
    return names <= {each.name for each in moves[:-1]} and (moves[-1] is whole[-1] or not changes_the_end)
