"""A Dask cluster of real processes, with every port on loopback."""

import json
import os
import subprocess
import sys
import time

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class DaskCluster:
    """Its processes run in a folder of their own, with no nanny, so a worker that is killed stays dead."""

    def __init__(self, folder, env=None):
        self.folder, self._processes = folder, []
        folder.mkdir(exist_ok=True)
        self._env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache"), **(env or {})}
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = until(self._address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()

    def add_worker(self, n_threads=2, env=None):
        options = ["--no-nanny", "--nthreads", str(n_threads), "--memory-limit", "0", "--local-directory", "."]
        return self._start("dask_worker", self.address, *options, env=env)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def _start(self, module, *arguments, env=None):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.{module}", *arguments, *_LOOPBACK],
                cwd=self.folder,
                env={**self._env, **(env or {})},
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
