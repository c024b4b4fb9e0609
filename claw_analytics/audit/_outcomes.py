"""Settles whether each run passed. An outcome that is unknown or in doubt stays unknown."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from claw_analytics.readers._source import Problem, Source
from claw_datasets._outcomes import Outcome, read_outcomes
from claw_datasets._references import Reference, RunIndex, may_be_meant
from claw_taxonomy import InputError, Trajectory

DEFAULT_PASS_THRESHOLD = 1.0


class OutcomeFile:
    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self._outcomes: list[tuple[Source, Outcome]] = []
        if not path.is_dir():
            self._read(Source(path, problems))
            return
        # SWE-bench's harness writes one report for each instance, and leaves it empty when it is cut short.
        for report in sorted(path.rglob("report.json")):
            try:
                self._read(Source(report, problems))
            except InputError as error:
                Source(report, problems).report(None, f"outcome file skipped: {error}")
        if not self._outcomes:
            raise InputError(f"{path} is a directory with no readable SWE-bench report.json; name the outcomes file")

    def _read(self, source: Source) -> None:
        outcomes, faults = read_outcomes(source.path)
        self._outcomes += [(source, outcome) for outcome in outcomes]
        for line, message in faults:
            source.report(line, message)

    def digest(self) -> str:
        digest = hashlib.blake2b()
        for source, outcome in self._outcomes:
            digest.update(ascii((source.path, outcome)).encode())
        return digest.hexdigest()

    def named_among(self, runs: Iterable[Trajectory]) -> list[Trajectory]:
        return list(filter(may_be_meant(outcome.run for _, outcome in self._outcomes), runs))

    def apply(self, runs: Sequence[Trajectory]) -> int:
        """Set the runs' outcomes, over those in the traces. Returns how many rows could not be matched."""
        whole_runs, all_runs = RunIndex(run for run in runs if run.parent_id is None), RunIndex(runs)
        applied: dict[str, Outcome] = {}
        unmatched = 0
        for source, outcome in self._outcomes:
            try:
                run = _find(outcome.run, whole_runs, all_runs)
            except LookupError as error:
                source.report(outcome.line, f"outcome not used: {error}")
                unmatched += 1
                continue
            if outcome.passed is None and outcome.reward is None:
                continue
            first = applied.setdefault(run.key, outcome)
            run.passed, run.reward, run.pass_threshold = outcome.passed, outcome.reward, None
            if (first.passed, first.reward) != (outcome.passed, outcome.reward):
                source.report(outcome.line, f"outcome left unknown: rows for {outcome.run} disagree")
                run.passed = run.reward = None
                applied[run.key] = Outcome(outcome.line, outcome.run, None, None)
        return unmatched


def _find(reference: Reference, whole_runs: RunIndex, all_runs: RunIndex) -> Trajectory:
    """Subagents share their parent's task, trial and often its file, so those name the parent."""
    try:
        return whole_runs.find(reference)
    except LookupError:
        return all_runs.find(reference)


class Grade(NamedTuple):
    passed: bool | None
    reward: float | None
    pass_threshold: float | None


def settled(grade: Grade, threshold: float | None) -> Grade:
    """A stated verdict stands. Otherwise a reward at or above the threshold is a pass."""
    passed, reward, earlier_threshold = grade
    if reward is None or (passed is not None and (earlier_threshold is None or threshold is None)):
        return grade
    threshold = DEFAULT_PASS_THRESHOLD if threshold is None else threshold
    return Grade(reward >= threshold, reward, threshold)
