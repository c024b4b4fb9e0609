import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _options

_Labels = Annotated[Path, Option(metavar="FILE", help="JSONL, JSON or CSV with `id` and `is_anomaly`.")]


def evaluate(
    paths: _options.Paths,
    labels: _Labels,
    detector: Annotated[
        str | None, Option(metavar="NAME_OR_FOLDER", help="`default`, or a folder made by `train`.")
    ] = None,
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

    evaluation = ca.evaluate(
        paths,
        labels=labels,
        detector=detector,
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
    labels: _Labels,
    out: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    base: Annotated[
        str, Option(metavar="NAME_OR_FOLDER", help="The detector to adapt; `none` trains a new one.")
    ] = "default",
    note: Annotated[str, Option(metavar="TEXT", help="For the card, such as who made the labels.")] = "",
    format: _options.Format = None,
    split: _options.Split = None,
    config: _options.ConfigFile = None,
    as_json: _options.AsJson = False,
) -> None:
    """Adapt the detector to labelled runs."""
    from claw_analytics.report._safe_text import printable
    from claw_analytics.report._scores import print_training
    from claw_analytics.report._terminal import new_console
    from claw_analytics.supervision._card import CARD_RATES

    start = None if base.lower() == "none" else base
    facts = ca.train(
        paths, labels=labels, out=out, base=start, note=note, format=format, split=split, config=config, progress=True
    )
    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        print_training(new_console(), facts, CARD_RATES)
        folder = "./default" if str(out) == "default" else printable(shlex.quote(str(out)))
        print(f"Written to {folder}" if facts["is_poor"] else f"Use it: claw-analyze PATH --detector {folder}")
