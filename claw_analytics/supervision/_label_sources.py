"""Where labels may be: in a file, a pool, a report folder or OpenClawBench's release, here or on the hub."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from claw_analytics.store._folder import check_report, is_report, scan
from claw_datasets._hub import local_copy
from claw_datasets._labels import ReferenceLabel
from claw_datasets._openclawbench_release import release_files, release_labels
from claw_datasets._pools import is_pool, read_pool_labels
from claw_datasets._references import Reference
from claw_taxonomy import InputError

_VERDICT = "key is_anomaly anomaly_type onset_message severity recoverability confidence quality_tier rationale".split()


def folder_labels(folder: Path, split: str | None) -> list[ReferenceLabel]:
    """`split` only spares reading: the labels of other splits may come too."""
    if is_pool(folder):
        return list(read_pool_labels(folder))
    if is_report(folder):
        return list(_verdicts(folder))
    if release_files(folder):
        return release_labels(folder, split)
    raise InputError(
        f"{folder} holds no labels of its own, as a pool, a report folder or OpenClawBench's release does; "
        "give --labels a label file"
    )


def own_labels(paths: Sequence[Path], split: str | None, usual_split: str) -> tuple[Path, str | None]:
    """The labels and split of a command without --labels. Nobody means to train on a test split by default."""
    folder = local_copy(paths[0].expanduser())
    if not folder.exists():
        raise InputError(f"{folder} does not exist")
    has_splits = is_pool(folder) or bool(release_files(folder))
    if len(paths) > 1 or not (has_splits or is_report(folder)):
        raise InputError("give --labels, unless the only PATH is a pool, a report folder or OpenClawBench's release")
    return paths[0], split or (usual_split if has_splits else None)


def detector_of(report: Path) -> str:
    try:
        return str(json.loads((report / "summary.json").read_bytes())["detector"]["name"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{report / 'summary.json'} is damaged; run the analysis again") from None


def _verdicts(report: Path) -> Iterator[ReferenceLabel]:
    check_report(report)
    findings, runs = scan(report, "findings"), scan(report, "trajectories")
    onsets = findings.group_by("key").agg(onsets=pl.col("onset_message").drop_nulls().unique().sort())
    # Findings cite steps, and labels cite messages.
    evidence = (
        findings.join(runs, on=["key", "onset_step"], how="semi")
        .select("key", "evidence")
        .explode("evidence")
        .unnest("evidence")
        .join(scan(report, "steps").select("key", "step", "message_index"), on=["key", "step"])
        .group_by("key")
        .agg(evidence=pl.col("message_index").drop_nulls().unique().sort())
    )
    rows = runs.select(_VERDICT).join(onsets, on="key", how="left").join(evidence, on="key", how="left")
    credit = {"labelled_by": detector_of(report), "model_labelled": True}
    for row in rows.collect().iter_rows(named=True):
        onset = row["onset_message"]
        others = [each for each in row["onsets"] or () if each != onset]
        yield ReferenceLabel.model_validate(
            {**row, **credit, "run": Reference(row["key"]), "onset": onset, "other_onsets": others}
        )
