"""How a row of an outcome or label file names its run."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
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
    is_exact: bool = False  # the id alone is known to repeat, so the other columns always have to match

    @classmethod
    def from_cells(cls, cells: dict[str, Any]) -> Self:
        own_id = next(filter(None, (cell_text(cells.get(name)) for name in ID_COLUMNS)), "")
        task_id, model, trial = (cell_text(cells.get(name)) for name in ("task_id", "model", "trial"))
        reference = cls(own_id, task_id, model, trial)
        if not reference.id and not reference.task_id:
            raise ValueError("it has no id")
        if "\n" in reference.id + reference.task_id:
            raise ValueError("its id runs over several lines; look above for a quote that is not closed")
        return reference

    def __str__(self) -> str:
        return f"id {self.id!r}" if self.id else f"task_id {self.task_id!r}"


def _folded(name: str) -> str:
    """macOS decomposes the accents in file names, and pandas writes 7 as 7.0 in a column that has a gap."""
    name = unicodedata.normalize("NFKC", name).strip()
    return name.removesuffix(".0") if name.removesuffix(".0").isdigit() else name


def _aliases(run: Trajectory) -> set[str]:
    file_name = run.source_path.replace("\\", "/").rpartition("/")[2]
    harbor_trial = run.trial if run.trial and not run.trial.isdigit() else None
    aliases = (run.source_path, file_name, file_name.partition(".json")[0], harbor_trial)
    return {_folded(alias) for alias in aliases if alias}


def may_be_meant(references: Iterable[Reference]) -> Callable[[Trajectory], bool]:
    """A test that spares work on the runs which no row can name."""
    names = {_folded(reference.id or reference.task_id) for reference in references}
    return lambda run: (
        not names.isdisjoint([run.key, _folded(run.trajectory_id), _folded(run.task_id or ""), *_aliases(run)])
    )


class RunIndex:
    def __init__(self, runs: Iterable[Trajectory]) -> None:
        self._by_id: defaultdict[str, list[Trajectory]] = defaultdict(list)
        self._by_alias: defaultdict[str, list[Trajectory]] = defaultdict(list)
        self._by_task: defaultdict[str, list[Trajectory]] = defaultdict(list)
        for run in runs:
            self._by_id[run.key].append(run)
            self._by_id[_folded(run.trajectory_id)].append(run)
            if run.task_id:
                self._by_task[_folded(run.task_id)].append(run)
            for alias in _aliases(run):
                self._by_alias[alias].append(run)

    def find(self, reference: Reference) -> Trajectory:
        """The one run meant. Raises LookupError, with the cause, for none or several."""
        name = _folded(reference.id)
        named = self._by_id.get(name) or self._by_alias.get(name)
        runs = named or self._by_task.get(name or _folded(reference.task_id), [])
        for column in ("task_id", "model", "trial"):
            # A row for another model's attempt at the same task is not this run's, even when this is the only one.
            if (wanted := _folded(getattr(reference, column))) and (len(runs) > 1 or not named or reference.is_exact):
                runs = [run for run in runs if _folded(getattr(run, column) or wanted) == wanted]
        if not runs:
            raise LookupError(f"{reference} matches no trace")
        if len(runs) > 1:
            raise LookupError(f"{reference} matches {len(runs)} runs; use the key, or add `model` or `trial`")
        return runs[0]
