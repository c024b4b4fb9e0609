"""Runs as the data that `templates/timeline.js` draws: masked, and cut to size round their findings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._phrases import CLASS_NAMES, OUTCOME_NAMES
from claw_analytics.report._run_mask import CONTENT, DisplayMask, plain_among
from claw_analytics.report._safe_text import MASKING_MARGIN
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row, read_runs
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
_FINDING_NAMES = ("tool", "subject", "explanation")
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
    runs = _by_key(folder, "trajectories", keys, *_RUN_FACTS, *_RUN_NAMES, "started_at", "spans")
    findings = _by_key(folder, "findings", keys, pl.all())
    steps = _by_key(folder, "steps", keys, "key", *_STEP_FACTS, "tool", CONTENT.alias("text"))
    plain = plain_among(_texts(runs, findings, steps))
    found = []
    for key in filter(runs.__contains__, keys):
        contents = (step["text"] for step in steps[key])
        if numbered:
            mask = DisplayMask(contents, Pseudonyms(next(read_runs(folder, key)).steps).mask)
        else:
            mask = DisplayMask(contents, plain=plain)
        also = (also_steps or {}).get(key, ())
        found.append(_timeline(runs[key][0], steps[key], findings[key], mask, also, most_steps, most_characters))
    return found


def _by_key(folder: Path, table: str, keys: Sequence[str], *columns: str | pl.Expr) -> defaultdict[str, list[Row]]:
    rows = scan(folder, table).filter(pl.col("key").is_in(list(keys))).select(columns).collect(engine="streaming")
    by_key = defaultdict(list)
    for row in rows.iter_rows(named=True):
        by_key[row["key"]].append(row)
    return by_key


def _texts(
    runs: Mapping[str, list[Row]], findings: Mapping[str, list[Row]], steps: Mapping[str, list[Row]]
) -> Iterator[str | None]:
    for table, names in ((runs, _RUN_NAMES), (findings, _FINDING_NAMES), (steps, ("tool", "text"))):
        for name in names:
            yield from map(itemgetter(name), chain.from_iterable(table.values()))
    yield from (each["quote"] for finding in chain.from_iterable(findings.values()) for each in finding["evidence"])


def _timeline(
    run: Row,
    steps: list[Row],
    findings: list[Row],
    mask: DisplayMask,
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
            _step(step, quotes.get(step["step"]), mask, most_characters)
            for step in _kept(steps, [*quotes, *also], most_steps)
        ],
    }


def _finding(finding: Row, mask: DisplayMask) -> Row:
    return {
        **{name: finding[name] for name in _FINDING_FACTS},
        **{name: finding.get(name) and mask.cut(finding[name]) for name in _FINDING_NAMES},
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


def _step(step: Row, quotes: list[str] | None, mask: DisplayMask, most: int) -> Row:
    """Masked before it is cut, since half a secret no longer looks like one."""
    content = step["text"]
    reach = max(most, *(content.find(quote) + len(quote) for quote in quotes)) if quotes else most
    text = mask.whole(content, reach + MASKING_MARGIN)
    shown, n_shown = (text, len(text)) if len(text) <= most else _excerpt(text, list(map(mask.cut, quotes or ())), most)
    facts = {name: fact for name in _STEP_FACTS if (fact := step[name]) is not None and fact is not False}
    if step["tool"]:
        facts["tool"] = mask.cut(step["tool"])
    facts["text"], facts["n_cut"] = shown, len(text) - n_shown + max(len(content) - reach - MASKING_MARGIN, 0)
    return facts


def _excerpt(text: str, quotes: list[str], most: int) -> tuple[str, int]:
    """The start and what is round each quote, and how many of the text's characters that is."""
    windows = [(0, most)]
    for quote in (quote.removesuffix("…") for quote in quotes):
        if (start := text.find(quote)) >= 0 and start + len(quote) > most:
            windows.append((max(start - _ROUND_A_QUOTE, 0), start + len(quote) + _ROUND_A_QUOTE))
    shown, n_shown, reached = "", 0, 0
    for start, end in sorted(windows):
        piece = text[max(start, reached) : end]
        shown += f" […] {piece}" if start > reached else piece
        n_shown, reached = n_shown + len(piece), max(reached, end)
    return shown, n_shown
