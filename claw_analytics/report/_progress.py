from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn


@contextmanager
def reading_progress(wanted: bool) -> Iterator[Callable[[int, int, int], None] | None]:
    """A progress bar on stderr, where that is a terminal."""
    console = Console(stderr=True)
    if not wanted or not console.is_terminal:
        yield None
        return
    columns = (SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Reading", total=None)

        def advance(files_done: int, n_files: int, n_runs: int) -> None:
            description = f"{n_runs:,} runs, file {files_done + 1:,} of {n_files:,}"
            progress.update(task, completed=files_done, total=n_files, description=description)

        yield advance
