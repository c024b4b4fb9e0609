"""A pool's folder: labelled runs in Parquet shards, which Hugging Face `datasets` loads."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from claw_datasets._labels import ReferenceLabel
from claw_datasets._pool_rows import LABEL_COLUMNS, SCHEMA, PooledRun, label_of, run_of, to_row
from claw_taxonomy import InputError

FORMAT_VERSION = 1
MARKER, CARD = "claw-pool.json", "README.md"
SPLITS = ("train", "test")
_HEADER = {"format": "claw-pool", "version": FORMAT_VERSION}
_OWN_FILE = re.compile(r"claw-pool\.json|README\.md|data|data/(?:train|test)-\d{5}\.parquet|(?:data/)?\.DS_Store")
_SHARD_BYTES, _BYTES_PER_STEP = 32 * 2**20, 300


def is_pool(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def shard_pattern(split: str) -> str:
    return f"data/{split}-*.parquet"


def check_pool(folder: Path) -> None:
    """Raise unless the folder holds a whole pool that this release can read."""
    for _ in _shards(folder, ["key"]):
        pass


def read_runs(folder: Path) -> Iterator[PooledRun]:
    for _, file, frame in _shards(folder, list(SCHEMA)):
        with _reading(file):
            yield from (run_of(row, file) for row in frame.iter_rows(named=True))


def read_pool_labels(folder: Path) -> Iterator[ReferenceLabel]:
    for split, file, frame in _shards(folder, ["key", *LABEL_COLUMNS]):
        with _reading(file):
            yield from (label_of(row, split) for row in frame.iter_rows(named=True))


def _marker(folder: Path) -> dict[str, Any]:
    with _reading(folder / MARKER):
        marker = dict(json.loads((folder / MARKER).read_bytes()))
        version = int(marker["version"])
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} is a pool of format version {version}; upgrade claw-analytics to open it")
    return marker


def _shards(folder: Path, columns: Sequence[str]) -> Iterator[tuple[str, Path, pl.DataFrame]]:
    marker = _marker(folder)
    for split in SPLITS:
        with _reading(folder / MARKER):
            n_written, n_found = int(marker["splits"][split]["n_runs"]), 0
        for file in sorted(folder.glob(shard_pattern(split))):
            with _reading(file):
                table = pl.scan_parquet(file.absolute(), glob=False, hive_partitioning=False)
                frame = table.select(pl.col(name).cast(SCHEMA[name]) for name in columns).collect()
            n_found += frame.height
            yield split, file, frame
        if n_found != n_written:
            raise InputError(f"{folder} is incomplete: its {split} split has {n_found} runs, not {n_written}")


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged; copy or export the pool again") from None


def check_destination(folder: Path) -> None:
    if file := next((path for path in (folder, *folder.parents) if path.exists() and not path.is_dir()), None):
        raise InputError(f"{file} is a file; --out takes the name of a folder")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"a pool replaces its folder whole, so --out cannot be the current one; try {folder / 'pool'}")
    if is_pool(folder):
        _marker(folder)  # refuses a newer release's
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not (is_pool(folder) and _OWN_FILE.fullmatch(name)):
            raise InputError(f"{folder} holds {name}, which is not a pool's; choose an empty or new folder for --out")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that takes the pool's place whole, so that two exports' splits are never mixed."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name[:50]}-", dir=folder.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        write_marker(scratch, {})  # so that what a kill leaves behind is never read as traces
        new.mkdir(mode=0o700)
        (new / "data").mkdir()
        yield new
        check_destination(folder)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(scratch)


def write_marker(folder: Path, facts: dict[str, Any]) -> None:
    (folder / MARKER).write_text(json.dumps({**_HEADER, **facts}, indent=2) + "\n", "utf-8")


def write_split(folder: Path, split: str, examples: Iterable[tuple[PooledRun, ReferenceLabel]]) -> None:
    for number, rows in enumerate(_batches(examples)):
        file = folder.absolute() / "data" / f"{split}-{number:05}.parquet"
        pl.DataFrame(rows, schema=SCHEMA).write_parquet(file)


def _batches(examples: Iterable[tuple[PooledRun, ReferenceLabel]]) -> Iterator[list[dict[str, Any]]]:
    rows, size = [], 0
    for pooled, label in examples:
        rows.append(to_row(pooled, label))
        size += sum(_BYTES_PER_STEP + len(step.content) for steps in pooled.threads for step in steps)
        if size > _SHARD_BYTES:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows
