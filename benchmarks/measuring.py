"""The wall time of a command, and the memory of all its processes together."""

import os
import subprocess
import tempfile
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

_SECONDS_BETWEEN_SAMPLES, _SAMPLES_BETWEEN_SEARCHES = 0.05, 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*command: str | Path, cwd: Path | None = None, statuses: Collection[int] = (0,)) -> Cost:
    """Memory is the largest sum of resident sizes seen, so a page that processes share counts once for each."""
    has_ended, sums = Event(), [0]
    with tempfile.TemporaryFile() as printed:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=printed, stderr=printed)
        sampler = Thread(target=_sample, args=(psutil.Process(process.pid), has_ended, sums))
        sampler.start()
        _, status = os.waitpid(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        has_ended.set()
        sampler.join()
        if process.returncode not in statuses:
            printed.seek(0)
            raise SystemExit(f"{command[0]} ended with {process.returncode}: {printed.read()[-2000:].decode()}")
    return Cost(seconds, max(sums) / 1e6)


def _sample(root: psutil.Process, has_ended: Event, sums: list[int]) -> None:
    processes = [root]
    while not has_ended.wait(_SECONDS_BETWEEN_SAMPLES):
        with suppress(psutil.Error, OSError):
            if len(sums) % _SAMPLES_BETWEEN_SEARCHES == 0:
                processes = [root, *root.children(recursive=True)]
            sums.append(max(sum(map(_resident, processes)), _most_resident(root)))


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _most_resident(process: psutil.Process) -> int:
    """Linux's own record, which has the peaks between two samples."""
    with suppress(OSError, IndexError):
        return 1024 * int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    return 0
