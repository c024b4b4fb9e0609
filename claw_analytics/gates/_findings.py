"""Every finding of a report, fit to be passed on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._run_mask import masks_of
from claw_analytics.store._folder import scan
from claw_taxonomy import Severity

_OF_THE_RUN = ("key", "trajectory_id", "source_path", "model", "task_id", "trial", "passed")
_RANK = pl.col("severity").replace_strict({each.value: each.rank for each in Severity}, return_dtype=pl.Int8)


def masked_findings(folder: Path, worst_runs: int | None = None) -> Iterator[dict[str, Any]]:
    """Worst first, with their runs' columns: all, or the worst one of that many runs."""
    ranked = scan(folder, "findings").sort(-_RANK, -pl.col("anomaly_score"), "key", "onset_step", nulls_last=True)
    if worst_runs is not None:
        ranked = ranked.unique("key", keep="first", maintain_order=True).head(worst_runs)
    findings = ranked.join(scan(folder, "trajectories").select(_OF_THE_RUN), on="key", maintain_order="left").collect()
    masks = masks_of(folder, findings["key"])
    for finding in findings.iter_rows(named=True):
        yield masks[finding["key"]].finding(finding)
