"""Where jobs run: in this process, in a pool on this machine, or on a Dask cluster."""

import gc
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from threading import Thread
from typing import TypeVar

from claw_analytics.store._writing import Interrupted
from claw_taxonomy import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_PROCESSES = 256
_JOBS_WORTH_A_POOL = 3
JOBS_AHEAD = 3  # for each worker
_RESULTS_AHEAD = 12  # likewise, so that none idles behind a slow job
_SECONDS_BETWEEN_LOOKS = 0.2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# A worker has one core, and threads that it cannot use still take memory.
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")


class Workers:
    """This process alone. Jobs are drawn as they are needed, and results come in the jobs' order."""

    is_elsewhere = False  # on machines that may not see this one's files

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        return map(function, jobs)

    def close(self) -> None:
        pass


class Pool(Workers):
    """With no number given, one process for each core, started only once there is work enough to repay that."""

    def __init__(self, processes: int | None) -> None:
        self._processes = processes
        self._executor: Executor | None = None

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        from loky import ProcessPoolExecutor, cpu_count

        jobs = iter(jobs)
        first = list(islice(jobs, _JOBS_WORTH_A_POOL))
        size = self._processes or cpu_count()
        jobs, is_little = chain(_drained(first), jobs), len(first) < _JOBS_WORTH_A_POOL and not self._processes
        if size == 1 or is_little or not first:
            yield from map(function, jobs)
            return
        # Unlike the standard pool, it does not run the user's script again in each process.
        self._executor = self._executor or ProcessPoolExecutor(
            size, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        try:
            yield from _in_order(self._executor, partial(_collecting_once, function), jobs, size)
        except BrokenExecutor:
            raise Interrupted(
                "a worker was killed, perhaps for memory; run it again, or with fewer --processes"
            ) from None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]


def _drained(items: list[Job]) -> Iterator[Job]:
    while items:
        yield items.pop(0)


def _collecting_once(function: Callable[[Job], Result], job: Job) -> Result:
    """For a worker of the pool. Most of a job's objects live to its end, and looking at them before that is waste."""
    _collect_seldom()
    try:
        return function(job)
    finally:
        # Old objects are caches, unless the job was so large that some of its own have been through a collection.
        gc.collect(generation=2 if gc.get_count()[1] else 1)


@cache
def _collect_seldom() -> None:
    gc.freeze()  # what the imports made
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _follow(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def _in_order(
    executor: Executor, function: Callable[[Job], Result], jobs: Iterable[Job], n_workers: int
) -> Iterator[Result]:
    """`Executor.map` would draw every job at once."""
    pending: deque[Future[Result]] = deque()
    for job in jobs:
        pending.append(executor.submit(function, job))
        while pending:
            unfinished = [each for each in pending if not each.done()]
            if pending[0].done() or len(pending) >= _RESULTS_AHEAD * n_workers:
                yield first_done([pending.popleft()]).result()
            elif len(unfinished) >= JOBS_AHEAD * n_workers:
                first_done(unfinished)
            else:
                break
    while pending:
        yield first_done([pending.popleft()]).result()


def first_done(futures: list[Future[Result]]) -> Future[Result]:
    # Polars' signal handler restarts a wait that has no limit, and Ctrl-C would go unheard.
    while not (done := wait(futures, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done):
        pass
    return next(each for each in futures if each in done)


@contextmanager
def workers_for(processes: int | None, cluster: str | None, *, stays_here: bool = False) -> Iterator[Workers]:
    if processes is not None and not (isinstance(processes, int) and 1 <= processes <= _MOST_PROCESSES):
        raise InputError(f"--processes is a whole number from 1 to {_MOST_PROCESSES}")
    workers: Workers
    if cluster is None:
        workers = Workers() if processes == 1 or stays_here else Pool(processes)
    elif processes is None:
        from claw_analytics.pipeline._cluster import Cluster

        workers = Cluster(cluster)
    else:
        raise InputError("give --processes or --cluster, not both")
    try:
        yield workers
    finally:
        workers.close()
