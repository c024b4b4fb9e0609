"""`train --kind lora`: labelled runs in, an adapter's folder out."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from claw_analytics.audit._families import Case
from claw_analytics.audit._inputs import Inputs
from claw_analytics.supervision._card import CARD_FILE, LEAST_AUROC, render_adapter_card
from claw_analytics.supervision._matching import labelled_cases, match_labels, one_by_one
from claw_detectors._detector import Subject
from claw_detectors.evidence._training import require_enough
from claw_detectors.ledger._rules import Rules
from claw_detectors.lora._extra import FOR_TRAINING, require
from claw_detectors.lora._manifest import CHECKPOINTS, JOB_FILE, MANIFEST_FILE, Manifest
from claw_detectors.lora._recipe import Recipe
from claw_taxonomy import InputError, Kind, Speaker

_FEW_TO_CALIBRATE = 10


def train_adapter(
    inputs: Callable[[], Inputs],
    labels: Path,
    split: str | None,
    *,
    recipe: Recipe,
    rules: Rules,
    folder: Path,
    note: str,
    progress: bool,
) -> dict[str, Any]:
    require(FOR_TRAINING, "training a LoRA detector")
    _check_folder(folder)
    matches = match_labels(inputs(), labels, split, one_by_one(_requests_of), progress=progress)
    warnings = matches.warnings
    # Runs of one request are one task, even where nothing names it.
    acted = [(each, each.label.group or each.run.task_id or each.digest) for each in matches.labelled if each.digest]
    try:
        require_enough([(each.label, group) for each, group in acted])
    except InputError as error:
        raise InputError(" ".join([f"{error}.", *warnings])) from None

    from claw_detectors.lora._training import Course, Example  # takes seconds to import

    examples = [Example(each.run.key, group, each.label) for each, group in acted]
    course = Course(recipe, examples)
    for each, case in labelled_cases(matches, inputs()):
        if course.wants(each.run.key):
            course.add(each.run.key, Subject(case.ledger(rules), case.first_step))
    if n_idle := len(matches.labelled) - len(examples):
        warnings.append(f"The agent never acted in {n_idle} labelled run(s), which are left out.")
    if n_unclassed := sum(bool(each.label.is_anomaly and not each.label.anomaly_type) for each in examples):
        warnings.append(f"{n_unclassed} anomalous label(s) name no class, and are taught as weak_evidence_commitment.")
    if course.recipe.max_tokens < recipe.max_tokens:
        warnings.append(f"The base reads at most {course.recipe.max_tokens:,} tokens, so that is the window.")

    facts = course.train(folder, progress=progress)
    if facts is None:
        return {}
    validation = facts["validation"]
    if min(validation["n_anomalous"], validation["n"] - validation["n_anomalous"]) < _FEW_TO_CALIBRATE:
        warnings.append(f"Calibration rests on fewer than {_FEW_TO_CALIBRATE} runs of one kind.")
    if is_poor := validation["auroc"] < LEAST_AUROC:
        warnings.append("On held-out groups the adapter is little better than chance.")
    facts = {"kind": "lora", "note": note, "is_poor": is_poor, **facts, "warnings": warnings}
    (folder / CARD_FILE).write_text(render_adapter_card(facts), "utf-8")
    return facts


def _requests_of(case: Case) -> str:
    """A digest of all that the user said. Empty if the agent never acted."""
    steps = case.run.steps
    if not any(step.speaker is Speaker.AGENT and step.kind is not Kind.THINKING for step in steps[case.first_step :]):
        return ""
    said = "\0".join(step.text for step in steps if step.speaker is Speaker.USER)
    return hashlib.blake2b(said.encode(), digest_size=8).hexdigest() if said else case.run.key


def _check_folder(folder: Path) -> None:
    if (folder / MANIFEST_FILE).is_file():
        Manifest.load(folder)  # refuses a newer release's
    elif folder.exists() and not (
        folder.is_dir() and ((folder / CHECKPOINTS / JOB_FILE).is_file() or _is_empty(folder))
    ):
        raise InputError(f"{folder} holds files that are not an adapter's; choose an empty or new folder for --out")


def _is_empty(folder: Path) -> bool:
    """The trainer makes its folder before it writes anything there."""
    return all(path == folder / CHECKPOINTS for path in folder.rglob("*"))
