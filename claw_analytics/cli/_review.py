import json
import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import claw_analytics as ca
from claw_analytics.cli import _detectors, _options

_INTERRUPTED = 130
_DEFAULT_SIZE = 100


def review(
    folder: Annotated[Path, Argument(metavar="DIR", help="A report folder.")],
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="The page's port.  [default: a free one]")
    ] = None,
    reviewer: Annotated[str | None, Option(metavar="NAME", help="Recorded with each verdict.")] = None,
    precision: Annotated[
        float | None, Option(metavar="FRACTION", help="Say how many reviews would give ± this, such as 0.03.")
    ] = None,
    status: Annotated[bool, Option("--status", help="Print the corrected gap, and exit.")] = False,
    model: Annotated[
        str | None, Option(metavar="NAME", help="No page: this judge labels the random sample, as model-labelled.")
    ] = None,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="The judge's server.  [default: OPENAI_BASE_URL, or OpenAI]")
    ] = None,
    size: Annotated[
        int | None, Option(metavar="N", min=1, help=f"Runs in the judge's sample.  [default: {_DEFAULT_SIZE}]")
    ] = None,
    budget: _detectors.Budget = None,
    as_json: _options.AsJson = False,
) -> None:
    """Confirm, reject or relabel runs on a local page, to correct the gap and to train on."""
    if model is None and (base_url, size, budget) != (None, None, None):
        raise ca.InputError("--base-url, --size and --budget go with --model")
    if status and model is not None:
        raise ca.InputError("give --status or --model, not both")
    has_page = not status and model is None
    if not has_page and (port, reviewer) != (None, None):
        raise ca.InputError("--port and --reviewer are for the page, which --status and --model do not serve")
    if has_page and as_json:
        raise ca.InputError("--json goes with --status or --model")
    if reviewer is not None and not (reviewer.strip() and reviewer.isprintable()):
        raise ca.InputError("--reviewer takes a name")
    audit = ca.Audit(folder)
    gap = audit.corrected_gap(precision)  # first, so that a bad precision or a damaged file stops all work
    if status:
        _print_gap(audit, gap, as_json)
        return

    if not os.access(audit.path, os.W_OK):
        raise ca.InputError(f"{folder} is read-only, so no verdict could be saved; review a copy")
    from claw_analytics.audit._reporting import refresh_reports
    from claw_analytics.store._writing import FolderInUse

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    is_done = True
    if model is None:
        _serve(audit.path, port or 0, reviewer, precision)
    else:
        is_done = _judge(audit, ca.Judge(model, base_url=base_url, budget=budget), size or _DEFAULT_SIZE)
    try:
        refresh_reports(audit.path)
        _say(f"Updated {folder / 'report.html'}")
    except FolderInUse:
        _say(f"The verdicts are saved. Another command is writing to {folder}, so its page was not updated.")
    audit = ca.Audit(folder)  # it may have been analysed again meanwhile
    _print_gap(audit, audit.corrected_gap(precision), as_json)
    if not is_done:
        raise Exit(_INTERRUPTED)


def _serve(folder: Path, port: int, reviewer: str | None, precision: float | None) -> None:
    from claw_analytics.review._reviews import REVIEWS
    from claw_analytics.review._server import serve_reviews

    def announce(url: str) -> None:
        _say(f"Review at {url}\nVerdicts go to {folder / REVIEWS}. Ctrl-C stops, and updates the report.")

    serve_reviews(folder, port=port, reviewer=reviewer, precision=precision, on_listening=announce)


def _judge(audit: "ca.Audit", judge: "ca.Judge", size: int) -> bool:
    """False if it was interrupted."""
    from claw_analytics.report._phrases import costs
    from claw_analytics.review._second_opinion import have_judged

    try:
        have_judged(audit, judge, size, progress=True)
    except KeyboardInterrupt:
        _say("\nStopped. The replies so far are in the cache: run the same command to resume.")
        return False
    facts = judge._facts()
    _say("\n".join(costs(facts)))
    if facts["unresolved"]:
        _say("Those runs count as undecided. Run the command again, or decide them on the page, without --model.")
    return True


def _print_gap(audit: "ca.Audit", gap: dict[str, Any] | None, as_json: bool) -> None:
    from claw_analytics.report._correction import correction_lines
    from claw_analytics.report._phrases import count, headline

    if as_json:
        print(json.dumps(gap, indent=2))
    elif gap is None:
        print("No judged run passed, so there is no gap to correct.")
    else:
        print(headline(audit.summary), *correction_lines({"corrected_gap": gap}), sep="\n")
        # The lines above name only the precisions that lie ahead, and one that was asked for needs an answer.
        asked, *others = gap["reviews_needed"]
        points = f"±{100 * asked['half_width']:g} points"
        if not others and asked["n_reviews"] is None:
            print(f"{points} would take more reviews than can be planned.")
        elif not others and asked["n_reviews"] <= gap["n_reviewed"]:
            print(f"{points} takes about {count(asked['n_reviews'], 'review')}, and the sample has that many.")


def _say(text: str) -> None:
    from claw_analytics.report._safe_text import printable

    print(printable(text), file=sys.stderr, flush=True)
