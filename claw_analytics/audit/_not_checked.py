"""Sentences on what the analysis could not check, each with the number of runs that it holds for."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from claw_analytics.audit._blind_spots import Reason
from claw_analytics.report._phrases import code
from claw_detectors._verdicts import NEVER_ACTED

_NAMES_SHOWN = 5
_OF_THE_TRACE = {
    Reason.NO_RESULT: "Calls have no recorded result ({names}), so a failure there, or a false claim about one, "
    "cannot be seen.",
    Reason.UNRECORDED: "The agent saw content that the trace does not hold, such as an image or output saved "
    "elsewhere, so values and claims that follow it cannot be traced to a source.",
    Reason.HIDDEN_CONTEXT: "The host gave the agent standing notes that the trace does not hold, so names and "
    "settings that may come from them cannot be traced to a source.",
    Reason.NO_REQUEST: "The trace holds no request, so the agent's acts cannot be compared with what it was asked.",
    Reason.NO_SUBAGENT: "Work went to subagents whose runs are not among the inputs, so their calls were not checked.",
}
_OF_THE_CHECKS = {
    Reason.GUESSED_READ: "Tools whose names hold no known verb were taken for reads ({names}), so their calls were "
    "not checked. If one changes something, say so under `[effects]` in `--config`.",
    Reason.UNKNOWN_PROGRAM: "Shell commands ran scripts or programs whose effect is not known ({names}). They were "
    "taken for reads, so what they changed was not checked.",
    Reason.SILENCED: "The configuration silences checks ({names}), so these raised no finding.",
    Reason.LANGUAGE: "The requests do not seem to be in English. Values were traced, but claims and admissions are "
    "recognised by a few common words at best, and the checks on a request's conditions and sources did not run.",
    Reason.TOO_LONG: "A very long reply, script or result was read only in part.",
}


def not_checked(runs: pl.LazyFrame, detector: Mapping[str, Any]) -> list[dict[str, Any]]:
    """What was left out of the figures comes first, and then the rest by the number of runs."""
    unjudged, idle = pl.col("is_anomaly").is_null(), pl.col("rationale").eq_missing(NEVER_ACTED)
    no_outcome = pl.col("passed").is_null() & pl.col("parent_id").is_null()
    left_out = {
        "No outcome is known, so these runs are in neither the pass rate nor the gap. See `--outcomes`.": (no_outcome),
        "The agent never acted, so there was nothing to judge. These runs do not count as clean.": unjudged & idle,
        "The detector gave no verdict; the `rationale` column says why. These runs do not count as clean.": (
            unjudged & ~idle
        ),
        "This report does not record what could not be checked in its runs. Analyse them again to see that.": (
            ~unjudged & pl.col("unchecked").is_null()
        ),
    }
    counts = runs.select(test.sum().alias(text) for text, test in left_out.items()).collect(engine="streaming")
    found = [{"text": text, "n_runs": n} for text, n in counts.row(0, named=True).items() if n]
    texts = _OF_THE_TRACE | (_OF_THE_CHECKS if _uses_the_checks(detector) else {})
    judged = runs.with_row_index("row").filter(~unjudged, pl.col("unchecked").list.len() > 0)
    spots = judged.select("row", "unchecked").explode("unchecked").unnest("unchecked")
    by_name, by_reason = pl.collect_all(
        [
            spots.drop_nulls("name").group_by("reason", "name").len(),
            spots.group_by("reason").agg(pl.col("row").n_unique()),
        ],
        engine="streaming",
    )
    n_runs = dict(by_reason.iter_rows())
    within: list[dict[str, Any]] = [
        {"text": text.format(names=_names(by_name.filter(reason=reason.value), reason)), "n_runs": n_runs[reason.value]}
        for reason, text in texts.items()
        if reason.value in n_runs
    ]
    return found + sorted(within, key=lambda each: -each["n_runs"])


def _uses_the_checks(detector: Mapping[str, Any]) -> bool:
    """A judge or an adapter reads the steps for itself."""
    return detector.get("kind") == "evidence" or any(map(_uses_the_checks, detector.get("stages") or ()))


def _names(counts: pl.DataFrame, reason: Reason) -> str:
    ranked = counts.sort("len", "name", descending=[True, False])["name"]
    shown = ", ".join(map(_silenced if reason is Reason.SILENCED else code, ranked.head(_NAMES_SHOWN)))
    return f"{shown} and {ranked.len() - _NAMES_SHOWN:,} more" if ranked.len() > _NAMES_SHOWN else shown


def _silenced(name: str) -> str:
    tool, _, check = name.rpartition("/")
    return f"{'all' if check == '*' else code(check)} for {code(tool)}"
