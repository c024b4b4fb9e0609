"""The pipeline: files, runs, labels, tables, report."""

import json
import math
import shutil
import tempfile
import weakref
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, Protocol

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._config import Config, fingerprint_of, rules_from
from claw_analytics.audit._families import Case
from claw_analytics.audit._inputs import Inputs, OnProgress, StrPath, as_paths
from claw_analytics.audit._judging import Verdict, as_rows, verdicts
from claw_analytics.audit._outcomes import OutcomeFile, settle_reward
from claw_analytics.audit._since import first_step_since, is_dated, parse_since
from claw_analytics.audit._summary import summarise
from claw_analytics.readers._source import Problem
from claw_analytics.report._html import write_page
from claw_analytics.report._progress import reading_progress
from claw_analytics.report._safe_text import masked
from claw_analytics.review._estimate import corrected_gap
from claw_analytics.review._reviews import Review, read_reviews
from claw_analytics.store._folder import FORMAT_VERSION, replacing, scan
from claw_analytics.store._rows import Row, run_row
from claw_analytics.store._writer import TableWriter
from claw_detectors._choice import DetectorLike, load_detector
from claw_detectors._detector import Detector
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import InputError, Trajectory

_LeftOut = dict[str, list[Trajectory]]


class Runs(Protocol):
    problems: list[Problem]

    def cases(self, on_progress: OnProgress | None = None) -> Iterator[Case]: ...


@dataclass
class Judging:
    """The part of the pipeline that `label` and the runner add to."""

    detector: Detector
    shows_reading: bool

    def verdicts(self, all_cases: Iterable[Case], rules: Rules, staging: Path) -> Generator[Verdict, None, None]:
        """A file that is written to `staging` becomes part of the report."""
        yield from verdicts(all_cases, self.detector, rules)

    def facts(self) -> dict[str, Any]:
        return {"detector": self.detector._facts()}


def analyze(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    format: str | None = None,
    outcomes: StrPath | None = None,
    pass_threshold: float | None = None,
    since: str | date | None = None,
    detector: DetectorLike = "default",
    config: Config | StrPath | None = None,
    progress: bool = False,
) -> Audit:
    """Read the traces under `paths`, judge each run, and write the report folder `out`.

    Without `out` the folder is a temporary one that lasts as long as the returned audit.
    Raises InputError when the job cannot be done; what was merely skipped is in `Audit.problems`.
    """
    return write_report(
        paths,
        Judging(load_detector(detector), progress),
        out=out,
        format=format,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        since=since,
        config=config,
    )


def write_report(
    paths: StrPath | Iterable[StrPath],
    judging: Judging,
    *,
    out: StrPath | None,
    format: str | None,
    outcomes: StrPath | None,
    pass_threshold: float | None,
    since: str | date | None,
    config: Config | StrPath | None,
) -> Audit:
    if pass_threshold is not None and not math.isfinite(pass_threshold):
        raise InputError("the pass threshold must be a number")
    start = None if since is None else parse_since(since)
    rules = rules_from(config)
    named = as_paths(paths)
    settings = as_paths(path for path in (outcomes, config) if path and not isinstance(path, Config))
    if out is not None and any(path.resolve() == Path(out).expanduser().resolve() for path in named):
        raise InputError(f"{out} is an input, and inputs are never changed; choose another folder for --out")
    inputs = Inputs(named, leave_out=settings, format=format)
    outcome_file = OutcomeFile(settings[0], inputs.problems) if outcomes else None
    return report_on(inputs, judging, rules, out, outcome_file=outcome_file, pass_threshold=pass_threshold, start=start)


