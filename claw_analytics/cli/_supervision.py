import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _detectors, _options

_Labels = Annotated[
    Path | None,
    Option(
        metavar="FILE_OR_FOLDER",
        help="JSONL, JSON or CSV with `id` and `is_anomaly`; or a pool, a report folder or OpenClawBench's release. "
        "By default PATH's own.",
    ),
]


def evaluate(
    paths: _options.Paths,
    labels: _Labels = None,
    detector: Annotated[str | None, Option(metavar="NAME_OR_FOLDER", help=_detectors.HELP)] = None,
    model: _detectors.Model = None,
    base_url: _detectors.BaseUrl = None,
    cascade: _detectors.Cascade = False,
    budget: _detectors.Budget = None,
    settings: _detectors.Settings = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Score another detector's verdicts, saved as a label file.")
    ] = None,
    format: _options.Format = None,
    split: _options.Split = None,
    errors: Annotated[bool, Option("--errors", help="List the misses and false alarms.")] = False,
    outcomes: _options.Outcomes = None,
    pass_threshold: _options.PassThreshold = None,
    config: _options.ConfigFile = None,
    as_json: _options.AsJson = False,
) -> None:
    """Score a detector against labelled runs."""
    from claw_analytics.report._safe_text import masked
    from claw_analytics.report._scores import print_errors, print_evaluation
    from claw_analytics.report._terminal import new_console
    from claw_analytics.supervision._label_sources import own_labels

    if labels is None:
        labels, split = own_labels(paths, split, "test")
    judging = _detectors.chosen("default" if detector is None else detector, model, base_url, cascade, budget, settings)
    evaluation = ca.evaluate(
        paths,
        labels=labels,
        detector=None if detector is None else judging,
        predictions=predictions,
        format=format,
        split=split,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        config=config,
        progress=True,
    )
    listed = {"errors": evaluation.errors.to_dicts()} if errors else {}
    if as_json:
        print(json.dumps(masked({**evaluation.summary, **listed}), indent=2))
    else:
        print_evaluation(new_console(), evaluation.summary)
        print_errors(new_console(), listed.get("errors", []))


def train(
    paths: _options.Paths,
    out: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    labels: _Labels = None,
    kind: Annotated[
        str, Option(metavar="evidence|lora", help="Weights for the checks, or a language model.")
    ] = "evidence",
    base: Annotated[
        str,
        Option(
            "--base",
            "--model",
            metavar="NAME_OR_FOLDER",
            help="The detector to adapt, or `none`. For lora: a preset such as gemma-3-1b, or any causal model.",
        ),
    ] = "default",
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="For lora: change the recipe, as in epochs=1.")
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="For the card, such as who made the labels.")] = "",
    format: _options.Format = None,
    split: _options.Split = None,
    config: _options.ConfigFile = None,
    as_json: _options.AsJson = False,
) -> None:
    """Train a detector on labelled runs."""
    from claw_analytics.report._safe_text import printable
    from claw_analytics.report._scores import print_adapter_training, print_training
    from claw_analytics.report._terminal import new_console
    from claw_analytics.supervision._card import CARD_RATES
    from claw_analytics.supervision._label_sources import own_labels

    if labels is None:
        labels, split = own_labels(paths, split, "train")
    start = None if base.lower() == "none" else base
    recipe = _detectors.named_values(settings)
    facts = ca.train(
        paths,
        labels=labels,
        out=out,
        kind=kind,
        recipe=recipe,
        base=start,
        note=note,
        format=format,
        split=split,
        config=config,
        progress=True,
    )
    if not facts:
        return  # under `accelerate launch`, one process speaks for all
    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        (print_adapter_training if facts["kind"] == "lora" else print_training)(new_console(), facts, CARD_RATES)
        folder = "./default" if str(out) == "default" else printable(shlex.quote(str(out)))
        print(f"Written to {folder}" if facts["is_poor"] else f"Use it: claw-analyze PATH --detector {folder}")
