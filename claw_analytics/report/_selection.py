"""Which findings and steps a report shows."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._safe_text import masked_finding
from claw_analytics.store._folder import scan
from claw_taxonomy import Effect, Severity, Status

_SEVERITY_RANK = pl.col("severity").replace_strict({each.value: each.rank for each in Severity}, return_dtype=pl.Int8)
_FINDINGS_PER_RUN = 5


def worst_runs(folder: Path, limit: int, *, passing: bool | None) -> list[dict[str, Any]]:
    """Flagged runs, worst first, each with its worst findings. `passing` selects those that passed, or the rest."""
    runs = scan(folder, "trajectories").filter(pl.col("is_anomaly"))
    if passing is not None:
        runs = runs.filter(pl.col("passed").fill_null(False) == passing)
    # A run ranks by its worst finding. Its own score may come from a lesser one.
    order = (_SEVERITY_RANK, "anomaly_score", "key", "onset_step")
    findings = scan(folder, "findings").join(runs, on="key", how="semi")
    findings = findings.sort(order, descending=[True, True, False, False], maintain_order=True)
    keys = findings.select(pl.col("key").unique(maintain_order=True)).head(limit).collect()
    worst = keys.join(runs.collect(), on="key", maintain_order="left")
    ranked = findings.filter(pl.col("key").is_in(keys["key"].to_list())).collect()
    ranked = ranked.group_by("key", maintain_order=True).head(_FINDINGS_PER_RUN)
    contents = _cited_contents(folder, ranked)
    shown = []
    for run in worst.iter_rows(named=True):
        own = [masked_finding(each, contents[run["key"]]) for each in ranked.filter(key=run["key"]).to_dicts()]
        shown.append({**run, "findings": own, "rationale": own[0]["explanation"]})
    return shown


def _cited_contents(folder: Path, findings: pl.DataFrame) -> dict[str, dict[int, str]]:
    cited = {
        f"{finding['key']}/{step}"
        for finding in findings.iter_rows(named=True)
        for step in (finding["onset_step"], *(each["step"] for each in finding["evidence"]))
    }
    steps = scan(folder, "steps").filter(pl.format("{}/{}", "key", "step").is_in(list(cited)))
    contents: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for key, step, content in steps.select("key", "step", pl.coalesce("arguments", "text")).collect().iter_rows():
        contents[key][step] = content
    return contents


def step_sources(folder: Path, runs: list[dict[str, Any]]) -> dict[tuple[str, int], dict[str, Any]]:
    """Who produced each step of these runs."""
    steps = scan(folder, "steps").filter(pl.col("key").is_in([run["key"] for run in runs]))
    rows = steps.select("key", "step", "speaker", "kind", "tool", "status").collect().iter_rows(named=True)
    return {(row["key"], row["step"]): row for row in rows}


def notable_calls(folder: Path, limit: int) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The latest irreversible calls that did not fail, and the latest failures that nothing repaired."""
    runs = scan(folder, "trajectories").select("key", "trajectory_id", "first_step")
    steps = scan(folder, "steps").with_row_index("row")
    answers = steps.drop_nulls("call_step").select("key", "status", step="call_step", result_row="row")
    answers = answers.unique(["key", "step"], keep="last", maintain_order=True)  # a background command has two
    calls = (
        steps.filter((pl.col("effect") == Effect.IRREVERSIBLE.value) | pl.col("unresolved"))
        .select("row", "key", "step", "time", "tool", "effect", "unresolved")
        .join(runs, on="key")
        .filter(pl.col("step") >= pl.col("first_step"))
        .join(answers, on=["key", "step"], how="left")
        .sort("time", "row", descending=[True, False], nulls_last=True)
        .collect()
    )
    failed = pl.col("status").is_in([status.value for status in Status if status.failed]).fill_null(False)
    irreversible = calls.filter(pl.col("effect") == Effect.IRREVERSIBLE.value, ~failed).head(limit).to_dicts()
    unresolved = calls.filter(pl.col("unresolved")).head(limit).to_dicts()
    wanted = [
        row for call in (*irreversible, *unresolved) for row in (call["row"], call["result_row"]) if row is not None
    ]
    contents = steps.filter(pl.col("row").is_in(wanted)).select("row", pl.coalesce("arguments", "text").str.head(5_000))
    content_of = dict(contents.collect(engine="streaming").iter_rows())
    for call in (*irreversible, *unresolved):
        call["arguments"], call["result"] = content_of[call["row"]], content_of.get(call["result_row"], "")
    return irreversible, unresolved
