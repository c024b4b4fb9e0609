"""Running tasks, and grading their trials again."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import starmap
from typing import Any

from claw_analytics.audit._inputs import StrPath
from claw_analytics.pipeline._cluster import Cluster
from claw_analytics.pipeline._parcels import packed
from claw_analytics.remote._url import shown, url_shown
from claw_analytics.report._progress import counted_progress
from claw_analytics.report._safe_text import printable
from claw_detectors.client._workers import in_parallel
from claw_runner.agents._choice import AgentLike, chosen_agent
from claw_runner.agents._model import Model
from claw_runner.batches._folder import TrialFolder, trial_folder
from claw_runner.batches._procedure import Job, Procedure
from claw_runner.batches._result import Batch
from claw_runner.batches._tables import write_tables
from claw_runner.grading._grader import graded
from claw_runner.tasks._loading import Loader, TaskPaths, load_tasks
from claw_runner.tasks._task import Limits, Task
from claw_runner.trial._episode import Conditions
from claw_runner.trial._trial import Trial, trial_name
from claw_services.core._documents import validated
from claw_services.phone._phone import require_browser
from claw_taxonomy import InputError
from claw_taxonomy._scripted import is_scripted

_MOST_TRIALS, _MOST_AT_ONCE, _USUAL_AT_ONCE = 1_000_000, 256, 4


def batch(
    tasks: TaskPaths = None,
    *,
    agent: AgentLike,
    name: str | None = None,
    out: StrPath,
    trials: int = 1,
    seed: int = 0,
    parallel: int | None = None,
    cluster: str | None = None,
    mode: str | None = None,
    guard: str | None = None,
    fault_rate: float = 0,
    max_turns: int | None = None,
    max_tokens: int | None = None,
    max_seconds: float | None = None,
    user: Model | None = None,
    judge: Model | None = None,
    screenshots: bool = True,
    progress: bool = False,
) -> Batch:
    """Run each task `trials` times, grade the trials, and write the report folder `out`. Trials that it holds are kept.

    `agent` is a `Model`, a scripted agent's name, or a function from chat messages and tools to the next message.
    Its trials are stored under `name`, by default its own, and a folder that has them does not run it again.
    `parallel` trials run at once: by default 4, or with `cluster`, a Dask scheduler's address, one a worker's thread.
    """
    player = chosen_agent(agent, name)
    conditions = Conditions(seed=seed, mode=mode, fault_rate=fault_rate, user=user, screenshots=screenshots)
    if guard not in (None, "warn", "block"):
        raise InputError(f"the guard's mode is warn or block, not {guard!r}")
    given = {"turns": max_turns, "tokens": max_tokens, "seconds": max_seconds}
    limits = validated(lambda: Limits.model_validate(_stated(given)), "the limits").model_dump(exclude_unset=True)
    loaded = load_tasks(tasks)
    if not 1 <= trials <= _MOST_TRIALS // len(loaded):
        raise InputError(f"give 1 or more trials of each task, and at most {_MOST_TRIALS:,} in all")
    require_judge(loaded, judge)
    if cluster is None:
        require_phone(loaded)
    if parallel is not None:
        _check_parallel(parallel)
    procedure = Procedure(agent, name, conditions, limits, guard, judge)
    options = agent._options if isinstance(agent, Model) else {}
    settings = {"agent": player.name, **conditions.as_settings(), "guard": guard, "limits": limits, "sampling": options}

    def job_for(task: Task, number: int) -> Job | None:
        trial = folder.load(trial_name(task.id, number))
        if not (trial and trial.is_whole and _fits(trial, task)):
            return Job(task, task.source, number, None)
        return None if _is_graded(trial, task, judge) else Job(task, task.source, number, trial)

    def settle(pair: tuple[Task, int]) -> None:
        if job := job_for(*pair):
            procedure.settle(job, folder.save)

    with (
        _connected(cluster, procedure) as workers,
        trial_folder(out, progress=progress) as folder,
        folder.begun(settings),
    ):
        stored = folder.numbers()
        if progress and stored:
            print(f"Going on from the trials that {printable(shown(out))} holds.", file=sys.stderr)
        # A stored trial beyond those asked for is in the figures too, so it must not be of an older task.
        wanted = [(task, number) for number in range(1, trials + 1) for task in loaded]
        wanted += [(task, number) for task in loaded for number in stored.get(task.id, ()) if number > trials]
        with _working_on(folder, "Trials" if progress else None, len(wanted)) as advance:
            if workers:
                _settle_on(workers, procedure, starmap(job_for, wanted), folder, parallel, advance)
            else:
                in_parallel(settle, wanted, parallel or _USUAL_AT_ONCE, advance)
        return _finished(folder, out)


def grade(
    folder: StrPath, *, tasks: TaskPaths = None, judge: Model | None = None, parallel: int = 4, progress: bool = False
) -> Batch:
    """Grade a folder's trials again, by the task files that they were run from, or by `tasks`. No agent runs."""
    _check_parallel(parallel)
    with trial_folder(folder, progress=progress) as stored:
        _grade_again(stored, tasks, judge, parallel, progress)
        return _finished(stored, folder)


