"""Changing a report folder: one writer at a time, and all of its files or none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock, Timeout

from claw_analytics.store._folder import COMMITTED, MARKER, claim, finish_commit, is_report
from claw_taxonomy import InputError

SHARDS = ".shards"
_LOCK, _STAGING = ".lock", ".staging"
_HELD: ContextVar[tuple[Path, ...]] = ContextVar("held", default=())


class FolderInUse(InputError):
    pass


class Interrupted(InputError):
    """Nothing is wrong with the job, so the shards that it has finished are kept for a rerun."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock ends with the process, however that ends. Code in the holder's context may take it again."""
    path, held = folder.resolve(), _HELD.get()
    if path in held:
        yield
        return
    try:
        lock = FileLock(path / _LOCK, mode=0o600).acquire(blocking=False)
    except Timeout:
        raise FolderInUse(f"another command is writing to {folder}; stop it, or choose another --out") from None
    with lock:
        _HELD.set((*held, path))
        try:
            yield
        finally:
            _HELD.set(held)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """A new folder is removed again if the job is refused, or ends before there is anything for a rerun to use."""
    existed, was_report = folder.exists(), is_report(folder)
    claim(folder)
    with locked(folder):
        try:
            finish_commit(folder)
            yield
        except BaseException as error:
            is_refused = isinstance(error, InputError) and not isinstance(error, Interrupted)
            is_of_use = not is_refused and any(folder.glob(f"{SHARDS}/*"))
            if not (was_report or is_of_use or (folder / COMMITTED).exists() or (folder / "summary.json").exists()):
                _unclaim(folder, keep_folder=existed)
            raise


def _unclaim(folder: Path, *, keep_folder: bool) -> None:
    shutil.rmtree(folder / SHARDS, ignore_errors=True)
    for name in (_LOCK, ".gitignore", MARKER):
        (folder / name).unlink(missing_ok=True)
    if not keep_folder:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files replace the report's once the block has ended well."""
    with writing(folder):
        staging = folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)  # of a writer that was killed
        staging.mkdir(mode=0o700)
        try:
            yield staging
            for path in staging.iterdir():
                path.chmod(0o600)
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            staging.rename(folder / COMMITTED)
        except BaseException:
            shutil.rmtree(staging, ignore_errors=True)
            raise
        finish_commit(folder)
