"""Processes that end with their parent, and whose death is an error and not a wait."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread

from claw_taxonomy import InputError


@contextmanager
def worker_pool(n_processes: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(n_processes, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise InputError("a worker was killed, perhaps for memory; run it again, or with fewer --processes") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
