"""Jobs and their outcomes as bytes, so that only a worker opens a job, and only once its release has been checked."""

import pickle
import sys
import traceback
from collections.abc import Callable
from typing import Any

import cloudpickle

from claw_analytics.pipeline._release import EVERY_PACKAGE, code_fingerprint
from claw_detectors.client._workers import abandoned_when
from claw_taxonomy import InputError

SAME_RELEASE = "install the same release on every worker, and restart them"


class _Delivery:
    """Unpickling it does the job. So Dask's task is `pickle.loads`, and its scheduler needs none of this library."""

    def __init__(self, contents: bytes) -> None:
        self._contents = contents

    def __reduce__(self) -> tuple[Any, ...]:
        return _outcome_of, (*_release(), self._contents)


def packed(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"the job cannot be sent to the cluster: {error}") from None


def parcel_of(function: Callable[[Any], object], job: object) -> bytes:
    return pickle.dumps(_Delivery(packed((function, job))))


def result_in(outcome: bytes) -> Any:
    result, error = pickle.loads(outcome)
    if error is not None:
        raise error
    return result


def _release() -> tuple[str, str]:
    """A function that travels by value is bytecode, which another Python would crash on."""
    return f"{sys.version_info.major}.{sys.version_info.minor}", code_fingerprint(EVERY_PACKAGE)


# Other releases call this, so its place, its arguments and its pair stay as they are.
def _outcome_of(python: str, fingerprint: str, contents: bytes) -> bytes:
    """An error is returned, since Dask would log a raised one with the job, which holds traces."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    try:
        function, job = _opened(python, fingerprint, contents, f"the worker at {worker.address}")
        # Dask cannot stop a running task, which would go on paying for answers that nobody awaits.
        with abandoned_when(lambda: bool(task.state == "cancelled")):
            return packed((function(job), None))
        raise InputError("the job was cancelled on the cluster; run it again")
    except Exception as error:
        return packed((None, _portable(error)))


def _opened(python: str, fingerprint: str, contents: bytes, worker: str) -> Any:
    own_python, own_fingerprint = _release()
    if python != own_python:
        raise InputError(f"{worker} runs Python {own_python}, and this command {python}; they must be the same")
    if fingerprint != own_fingerprint:
        raise InputError(f"{worker} has another release of claw-analytics than this command; {SAME_RELEASE}")
    try:
        return pickle.loads(contents)
    except (ImportError, AttributeError) as error:
        raise InputError(f"{worker} lacks code that the job needs: {error}") from None


def _portable(error: Exception) -> Exception:
    if isinstance(error, InputError):
        return error
    account = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(packed(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"On the worker:\n{account}")
    return error
