"""Verdicts as the rows of a shard. A verdict's ledger is let go as soon as its rows are taken."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from claw_analytics.audit._judging import Verdict, verdict_row
from claw_analytics.pipeline._shard import COLUMNS, FAULT
from claw_analytics.store._rows import Row, finding_row, run_row, step_columns
from claw_analytics.store._writer import frame_of, frame_of_rows
from claw_taxonomy import Step, Trajectory

_MOST_CHARACTERS_IN_A_FRAME = 8_000_000


class Tables:
    def __init__(self) -> None:
        self._runs: list[Row] = []
        self._findings: list[Row] = []
        self._steps: list[Step] = []
        self._of_steps: dict[str, list[Any]] = {"key": [], "effect": [], "unresolved": []}

    @property
    def n_rows(self) -> tuple[int, int, int]:
        return len(self._runs), len(self._steps), len(self._findings)

    def add_unjudged(self, run: Trajectory, columns: Row) -> None:
        self._runs.append({**run_row(run), "n_steps": len(run.steps), "n_findings": 0, **columns})
        self._steps += run.steps
        for name, values in self._of_steps.items():
            values += [run.key if name == "key" else None] * len(run.steps)

    def add(self, verdict: Verdict, columns: Row) -> None:
        run, start = verdict.case.run, len(self._steps)
        self.add_unjudged(run, {**verdict_row(verdict), FAULT: verdict.fault, **columns})
        self._findings += (finding_row(run.key, finding) for finding in verdict.label.findings)
        for step, call in verdict.ledger.calls.items() if verdict.ledger else ():
            self._of_steps["effect"][start + step] = call.effect
            self._of_steps["unresolved"][start + step] = call.failed and not call.repaired

    def frames(self, table: str) -> Iterator[pl.DataFrame]:
        if table == "steps":
            yield from map(self._step_frame, self._stretches())
        elif rows := self._runs if table == "trajectories" else self._findings:
            yield frame_of_rows(rows, COLUMNS[table])

    def _stretches(self) -> Iterator[slice]:
        start = size = 0
        for end, step in enumerate(self._steps, 1):
            size += len(step.content)
            if size > _MOST_CHARACTERS_IN_A_FRAME or end == len(self._steps):
                yield slice(start, end)
                start, size = end, 0

    def _step_frame(self, stretch: slice) -> pl.DataFrame:
        own = {name: values[stretch] for name, values in self._of_steps.items()}
        return frame_of(step_columns(self._steps[stretch]) | own, COLUMNS["steps"])
