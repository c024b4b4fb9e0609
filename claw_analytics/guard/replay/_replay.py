"""Runs recorded traces past a guard."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from claw_analytics.audit._config import Config
from claw_analytics.audit._inputs import Inputs, StrPath
from claw_analytics.guard._policy import Rule
from claw_analytics.guard._settings import Settings, load_settings
from claw_analytics.guard.replay._figures import label_figures, outcome_figures
from claw_analytics.guard.replay._played import Played, play
from claw_analytics.report._progress import reading_progress
from claw_analytics.supervision._matching import Matches, match_labels, one_by_one, open_inputs
from claw_datasets._labels import ReferenceLabel
from claw_detectors.evidence._model import Model
from claw_taxonomy import InputError, Trajectory

_RUN_COLUMNS = {
    **dict.fromkeys(["key", "trajectory_id", "parent_key", "source_path", "model", "task_id"], pl.String),
    **dict.fromkeys(["passed", "label_is_anomaly"], pl.Boolean),
    **dict.fromkeys(["label_onset", "n_checked", "n_warnings", "n_blocks"], pl.Int64),
    "action": pl.String,
}
_DECISION_COLUMNS = {
    **dict.fromkeys(["key", "trajectory_id"], pl.String),
    "passed": pl.Boolean,
    **dict.fromkeys(["message_index", "step"], pl.Int64),
    **dict.fromkeys(["action", "check_name", "anomaly_type", "severity", "effect", "tool"], pl.String),
    "score": pl.Float64,
    "reason": pl.String,
}


@dataclass(frozen=True, slots=True)
class Replay:
    summary: dict[str, Any]
    runs: pl.DataFrame  # one row for each run, with the strictest action that it drew; null if nothing was checked
    decisions: pl.DataFrame  # one row for each message that drew a warning or a block


def replay(
    paths: StrPath | Iterable[StrPath],
    *,
    mode: str = "block",
    policy: Iterable[Rule] = (),
    detector: StrPath = "default",
    config: Config | StrPath | None = None,
    labels: StrPath | None = None,
    split: str | None = None,
    outcomes: StrPath | None = None,
    pass_threshold: float | None = None,
    format: str | None = None,
    progress: bool = False,
) -> Replay:
    """What a `Guard` with these settings would have said at each step of the runs under `paths`."""
    if pass_threshold is not None and not math.isfinite(pass_threshold):
        raise InputError("the pass threshold must be a number")
    if split is not None and labels is None:
        raise InputError("a split chooses among labels, so it needs a label file")
    settings = load_settings(mode, policy, detector, config)
    inputs, named, outcome_file = open_inputs(paths, format, labels=labels, outcomes=outcomes, config=config)

    if labels:
        matches = match_labels(
            inputs,
            named["labels"],
            split,
            one_by_one(lambda case: play(case, settings)),
            progress=progress,
            every_run=True,
        )
    else:
        matches = _unlabelled(inputs, settings, progress)
    matches.settle_outcomes(outcome_file, pass_threshold)
    return _result(matches, settings)


def _unlabelled(inputs: Inputs, settings: Settings, progress: bool) -> Matches[Played]:
    matches: Matches[Played] = Matches([], [])
    with reading_progress(progress) as on_progress:
        for case in inputs.cases(on_progress):
            matches.digests[case.run.key] = play(case, settings)
            matches.runs.append(replace(case.run, steps=()))
    matches.note_problems(inputs)
    return matches


def _result(matches: Matches[Played], settings: Settings) -> Replay:
    played, policy = matches.digests, settings.policy
    if faults := [each.fault for each in played.values() if each.fault]:
        matches.warnings.append(f"The guard failed on {len(faults)} run(s), which are left out; the first: {faults[0]}")
    seen = set(settings.model.trained_on.split())
    if n_seen := sum(Model.mark(run.key) in seen for run in matches.runs):
        matches.warnings.append(f"The guard was trained on {n_seen} of these runs, so its figures are too good.")
    summary = {
        "mode": "block" if policy.enforces else "warn",
        "thresholds": {"warn": policy.warn_at, "block": policy.block_at},
        "n_rules": len(policy.rules),
        **outcome_figures(matches.runs, played),
        "labels": label_figures(matches.labelled) if matches.labelled else None,
        "warnings": matches.warnings,
    }
    labels = {each.run.key: each.label for each in matches.labelled}
    runs = (_run_row(run, played[run.key], labels.get(run.key)) for run in matches.runs)
    decisions = (row for run in matches.runs for row in _decision_rows(run, played[run.key]))
    return Replay(
        summary,
        pl.DataFrame(runs, schema=_RUN_COLUMNS, orient="row"),
        pl.DataFrame(decisions, schema=_DECISION_COLUMNS, orient="row"),
    )


def _run_row(run: Trajectory, played: Played, label: ReferenceLabel | None) -> tuple[Any, ...]:
    return (
        *(run.key, run.trajectory_id, run.parent_key, run.source_path, run.model, run.task_id, run.passed),
        *((label.is_anomaly, label.onset) if label else (None, None)),
        *(played.n_checked, played.count("warn"), played.count("block"), played.action),
    )


def _decision_rows(run: Trajectory, played: Played) -> Iterable[tuple[Any, ...]]:
    for message_index, decision in played.spoken:
        main = decision.concerns[0]
        yield (
            *(run.key, run.trajectory_id, run.passed, message_index, main.step, decision.action, main.check),
            *(main.anomaly_type, main.severity, main.effect, main.tool, main.score, decision.reason),
        )
