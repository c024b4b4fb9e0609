import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _detectors, _options


def analyze(
    paths: _options.Paths,
    out: _options.Out = _options.DEFAULT_OUT,
    format: _options.Format = None,
    outcomes: _options.Outcomes = None,
    pass_threshold: _options.PassThreshold = None,
    since: Annotated[str | None, Option(metavar="WHEN", help="Count only from this date, time or age (7d).")] = None,
    detector: _detectors.Name = "default",
    model: _detectors.Model = None,
    base_url: _detectors.BaseUrl = None,
    cascade: _detectors.Cascade = False,
    budget: _detectors.Budget = None,
    settings: _detectors.Settings = None,
    config: _options.ConfigFile = None,
    as_json: _options.AsJson = False,
) -> None:
    """Judge the runs under the paths, and write a report folder."""
    audit = ca.analyze(
        paths,
        out=out,
        format=format,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        since=since,
        detector=_detectors.chosen(detector, model, base_url, cascade, budget, settings),
        config=config,
        progress=True,
    )
    _print(out, audit.summary, as_json)
    if not audit.summary["n_judged"] and (detector == "judge" or base_url):
        raise ca.InputError(f"the model judged no run. The first: {audit.trajectories['rationale'][0]}")


def demo(out: _options.Out = _options.DEFAULT_OUT, as_json: _options.AsJson = False) -> None:
    """Analyse the bundled example traces."""
    from claw_datasets._examples import EXAMPLE_OUTCOMES, EXAMPLE_TRACES

    _print(out, ca.analyze(EXAMPLE_TRACES, out=out, outcomes=EXAMPLE_OUTCOMES).summary, as_json)


def _print(out: Path, summary: dict[str, Any], as_json: bool) -> None:
    from claw_analytics.report._terminal import new_console, print_summary

    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_summary(new_console(), out, summary)
