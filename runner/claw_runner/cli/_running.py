import json
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Exit, Option

import claw_runner as cr
from claw_runner.cli import _options
from claw_runner.cli._trial_options import TrialOptions, with_trial_options
from claw_taxonomy import InputError

_INTERRUPTED = 130
Done = TypeVar("Done")


@with_trial_options
def batch(
    options: TrialOptions,
    tasks: _options.Tasks = None,
    trials: Annotated[int, Option(metavar="N", help="Trials of each task.")] = 1,
    out: _options.OutOrUrl = _options.DEFAULT_OUT,
    parallel: Annotated[
        int | None, Option(metavar="N", help="Trials at a time.  [default: 4, or a cluster's threads]")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler, whose workers run the trials.")
    ] = None,
    as_json: _options.AsJson = False,
) -> None:
    """Run and grade tasks, by default the bundled ones, and write a report folder. The same command resumes."""
    done = resumable(
        lambda: cr.batch(tasks, out=out, trials=trials, parallel=parallel, cluster=cluster, progress=True, **options)
    )
    _print(done, out, as_json)


@with_trial_options
def run(
    options: TrialOptions,
    task: Annotated[Path, Argument(metavar="TASK", help="A task file, or the name of a bundled task.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="A report folder to keep the trial in.")] = None,
    as_json: _options.AsJson = False,
) -> None:
    """Run one task once, and show the conversation, the findings and the grade."""
    from claw_runner.cli._printing import print_trial
    from claw_runner.tasks._loading import load_tasks

    first, *others = load_tasks(task)
    if others:
        raise InputError(f"{task} holds {len(others) + 1} tasks; `claw-run batch` runs several")
    with tempfile.TemporaryDirectory(prefix="claw-run-") as scratch:
        done = cr.batch(task, out=out or scratch, **options)
        print_trial(done, first.id, as_json)


def grade(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder that `batch` or `serve` wrote: a path or a URL.")],
    tasks: Annotated[list[Path] | None, Option(metavar="PATH", help="The tasks, if they have moved.")] = None,
    judge_model: _options.JudgeModel = None,
    judge_base_url: Annotated[
        str | None, Option("--judge-base-url", "--base-url", metavar="URL", help="Its server.")
    ] = None,
    parallel: _options.Parallel = 4,
    as_json: _options.AsJson = False,
) -> None:
    """Grade stored trials again, as after a change to a task's checks. No agent runs."""
    judge = _options.model_or_none(judge_model, judge_base_url)
    done = resumable(lambda: cr.grade(folder, tasks=tasks, judge=judge, parallel=parallel, progress=True))
    _print(done, folder, as_json)


def resumable(job: Callable[[], Done]) -> Done:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return job()
    except KeyboardInterrupt:
        print("\nStopped. What was finished is kept: run the same command to go on.", file=sys.stderr)
        raise Exit(_INTERRUPTED) from None


def _print(done: "cr.Batch", folder: str, as_json: bool) -> None:
    from claw_runner.cli._printing import print_batch

    if as_json:
        print(json.dumps(done.summary, indent=2))
    else:
        print_batch(done, folder)
    if not done.summary["n_graded"]:
        raise InputError(f"no trial could be graded. The first: {done.grades['ungraded'][0]}")
