"""A Dask cluster of real processes, with every port on loopback."""

import json
import os
import subprocess
import sys
import time

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Left to itself, each process spends several percent of a core on watching itself.
_QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class DaskCluster:
    """Its processes run in a folder of their own, with no nanny, so a worker that is killed stays dead."""

    def __init__(self, folder, env=None):
        self.folder, self._processes, self._workers = folder, [], []
        folder.mkdir(exist_ok=True)
        self._env = {**os.environ, **_QUIET, "XDG_CACHE_HOME": str(folder / "cache"), **(env or {})}
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = until(self._address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()

    @property
    def workers(self):
        """The processes that are alive, by their ids."""
        return {process.pid: process for process in self._workers if process.poll() is None}

    def fill_up(self, n_workers):
        options = ["--no-nanny", "--nthreads", "2", "--memory-limit", "0", "--local-directory", "."]
        while len(self.workers) < n_workers:
            self._workers.append(self._start("dask_worker", self.address, *options))
        until(lambda: self.log.count("Registered to") == len(self._workers))

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def _start(self, module, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.{module}", *arguments, *_LOOPBACK],
                cwd=self.folder,
                env=self._env,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def _address(self):
        assert self.scheduler.poll() is None, self.log
        try:
            return json.loads((self.folder / "scheduler.json").read_text())["address"]
        except (FileNotFoundError, ValueError):
            return None
