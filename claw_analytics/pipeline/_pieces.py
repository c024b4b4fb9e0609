"""The units of work. A piece's id changes whenever what is read from it could."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claw_analytics.audit._families import Case
from claw_analytics.pipeline._release import code_fingerprint

SHARD_BYTES = 1_500_000  # a few tenths of a second of work
_BYTES_PER_PIECE = 1_000


def id_of(*parts: str | bytes) -> bytes:
    digest = hashlib.blake2b(code_fingerprint().encode(), digest_size=16)
    for part in map(os.fsencode, parts):
        digest.update(len(part).to_bytes(8) + part)
    return digest.digest()


@dataclass(slots=True)
class Piece:
    """A path that only the command's own process can read: a report, a database, a file that a plugin takes."""

    id: bytes
    path: str
    size: int = 0


@dataclass(slots=True)
class File(Piece):
    is_held: bool = False  # its runs are judged in a later shard, whatever they are
    content: bytes | None = None  # for a worker that cannot see the file


@dataclass(slots=True)
class Lines(Piece):
    """A stretch of a large JSON Lines file."""

    reader: int = 0  # its place among the readers
    lines: list[tuple[int, str]] | None = None  # None where an earlier shard has them


@dataclass(slots=True)
class Kin(Piece):
    """A run that has been read, and has met its relatives."""

    case: list[bytes] | Case | None = None


def in_shards(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """The pieces themselves say where a shard ends, so that a change to one leaves most shards as they were."""
    shard: list[Piece] = []
    size = 0
    for piece in pieces:
        its_size = piece.size + _BYTES_PER_PIECE
        if shard and size + its_size > 2 * SHARD_BYTES:
            yield shard
            shard, size = [], 0
        shard.append(piece)
        size += its_size
        if size > SHARD_BYTES // 2 and int.from_bytes(piece.id[:8]) % (SHARD_BYTES // 2) < its_size:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard
