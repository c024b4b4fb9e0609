"""Shards whose verdicts are paid for, made on a cluster. What one process would have remembered is kept here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from claw_analytics.pipeline._job import Job, readings_of
from claw_analytics.pipeline._workers import Result, Workers
from claw_analytics.readers._files import is_nameless
from claw_detectors._detector import Detector, Tallying


class Accounting(Workers):
    """Has no copy of a run judged, and adds what the workers' copies of the detector have counted to its facts."""

    is_elsewhere = True

    def __init__(self, cluster: Workers, detector: Detector) -> None:
        self._cluster, self._detector = cluster, detector
        self._sent: set[str] = set()

    def map(self, function: Callable[[Any], Result], jobs: Iterable[Any]) -> Iterator[Result]:
        for result, tally in self._cluster.map(partial(_with_tally, function), map(self._told_of_copies, jobs)):
            if isinstance(self._detector, Tallying):
                self._detector._add_tally(tally)
            yield result

    def _told_of_copies(self, job: Job) -> Job:
        """The runs are read here as well, which is little beside asking a model about them."""
        readings, _ = readings_of(job)
        keys = {case.run.key for reading in readings for case in reading.cases if not is_nameless(case.run)}
        copies = keys & self._sent
        self._sent |= keys
        return replace(job, recipe=replace(job.recipe, judged=copies))


def _with_tally(function: Callable[[Job], Result], job: Job) -> tuple[Result, Any]:
    result, detector = function(job), job.recipe.detector
    return result, detector._tally() if isinstance(detector, Tallying) else None
