"""Every finding of a report, fit to be passed on."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics.report._safe_text import masked_finding
from claw_analytics.store._folder import scan
from claw_detectors._masking import secrets_in
from claw_taxonomy import Severity

_OF_THE_RUN = ("key", "trajectory_id", "source_path", "model", "task_id", "trial", "passed")
_RANK = pl.col("severity").replace_strict({each.value: each.rank for each in Severity}, return_dtype=pl.Int8)
_STEPS_PER_READ = 5_000


def masked_findings(folder: Path, worst_runs: int | None = None) -> Iterator[dict[str, Any]]:
    """Worst first, with their runs' columns: all, or the worst one of that many runs.

    The secrets of the steps that they cite are hidden. Those that show by their shape are left to `shown`.
    """
    ranked = scan(folder, "findings").sort(-_RANK, -pl.col("anomaly_score"), "key", "onset_step", nulls_last=True)
    if worst_runs is not None:
        ranked = ranked.unique("key", keep="first", maintain_order=True).head(worst_runs)
    findings = ranked.join(scan(folder, "trajectories").select(_OF_THE_RUN), on="key", maintain_order="left").collect()
    with_secrets = _cited_steps_with_secrets(folder, findings)
    for finding in findings.iter_rows(named=True):
        yield masked_finding(finding, with_secrets.get(finding["key"], {}))


def _cited_steps_with_secrets(folder: Path, findings: pl.DataFrame) -> dict[str, dict[int, str]]:
    quoted = pl.col("evidence").list.eval(pl.element().struct["step"])
    cited = findings.lazy().select("key", step=pl.concat_list("onset_step", quoted)).explode("step")
    steps = scan(folder, "steps").select("key", "step", pl.coalesce("arguments", "text"))
    contents: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for batch in steps.join(cited, on=["key", "step"], how="semi").collect_batches(chunk_size=_STEPS_PER_READ):
        for key, step, content in batch.iter_rows():
            if content and secrets_in(content):
                contents[key][step] = content
    return contents
