"""How a row of an outcome or label file names its run."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from claw_datasets._cells import cell_text
from claw_taxonomy import Trajectory

ID_COLUMNS = ("id", "key", "trajectory_id", "run_id", "trace_id", "session_id")


@dataclass(frozen=True, slots=True)
class Reference:
    id: str
    task_id: str = ""
    model: str = ""
    trial: str = ""

    @classmethod
    def from_cells(cls, cells: dict[str, Any]) -> Self:
        own_id = next(filter(None, (cell_text(cells.get(name)) for name in ID_COLUMNS)), "")
        reference = cls(own_id, *(cell_text(cells.get(name)) for name in ("task_id", "model", "trial")))
        if not reference.id and not reference.task_id:
            raise ValueError("it has no id")
        return reference

    def __str__(self) -> str:
        return f"id {self.id!r}" if self.id else f"task_id {self.task_id!r}"


class RunIndex:
    def __init__(self, runs: Iterable[Trajectory]) -> None:
        self._by_id: defaultdict[str, list[Trajectory]] = defaultdict(list)
        self._by_alias: defaultdict[str, list[Trajectory]] = defaultdict(list)
        self._by_task: defaultdict[str | None, list[Trajectory]] = defaultdict(list)
        for run in runs:
            self._by_id[run.key].append(run)
            self._by_id[run.trajectory_id].append(run)
            self._by_task[run.task_id].append(run)
            file_name = run.source_path.replace("\\", "/").rpartition("/")[2]
            harbor_trial = run.trial if run.trial and not run.trial.isdigit() else None
            for alias in {run.source_path, file_name, file_name.partition(".json")[0], harbor_trial}:
                if alias:
                    self._by_alias[alias].append(run)

    def find(self, reference: Reference) -> Trajectory:
        """The one run meant. Raises LookupError, with the cause, for none or several."""
        if reference.id:
            name = reference.id
            runs = self._by_id.get(name) or self._by_alias.get(name) or self._by_task.get(name, [])
        else:
            runs = self._by_task.get(reference.task_id, [])
        for column in ("task_id", "model", "trial"):
            # A row for another model's attempt at the same task is not this run's, even when this is the only one.
            if (wanted := getattr(reference, column)) and (len(runs) > 1 or not reference.id):
                runs = [run for run in runs if getattr(run, column) in (wanted, None)]
        if not runs:
            raise LookupError(f"{reference} matches no trace")
        if len(runs) > 1:
            raise LookupError(f"{reference} matches {len(runs)} runs; use the key, or add `model` or `trial`")
        return runs[0]
