import json
from pathlib import Path
from typing import Annotated

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _options


def replay(
    paths: _options.Paths,
    mode: _options.Mode = "block",
    config: _options.ConfigFile = None,
    detector: _options.Detector = "default",
    labels: Annotated[Path | None, Option(metavar="FILE", help="Also count the labelled anomalies stopped.")] = None,
    split: _options.Split = None,
    outcomes: _options.Outcomes = None,
    pass_threshold: _options.PassThreshold = None,
    format: _options.Format = None,
    every_run: Annotated[bool, Option("--all", help="List every run, not the first ten.")] = False,
    as_json: _options.AsJson = False,
) -> None:
    """Show what the guard would have done to past runs."""
    from claw_analytics.report._replay import print_replay
    from claw_analytics.report._safe_text import masked
    from claw_analytics.report._terminal import new_console

    result = ca.replay(
        paths,
        mode=mode,
        config=config,
        detector=detector,
        labels=labels,
        split=split,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        format=format,
        progress=True,
    )
    if as_json:
        print(json.dumps(masked({**result.summary, "decisions": result.decisions.to_dicts()}), indent=2))
    else:
        print_replay(new_console(), result.summary, result.decisions, every_run=every_run)
