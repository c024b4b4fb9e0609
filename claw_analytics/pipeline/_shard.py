"""A shard: one zip archive with the rows of some pieces, and what was read from those that wait for relatives.

Shards are a cache. Only the release that wrote one ever looks for it, so their layout has no version.
"""

import io
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self
from zipfile import ZipFile

import polars as pl
from msgspec import Struct, msgpack

from claw_analytics.readers._source import Problem
from claw_analytics.store._schema import SCHEMAS

# Columns of a shard's runs that the report does not keep.
LEFT_OUT, NAMELESS, FAULT, NOTE = "_left_out", "_nameless", "_fault", "_note"
COLUMNS: dict[str, dict[str, Any]] = {
    "trajectories": SCHEMAS["trajectories"]
    | {LEFT_OUT: pl.String, NAMELESS: pl.Boolean, FAULT: pl.String, NOTE: pl.String},
    "steps": SCHEMAS["steps"],
    "findings": SCHEMAS["findings"],
}


class Held(Struct, array_like=True):
    """How to go on with a piece in the command's own process."""

    path: bytes
    is_unread: bool = False  # it has to be read there
    reader: int | None = None
    is_forced: bool = False
    are_records: bool = False  # the items are lines that the reader has not seen
    problems_on_opening: list[Problem] = []
    problems: list[Problem] = []


class Portion(Struct, array_like=True):
    """What one piece gave."""

    id: bytes
    n_rows: tuple[int, ...] = (0, 0, 0)  # in each of the tables
    problems: list[Problem] = []
    held: Held | None = None


class Manifest(Struct):
    recipe: bytes
    portions: list[Portion]
    step_bytes: int = 0  # of text and arguments

    @property
    def n_steps(self) -> int:
        return sum(portion.n_rows[1] for portion in self.portions)

    @property
    def n_runs(self) -> int:
        return sum(portion.n_rows[0] for portion in self.portions)


def shard_bytes(manifest: Manifest, tables: Mapping[str, Iterable[pl.DataFrame]], items: Mapping[int, bytes]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for table, frames in tables.items():
            for number, frame in enumerate(frames):
                # The newer layout would store a slice's whole buffer, and with it what a deleted file said.
                rows = frame.write_ipc_stream(None, compression="zstd", compat_level=pl.CompatLevel.oldest())
                archive.writestr(f"{table}/{number}", rows.getvalue())
                if table == "steps":
                    manifest.step_bytes += int(sum(frame[name].str.len_bytes().sum() for name in ("text", "arguments")))
        for place, packed in items.items():
            archive.writestr(f"items/{place}", packed)
        archive.writestr("manifest", msgpack.encode(manifest))
    return content.getvalue()


class Shard:
    def __init__(self, where: Path | bytes) -> None:
        self._archive = ZipFile(io.BytesIO(where) if isinstance(where, bytes) else where)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def is_whole(self) -> bool:
        return self._archive.testzip() is None

    @cached_property
    def manifest(self) -> Manifest:
        return msgpack.decode(self._archive.read("manifest"), type=Manifest)

    def frames(self, table: str, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
        for name in self._archive.namelist():
            if name.startswith(f"{table}/"):
                yield pl.read_ipc_stream(self._archive.read(name), columns=columns)

    def table(self, table: str) -> pl.DataFrame:
        frames = list(self.frames(table))
        return pl.concat(frames) if frames else pl.DataFrame(schema=COLUMNS[table])

    def items(self, place: int) -> IO[bytes]:
        return self._archive.open(f"items/{place}")
