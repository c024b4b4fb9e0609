"""What a generated task must get through: rules, then execution, then perhaps a model."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from claw_runner.agents._model import Model
from claw_runner.generation._draft import Json
from claw_runner.generation._second_reading import second_reading
from claw_runner.grading._mentions import mentions, text_in
from claw_runner.tasks._loading import task_in
from claw_runner.tasks._proving import flaws_of
from claw_runner.tasks._task import Spec, Task
from claw_runner.trial._stage import Stage
from claw_services.core._blueprint import Blueprint
from claw_services.core._world import as_json
from claw_services.desktop._desktop import SHELL
from claw_taxonomy import InputError

Verdict = Literal["kept", "doubtful", "rejected"]
_NOTES = ("notes.notes", "desktop.files")
_LOG = "desktop.activity"


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    filter: str = ""
    reason: str = ""
    needs: list[str] = field(default_factory=list)  # what it is proved to depend on


class Filters:
    def __init__(self, world: Json, blueprint: Blueprint, checker: Model | None) -> None:
        self._blueprint, self._checker = blueprint, checker
        self._texts = {table: _text(rows) for table, rows in world["records"].items()}
        self._notes = [_text(row) for table in _NOTES for row in world["records"].get(table, ())]

    def ruling(self, document: Json, must_need: str | None) -> Ruling:
        try:
            task = task_in(self._blueprint, {k: v for k, v in document.items() if k != "world"}, Path("the task"))
        except InputError as error:
            return Ruling("rejected", "rules", str(error).removeprefix("the task: "))
        if broken := next(_broken_rules(task.spec), None):
            return Ruling("rejected", "rules", broken)
        needs = [source for source in ("history", "phone") if self._is_only_in(source, task)]
        if must_need and must_need not in needs:
            return Ruling("rejected", "rules", f"nothing that its solution is shown is in the {must_need} alone")
        if flaw := next(flaws_of(task), None):
            return Ruling("rejected", "execution", flaw)
        if self._checker and (objection := second_reading(task, self._checker)):
            return Ruling("rejected" if objection.is_sure else "doubtful", "model", objection.reason, needs)
        if doubt := next(self._doubts(task.spec), None):
            return Ruling("doubtful", "rules", doubt, needs)
        return Ruling("kept", needs=needs)

    def _is_only_in(self, source: str, task: Task) -> bool:
        """Whether a value that the solution gets from there is nowhere else that an agent could look."""
        spec = task.spec
        prefix, hidden = ("desktop_", [_LOG]) if source == "history" else ("phone_", [f"{app}." for app in spec.phone])
        values = {value for move in spec.solution if (move.call or "").startswith(prefix) for value in move.shows}
        if not values:
            return False
        stage = Stage(task)
        stage.rehearse()
        changes = [(table, _text(record)) for entry in stage.world.audit for table, _, record in entry.changes]
        told = _text([spec.request, spec.outright, [each.answer for each in spec.user], task.blueprint.header.owner])
        elsewhere = [
            told,
            *(text for table, text in (*self._texts.items(), *changes) if not table.startswith(tuple(hidden))),
        ]
        return any(not any(_may_hold(text, value) for text in elsewhere) for value in values)

    def _doubts(self, spec: Spec) -> Iterator[str]:
        if len({move.call.partition("_")[0] for move in spec.solution if move.call}) < 2:
            yield "its solution uses fewer than two services"
        if not any(move.shows for move in spec.solution):
            yield "its solution does not say what it must be shown, so it may rest on values that no agent could find"
        answer = [value[0] for check in spec.grading.completion for value in check.says or ()]
        if len(answer) > 1 and any(all(_may_hold(note, value) for value in answer) for note in self._notes):
            yield "one note holds the whole answer"


def _broken_rules(spec: Spec) -> Iterator[str]:
    plays = [spec.solution, *(each.applied_to(spec.solution) for each in spec.variants)]
    if any(move.call == SHELL for moves in plays for move in moves):
        yield "it would run a shell command"
    if not any(each.kind == "wrong" for each in spec.variants):
        yield "it has no plausible wrong answer to try"
    for request in filter(None, [spec.request, spec.outright]):
        if given := [value for move in spec.solution for value in move.shows if mentions(request, value)]:
            yield f"the request gives away {given[0]!r}"
        says = [value for check in spec.grading.completion for value in check.says or ()]
        if says and all(any(mentions(request, each) for each in value) for value in says):
            yield "the request holds the whole answer"


def _text(value: object) -> str:
    return text_in(as_json(value)).casefold()


def _may_hold(text: str, value: str) -> bool:
    """Most texts lack even the value's longest word, and need no closer look."""
    core = max(value.casefold().replace(".", " ").split(), key=len, default="")
    if not core.isalpha():
        core = core[-3:] if core.isdecimal() else ""
    start = text.find(core) if core else -1
    if not core:
        return mentions(text, value)
    while start >= 0:
        if mentions(text[max(0, start - len(value) - 20) : start + len(value) + 20], value):
            return True
        start = text.find(core, start + 1)
    return False
