"""Trains a detector on labelled runs, and writes its folder."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from claw_analytics.audit._config import Config, rules_from
from claw_analytics.audit._families import Case
from claw_analytics.audit._inputs import Inputs, StrPath, as_paths
from claw_analytics.supervision._card import CARD_FILE, LEAST_AUROC, render_card
from claw_analytics.supervision._lora import train_adapter
from claw_analytics.supervision._matching import match_labels, one_by_one, settings_among
from claw_detectors._metrics import Agreement, Pair
from claw_detectors.evidence._detector import EvidenceDetector
from claw_detectors.evidence._guard_model import GUARD_PRIOR, GuardModel
from claw_detectors.evidence._model import MODEL_FILE, Model, model_folder
from claw_detectors.evidence._prior import PRIOR
from claw_detectors.evidence._training import (
    DeficitRows,
    Example,
    deficit_rows,
    held_out_models,
    require_enough,
    train_guard,
    train_model,
)
from claw_detectors.ledger._rules import Rules
from claw_detectors.lora._recipe import recipe_for
from claw_taxonomy import InputError, Label

_F1_LOST = 0.02


def train(
    paths: StrPath | Iterable[StrPath],
    *,
    labels: StrPath,
    out: StrPath,
    kind: str = "evidence",
    base: StrPath | None = "default",
    recipe: Mapping[str, Any] | None = None,
    format: str | None = None,
    split: str | None = None,
    config: Config | StrPath | None = None,
    note: str = "",
    progress: bool = False,
) -> dict[str, Any]:
    """Adapt the detector `base` to the labels, or with `base=None` train a new one, and write it to the folder `out`.

    With `kind="lora"`, `base` is a preset or a causal language model, and `recipe` changes the training's settings.
    Returns the facts of the model's card, among them figures on runs that were held out.
    """
    traces = as_paths(paths)
    folder, label_file = as_paths([out, labels])
    kind, rules = kind.strip().lower(), rules_from(config)
    if kind not in ("evidence", "lora") or (recipe and kind != "lora"):
        raise InputError("the kind is `evidence` or `lora`, and only `lora` takes a recipe")
    if file := next((parent for parent in folder.parents if parent.is_file()), None):
        raise InputError(f"{folder} cannot be made, since {file} is a file")
    settings = [label_file, *as_paths([config] if config and not isinstance(config, Config) else [])]
    inputs = partial(Inputs, traces, leave_out=settings_among([*settings, folder], traces), format=format)
    if kind == "lora":
        if base is None:
            raise InputError("an adapter needs a base: name a preset or a model, or leave the default")
        chosen = recipe_for(None if base == "default" else str(base), recipe or {})
        return train_adapter(
            inputs, label_file, split, recipe=chosen, rules=rules, folder=folder, note=note, progress=progress
        )
    _check_folder(folder)
    start = EvidenceDetector(PRIOR, "the taxonomy's weights") if base is None else EvidenceDetector.load(base)
    matches = match_labels(
        inputs(), label_file, split, one_by_one(lambda case: _rows_of(case, rules)), progress=progress
    )
    usable = [(each, *each.digest) for each in matches.labelled if each.digest is not None]
    examples = [Example.of(each.run.key, each.group, each.label, rows) for each, rows, _ in usable]
    if len(examples) < len(matches.labelled):
        matches.warnings.append(
            f"The detector failed on {len(matches.labelled) - len(examples)} run(s), left out here."
        )
    if rules.checks:
        matches.warnings.append("Your own checks are not trained and are not in these figures; `evaluate` counts them.")
    try:
        require_enough([(each.label, each.group) for each in examples])
    except InputError as error:
        raise InputError(" ".join([f"{error}.", *matches.warnings])) from None

    model = train_model(examples, start.model)
    live_examples = [Example.of(each.run.key, each.group, each.label, rows) for each, _, rows in usable]
    guard = train_guard(live_examples, _guard_to_start_from(base))
    seen = set(start.model.trained_on.split())
    if n_seen := sum(Model.mark(each.key) in seen for each in examples):
        matches.warnings.append(f"{start.name} was trained on {n_seen} of these runs, so both figures are too good.")
    before, after = (
        _score(examples, [start.model] * len(examples)),
        _score(examples, held_out_models(examples, start.model)),
    )
    if is_poor := (after["f1"] < before["f1"] - _F1_LOST or after["auroc"] < LEAST_AUROC):
        matches.warnings.append(
            "On held-out groups the trained model is worse than its base, or little better than chance. "
            "Check the labels with `evaluate --errors` before using it."
        )
    facts = {
        "kind": kind,
        "note": note,
        "is_poor": is_poor,
        "base": start.name,
        "threshold": model.threshold,
        "guard_thresholds": {"warn": guard.threshold, "block": guard.block_threshold},
        "n_beyond_the_checks": sum(bool(each.label.is_anomaly) and not each.deficits for each in examples),
        "before": before,
        "after": after,
        "warnings": matches.warnings,
    }
    folder.mkdir(parents=True, exist_ok=True)
    files = {MODEL_FILE: model.to_json(), guard.file_name: guard.to_json(), CARD_FILE: render_card(facts)}
    for name, text in files.items():
        draft = folder / f".{name}.{os.getpid()}"
        draft.write_text(text, "utf-8")
        draft.replace(folder / name)
    return facts


def _guard_to_start_from(base: StrPath | None) -> GuardModel:
    if base is None:
        return GUARD_PRIOR
    return GuardModel.named(base if (model_folder(base) / GuardModel.file_name).exists() else "default")


def _rows_of(case: Case, rules: Rules) -> tuple[DeficitRows, DeficitRows] | None:
    """With hindsight and without."""
    try:
        return deficit_rows(case.ledger(rules)), deficit_rows(case.live_ledger(rules))
    except InputError:
        raise
    except Exception:
        return None


def _check_folder(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / MODEL_FILE).is_file():
        raise InputError(f"{folder} holds files that are not a model's; choose an empty or new folder for --out")
    Model.load(folder)  # refuses another program's model.json, and a newer release's


def _score(examples: Sequence[Example], models: Sequence[Model]) -> dict[str, Any]:
    pairs = []
    for example, model in zip(examples, models, strict=True):
        score = example.score(model)
        pairs.append(
            Pair(example.label, Label(is_anomaly=score >= model.threshold, anomaly_score=score), example.group)
        )
    return Agreement(pairs).summary()
