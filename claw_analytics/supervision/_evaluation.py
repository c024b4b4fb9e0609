"""Scores a detector against labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.audit._config import Config, rules_from
from claw_analytics.audit._families import Case
from claw_analytics.audit._inputs import StrPath
from claw_analytics.audit._judging import Verdict, verdicts
from claw_analytics.supervision._matching import Labelled, Matches, match_labels, open_inputs, rows_by_run
from claw_datasets._labels import read_labels
from claw_detectors._choice import DetectorLike, load_detector
from claw_detectors._masking import mask_known, secrets_in
from claw_detectors._metrics import Agreement, Pair
from claw_taxonomy import Confidence, InputError, Label

_UNJUDGED = Label(is_anomaly=None)
_COLUMNS = {
    **dict.fromkeys(["key", "trajectory_id", "source", "model", "group"], pl.String),
    **dict.fromkeys(["passed", "label_is_anomaly", "is_anomaly"], pl.Boolean),
    "anomaly_score": pl.Float64,
    **dict.fromkeys(["label_anomaly_type", "anomaly_type"], pl.String),
    **dict.fromkeys(["label_onset", "onset_message"], pl.Int64),
    **dict.fromkeys(["label_rationale", "rationale", "error"], pl.String),
}


@dataclass(frozen=True, slots=True)
class Evaluation:
    summary: dict[str, Any]
    runs: pl.DataFrame  # one row for each labelled run: its label beside the verdict

    @property
    def errors(self) -> pl.DataFrame:
        """The false alarms, surest first, and then the misses, likewise."""
        sureness = pl.when(pl.col("error") == "miss").then(1 - pl.col("anomaly_score")).otherwise("anomaly_score")
        return self.runs.drop_nulls("error").sort("error", -sureness, "key", nulls_last=True)


def evaluate(
    paths: StrPath | Iterable[StrPath],
    *,
    labels: StrPath,
    detector: DetectorLike | None = None,
    predictions: StrPath | None = None,
    format: str | None = None,
    split: str | None = None,
    outcomes: StrPath | None = None,
    pass_threshold: float | None = None,
    config: Config | StrPath | None = None,
    progress: bool = False,
) -> Evaluation:
    """Compare verdicts on the runs under `paths` with a label file.

    The verdicts are those of `detector`, by default the shipped one, or any other detector's in `predictions`,
    a file of the same form as a label file.
    """
    if detector is not None and predictions is not None:
        raise InputError("give a detector or a file of predictions, not both")
    judging, rules = load_detector("default" if detector is None else detector), rules_from(config)
    inputs, named, outcome_file = open_inputs(
        paths, format, labels=labels, predictions=predictions, outcomes=outcomes, config=config
    )

    def judge(cases: Iterator[Case]) -> Iterator[Label]:
        return (_UNJUDGED for _ in cases) if predictions else map(_to_keep, verdicts(cases, judging, rules))

    matches = match_labels(inputs, named["labels"], split, judge, progress=progress)
    if predictions:
        _take_predictions(matches, named["predictions"])
    elif n_seen := sum(judging._was_trained_on(each.run.key) for each in matches.labelled):
        matches.warnings.append(f"The detector was trained on {n_seen} of these runs, so its figures are too good.")
    matches.settle_outcomes(outcome_file, pass_threshold)

    facts = {"name": named["predictions"].name} if predictions else judging._facts()
    summary = {
        "detector": facts["name"],
        **{name: facts[name] for name in ("usage", "unresolved", "cascade") if name in facts},
        **figures(matches.labelled),
        "n_unmatched_labels": matches.n_unmatched,
    }
    if not 0 < summary["overall"]["n_anomalous"] < summary["overall"]["n"]:
        matches.warnings.append("The labels hold one class only, so most figures cannot be given.")
    runs = pl.DataFrame(map(_row, matches.labelled), schema=_COLUMNS, orient="row")
    return Evaluation({**summary, "warnings": matches.warnings}, runs)


def agreement(labelled: Iterable[Labelled[Label]]) -> Agreement:
    return Agreement([Pair(each.label, each.digest, each.group) for each in labelled])


def figures(labelled: Sequence[Labelled[Label]]) -> dict[str, Any]:
    def by(column: str) -> list[dict[str, Any]]:
        parts: dict[str | None, list[Labelled[Label]]] = {}
        for each in labelled:
            parts.setdefault(getattr(each.run, column), []).append(each)
        largest_first = sorted(parts.items(), key=lambda part: (-len(part[1]), part[0] or ""))
        return [{column: name, **agreement(part).summary(brief=True)} for name, part in largest_first]

    everything = agreement(labelled)
    return {
        "overall": everything.summary(),
        "high_confidence": agreement(e for e in labelled if e.label.confidence is Confidence.HIGH).summary(),
        "passing": agreement(each for each in labelled if each.run.passed).summary(),
        "by_class": everything.by_class(),
        "by_source": by("source"),
        "by_model": by("model"),
        "calibration": everything.calibration(),
    }


def _to_keep(verdict: Verdict) -> Label:
    label, steps = verdict.label, verdict.case.run.steps
    secrets = {secret for each in label.evidence for secret in secrets_in(steps[each.step].content)}
    return replace(label, rationale=mask_known(label.rationale, secrets), findings=(), spans=())


def _take_predictions(matches: Matches[Label], path: Path) -> None:
    rows, causes = rows_by_run(read_labels(path, foreign=True), matches.runs, path)
    if causes:
        matches.warnings.append(f"{len(causes)} prediction(s) were not used; the first: {causes[0]}.")
    predicted = {
        key: Label(
            is_anomaly=row.is_anomaly,
            anomaly_score=row.anomaly_score,
            anomaly_type=row.anomaly_type,
            onset_message=row.onset,
            rationale=row.rationale,
        )
        for key, row in rows.items()
    }
    if not any(each.run.key in predicted for each in matches.labelled):
        raise InputError(f"{path} has a prediction for none of the labelled runs")
    matches.labelled = [replace(each, digest=predicted.get(each.run.key, _UNJUDGED)) for each in matches.labelled]
    judged = [each.digest for each in matches.labelled if each.digest.is_anomaly is not None]
    flagged = [verdict for verdict in judged if verdict.is_anomaly]
    for field, among in (("anomaly_score", judged), ("anomaly_type", flagged), ("onset_message", flagged)):
        if 0 < (n_given := sum(getattr(verdict, field) is not None for verdict in among)) < len(among):
            matches.warnings.append(
                f"Only {n_given} of {len(among)} predictions have a usable {field}; figures that need it rest on those."
            )


def _row(each: Labelled[Label]) -> tuple[Any, ...]:
    run, label, verdict = each.run, each.label, each.digest
    error = None if bool(verdict.is_anomaly) == label.is_anomaly else "miss" if label.is_anomaly else "false alarm"
    return (
        *(run.key, run.trajectory_id, run.source, run.model, each.group, run.passed),
        *(label.is_anomaly, verdict.is_anomaly, verdict.anomaly_score, label.anomaly_type, verdict.anomaly_type),
        *(label.onset, verdict.onset_message, label.rationale, verdict.rationale, error),
    )
