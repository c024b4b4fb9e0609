"""The worst findings and runs of a report."""

from pathlib import Path

import polars as pl

from claw_analytics.report._run_mask import masks_of
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_taxonomy import Severity

SEVERITY_RANK = pl.col("severity").replace_strict({each.value: each.rank for each in Severity}, return_dtype=pl.Int8)
_FINDINGS_PER_RUN = 5
_WIDENING = 16


def worst_first(findings: pl.LazyFrame) -> pl.LazyFrame:
    order = (SEVERITY_RANK, "anomaly_score", "key", "onset_step")
    return findings.sort(order, descending=[True, True, False, False], nulls_last=True, maintain_order=True)


def worst_keys(findings: pl.LazyFrame, limit: int) -> list[str]:
    """A run ranks by its worst finding. Its own score may come from a lesser one."""
    ranked = findings.select("key", "anomaly_score", rank=SEVERITY_RANK).sort(
        "rank", "anomaly_score", "key", descending=[True, True, False], nulls_last=True
    )
    n_read = limit
    while True:  # the top findings may all be of a few runs
        n_read *= _WIDENING
        top = ranked.head(n_read).collect(engine="streaming")["key"]
        if top.n_unique() >= limit or top.len() < n_read:
            return top.unique(maintain_order=True).head(limit).to_list()


def worst_runs(folder: Path, limit: int, *, passing: bool | None) -> list[Row]:
    """Flagged runs, worst first, each with its worst findings. `passing` selects those that passed, or the rest."""
    runs, findings = scan(folder, "trajectories"), scan(folder, "findings")
    flagged = runs.filter(pl.col("is_anomaly"))
    if passing is not None:
        flagged = flagged.filter(pl.col("passed").fill_null(False) == passing)
    if not (keys := worst_keys(findings.join(flagged.select("key"), on="key", how="semi"), limit)):
        return []
    wanted = pl.col("key").is_in(keys)
    worst, ranked = pl.collect_all([runs.filter(wanted), worst_first(findings.filter(wanted))], engine="streaming")
    shown = []
    for key, mask in masks_of(folder, keys).items():
        own = list(map(mask.finding, ranked.filter(key=key).head(_FINDINGS_PER_RUN).to_dicts()))
        shown.append({**worst.filter(key=key).row(0, named=True), "findings": own, "rationale": own[0]["explanation"]})
    return shown
