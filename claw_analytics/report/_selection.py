"""Which findings and steps a report shows."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._run_mask import RunMask, masks_of
from claw_analytics.store._folder import scan
from claw_taxonomy import Effect, Severity, Status

_SEVERITY_RANK = pl.col("severity").replace_strict({each.value: each.rank for each in Severity}, return_dtype=pl.Int8)
_FINDINGS_PER_RUN = 5
_WORST_FIRST = 10
_OF_EACH_GROUP = 5
_MOST_GROUPS = 50
_CALL_LENGTH = 200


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
    masks = masks_of(folder, keys["key"])
    shown = []
    for run in worst.iter_rows(named=True):
        own = [masks[run["key"]].finding(each) for each in ranked.filter(key=run["key"]).to_dicts()]
        shown.append({**run, "findings": own, "rationale": own[0]["explanation"]})
    return shown


def runs_to_embed(folder: Path, findings: pl.DataFrame, also: list[str], limit: int) -> pl.DataFrame:
    """`key`, `n_steps` and `rank` (0 is the worst), in the order in which a page should spend its bytes.

    The worst few of every cause, model, class and tool come early, so that no row of a chart opens an empty list.
    """
    findings = findings.with_columns(weight=_SEVERITY_RANK, score="anomaly_score").pipe(_worst_first)
    runs = (
        scan(folder, "trajectories")
        .filter(pl.col("is_anomaly") | pl.col("key").is_in(also))
        .select("key", "n_steps", "model", "passed", "is_anomaly", "severity", "anomaly_score")
        .collect()
        .join(findings.unique("key", keep="first").select("key", "weight", "score"), on="key", how="left")
        .with_columns(weight=pl.coalesce("weight", _SEVERITY_RANK), score=pl.coalesce("score", "anomaly_score"))
        .pipe(_worst_first)
        .with_row_index("rank")
    )
    flagged = runs.filter("is_anomaly").with_columns(pl.col("passed").fill_null(False))
    findings = findings.join(flagged, on="key", how="semi", maintain_order="left")
    early = pl.concat(
        [
            _places(findings.drop_nulls("cause"), "cause"),
            *(_places(findings, column) for column in ("anomaly_type", "tool")),
            _places(flagged, "model"),
        ]
    )
    keys = [
        *_places(flagged, "passed").filter(pl.col("place") < _WORST_FIRST)["key"],
        *early.filter(pl.col("place") < _OF_EACH_GROUP).sort("place", maintain_order=True)["key"],
        *also,
        *_places(flagged, "passed").sort("place", maintain_order=True).head(limit)["key"],
    ]
    chosen = pl.DataFrame({"key": list(dict.fromkeys(keys))[:limit]}, schema={"key": pl.String})
    return chosen.join(runs.select("key", "n_steps", "rank"), on="key", maintain_order="left")


def _worst_first(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.sort("weight", "score", "key", descending=[True, True, False], nulls_last=True)


def _places(ranked: pl.DataFrame, group: str) -> pl.DataFrame:
    """Each run's place within its group, for the largest groups."""
    members = ranked.unique(["key", group], keep="first", maintain_order=True)
    largest = members.group_by(group, maintain_order=True).len().sort("len", descending=True, maintain_order=True)
    members = members.join(largest.head(_MOST_GROUPS), on=group, how="semi", nulls_equal=True, maintain_order="left")
    return members.select("key", place=pl.int_range(pl.len()).over(group))


def notable_calls(folder: Path, limit: int) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The latest irreversible calls that did not fail, and the latest failures that nothing repaired. Masked."""
    runs = scan(folder, "trajectories").select("key", "first_step")
    steps = scan(folder, "steps")
    answers = steps.drop_nulls("call_step").select("key", "status", step="call_step", result_step="step")
    answers = answers.unique(["key", "step"], keep="last", maintain_order=True)  # a background command has two
    calls = (
        steps.with_row_index("row")
        .filter((pl.col("effect") == Effect.IRREVERSIBLE.value) | pl.col("unresolved"))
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
    wanted = steps.filter(pl.col("key").is_in([call["key"] for call in (*irreversible, *unresolved)]))
    rows = wanted.select("key", "step", pl.coalesce("arguments", "text", pl.lit(""))).collect(engine="streaming")
    contents: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for key, step, content in rows.iter_rows():
        contents[key][step] = content
    masks = {key: RunMask(own.values()) for key, own in contents.items()}
    for call in (*irreversible, *unresolved):
        own, mask = contents[call["key"]], masks[call["key"]]
        texts = {"tool": call["tool"], "arguments": own[call["step"]], "result": own.get(call["result_step"])}
        call.update({name: mask.cut(text or "", _CALL_LENGTH) for name, text in texts.items()})
    return irreversible, unresolved
