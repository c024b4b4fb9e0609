"""What a run of the pipeline has been asked for."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

from claw_analytics.audit._config import fingerprint_of
from claw_analytics.audit._families import Case
from claw_analytics.audit._judging import Verdict
from claw_analytics.audit._outcomes import OutcomeFile
from claw_analytics.pipeline._accounting import Accounting
from claw_analytics.pipeline._job import Recipe
from claw_analytics.pipeline._parcels import packed
from claw_analytics.pipeline._pieces import id_of
from claw_analytics.pipeline._workers import Workers, workers_for
from claw_analytics.readers._source import Problem
from claw_detectors._detector import Detector
from claw_detectors.evidence._detector import EvidenceDetector
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import InputError


class Runs(Protocol):
    problems: list[Problem]

    def cases(self) -> Iterator[Case]: ...


@dataclass
class Judging:
    """The part of the pipeline that `label` and the runner add to."""

    detector: Detector
    shows_reading: bool
    note: Callable[[Verdict], str] | None = None  # runs where the verdict is made

    def watched(self, runs: Runs) -> AbstractContextManager[Callable[[], object]]:
        """Gives what to call for each run that has been judged."""
        return nullcontext(lambda: None)

    def finish(self, staging: Path, notes: Iterable[tuple[str, str]]) -> None:
        """`notes` has each run's key and note. A file that is written to `staging` becomes part of the report."""

    def facts(self) -> dict[str, Any]:
        return {"detector": self.detector._facts()}


@dataclass
class Plan:
    judging: Judging
    rules: Rules
    since: datetime | None = None
    outcome_file: OutcomeFile | None = None
    pass_threshold: float | None = None
    processes: int | None = None
    cluster: str | None = None
    shown: Mapping[str, str] = field(default_factory=dict)  # what the tables say in place of the start of a path

    @property
    def _asks_a_model(self) -> bool:
        return not isinstance(self.judging.detector, EvidenceDetector)

    def recipe(self, format: str | None) -> Recipe:
        """A model's verdict may have been an outage, and a user's check may have been edited. Neither is reused."""
        detector, rules = self.judging.detector, self.rules
        if self._asks_a_model or rules.checks:
            its_id = os.urandom(16)
        else:
            settings = [detector._facts()["fingerprint"], fingerprint_of(rules), [*rules.effects], self.since]
            its_id = id_of(repr(settings))
        return Recipe(
            its_id, detector, rules, format, self.since, self.judging.note, set() if self._asks_a_model else None
        )

    @contextmanager
    def workers(self) -> Iterator[Workers]:
        """A model has one budget, one pace or one copy in memory, which a pool's processes could not share."""
        detector, can_be_sent = self.judging.detector, _can_be_sent(self.rules)
        if self.cluster:
            if not can_be_sent:
                raise InputError("a check of yours holds something, such as a lock, that cannot be sent to a cluster")
            packed(detector)  # what cannot travel is refused before any work
        with workers_for(self.processes, self.cluster, stays_here=self._asks_a_model or not can_be_sent) as workers:
            yield Accounting(workers, detector) if self.cluster and self._asks_a_model else workers


def _can_be_sent(rules: Rules) -> bool:
    try:
        packed(rules)
    except InputError:
        return False
    return True