def report_on(
    inputs: Runs,
    judging: Judging,
    rules: Rules,
    out: StrPath | None,
    *,
    outcome_file: OutcomeFile | None = None,
    pass_threshold: float | None = None,
    start: datetime | None = None,
) -> Audit:
    folder = Path(out).expanduser() if out is not None else Path(tempfile.mkdtemp(prefix="claw-report-"))
    try:
        read_reviews(folder)  # a damaged file is refused before the work, not after it
        with replacing(folder) as staging, reading_progress(judging.shows_reading) as on_progress:
            left_out: _LeftOut = {"earlier": [], "undated": []}
            window = _in_window(inputs.cases(on_progress), start, left_out)
            with closing(judging.verdicts(window, rules, staging)) as judged:
                runs, rows = _store(judged, staging, inputs.problems)
            # A row for a run outside the window has matched its trace all the same.
            unmatched = outcome_file.apply([*runs, *left_out["earlier"], *left_out["undated"]]) if outcome_file else 0
            for run in runs:
                settle_reward(run, pass_threshold)
            _write(staging, "trajectories", ({**run_row(r), **v} for r, v in zip(runs, rows, strict=True)))
            _write(staging, "problems", (problem._asdict() for problem in inputs.problems))
            context = {
                "format_version": FORMAT_VERSION,
                **judging.facts(),
                "config_fingerprint": fingerprint_of(rules),
                "since": start and start.isoformat(timespec="seconds"),
                "n_before_since": len(left_out["earlier"]),
                "n_undated": len(left_out["undated"]),
                "n_problems": len(inputs.problems),
                "n_unmatched_outcomes": unmatched,
            }
            reviews = read_reviews(folder)
            sampled = (key for key, review in reviews.items() if review.queue == "random")
            context["n_sampled_trained_on"] = sum(map(judging.detector._was_trained_on, sampled))
            _write_reports(staging, staging, context, reviews)
    except BaseException:
        if out is None:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    audit = Audit(folder)
    if out is None:
        weakref.finalize(audit, shutil.rmtree, folder, ignore_errors=True)
    return audit


def _in_window(all_cases: Iterable[Case], since: datetime | None, left_out: _LeftOut) -> Iterator[Case]:
    kept = 0
    for case in all_cases:
        first_step = first_step_since(case.run, since) if since else 0
        if first_step is None:
            left_out["earlier" if is_dated(case.run) else "undated"].append(replace(case.run, steps=()))
        else:
            kept += 1
            yield replace(case, first_step=max(first_step, case.first_step))
    if since and not kept:
        raise InputError(
            f"nothing since {since:%Y-%m-%d %H:%M %Z}: {len(left_out['earlier'])} run(s) ended earlier "
            f"and {len(left_out['undated'])} carry no time"
        )


def _store(judged: Iterable[Verdict], staging: Path, problems: list[Problem]) -> tuple[list[Trajectory], list[Row]]:
    """Steps and findings go straight to disk. The runs come back without their steps, for the outcomes to join."""
    steps, findings = TableWriter(staging, "steps"), TableWriter(staging, "findings")
    runs, rows = [], []
    for verdict in judged:
        run, its = verdict.case.run, as_rows(verdict)
        steps.extend(its.steps)
        findings.extend(its.findings)
        runs.append(replace(run, steps=()))
        rows.append(its.verdict)
        if verdict.fault:
            problems.append(Problem(run.source_path, None, verdict.fault))
    steps.close()
    findings.close()
    return runs, rows


def _write(staging: Path, table: str, rows: Iterable[Row]) -> None:
    writer = TableWriter(staging, table)
    writer.extend(rows)
    writer.close()


def refresh_reports(folder: Path) -> None:
    """The summary and the page again, from the stored tables and the reviews as they now are."""
    context = Audit(folder).summary
    with replacing(folder) as staging:
        _write_reports(folder, staging, context, read_reviews(folder))


def _write_reports(tables: Path, staging: Path, context: dict[str, Any], reviews: Mapping[str, Review]) -> None:
    figures = summarise(tables, context["detector"])
    correction = corrected_gap(scan(tables, "trajectories"), reviews)
    summary = masked({**context, **figures, "corrected_gap": correction})
    (staging / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    write_page(staging / "report.html", tables, summary)
