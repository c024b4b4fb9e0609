import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_SECONDS_BETWEEN_LINES = 30


def _terminal() -> "Console | None":
    from rich.console import Console

    console = Console(stderr=True)
    return console if console.is_terminal else None


@contextmanager
def reading_progress(wanted: bool) -> Iterator[Callable[[int, int, int], None] | None]:
    """A progress bar on stderr, where that is a terminal."""
    if not (wanted and (console := _terminal())):
        yield None
        return
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Reading", total=None)

        def advance(files_done: int, n_files: int, n_runs: int) -> None:
            description = f"{n_runs:,} runs, file {files_done + 1:,} of {n_files:,}"
            progress.update(task, completed=files_done, total=n_files, description=description)

        yield advance


@contextmanager
def counted_progress(wanted: bool, doing: str, total: int) -> Iterator[Callable[[], object]]:
    """For a job that may take hours: a bar on a terminal, and otherwise a line now and then for the log."""
    if wanted and (console := _terminal()):
        from rich.progress import (
            BarColumn,
            MofNCompleteColumn,
            Progress,
            SpinnerColumn,
            TextColumn,
            TimeRemainingColumn,
        )

        columns = (SpinnerColumn(), TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
            task = progress.add_task(doing, total=total)
            yield lambda: progress.advance(task)
        return
    done, last_line = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, last_line
        done += 1
        if wanted and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            print(f"{doing}: {done:,} of {total:,}", file=sys.stderr)
            last_line = time.monotonic()

    yield advance
