"""`label`: the analysis with a judge, a label file beside its tables, and an estimate beforehand."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claw_analytics.audit._analysis import write_report
from claw_analytics.audit._audit import Audit
from claw_analytics.audit._config import Config, rules_from
from claw_analytics.audit._inputs import Inputs, StrPath, as_paths, as_places
from claw_analytics.audit._judging import Verdict
from claw_analytics.pipeline._plan import Judging, Runs
from claw_analytics.remote._reading import fetched
from claw_analytics.remote._url import on_this_machine
from claw_analytics.report._labelling import cause_lines, estimate_lines
from claw_analytics.report._progress import counted_progress, reading_progress
from claw_datasets._label_version import LABEL_VERSION
from claw_detectors._detector import Subject
from claw_detectors._masking import mask_secrets
from claw_detectors.judge._causes import Cause, cause_of
from claw_detectors.judge._estimate import Estimate
from claw_detectors.judge._judge import Judge
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import InputError, QualityTier

LABELS = "labels.jsonl"


def label(
    paths: StrPath | Iterable[StrPath],
    *,
    model: str | Judge,
    out: StrPath | None = None,
    format: str | None = None,
    outcomes: StrPath | None = None,
    pass_threshold: float | None = None,
    config: Config | StrPath | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Audit:
    """As `analyze` with a judge, and write `labels.jsonl` in the report folder. `options` are those of `Judge`.

    Raises InputError, and leaves the folder as it was, if no run could be labelled.
    """
    judge = _judge(model, options)
    cache, folder = judge._cache_folder, None if out is None else on_this_machine(out)
    if cache and folder and cache.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"the cache cannot lie inside the report folder {out}; name another folder")

    def survey(inputs: Inputs) -> dict[str, Any]:
        return _estimate(judge, inputs.afresh(), rules_from(config), progress)

    return write_report(
        paths,
        _Labelling(judge, survey, progress),
        out=out,
        format=format,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        since=None,
        config=config,
        processes=None,
        cluster=cluster,
    )


def estimate_labelling(
    paths: StrPath | Iterable[StrPath],
    *,
    model: str | Judge,
    format: str | None = None,
    config: Config | StrPath | None = None,
    progress: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """The calls and tokens that `label` would take, beyond what the cache holds. Nothing is sent or written."""
    judge, rules, places = _judge(model, options), rules_from(config), as_places(paths)
    settings = as_paths([config] if config and not isinstance(config, Config) else [])
    with fetched(places, progress=progress) as found:
        inputs = Inputs(list(map(found.path, places)), leave_out=settings, format=format)
        return _estimate(judge, inputs, rules, progress)


def _judge(model: str | Judge, options: dict[str, Any]) -> Judge:
    if isinstance(model, Judge) and options:
        raise InputError(f"give {', '.join(options)} to the Judge itself")
    return model if isinstance(model, Judge) else Judge(model, **options)


def _estimate(judge: Judge, inputs: Inputs, rules: Rules, progress: bool) -> dict[str, Any]:
    estimate, n_runs = Estimate(), 0
    with reading_progress(progress) as on_progress:
        for case in inputs.cases(on_progress):
            n_runs += 1
            with suppress(Exception):  # a run that trips the ledger costs nothing, and the job itself reports it
                if (subject := Subject(case.ledger(rules), case.first_step)).has_acted:
                    judge._add_to_estimate(estimate, subject)
    return {"n_runs": n_runs, **asdict(estimate), "budget": judge._budget}


class _Labelling(Judging):
    def __init__(self, judge: Judge, survey: Callable[[Inputs], dict[str, Any]], progress: bool) -> None:
        super().__init__(judge, shows_reading=False, note=_note)
        self._survey, self._progress = survey, progress
        self._tiers = dict.fromkeys((tier.value for tier in QualityTier), 0)
        self._causes: Counter[Cause] = Counter()
        self._examples: dict[Cause, str] = {}

    def watched(self, runs: Runs) -> AbstractContextManager[Callable[[], object]]:
        n_runs = 0
        if self._progress and isinstance(runs, Inputs):
            estimate = self._survey(runs)
            n_runs = estimate["n_runs"]
            print(*estimate_lines(estimate), sep="\n", file=sys.stderr)
        return counted_progress(self._progress, "Labelling", n_runs)

    def finish(self, staging: Path, notes: Iterable[tuple[str, str]]) -> None:
        model, causes = self.detector._facts()["model"], {cause.key: cause for cause in Cause}
        with (staging / LABELS).open("w", encoding="utf-8") as file:
            for key, note in notes:
                row = {"id": key, **json.loads(note), "labelled_by": model, "model_labelled": True}
                self._tiers[row["quality_tier"] or QualityTier.UNRESOLVED] += 1
                if cause := causes.get(row["cause"]):
                    self._causes[cause] += 1
                    self._examples.setdefault(cause, row["rationale"])
                file.write(json.dumps({**row, "format_version": LABEL_VERSION}) + "\n")
        if self._causes.total() == sum(self._tiers.values()):
            raise InputError("\n".join(["no run could be labelled", *cause_lines(self._unresolved())]))

    def _unresolved(self) -> list[dict[str, Any]]:
        counts = self._causes.most_common()
        return [{"cause": cause.key, "n_runs": n, "example": self._examples[cause]} for cause, n in counts]

    def facts(self) -> dict[str, Any]:
        return {**super().facts(), "labels": {"tiers": self._tiers, "unresolved": self._unresolved()}}


def _note(verdict: Verdict) -> str:
    run, its, cause = verdict.case.run, verdict.label, cause_of(verdict.label)
    cited = {run.steps[each.step].message_index for each in its.evidence}
    onsets = {each.onset_message for each in its.findings} - {its.onset_message}
    row = {
        "is_anomaly": its.is_anomaly,
        "anomaly_type": its.anomaly_type,
        "anomaly_score": its.anomaly_score,
        "onset": its.onset_message,
        "evidence": sorted(each for each in cited if each is not None),
        "other_onsets": sorted(each for each in onsets if each is not None),
        "severity": its.severity,
        "recoverability": its.recoverability,
        "confidence": its.confidence,
        "quality_tier": its.quality_tier,
        "cause": cause and cause.key,
        "rationale": mask_secrets(its.rationale),
    }
    return json.dumps(row)
