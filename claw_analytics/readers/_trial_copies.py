"""A Harbor trial often holds one run several times. This chooses the copy to read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from claw_analytics.readers._harbor import Trial
from claw_analytics.readers._source import Problem
from claw_taxonomy import Speaker, Trajectory

# The agent's own log keeps the most, then ATIF, and a log of requests the least.
_AGENTS_OWN = ("openclaw", "claude-code", "codex", "swe-agent", "mini-swe-agent")


class TrialCopies:
    def __init__(self) -> None:
        self._read: set[Trial] = set()
        self._waiting: defaultdict[Trial, list[tuple[Path, bool]]] = defaultdict(list)  # a file, and whether it is ATIF
        self._cut_short: defaultdict[Trial, list[Trajectory]] = defaultdict(list)
        self._problems: defaultdict[Trial, list[Problem]] = defaultdict(list)

    def must_wait(self, trial: Trial, path: Path, formats: Sequence[str]) -> bool:
        if not formats or ("agent" in path.absolute().parts and any(name in _AGENTS_OWN for name in formats)):
            return False
        self._waiting[trial].append((path, "atif" in formats))
        return True

    def takes(self, trial: Trial, run: Trajectory) -> bool:
        """A run in which the agent never acts is set aside, since another copy may be whole."""
        if run.parent_id is not None:
            return True
        if not any(step.speaker is Speaker.AGENT for step in run.steps):
            self._cut_short[trial].append(run)
            return False
        self._read.add(trial)
        return True

    def set_aside(self, trial: Trial, problems: Sequence[Problem]) -> None:
        self._problems[trial].extend(problems)

    def next_best(self, *, atif: bool) -> list[Path]:
        """The waiting files of that kind, in trials that have given no run so far."""
        unread = (files for trial, files in self._waiting.items() if trial not in self._read)
        return [path for files in unread for path, is_atif in files if is_atif is atif]

    def last_resorts(self) -> Iterator[Trajectory]:
        for trial, runs in self._cut_short.items():
            if trial not in self._read:
                self._read.add(trial)
                yield max(runs, key=lambda run: len(run.steps))

    def problems(self) -> list[Problem]:
        """A trial's logs and settings are worth a mention only if it gave no run."""
        return [each for trial, problems in self._problems.items() if trial not in self._read for each in problems]
