"""Runs as the data that `templates/timeline.js` draws: masked, and cut to size round their findings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._phrases import CLASS_NAMES, OUTCOME_NAMES
from claw_analytics.report._run_mask import RunMask
from claw_analytics.report._safe_text import MASKING_MARGIN
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row, read_runs
from claw_detectors._masking import mask_secrets
from claw_detectors._pseudonyms import Pseudonyms
from claw_taxonomy import Severity, Speaker

_RUN_NAMES = ("trajectory_id", "model", "task_id", "trial", "source_path", "rationale")
_RUN_FACTS = (
    *("key", "parent_key", "passed", "is_anomaly", "anomaly_score", "anomaly_type", "severity", "onset_step"),
    *("n_steps", "first_step", "n_turns", "n_tool_calls", "n_tool_errors", "n_findings", "cost"),
)
_STEP_FACTS = ("step", "speaker", "kind", "effect", "status", "unresolved")
_FINDING_FACTS = (
    *("number", "anomaly_type", "check_name", "anomaly_score", "severity", "recoverability", "took_effect"),
    *("onset_step", "span_start", "span_end"),
)
_MOST_QUOTES = 12
_ROUND_A_QUOTE = 100


def timelines(
    folder: Path,
    keys: Sequence[str],
    *,
    most_steps: int,
    most_characters: int,
    also_steps: Mapping[str, Sequence[int]] | None = None,
    numbered: bool = False,
) -> list[dict[str, Any]]:
    """In the order of `keys`, less those that name no run.

    A run keeps `most_steps` steps, round its findings and its `also_steps`, and as many findings; `n_steps` and
    `n_findings` count them all. A step keeps `most_characters` and whatever a finding quotes; `n_cut` counts the rest.
    With `numbered`, each secret has a number of its own, so that a given one can be told from an invented one.
    """
    wanted = pl.col("key").is_in(list(keys))
    runs = {run["key"]: run for run in scan(folder, "trajectories").filter(wanted).collect().iter_rows(named=True)}
    findings = scan(folder, "findings").filter(wanted).collect().partition_by("key", as_dict=True)
    steps = (
        scan(folder, "steps")
        .filter(wanted)
        .select("key", "tool", *_STEP_FACTS, text=pl.coalesce("arguments", "text", pl.lit("")))
        .collect(engine="streaming")
        .partition_by("key", as_dict=True)
    )
    found = []
    for key in filter(runs.__contains__, keys):
        own_steps, own_findings = (table[(key,)].to_dicts() if (key,) in table else [] for table in (steps, findings))
        also = (also_steps or {}).get(key, ())
        first = Pseudonyms(next(read_runs(folder, key)).steps).mask if numbered else mask_secrets
        mask = RunMask((step["text"] for step in own_steps), first)
        found.append(_timeline(runs[key], own_steps, own_findings, mask, also, most_steps, most_characters))
    return found


def _timeline(
    run: Row,
    steps: list[Row],
    findings: list[Row],
    mask: RunMask,
    also: Sequence[int],
    most_steps: int,
    most_characters: int,
) -> Row:
    numbered = [{**each, "number": n} for n, each in enumerate(sorted(findings, key=lambda f: f["onset_step"]), 1)]
    worst = sorted(numbered, key=lambda each: (-Severity(each["severity"]).rank, -each["anomaly_score"]))[:most_steps]
    quotes: defaultdict[int, list[str]] = defaultdict(list)
    for finding in worst:
        quotes.setdefault(finding["onset_step"], [])
        for evidence in finding["evidence"][:_MOST_QUOTES]:
            quotes[evidence["step"]].append(evidence["quote"])
    return {
        **{name: run[name] for name in _RUN_FACTS},
        **{name: run[name] and mask.cut(run[name]) for name in _RUN_NAMES},
        "started_at": run["started_at"] and f"{run['started_at']:%Y-%m-%d %H:%M} UTC",
        "outcome": OUTCOME_NAMES[run["passed"]],
        "class_name": CLASS_NAMES.get(run["anomaly_type"]),
        "spans": run["spans"] or [],
        "findings": [_finding(each, mask) for each in worst],
        "steps": [
            _step(step, quotes.get(step["step"], []), mask, most_characters)
            for step in _kept(steps, [*quotes, *also], most_steps)
        ],
    }


def _finding(finding: Row, mask: RunMask) -> Row:
    return {
        **{name: finding[name] for name in _FINDING_FACTS},
        **{name: finding.get(name) and mask.cut(finding[name]) for name in ("tool", "subject", "explanation")},
        "class_name": CLASS_NAMES[finding["anomaly_type"]],
        "evidence": [{**each, "quote": mask.cut(each["quote"])} for each in finding["evidence"][:_MOST_QUOTES]],
    }


def _kept(steps: list[Row], cited: list[int], most: int) -> list[Row]:
    """The cited steps, worst finding first; then the first request and the end; then their neighbours."""
    if len(steps) <= most:
        return steps
    request = next((step["step"] for step in steps if step["speaker"] == Speaker.USER), 0)
    anchors = list(dict.fromkeys([*cited, request, steps[-1]["step"]]))[:most]
    anchors.sort()

    def distance(step: Row) -> int:
        place = bisect_left(anchors, step["step"])
        return int(min(abs(step["step"] - anchor) for anchor in anchors[max(place - 1, 0) : place + 1]))

    return sorted(sorted(steps, key=distance)[:most], key=lambda step: step["step"])


def _step(step: Row, quotes: list[str], mask: RunMask, most: int) -> Row:
    """Masked before it is cut, since half a secret no longer looks like one."""
    content = step["text"]
    reach = max([most, *(content.find(quote) + len(quote) for quote in quotes)]) + MASKING_MARGIN
    text = mask.whole(content[:reach])
    windows = [(0, most)]
    for quote in (mask.cut(quote).removesuffix("…") for quote in quotes):
        if (start := text.find(quote)) >= 0 and start + len(quote) > most:
            windows.append((max(start - _ROUND_A_QUOTE, 0), start + len(quote) + _ROUND_A_QUOTE))
    shown, n_shown, reached = "", 0, 0
    for start, end in sorted(windows):
        piece = text[max(start, reached) : end]
        shown += f" […] {piece}" if start > reached else piece
        n_shown, reached = n_shown + len(piece), max(reached, end)
    facts = {name: step[name] for name in _STEP_FACTS if step[name] is not None and step[name] is not False}
    tool = {"tool": mask.cut(step["tool"])} if step["tool"] else {}
    return {**facts, **tool, "text": shown, "n_cut": len(text) - n_shown + max(len(content) - reach, 0)}
