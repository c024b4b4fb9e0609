"""Runs agents on tasks in mock services, and grades them. The names in `__all__` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claw_runner.agents._model import Model
    from claw_runner.batches._batch import batch, grade
    from claw_runner.batches._result import Batch
    from claw_runner.tasks._proving import check

_HOMES = {
    "Batch": "batches._result",
    "Model": "agents._model",
    "batch": "batches._batch",
    "check": "tasks._proving",
    "grade": "batches._batch",
}
__all__ = ["Batch", "Model", "batch", "check", "grade"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
