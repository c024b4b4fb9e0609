"""The shards of a report folder, kept between runs. Only the holder of the folder's lock touches them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import polars as pl
from msgspec import DecodeError

from claw_analytics.pipeline._shard import Shard
from claw_analytics.store._writing import SHARDS

_DAMAGE = (BadZipFile, DecodeError, KeyError, EOFError, OSError, RuntimeError, ValueError)
_ENDING = ".shard"


def shard_name(its_id: bytes) -> str:
    return its_id.hex() + _ENDING


class ShardCache:
    def __init__(self, report: Path) -> None:
        self._folder = report / SHARDS
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._used: set[str] = set()
        self._names = sorted(name for name in os.listdir(self._folder) if name.endswith(_ENDING))
        schema = {"piece": pl.Binary, "shard": pl.UInt32}
        held = (
            pl.DataFrame({"piece": self._pieces_in(name), "shard": n}, schema) for n, name in enumerate(self._names)
        )
        self._index = pl.concat([pl.DataFrame(schema=schema), *held]).sort("piece").rechunk()

    def _pieces_in(self, name: str) -> list[bytes]:
        """Shards are not flushed to the disk, so a power cut can leave a damaged one."""
        with suppress(*_DAMAGE), self.open(name) as shard:
            if shard.is_whole():
                return [portion.id for portion in shard.manifest.portions]
        (self._folder / name).unlink()
        return []

    def holders(self, pieces: list[bytes]) -> list[str | None]:
        """For each piece, a shard that an earlier run left and that has it."""
        if self._index.is_empty():
            return [None] * len(pieces)
        places = self._index["piece"].search_sorted(pl.Series(pieces, dtype=pl.Binary))
        nearest = self._index[places.clip(upper_bound=self._index.height - 1)].iter_rows()
        return [self._names[n] if found == piece else None for piece, (found, n) in zip(pieces, nearest, strict=True)]

    def keep(self, name: str) -> bool:
        """Mark a file as part of this run. Returns whether it is there already."""
        self._used.add(name)
        return (self._folder / name).is_file()

    def open(self, name: str) -> Shard:
        return Shard(self._folder / name)

    def read(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        draft = self._folder / "draft"
        try:
            with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(content)
            draft.replace(self._folder / name)
        except OSError as error:  # that of a write names no file
            raise OSError(error.errno, error.strerror, str(self._folder / name)) from None
        finally:
            draft.unlink(missing_ok=True)

    def tables(self, names: Iterable[str], table: str, columns: list[str] | None = None) -> Iterable[pl.DataFrame]:
        for name in names:
            with self.open(name) as shard:
                yield from shard.frames(table, columns)

    def forget_the_rest(self) -> None:
        for name in set(os.listdir(self._folder)) - self._used:
            (self._folder / name).unlink()
