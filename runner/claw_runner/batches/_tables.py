"""Stored trials through the detector, into the folder's tables and summary."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from claw_analytics.audit._families import Case
from claw_analytics.pipeline._plan import Judging, Plan
from claw_analytics.pipeline._report import report_on
from claw_analytics.readers._source import Problem
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_analytics.store._writer import write_rows
from claw_detectors._choice import load_detector
from claw_detectors.ledger._rules import Rules
from claw_runner.batches._folder import SUMMARY, TrialFolder
from claw_runner.batches._summary import summarise
from claw_runner.trial._trajectory import trajectory_of
from claw_runner.trial._trial import Trial
from claw_taxonomy import InputError


class _Trials:
    def __init__(self, folder: TrialFolder) -> None:
        self._folder = folder
        self.problems: list[Problem] = []
        self.grades: list[Row] = []

    def cases(self) -> Iterator[Case]:
        for name in self._folder.names():
            source, trial = self._folder.source_of(name), self._folder.load(name)
            if trial is None:
                self.problems.append(Problem(source, None, "damaged: run the batch again to replace it"))
                continue
            if trial.grade.ungraded:
                self.problems.append(Problem(source, None, f"ungraded: {trial.grade.ungraded}"))
            run = trajectory_of(trial, source)
            self.grades.append(_grade_row(run.key, trial))
            yield Case(run)
        if not self.grades:
            raise InputError(f"{self._folder.path} holds no trial that can be read")


class _WithGrades(Judging):
    def __init__(self, trials: _Trials) -> None:
        super().__init__(load_detector("default"), shows_reading=False)
        self._trials = trials

    def finish(self, staging: Path, notes: Iterable[tuple[str, str]]) -> None:
        write_rows(staging, "grades", self._trials.grades)


def _grade_row(key: str, trial: Trial) -> Row:
    row = trial.grade.model_dump()
    checks = [{**each, "check_name": each["check"]} for each in row.pop("outcomes")]
    return {
        **row,
        "key": key,
        "task_id": trial.task_id,
        "trial": str(trial.number),
        "stop": trial.stop,
        "checks": checks,
    }


def write_tables(folder: TrialFolder) -> None:
    trials = _Trials(folder)
    audit = report_on(trials, Plan(_WithGrades(trials), Rules()), folder.path)
    figures = summarise(audit.trajectories, scan(folder.path, "grades").collect())
    settings = {name: value for name, value in folder.settings().items() if name != "version"}
    folder.write(SUMMARY, {"agent": settings.pop("agent"), **figures, "settings": settings})
