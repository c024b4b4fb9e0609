"""Jobs on a Dask cluster, which moves those of a lost worker to another."""

import asyncio
import logging
import pickle
import re
import sys
import time
import warnings
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any
from uuid import uuid4

from claw_analytics.pipeline._parcels import SAME_RELEASE, parcel_of, result_in
from claw_analytics.pipeline._workers import JOBS_AHEAD, Job, Result, Workers, first_done
from claw_analytics.store._writing import Interrupted
from claw_taxonomy import InputError

_ADDRESS = re.compile(r"((tcp|tls|ws|wss)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})|(?!tcp|tls|ws)\w+://\S+")
_SECONDS_TO_CONNECT, _SECONDS_TO_CLOSE = 10.0, 3.0
_SECONDS_WITHOUT_WORKERS, _SECONDS_OF_SILENCE = 60.0, 60.0
_SECONDS_BETWEEN_COUNTS = 1.0
_LOGGERS = ("distributed", "tornado")


class Cluster(Workers):
    """Its client has a thread and a loop of its own, and is never Dask's default one."""

    is_elsewhere = True

    def __init__(self, address: str) -> None:
        parts = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
        if not parts or not 0 < int(parts["port"] or 1) < 2**16:
            raise InputError(f"--cluster is a Dask scheduler's address, such as tcp://127.0.0.1:8786, not {address!r}")
        try:
            import distributed  # noqa: F401
        except ImportError:
            raise InputError("--cluster needs Dask: in a checkout, pip install '.[cluster]'") from None
        self._address, self._n_threads = address, 0
        self._client: Any = None
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # Dask leaves failed futures behind when it closes
        self._thread = Thread(target=self._loop.run_forever, name="claw-cluster", daemon=True)
        self._thread.start()
        # Dask logs with a traceback what is reported here in a line.
        self._loggers = [
            logging.getLogger(name) for name in list(logging.root.manager.loggerDict) if name.startswith(_LOGGERS)
        ]
        for logger in self._loggers:
            logger.addFilter(self._is_of_another_thread)
        try:
            first_done([self._begun(self._connect())]).result()
        except BaseException:
            self.close()
            raise
        self._watching = self._begun(self._watch())

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        return self._results(function, jobs, None, in_order=True)

    def as_finished(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], most_at_once: int | None = None
    ) -> Iterator[Result]:
        """For long jobs, whose results are to be kept as soon as they exist."""
        return self._results(function, jobs, most_at_once, in_order=False)

    def close(self) -> None:
        """The scheduler cancels the jobs of a client that has left."""
        if self._loop.is_closed():
            return
        wait([self._begun(self._leave())], 2 * _SECONDS_TO_CLOSE)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(_SECONDS_TO_CLOSE)
        if not self._thread.is_alive():
            self._loop.close()
        for logger in self._loggers:
            logger.removeFilter(self._is_of_another_thread)

    def _results(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], most_at_once: int | None, *, in_order: bool
    ) -> Iterator[Result]:
        pending: list[Future[bytes]] = []

        def room() -> int:
            return most_at_once or JOBS_AHEAD * max(1, self._n_threads)

        def take() -> Any:
            awaited = pending[:1] if in_order else pending
            done = first_done([*awaited, self._watching])
            outcome = done.result()  # the watch ends only by raising
            pending.remove(done)
            return result_in(outcome)

        try:
            for job in jobs:
                pending.append(self._begun(self._outcome(parcel_of(function, job))))
                while pending and (pending[0].done() or len(pending) >= room()):
                    yield take()
            while pending:
                yield take()
        finally:
            with suppress(RuntimeError):  # the loop is closed, and they are cancelled already
                for future in pending:
                    future.cancel()

    def _begun(self, coroutine: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def _is_of_another_thread(self, record: logging.LogRecord) -> bool:
        return record.thread != self._thread.ident

    async def _connect(self) -> None:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning

        try:
            # It is about packages such as pandas. What matters here is checked with each job.
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client = Client(
                    self._address, asynchronous=True, set_as_default=False, timeout=_SECONDS_TO_CONNECT
                )
                async with asyncio.timeout(2 * _SECONDS_TO_CONNECT):
                    await self._client
                    self._n_threads = sum((await self._client.nthreads()).values())
        except Exception as error:
            raise InputError(f"no Dask scheduler answers at {self._address} ({_cause(error)})") from None

    async def _watch(self) -> bytes:
        """Raises once no job can be expected to finish. Jobs are sent meanwhile, so an adaptive cluster grows."""
        empty_since, has_told = time.monotonic(), False
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)
            try:
                async with asyncio.timeout(_SECONDS_OF_SILENCE):
                    self._n_threads = sum((await self._client.nthreads()).values())
            except Exception:
                raise self._lost() from None
            if self._n_threads:
                empty_since, has_told = time.monotonic(), False
            elif time.monotonic() - empty_since >= _SECONDS_WITHOUT_WORKERS:
                raise Interrupted(
                    f"the cluster at {self._address} has no workers; start some with `dask worker {self._address}`"
                )
            elif not has_told:
                print(f"Waiting for a worker to join {self._address}", file=sys.stderr)
                has_told = True

    async def _outcome(self, parcel: bytes) -> bytes:
        """Fetched as soon as it exists, so that the loss of its worker does not have the job done again."""
        import dask.config
        from distributed import KilledWorker

        if self._client.status != "running":
            raise self._lost()
        # Dask advises scattering large data, but what is scattered is lost with its worker.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": sys.maxsize}):
            future = self._client.submit(pickle.loads, parcel, key=f"claw-{uuid4().hex}")
        del parcel
        try:
            return bytes(await future)
        except KilledWorker as error:
            raise Interrupted(
                f"workers died under one job, {error.allowed_failures + 1} in a row and the last at "
                f"{error.last_worker.address}, perhaps for memory; see their logs, or give them more"
            ) from None
        except (ImportError, AttributeError) as error:  # the job's own errors come as its outcome
            raise InputError(
                f"a worker lacks claw-analytics, or has another release ({_cause(error)}); {SAME_RELEASE}"
            ) from None
        except (CancelledError, OSError):
            raise self._lost() from None
        except Exception as error:
            raise InputError(
                f"the cluster could not run a job ({_cause(error)}); it needs the same release of Dask as this command"
            ) from None
        finally:
            future.release()

    async def _leave(self) -> None:
        if self._client:
            with suppress(Exception):
                await self._client.close(timeout=_SECONDS_TO_CLOSE)
            self._client.status = "closed"  # or it would try again when it is collected
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in others:
                task.cancel()
            await asyncio.wait(others, timeout=_SECONDS_TO_CLOSE / 2)

    def _lost(self) -> InputError:
        return Interrupted(f"the scheduler at {self._address} was lost, or has dropped the jobs; run it again")


def _cause(error: BaseException) -> str:
    said = re.sub(r"in <[^>]*>: (\w+Error: )?", "", str(error.__cause__ or "") or str(error))
    return " ".join(said.split())[:200] or type(error).__name__
