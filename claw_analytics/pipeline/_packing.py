"""Readers' items and cases as bytes. Not pickle: a report folder may have come from anyone."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile
from typing import IO, Any

from msgspec import EncodeError, msgpack

from claw_analytics.audit._families import Case
from claw_analytics.pipeline._pieces import Kin, id_of
from claw_analytics.readers._records import zstd
from claw_analytics.readers._source import Source
from claw_analytics.readers._stretches import in_stretches
from claw_taxonomy import Step, Trajectory

# Such as half a surrogate pair, or an integer of over 64 bits.
CANNOT_BE_PACKED = (EncodeError, UnicodeEncodeError, OverflowError, RecursionError)
_LEVEL, _LENGTH_BYTES = 1, 8
_STRETCH = msgpack.Decoder(list[Step])


def _in_place_of(source: object) -> int:
    """An item's source is the file that it is unpacked for."""
    if not isinstance(source, Source):
        raise EncodeError(f"{type(source).__name__} cannot be stored")
    return 0


def _run_in(item: Any) -> Trajectory | None:
    return item if isinstance(item, Trajectory) else getattr(item, "run", None)


def _parts_of(item: Any) -> Iterator[Any]:
    """The item without its run's steps, then those, and last an empty stretch."""
    if (run := _run_in(item)) is None:
        yield item
        return
    steps, run.steps = run.steps, ()
    try:
        yield item
    finally:
        run.steps = steps
    yield from in_stretches(steps)
    yield []


def pack_items(items: Iterable[Any]) -> bytes:
    packed = io.BytesIO()
    with zstd.ZstdFile(packed, "w", level=_LEVEL) as file:
        for part in chain.from_iterable(map(_parts_of, items)):
            content = msgpack.encode(part, enc_hook=_in_place_of)
            file.write(len(content).to_bytes(_LENGTH_BYTES))
            file.write(content)
        file.write(bytes(_LENGTH_BYTES))  # an archive to which nothing was written cannot be read
    return packed.getvalue()


def unpack_items(packed: IO[bytes], kind: Any, source: Source) -> Iterator[Any]:
    decoder = msgpack.Decoder(kind, dec_hook=lambda *_: source)
    with zstd.ZstdFile(packed) as file:
        parts = iter(lambda: file.read(int.from_bytes(file.read(_LENGTH_BYTES))), b"")
        for item in map(decoder.decode, parts):
            if run := _run_in(item):
                run.steps = tuple(chain.from_iterable(takewhile(bool, map(_STRETCH.decode, parts))))
            yield item


def pack_case(case: Case) -> Kin:
    threads: list[Sequence[Step]] = [case.run.steps, *case.subagents]
    heading = replace(case.run, steps=()), case.first_step, len(threads)
    stretches = ((thread, stretch) for thread, steps in enumerate(threads) for stretch in in_stretches(steps))
    parts, size = [], 0
    try:
        for content in map(msgpack.encode, chain([heading], stretches)):
            parts.append(zstd.compress(content, _LEVEL))
            size += len(content)
    except CANNOT_BE_PACKED:
        return Kin(os.urandom(16), "", size, case)
    return Kin(id_of(*parts), "", size, parts)


def unpack_case(packed: list[bytes] | Case) -> Case:
    if isinstance(packed, Case):
        return packed
    parts = map(zstd.decompress, packed)
    run, first_step, n_threads = msgpack.decode(next(parts), type=tuple[Trajectory, int, int])
    threads: list[list[Step]] = [[] for _ in range(n_threads)]
    for part in parts:
        thread, steps = msgpack.decode(part, type=tuple[int, list[Step]])
        threads[thread] += steps
    run.steps = tuple(threads[0])
    return Case(run, first_step, threads[1:])
