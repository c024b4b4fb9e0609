"""Runs as the data that `templates/timeline.js` draws: masked, and cut to size round their findings."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from claw_analytics.report._phrases import CLASS_NAMES, OUTCOME_NAMES
from claw_analytics.report._run_mask import DisplayMask, plain_among
from claw_analytics.report._timeline_steps import Focus, kept_steps, plain_parts, steps_as_json
from claw_analytics.report._worst import SEVERITY_RANK
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row, read_runs
from claw_detectors._masking import mask_secrets
from claw_detectors._pseudonyms import Pseudonyms

_RUN_NAMES = ("trajectory_id", "model", "task_id", "trial", "source_path", "rationale")
_RUN_FACTS = (
    *("key", "parent_key", "passed", "is_anomaly", "anomaly_score", "anomaly_type", "severity", "onset_step"),
    *("n_steps", "first_step", "n_turns", "n_tool_calls", "n_tool_errors", "n_findings", "cost"),
)
_FINDING_FACTS = (
    *("number", "anomaly_type", "check_name", "anomaly_score", "severity", "recoverability", "took_effect"),
    *("onset_step", "span_start", "span_end"),
)
_FINDING_NAMES = ("tool", "subject", "explanation")
_MOST_QUOTES = 12
as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Timeline(NamedTuple):
    run: Row  # all but the steps
    steps_json: str

    def json(self) -> str:
        return f'{as_json(self.run).removesuffix("}")},"steps":{self.steps_json}}}'


def timelines(
    folder: Path,
    keys: Sequence[str],
    *,
    most_steps: int,
    most_characters: int,
    also_steps: Mapping[str, Sequence[int]] | None = None,
    numbered: bool = False,
) -> list[Timeline]:
    """In the order of `keys`, less those that name no run.

    A run keeps `most_steps` steps, round its findings and its `also_steps`, and as many findings; `n_steps` and
    `n_findings` count them all. A step keeps `most_characters` and whatever a finding quotes; `n_cut` counts the rest.
    With `numbered`, each secret has a number of its own, so that a given one can be told from an invented one.
    """
    wanted = pl.col("key").is_in(list(keys))
    run_rows = scan(folder, "trajectories").filter(wanted).select(*_RUN_FACTS, *_RUN_NAMES, "started_at", "spans")
    runs = {run["key"]: run for run in run_rows.collect(engine="streaming").iter_rows(named=True)}
    findings = _worst_findings(scan(folder, "findings").filter(wanted), most_steps)
    focus = {key: Focus(_quotes(findings[key]), (also_steps or {}).get(key, ())) for key in runs}
    steps, secrets = kept_steps(folder, focus, most_steps, most_characters)
    if numbered:  # a pseudonym may stand for a text that looks plain
        steps = steps.with_columns(is_plain=False)
        masks = {key: DisplayMask(secrets[key], Pseudonyms(next(read_runs(folder, key)).steps).mask) for key in runs}
    else:
        plain = plain_among(_texts(runs, findings))
        plain.update(plain_parts(steps, most_characters))
        first = cache(mask_secrets)  # runs share their prompts, and often their results
        masks = {key: DisplayMask(secrets[key], first, plain) for key in runs}
    shown = steps_as_json(steps, focus, masks, most_characters)
    return [Timeline(_run(runs[key], findings[key], masks[key]), shown.get(key, "[]")) for key in keys if key in runs]


def _worst_findings(findings: pl.LazyFrame, most: int) -> defaultdict[str, list[Row]]:
    """By run, worst first. A finding's number follows from its onset."""
    ranked = (
        findings.collect(engine="streaming")
        .lazy()
        .sort("onset_step", maintain_order=True)
        .with_columns(pl.col("evidence").list.head(_MOST_QUOTES), number=pl.int_range(1, pl.len() + 1).over("key"))
        .sort(SEVERITY_RANK, "anomaly_score", descending=True, maintain_order=True)
        .filter(pl.int_range(pl.len()).over("key") < most)
        .select("key", *_FINDING_FACTS, *_FINDING_NAMES, "evidence")
    )
    by_run = defaultdict(list)
    for finding in ranked.collect().iter_rows(named=True):
        by_run[finding.pop("key")].append(finding)
    return by_run


def _texts(runs: Mapping[str, Row], findings: Mapping[str, list[Row]]) -> Iterator[str | None]:
    yield from (run[name] for run in runs.values() for name in _RUN_NAMES)
    for finding in chain.from_iterable(findings.values()):
        yield from (finding[name] for name in _FINDING_NAMES)
        yield from (each["quote"] for each in finding["evidence"])


def _quotes(findings: list[Row]) -> dict[int, list[str]]:
    quotes: dict[int, list[str]] = {}
    for finding in findings:
        quotes.setdefault(finding["onset_step"], [])
        for evidence in finding["evidence"]:
            quotes.setdefault(evidence["step"], []).append(evidence["quote"])
    return quotes


def _run(run: Row, findings: list[Row], mask: DisplayMask) -> Row:
    return {
        **{name: run[name] for name in _RUN_FACTS},
        **{name: run[name] and mask.cut(run[name]) for name in _RUN_NAMES},
        "started_at": run["started_at"] and f"{run['started_at']:%Y-%m-%d %H:%M} UTC",
        "outcome": OUTCOME_NAMES[run["passed"]],
        "class_name": CLASS_NAMES.get(run["anomaly_type"]),
        "spans": run["spans"] or [],
        "findings": [_finding(each, mask) for each in findings],
    }


def _finding(finding: Row, mask: DisplayMask) -> Row:
    return {
        **{name: finding[name] for name in _FINDING_FACTS},
        **{name: finding[name] and mask.cut(finding[name]) for name in _FINDING_NAMES},
        "class_name": CLASS_NAMES[finding["anomaly_type"]],
        "evidence": [{**each, "quote": mask.cut(each["quote"])} for each in finding["evidence"]],
    }
