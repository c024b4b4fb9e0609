"""`export`: labelled runs in, a pool's folder out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claw_analytics.audit._inputs import Inputs, StrPath, as_paths
from claw_analytics.report._progress import reading_progress
from claw_analytics.supervision._export_card import render_pool_card
from claw_analytics.supervision._export_masking import plain_name
from claw_analytics.supervision._export_reading import UNNAMED_TASK, Waiting
from claw_analytics.supervision._label_sources import folder_labels
from claw_analytics.supervision._matching import of_split, settings_among
from claw_datasets import _pools
from claw_datasets._hub import is_hub_name, local_copy
from claw_datasets._labels import ReferenceLabel, read_labels
from claw_datasets._pool_choice import Member, Settings, choose
from claw_datasets._pool_rows import PooledRun
from claw_taxonomy import AnomalyType, InputError

_TEST_SHARE = 0.1
_PAPERS_CAP = 6798


def export(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath,
    labels: StrPath | None = None,
    split: str | None = None,
    tier: str = "repaired",
    confidence: str = "low",
    test_share: float | None = None,
    hold_out: str | None = None,
    max_normal: int = _PAPERS_CAP,
    seed: int = 0,
    note: str = "",
    format: str | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Write the labelled runs under `paths` to the folder `out`, as a Hugging Face data set with secrets masked.

    Without `labels`, each path is a folder that holds its own. `tier` and `confidence` are the least that enter.
    The test split is a share of the tasks, by default 0.1, or all runs of the model `hold_out`.
    Returns the facts of the pool's card, and `warnings`.
    """
    share = _TEST_SHARE if test_share is None and hold_out is None else test_share
    settings = Settings(tier.strip().lower(), confidence.strip().lower(), share, hold_out, max_normal, seed)
    [folder] = as_paths(out)
    if is_hub_name(folder):
        raise InputError("--out is a local folder; publish it afterwards with `hf upload`")
    _pools.check_destination(folder)
    traces = list(map(local_copy, as_paths(paths)))
    sources = traces if labels is None else list(map(local_copy, as_paths(labels)))
    if any(path.resolve().is_relative_to(folder.resolve()) for path in (*traces, *sources)):
        raise InputError(f"{folder} is an input, and inputs are never changed; choose another folder for --out")
    inputs = Inputs(traces, leave_out=settings_among([*sources, folder], traces), format=format)
    if labels is None and (file := next((path for path in traces if not path.is_dir()), None)):
        raise InputError(f"give --labels: {file} is not a pool, a report folder or OpenClawBench's release")
    given = [label for source in sources for label in _labels_in(source, split)]

    with reading_progress(progress) as on_progress:
        waiting = Waiting(inputs.cases(on_progress), given)
    candidates, unmatched = waiting.candidates()
    if given and len(unmatched) == len(given):
        raise InputError(f"none of the {len(given)} labels matches one trace: {unmatched[0]}")
    members, dropped = choose(candidates, settings)

    with _pools.replacing(folder) as staging:
        rows = _Rows(waiting, members)
        for side in _pools.SPLITS:
            _pools.write_split(staging, side, (rows.of(each) for each in members if each.split == side))
        facts = {
            "note": " ".join(map(plain_name, note.split("\n"))),
            "settings": {**asdict(settings), "hold_out": hold_out and plain_name(hold_out)},
            "n_runs_read": len(candidates),
            "dropped": dropped,
            **_figures(members, waiting),
        }
        (staging / _pools.CARD).write_text(render_pool_card(facts), "utf-8")
        _pools.write_marker(staging, facts)
    # Warnings name local files, so they stay out of the folder.
    return {**facts, "warnings": _warnings(facts, given, unmatched, inputs, rows.n_astray)}


def _labels_in(source: Path, split: str | None) -> list[ReferenceLabel]:
    return of_split(folder_labels(source, split) if source.is_dir() else read_labels(source), split, source)


