"""Settles whether each run passed. An outcome that is unknown or in doubt stays unknown."""

from collections.abc import Sequence
from pathlib import Path

from claw_analytics.readers._source import Problem, Source
from claw_datasets._outcomes import Outcome, read_outcomes
from claw_datasets._references import RunIndex
from claw_taxonomy import Trajectory

DEFAULT_PASS_THRESHOLD = 1.0


class OutcomeFile:
    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self._source = Source(path, problems)
        self._outcomes, faults = read_outcomes(path)
        for line, message in faults:
            self._source.report(line, message)

    def apply(self, runs: Sequence[Trajectory]) -> int:
        """Set the runs' outcomes, over those in the traces. Returns how many rows could not be matched."""
        index = RunIndex(runs)
        applied: dict[str, Outcome] = {}
        unmatched = 0
        for outcome in self._outcomes:
            try:
                run = index.find(outcome.run)
            except LookupError as error:
                self._source.report(outcome.line, f"outcome not used: {error}")
                unmatched += 1
                continue
            if outcome.passed is None and outcome.reward is None:
                continue
            first = applied.setdefault(run.key, outcome)
            run.passed, run.reward, run.pass_threshold = outcome.passed, outcome.reward, None
            if (first.passed, first.reward) != (outcome.passed, outcome.reward):
                self._source.report(outcome.line, f"outcome left unknown: rows for {outcome.run} disagree")
                run.passed = run.reward = None
                applied[run.key] = Outcome(outcome.line, outcome.run, None, None)
        return unmatched


def settle_reward(run: Trajectory, threshold: float | None) -> None:
    """A stated verdict stands. Otherwise a reward at or above the threshold is a pass."""
    if run.reward is not None and (run.passed is None or (run.pass_threshold is not None and threshold is not None)):
        run.pass_threshold = DEFAULT_PASS_THRESHOLD if threshold is None else threshold
        run.passed = run.reward >= run.pass_threshold
