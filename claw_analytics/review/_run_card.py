"""One run and its verdict so far, as the review page needs them."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._safe_text import one_line, shown
from claw_analytics.report._timeline import timelines
from claw_analytics.review._review import Review
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_taxonomy import InputError, Kind, Speaker

_STEP_LENGTH, _WHOLE_STEP_LENGTH = 8_000, 10_000_000


def run_card(folder: Path, run: Row, review: Review | None, *, whole: bool) -> dict[str, Any]:
    # Every step, since a cut is made round the findings and would show where they are.
    length = _WHOLE_STEP_LENGTH if whole else _STEP_LENGTH
    if not (found := timelines(folder, [run["key"]], most_steps=run["n_steps"], most_characters=length, numbered=True)):
        raise InputError("the report no longer holds this run")
    own_steps = (
        scan(folder, "steps")
        .filter(pl.col("message_index").is_not_null(), key=run["key"], speaker=Speaker.AGENT.value)
        .select("step", "message_index", "kind")
        .collect()
    )
    timeline: Row = json.loads(found[0].json())
    return timeline | {"agent_steps": own_steps["step"].to_list(), "review": review and _verdict(review, own_steps)}


def _verdict(review: Review, own_steps: pl.DataFrame) -> dict[str, Any]:
    in_onset = [row for row in own_steps.iter_rows(named=True) if row["message_index"] == review.onset]
    chosen = (review.model_extra or {}).get("onset_step")
    onset = min(in_onset, key=lambda row: (row["step"] != chosen, row["kind"] != Kind.TOOL_CALL), default=None)
    return {
        **review.model_dump(include={"is_anomaly", "anomaly_type", "severity", "model_labelled"}),
        "onset_step": onset and onset["step"],
        "labelled_by": one_line(review.labelled_by, 200),
        # A person's note comes back as it was typed, or changing the verdict would change the note.
        "note": shown(review.rationale) if review.model_labelled else review.rationale,
    }