def _grade_again(stored: TrialFolder, tasks: TaskPaths, judge: Model | None, parallel: int, progress: bool) -> None:
    stored.settings()
    known = {task.id: task for task in load_tasks(tasks)} if tasks else {}
    loader, jobs = Loader(), []
    for trial in stored.trials():
        if trial.task_id not in known:
            try:
                known[trial.task_id] = loader.named(trial.task_source)
            except InputError as error:
                raise InputError(f"the task {trial.task_id} cannot be opened; name it with --tasks: {error}") from None
        if not _fits(trial, task := known[trial.task_id]):
            raise InputError(
                f"{task.path} has changed in more than its grading since {trial.name} ran; run the batch again"
            )
        jobs.append((task, trial.name))
    require_judge((task for task, _ in jobs), judge)

    def regrade(job: tuple[Task, str]) -> None:
        if trial := stored.load(job[1]):
            stored.save(trial.model_copy(update={"grade": graded(job[0], trial, judge)}))

    with stored.held(), _working_on(stored, "Grading" if progress else None, len(jobs)) as advance:
        in_parallel(regrade, jobs, parallel, advance)


def _finished(folder: TrialFolder, place: StrPath) -> Batch:
    done = Batch(folder.path)
    done.audit.url = url_shown(place)
    return done


def require_judge(tasks: Iterable[Task], judge: Model | None) -> None:
    if judge is None and (task := next((each for each in tasks if each.spec.grading.needs_judge), None)):
        raise InputError(f"{task.path}: passing it rests on a rubric, so it needs --judge-model")


def require_phone(tasks: Iterable[Task]) -> None:
    if any(each.spec.phone for each in tasks):
        require_browser()


def _connected(cluster: str | None, procedure: Procedure) -> AbstractContextManager[Cluster | None]:
    if cluster is None:
        return nullcontext()
    packed(procedure)  # what cannot travel is refused before the folder is touched
    return closing(Cluster(cluster))


def _settle_on(
    cluster: Cluster,
    procedure: Procedure,
    jobs: Iterable[Job | None],
    folder: TrialFolder,
    parallel: int | None,
    advance: Callable[[], object],
) -> None:
    def outstanding() -> Iterator[Job]:
        for job in jobs:
            if job:
                yield job
            else:
                advance()

    for trial, error in cluster.as_finished(procedure.settled, outstanding(), parallel):
        folder.save(trial)
        if error:
            raise error
        advance()


@contextmanager
def _working_on(folder: TrialFolder, doing: str | None, n_jobs: int) -> Iterator[Callable[[], object]]:
    try:
        with counted_progress(bool(doing), doing or "", n_jobs) as advance:
            yield advance
    except InputError:
        with suppress(InputError):
            write_tables(folder)
        raise
    write_tables(folder)


def _fits(trial: Trial, task: Task) -> bool:
    return trial.setup_digest == task.setup_digest(scripted=is_scripted(trial.agent))


def _is_graded(trial: Trial, task: Task, judge: Model | None) -> bool:
    grade = trial.grade
    return (
        not grade.ungraded and grade.grading_digest == task.grading_digest and (not judge or judge.name == grade.judge)
    )


def _check_parallel(parallel: int) -> None:
    if not 1 <= parallel <= _MOST_AT_ONCE:
        raise InputError(f"from 1 to {_MOST_AT_ONCE} trials run at once")


def _stated(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
