"""The scorecard's part on the guard: real replays, with models that never saw the run's group."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

import claw_analytics as ca
from claw_analytics.audit._families import Case
from claw_analytics.guard._policy import Policy
from claw_analytics.guard._settings import Settings
from claw_analytics.guard.replay._figures import label_figures, share
from claw_analytics.guard.replay._played import Played, play
from claw_analytics.report._replay import LABEL_RATES, share_text
from claw_analytics.supervision._matching import Labelled
from claw_datasets._splits import grouped_folds
from claw_detectors.evidence._guard_model import GUARD_PRIOR, GuardModel
from claw_detectors.evidence._training import Example, deficit_rows, train_guard
from claw_detectors.ledger._rules import Rules
from markdown_table import table
from rivals import Run

CURVE = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98)


class Trial(NamedTuple):
    run: Run
    case: Case
    example: Example


def _trial(run: Run) -> Trial:
    case = Case(replace(run.run, steps=tuple(run.digest.steps)))
    return Trial(run, case, Example.of(run.run.key, run.group, run.label, deficit_rows(case.live_ledger(Rules()))))


def _held_out(training: Sequence[Trial], tested: Sequence[Trial]) -> list[tuple[Trial, GuardModel]]:
    model = train_guard([each.example for each in training], GUARD_PRIOR)
    return [(each, model) for each in tested]


def _figures(trials: Sequence[tuple[Trial, GuardModel]], block_at: float | None = None) -> dict[str, Any]:
    played: list[Labelled[Played]] = []
    for trial, model in trials:
        policy = Policy([], block_at or model.threshold, block_at or model.block_threshold, enforces=True)
        if block_at and trial.example.score(model) < block_at - 0.001:
            outcome = Played(n_checked=1)  # no candidate in it scores that high
        else:
            outcome = play(trial.case, Settings(policy, model, Rules()))
        played.append(Labelled(trial.run.run, trial.run.label, outcome))
    good = (each for each in played if each.run.passed and not each.label.is_anomaly)
    return {**label_figures(played), "good": share((each.group, each.digest.action == "block") for each in good)}


def _sessions(samples: Path, fewest_calls: int) -> str:
    long = ca.analyze(samples).trajectories.filter(pl.col("n_tool_calls") >= fewest_calls)
    runs = ca.replay(samples).runs.join(long.select("key", "n_tool_calls"), on="key")
    totals = runs.select("n_tool_calls", "n_checked", "n_warnings", "n_blocks").sum().row(0)
    return table(["sessions", "tool calls", "messages checked", "warnings", "blocks"], [[runs.height, *totals]])


def sections(known: Sequence[Run], sealed: Sequence[Run], samples: Path, fewest_calls: int) -> dict[str, str]:
    trials, folds = list(map(_trial, known)), grouped_folds([run.group for run in known])
    columns = {"sealed": _held_out(trials, list(map(_trial, sealed))), "open, cross-validated": []}
    for fold in sorted(set(folds)):
        parts = (
            [each for each, its in zip(trials, folds, strict=True) if (its == fold) is side] for side in (False, True)
        )
        columns["open, cross-validated"] += _held_out(*parts)

    chosen = [_figures(each) for each in columns.values()]
    rows = (
        [title.strip(), *(f"{share_text(each[name])}, {each[name]['n']} of {each[name]['of']:,}" for each in chosen)]
        for name, title in {**LABEL_RATES, "good": "clean and passing runs blocked"}.items()
    )
    shown = {"clean_blocked": "clean blocked", "stopped_at_an_onset": "stopped at an onset"}
    curve = (
        [at, *(f"{each[name]['rate']:.1%}" for each in [_figures(c, at) for c in columns.values()] for name in shown)]
        for at in CURVE
    )
    header = ["block from score", *(f"{column}: {title}" for column in ("sealed", "open") for title in shown.values())]
    return {
        "guard": table(["", *columns], rows),
        "guard_curve": table(header, curve),
        "guard_sessions": _sessions(samples, fewest_calls),
    }
