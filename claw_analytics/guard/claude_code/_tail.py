"""The new records of a file that its host is still writing, and sometimes rewrites."""

import json
import os
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

_COMPARED = 64 * 1024  # bytes at each end of what has been read


class Tail:
    def __init__(self) -> None:
        self.offset = 0
        self._mark: tuple[int, int] | None = None

    def continues_in(self, file: BinaryIO) -> bool:
        return self._mark == self._mark_of(file)

    def records(self, file: BinaryIO) -> Iterator[dict[str, Any]]:
        """A damaged line is skipped, as the reader skips it. Half a line at the end is left for next time."""
        file.seek(self.offset)
        for line in file:
            try:
                record = json.loads(line.decode("utf-8", "replace").lstrip("\ufeff\0"), strict=False)
            except (ValueError, RecursionError):
                record = None
                if not line.endswith(b"\n"):
                    return
            self.offset += len(line)
            if isinstance(record, dict):
                yield record

    def leave(self, file: BinaryIO) -> None:
        self._mark = self._mark_of(file)

    def _mark_of(self, file: BinaryIO) -> tuple[int, int]:
        length, checksum = min(self.offset, _COMPARED), 0
        for start in (0, self.offset - length):
            file.seek(start)
            checksum = zlib.crc32(file.read(length), checksum)
        return os.fstat(file.fileno()).st_ino, checksum
