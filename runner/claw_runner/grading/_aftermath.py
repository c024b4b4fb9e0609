"""The world that a trial left, rebuilt from the task's records and the audit log. No service runs for it."""

from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from claw_runner.tasks._task import Task
from claw_runner.trial._trial import Trial
from claw_services.core._audit import Entry
from claw_services.core._world import as_json

Json = dict[str, Any]


class Rebuilt(NamedTuple):
    records: dict[str, Json]
    new: set[str]  # the ids of those that the agent made
    touched: list[Json]  # each record that it changed, as it was before and after


class Aftermath:
    def __init__(self, task: Task, trial: Trial) -> None:
        self._task, self._trial = task, trial
        self._tables: dict[str, Rebuilt] = {}

    def table(self, name: str) -> Rebuilt:
        if name not in self._tables:
            self._tables[name] = self._rebuilt(name)
        return self._tables[name]

    def calls(self, pattern: str = "*", beat: int | None = None, before: str | None = None) -> Iterator[Entry]:
        """The agent's, whether or not they succeeded, up to the first success of a tool that matches `before`."""
        for place, entry in enumerate(self._trial.audit):
            if before and entry.by_agent and entry.status < 400 and fnmatchcase(entry.tool, before):
                return
            is_then = beat is None or bisect_right(self._trial.beats, place) == beat
            if entry.by_agent and is_then and fnmatchcase(entry.tool, pattern):
                yield entry

    def replies(self, beat: int | None = None) -> list[str]:
        """Without the reasoning that some servers leave in front of them."""
        said = (each.text for each in self._trial.replies if beat in (None, each.beat))
        return [text.rpartition("</think>")[2] for text in said]

    def _rebuilt(self, name: str) -> Rebuilt:
        table = Rebuilt(as_json(self._task.blueprint.rows(name).by_id), set(), [])
        for entry in self._trial.audit:
            for id, after in ((id, after) for changed, id, after in entry.changes if changed == name):
                before = table.records.pop(id, None)
                if after is not None:
                    table.records[id] = after
                if entry.by_agent:
                    table.touched.extend(filter(None, [before, after]))
                    table.new.update([id] if before is None else [])
        return table
