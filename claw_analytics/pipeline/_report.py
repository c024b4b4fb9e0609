"""The pipeline from end to end: pieces, shards, tables, summary and page."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._config import fingerprint_of
from claw_analytics.audit._inputs import Inputs, NoRuns, StrPath
from claw_analytics.audit._reporting import write_reports
from claw_analytics.pipeline._assembly import Assembly
from claw_analytics.pipeline._cache import ShardCache
from claw_analytics.pipeline._freshness import forget_origin, is_fresh, note_origin
from claw_analytics.pipeline._job import Recipe
from claw_analytics.pipeline._packing import pack_case
from claw_analytics.pipeline._pieces import id_of
from claw_analytics.pipeline._plan import Plan, Runs
from claw_analytics.pipeline._sharding import Sharding
from claw_analytics.pipeline._traces import lies_in_a_trial, shard_traces
from claw_analytics.report._progress import reading_progress
from claw_analytics.review._reviews import read_reviews
from claw_analytics.store._folder import FORMAT_VERSION
from claw_analytics.store._writing import replacing, writing


def report_on(runs: Runs, plan: Plan, out: StrPath | None) -> Audit:
    if out is not None:
        update_report(Path(out).expanduser(), runs, plan)
        return Audit(out)
    folder = Path(tempfile.mkdtemp(prefix="claw-report-"))
    try:
        update_report(folder, runs, plan)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    audit = Audit(folder)
    weakref.finalize(audit, shutil.rmtree, folder, ignore_errors=True)
    return audit


def update_report(folder: Path, runs: Runs, plan: Plan) -> None:
    reviews = read_reviews(folder)  # a damaged file is refused before the work, not after it
    recipe = plan.recipe(runs.files.format if isinstance(runs, Inputs) else None)
    origin = _origin(runs, plan, recipe, reviews) if isinstance(runs, Inputs) and not lies_in_a_trial(runs) else None
    with writing(folder), _telling_what_stays(folder):
        with plan.workers() as workers:
            if origin and is_fresh(folder, origin):
                return
            forget_origin(folder)
            cache = ShardCache(folder)
            with plan.judging.watched(runs) as on_done, reading_progress(plan.judging.shows_reading) as on_progress:
                sharding = Sharding(cache, workers, recipe, on_done)
                if not isinstance(runs, Inputs):
                    sharding.add(map(pack_case, runs.cases()))
                elif not shard_traces(runs, sharding, on_progress):
                    origin = None
        with replacing(folder) as staging:
            _write(staging, Assembly(cache, sharding.names, runs.problems, plan.shown), plan, folder)
        cache.forget_the_rest()
        if origin:
            note_origin(folder, origin)


@contextmanager
def _telling_what_stays(folder: Path) -> Iterator[None]:
    try:
        yield
    except NoRuns as error:
        if (folder / "summary.json").exists():
            raise NoRuns(f"{error}\nThe earlier report is left as it was, with the runs that it holds.") from None
        raise


def _origin(inputs: Inputs, plan: Plan, recipe: Recipe, reviews: Mapping[str, object]) -> bytes:
    outcomes = plan.outcome_file and plan.outcome_file.digest()
    settings = [plan.judging.facts(), recipe.format, plan.pass_threshold, plan.shown, outcomes, reviews]
    return id_of(recipe.id, inputs.listing.digest(), repr([settings, inputs.files.formats, inputs.problems]))


def _write(staging: Path, assembly: Assembly, plan: Plan, folder: Path) -> None:
    n_unmatched = assembly.apply(plan.outcome_file) if plan.outcome_file else 0
    assembly.write(staging, plan.pass_threshold)
    n_earlier, n_undated = assembly.n_left_out["earlier"], assembly.n_left_out["undated"]
    if plan.since and not assembly.n_runs:
        raise NoRuns(
            f"nothing since {plan.since:%Y-%m-%d %H:%M %Z}: {n_earlier} run(s) ended earlier "
            f"and {n_undated} carry no time"
        )
    plan.judging.finish(staging, assembly.notes())
    reviews = read_reviews(folder)
    sampled = (key for key, review in reviews.items() if review.queue == "random")
    context = {
        "format_version": FORMAT_VERSION,
        **plan.judging.facts(),
        "config_fingerprint": fingerprint_of(plan.rules),
        "since": plan.since and plan.since.isoformat(timespec="seconds"),
        "n_before_since": n_earlier,
        "n_undated": n_undated,
        "n_problems": len(assembly.problems),
        "n_unmatched_outcomes": n_unmatched,
        "n_sampled_trained_on": sum(map(plan.judging.detector._was_trained_on, sampled)),
    }
    write_reports(staging, staging, context, reviews)