class _Rows:
    """Members as they are written: masked, and pointing only at messages that their runs have."""

    def __init__(self, waiting: Waiting, members: Sequence[Member]) -> None:
        self.n_astray = 0
        self._waiting = waiting
        # Masking could make two groups one, or one group two, so a group that needs it is renamed instead.
        groups = ((each.candidate.group, waiting.held[each.candidate.key].mask) for each in members)
        unfit = sorted({group for group, mask in groups if group.startswith(UNNAMED_TASK) or mask.name(group) != group})
        self._renamed = {group: f"[group-{number}]" for number, group in enumerate(unfit, 1)}

    def of(self, member: Member) -> tuple[PooledRun, ReferenceLabel]:
        key, group, label = member.candidate.key, member.candidate.group, member.label
        pooled, mask = self._waiting.pooled(key), self._waiting.held[key].mask
        messages = {step.message_index for step in pooled.run.steps}
        self.n_astray += not label.onsets <= messages
        onsets = label.onsets & messages
        changes = {
            "group": self._renamed.get(group, group),
            "anomaly_type": label.anomaly_type if label.is_anomaly else None,
            "onset": label.onset if label.onset in onsets else None,
            "other_onsets": tuple(each for each in label.other_onsets if each in onsets),
            "evidence": tuple(each for each in label.evidence if each in messages),
            "rationale": mask.prose(label.rationale),
            "labelled_by": label.labelled_by and mask.name(label.labelled_by),
        }
        return pooled, label.model_copy(update=changes)


def _figures(members: Sequence[Member], waiting: Waiting) -> dict[str, Any]:
    held = [waiting.held[each.candidate.key] for each in members]
    sides = {side: [each for each in members if each.split == side] for side in _pools.SPLITS}
    train_tasks, test_tasks = ({each.candidate.group for each in part} for part in sides.values())
    makers = Counter(
        (each.label.labelled_by and its.mask.name(each.label.labelled_by), each.label.model_labelled)
        for each, its in zip(members, held, strict=True)
    )
    return {
        "splits": {side: _split_figures(part) for side, part in sides.items()},
        "n_shared_tasks": len(train_tasks & test_tasks),
        "n_masked_runs": sum(each.has_masks for each in held),
        "labellers": [
            {"labelled_by": name, "model_labelled": is_model, "n_runs": n}
            for (name, is_model), n in makers.most_common()
        ],
        **{
            f"by_{column}": [
                {column: name, "n_runs": n}
                for name, n in Counter(getattr(each.masked, column) for each in held).most_common()
            ]
            for column in ("model", "source")
        },
    }


def _split_figures(members: Sequence[Member]) -> dict[str, Any]:
    classes = Counter(each.label.anomaly_type or "unclassified" for each in members if each.label.is_anomaly)
    return {
        "n_runs": len(members),
        "n_tasks": len({each.candidate.group for each in members}),
        "n_anomalous": classes.total(),
        "by_class": {str(name): classes[name] for name in (*AnomalyType, "unclassified")},
    }


def _warnings(
    facts: dict[str, Any], labels: Sequence[ReferenceLabel], unmatched: Sequence[str], inputs: Inputs, n_astray: int
) -> list[str]:
    warnings = [
        f"The {side} split holds only {'anomalous' if part['n_anomalous'] else 'normal'} runs."
        for side, part in facts["splits"].items()
        if part["n_anomalous"] in (0, part["n_runs"])
    ]
    if len(splits := sorted({label.split for label in labels} - {""})) > 1:
        warnings.append(f"The labels' own splits ({', '.join(splits[:10])}) were mixed; --split takes just one.")
    if unmatched:
        warnings.append(f"{len(unmatched)} of {len(labels)} labels were not used; the first: {unmatched[0]}.")
    if n_astray:
        warnings.append(f"{n_astray} label(s) give an onset that is no message, which was left out.")
    if inputs.problems:
        path, _, message = inputs.problems[0]
        warnings.append(f"{len(inputs.problems)} problem(s) in reading; the first: {path}: {message}")
    return warnings
