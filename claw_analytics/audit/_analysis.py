"""`analyze`: from a user's arguments to a run of the pipeline."""

import math
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._config import Config, rules_from
from claw_analytics.audit._inputs import Inputs, StrPath, as_places
from claw_analytics.audit._outcomes import OutcomeFile
from claw_analytics.audit._since import parse_since
from claw_analytics.pipeline._plan import Judging, Plan
from claw_analytics.pipeline._report import report_on, update_report
from claw_analytics.remote._reading import fetched
from claw_analytics.remote._url import on_this_machine, shown, url_shown
from claw_analytics.remote._writing import published
from claw_detectors._choice import DetectorLike, load_detector
from claw_taxonomy import InputError


def analyze(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    format: str | None = None,
    outcomes: StrPath | None = None,
    pass_threshold: float | None = None,
    since: str | date | None = None,
    detector: DetectorLike = "default",
    config: Config | StrPath | None = None,
    processes: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> Audit:
    """Read the traces under `paths`, judge each run, and write the report folder `out`.

    Without `out` the folder is a temporary one that lasts as long as the returned audit. With it, a later call reads
    only the files that have changed. The work is shared among `processes`, by default one for each core, or among the
    workers of the Dask scheduler at the address `cluster`.
    Raises InputError when the job cannot be done; what was merely skipped is in `Audit.problems`.
    """
    return write_report(
        paths,
        Judging(load_detector(detector), progress),
        out=out,
        format=format,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        since=since,
        config=config,
        processes=processes,
        cluster=cluster,
    )


def write_report(
    paths: StrPath | Iterable[StrPath],
    judging: Judging,
    *,
    out: StrPath | None,
    format: str | None,
    outcomes: StrPath | None,
    pass_threshold: float | None,
    since: str | date | None,
    config: Config | StrPath | None,
    processes: int | None,
    cluster: str | None,
) -> Audit:
    if pass_threshold is not None and not math.isfinite(pass_threshold):
        raise InputError("the pass threshold must be a number")
    start = None if since is None else parse_since(since)
    rules = rules_from(config)
    places = as_places(paths)
    if out is not None and _identity(out) in map(_identity, places):
        raise InputError(f"{shown(out)} is an input, and inputs are never changed; choose another folder for --out")
    with fetched([*places, outcomes], progress=judging.shows_reading) as found:
        settings = [found.path(path) for path in (outcomes, config) if path and not isinstance(path, Config)]
        inputs = Inputs(list(map(found.path, places)), leave_out=settings, format=format)
        inputs.problems += found.problems
        outcome_file = OutcomeFile(settings[0], inputs.problems) if outcomes else None
        plan = Plan(judging, rules, start, outcome_file, pass_threshold, processes, cluster, found.shown)
        if out is None:
            return report_on(inputs, plan, None)
        with published(out, progress=judging.shows_reading) as folder:
            update_report(folder, inputs, plan)
    audit = Audit(folder)  # by its URL, it would fetch what was just sent
    audit.url = url_shown(out)
    return audit


def _identity(place: StrPath) -> Path | str:
    path = on_this_machine(place)
    return path.resolve() if path else shown(place)
