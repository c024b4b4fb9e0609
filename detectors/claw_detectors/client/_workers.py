"""Threads for requests. Unlike an executor's, they do not hold up Ctrl-C until a slow server has answered."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_SECONDS_BETWEEN_LOOKS = 0.1
_abandoned: ContextVar[Event] = ContextVar("abandoned")


class _Abandoned(BaseException):
    pass


def pause(seconds: float) -> None:
    """Sleeps. In a worker whose job has ended, it ends the worker, so that no further request is sent."""
    if _abandoned.get(Event()).wait(max(0.0, seconds)):
        raise _Abandoned


@contextmanager
def abandoned_when(is_unwanted: Callable[[], bool]) -> Iterator[None]:
    """Once `is_unwanted`, the block is left in place of its next request, with no error."""
    abandoned = Event()

    def watch() -> None:
        while not abandoned.wait(_SECONDS_BETWEEN_LOOKS):
            if is_unwanted():
                abandoned.set()

    token = _abandoned.set(abandoned)
    Thread(target=watch, daemon=True).start()
    try:
        with suppress(_Abandoned):
            yield
    finally:
        abandoned.set()
        _abandoned.reset(token)


def _next_of(queue: SimpleQueue[Result]) -> Result:
    """In short waits: an endless one sleeps through Ctrl-C once polars has put in its own signal handler."""
    while True:
        pause(0)
        with suppress(Empty):
            return queue.get(timeout=_SECONDS_BETWEEN_LOOKS)


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], n_workers: int, on_done: Callable[[], object] = lambda: None
) -> list[Result]:
    """The results in the items' order. The first exception is raised at once, and stops the other workers."""
    waiting, lock, abandoned = iter(range(len(items))), Lock(), Event()
    results: dict[int, Result] = {}
    finished: SimpleQueue[BaseException | None] = SimpleQueue()

    def serve() -> None:
        _abandoned.set(abandoned)
        while not abandoned.is_set():
            with lock:
                place = next(waiting, None)
            if place is None:
                return
            try:
                results[place] = work(items[place])
            except BaseException as error:
                finished.put(error)
                abandoned.set()
            else:
                finished.put(None)

    try:
        for _ in range(min(n_workers, len(items))):
            Thread(target=serve, daemon=True).start()
        for _ in items:
            if error := _next_of(finished):
                raise error
            on_done()
    finally:
        abandoned.set()
    return [results[place] for place in range(len(items))]
