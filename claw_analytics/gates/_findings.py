"""Every finding of a report, fit to be passed on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._run_mask import masks_of
from claw_analytics.report._worst import worst_first, worst_keys
from claw_analytics.store._folder import scan

_OF_THE_RUN = ("key", "trajectory_id", "source_path", "model", "task_id", "trial", "passed")


def masked_findings(folder: Path, worst_runs: int | None = None) -> Iterator[dict[str, Any]]:
    """Worst first, with their runs' columns: all, or the worst one of that many runs."""
    ranked, runs = scan(folder, "findings"), scan(folder, "trajectories").select(_OF_THE_RUN)
    if worst_runs is None:
        ranked = worst_first(ranked)
    else:
        wanted = pl.col("key").is_in(worst_keys(ranked, worst_runs))
        ranked = worst_first(ranked.filter(wanted)).unique("key", keep="first", maintain_order=True)
        runs = runs.filter(wanted)
    findings = ranked.join(runs, on="key", maintain_order="left").collect(engine="streaming")
    masks = masks_of(folder, findings["key"])
    for finding in findings.iter_rows(named=True):
        yield masks[finding["key"]].finding(finding)
