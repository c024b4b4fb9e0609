import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import claw_analytics as ca
from claw_analytics.cli import _detectors, _options
from claw_analytics.remote._url import shown

_INTERRUPTED = 130


def label(
    paths: _options.PathsOrUrls,
    model: Annotated[str, Option(metavar="NAME", help="The model, as the server names it.")],
    base_url: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible server.  [default: OPENAI_BASE_URL, or OpenAI]")
    ] = None,
    out: _options.OutOrUrl = _options.DEFAULT_OUT,
    one_call: Annotated[bool, Option("--one-call", help="Ask for the whole label at once, with no review.")] = False,
    estimate: Annotated[bool, Option("--estimate", help="Say what the job would take, and send nothing.")] = False,
    budget: _detectors.Budget = None,
    concurrency: Annotated[int, Option(metavar="N", help="Requests at a time.")] = 8,
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for a reply.")] = 180,
    retries: Annotated[int, Option(metavar="N", help="Further tries after a rate limit or a server's failure.")] = 6,
    window: Annotated[int, Option(metavar="CHARACTERS", help="How much of a run is shown at once.")] = 40_000,
    max_windows: Annotated[int, Option(metavar="N", help="The most windows for one run.")] = 8,
    max_tokens: Annotated[int, Option(metavar="TOKENS", help="The longest reply, reasoning included.")] = 4096,
    cache: Annotated[
        Path | None, Option(metavar="DIR", help="Where replies are kept.  [default: ~/.cache/claw-analytics]")
    ] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither use nor keep replies.")] = False,
    format: _options.Format = None,
    outcomes: _options.OutcomesOrUrl = None,
    pass_threshold: _options.PassThreshold = None,
    config: _options.ConfigFile = None,
    cluster: _options.Cluster = None,
    as_json: _options.AsJson = False,
) -> None:
    """Have a language model label the runs; write a report folder with labels.jsonl. The key is OPENAI_API_KEY."""
    from claw_analytics.report._labelling import estimate_lines

    if cache and no_cache:
        raise ca.InputError("give --cache or --no-cache, not both")
    judge = ca.Judge(
        model,
        base_url=base_url,
        budget=budget,
        one_call=one_call,
        concurrency=concurrency,
        timeout=timeout,
        retries=retries,
        window=window,
        max_windows=max_windows,
        max_tokens=max_tokens,
        cache=cache or not no_cache,
    )
    job: dict[str, Any] = {"model": judge, "format": format, "config": config, "progress": True}
    if estimate:
        figures = ca.estimate_labelling(paths, **job)
        print(json.dumps(figures, indent=2) if as_json else "\n".join(estimate_lines(figures)))
        return
    try:
        audit = ca.label(paths, out=out, outcomes=outcomes, pass_threshold=pass_threshold, cluster=cluster, **job)
    except KeyboardInterrupt:
        kept = "The replies so far are in the cache: run the same command to resume."
        print("\nStopped.", "With --no-cache nothing was kept." if no_cache else kept, file=sys.stderr)
        raise Exit(_INTERRUPTED) from None
    _print(out, audit, as_json)


def _print(out: str, audit: "ca.Audit", as_json: bool) -> None:
    from claw_analytics.report._labelling import tier_lines
    from claw_analytics.report._safe_text import printable
    from claw_analytics.report._terminal import new_console, print_summary
    from claw_analytics.supervision._labelling import LABELS

    if as_json:
        print(json.dumps(audit.summary, indent=2))
    else:
        print_summary(new_console(), audit.path, audit.summary, out)
        print("", *tier_lines(audit.summary["labels"]), f"Labels: {printable(shown(out, LABELS))}", sep="\n")
