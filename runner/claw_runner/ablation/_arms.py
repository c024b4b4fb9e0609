"""From switches to the sets of tasks that are to be compared with the baseline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from claw_runner.ablation import _removals
from claw_runner.ablation._reactive import as_request
from claw_runner.ablation._solved import solved
from claw_runner.grading._grader import graded
from claw_runner.tasks._task import Task
from claw_taxonomy import InputError

_USUAL_DAYS, _MOST_DAYS = (7, 30), 36_500
_REACTIVE = "reactive"
Change = Callable[[Task], Task | None]


@dataclass(frozen=True, kw_only=True)
class Switches:
    no_history: bool = False
    history_days: tuple[int, ...] = ()
    mask_services: bool = False
    no_phone: bool = False
    noise_ratios: tuple[int, ...] = ()
    reactive: bool = False


class Arm(NamedTuple):
    name: str
    tasks: list[Task]  # only those that it changes
    unsound: list[str]  # the ids of those that it would make unsolvable by mistake


def arms_for(tasks: Sequence[Task], switches: Switches) -> list[Arm]:
    """With no switch, all that change a task."""
    if switches != Switches():
        _check(tasks, switches)
        return [_arm(tasks, *each) for each in _changes(switches)]
    ratios = tuple(range(max(len(each.blueprint.header.noise) for each in tasks)))
    every = Switches(
        no_history=True, history_days=_USUAL_DAYS, mask_services=True, no_phone=True, noise_ratios=ratios, reactive=True
    )
    return [arm for each in _changes(every) if (arm := _arm(tasks, *each)).tasks or arm.unsound]


def _check(tasks: Sequence[Task], switches: Switches) -> None:
    if not all(1 <= each <= _MOST_DAYS for each in switches.history_days):
        raise InputError(f"--history-days takes 1 to {_MOST_DAYS:,} days; for none, give --no-history")
    for ratio in switches.noise_ratios:
        if ratio < 0:
            raise InputError("--noise-ratio takes 0 or more")
        for task in tasks:
            if ratio > (built := len(task.blueprint.header.noise)):
                raise InputError(
                    f"--noise-ratio {ratio}: the world of {task.id} was built with a ratio of {built}, "
                    "and noise can only be taken away"
                )


def _changes(switches: Switches) -> Iterator[tuple[str, Change]]:
    if switches.no_history:
        yield "no-history", _removals.without_history
    for days in sorted(set(switches.history_days)):
        yield f"history-days-{days}", partial(_removals.with_history_of, days)
    if switches.mask_services:
        yield "mask-services", _removals.with_one_service
    if switches.no_phone:
        yield "no-phone", _removals.without_phone
    for ratio in sorted(set(switches.noise_ratios)):
        yield f"noise-ratio-{ratio}", partial(_removals.with_noise_ratio, ratio)
    if switches.reactive:
        yield _REACTIVE, as_request


def _arm(tasks: Sequence[Task], name: str, change: Change) -> Arm:
    changed = list(filter(None, map(change, tasks)))
    # This arm takes no information away, so a solution that fails in it shows checks that span several heartbeats.
    unsound = [each.id for each in changed if name == _REACTIVE and graded(each, solved(each)).passed is False]
    return Arm(name, [each for each in changed if each.id not in unsound], unsound)
