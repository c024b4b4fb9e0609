"""The calls that the page lists whatever the detector made of them."""

from pathlib import Path

import polars as pl

from claw_analytics.report._run_mask import DisplayMask, RunSecrets, is_plain
from claw_analytics.report._safe_text import MASKING_MARGIN
from claw_analytics.report._stored_steps import StoredSteps
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_taxonomy import Effect, Status

_IRREVERSIBLE = pl.col("effect") == Effect.IRREVERSIBLE.value
_FAILED = pl.col("status").is_in([status.value for status in Status if status.failed]).fill_null(False)
_CALL_LENGTH = 200
_WIDENING = 8


def notable_calls(folder: Path, limit: int) -> tuple[list[Row], list[Row]]:
    """The latest irreversible calls that did not fail, and the latest failures that nothing repaired. Masked."""
    steps = scan(folder, "steps")
    late_starts = scan(folder, "trajectories").filter(pl.col("first_step") > 0).select("key", "first_step")
    calls = (
        steps.with_row_index("row")
        .filter(_IRREVERSIBLE | pl.col("unresolved"))
        .select("row", "key", "step", "time", "tool", "unresolved", irreversible=_IRREVERSIBLE)
        .join(late_starts, on="key", how="left")
        .filter(pl.col("step") >= pl.col("first_step").fill_null(0))
    )
    n_read = limit
    while True:  # whether a call failed is in another step, which is looked up only for the latest calls
        n_read *= _WIDENING
        latest = [_latest(calls.filter("irreversible"), n_read), _latest(calls.filter("unresolved"), limit)]
        tried, failures = _answered(pl.collect_all(latest, engine="streaming"), steps)
        if (done := tried.filter(~_FAILED)).height >= limit or tried.height < n_read:
            break
    irreversible, unresolved = done.head(limit).to_dicts(), failures.to_dicts()
    _add_texts([*irreversible, *unresolved], folder)
    return irreversible, unresolved


def _latest(calls: pl.LazyFrame, limit: int) -> pl.LazyFrame:
    return calls.sort("time", "row", descending=[True, False], nulls_last=True).head(limit)


def _answered(tables: list[pl.DataFrame], steps: pl.LazyFrame) -> list[pl.DataFrame]:
    answers = (
        steps.filter(pl.col("key").is_in(pl.concat(tables)["key"].implode()), pl.col("call_step").is_not_null())
        .select("key", "status", step="call_step", result_step="step")
        .collect(engine="streaming")
        .unique(["key", "step"], keep="last", maintain_order=True)  # a background command has two
    )
    return [calls.join(answers, on=["key", "step"], how="left", maintain_order="left") for calls in tables]


def _add_texts(calls: list[Row], folder: Path) -> None:
    if not calls:
        return
    stored, secrets = StoredSteps(folder, {call["key"] for call in calls}), RunSecrets()
    contents: dict[tuple[str, int], str] = {}
    numbers = {call[name] for call in calls for name in ("step", "result_step")} - {None}
    start = pl.col("text").str.head(_CALL_LENGTH + MASKING_MARGIN)
    for steps in stored.frames():
        secrets.find_in(steps.filter(~is_plain(pl.col("text"))))
        wanted = steps.filter(pl.col("step").is_in(numbers)).select("key", "step", start)
        contents |= {(key, step): text for key, step, text in wanted.iter_rows()}
    for call in calls:
        key, mask = call["key"], DisplayMask(secrets[call["key"]])
        texts = {
            "tool": call["tool"],
            "arguments": contents[key, call["step"]],
            "result": contents.get((key, call["result_step"])),
        }
        call.update({name: mask.cut(text or "", _CALL_LENGTH) for name, text in texts.items()})
