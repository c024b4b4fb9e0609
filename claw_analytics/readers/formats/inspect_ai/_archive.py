"""Inspect AI's `.eval` logs: zip archives with one member, or one folder of chunks, for each sample."""

import json
import re
import sys
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import IO, Any

from claw_analytics.readers._fields import as_dict, as_list
from claw_analytics.readers._records import MAX_RECORD_CHARACTERS
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats.inspect_ai._events import referenced
from claw_analytics.readers.formats.inspect_ai._reader import NO_SAMPLES
from claw_analytics.readers.formats.inspect_ai._sample import Log
from claw_taxonomy import Trajectory

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_HEADERS = ("header.json", "_journal/start.json")
_CHUNK = re.compile(r"(samples/.+_epoch_\d+)/(messages|events|attachments)/(\d{1,18})\.json")
_SAMPLE = re.compile(r"(samples/.+_epoch_\d+)(/sample)?\.json")
_ZSTD = 93
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstd.ZstdError, EOFError, OSError, ValueError, RuntimeError)
_TOO_LARGE = "over the limit of 256 MiB unpacked"
# A whole log may unpack to the larger of these. Old logs repeat each prompt, so they shrink more than other traces.
_MOST_UNPACKED, _MOST_RATIO = 2**31, 500


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the size that the archive states."""
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(member) as file:
            return file.read(member.file_size)
    if member.compress_type != _ZSTD:
        raise ValueError(f"zip method {member.compress_type} is not one that Inspect writes")
    # Inspect writes a large member as several frames, and `zipfile` stops at the first, so it only finds the bytes.
    stored = copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    with archive.open(stored) as raw, zstd.ZstdFile(raw) as frames:
        data: bytes = frames.read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise ValueError("its checksum is wrong")
    return data


class _Archive:
    def __init__(self, archive: zipfile.ZipFile, source: Source) -> None:
        self._archive, self._source = archive, source
        self._members = {member.filename: member for member in archive.infolist()}  # of equal names, the last counts
        self._chunks: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        for chunk in filter(None, map(_CHUNK.fullmatch, self._members)):
            self._chunks[chunk[1]].append((chunk[2], int(chunk[3]), chunk[0]))

    def runs(self) -> Iterator[Trajectory]:
        headers = (as_dict(self._load(name)) for name in _HEADERS if name in self._members)
        header = next((each for each in headers if "eval" in each), {})
        samples = {match[1]: match for match in map(_SAMPLE.fullmatch, self._members) if match}
        if not samples or self._members.keys().isdisjoint(_HEADERS):
            self._source.report(None, NO_SAMPLES if header else "skipped: a zip archive; unpack it first")
            return
        sizes = (member.file_size for member in self._members.values() if member.file_size <= MAX_RECORD_CHARACTERS)
        if sum(sizes) > max(_MOST_UNPACKED, _MOST_RATIO * self._source.size):
            self._source.report(None, f"skipped: it unpacks to over 2 GiB and {_MOST_RATIO} times its size")
            return
        log = Log(header, self._source)
        for folder, match in samples.items():
            sample = self._load(match[0])
            if match[2] and isinstance(sample, dict):
                sample = self._with_chunks(sample, folder)
            if sample is not None:
                yield from log.runs(sample, match[0])
        log.report_outcomes()

    def _with_chunks(self, shell: dict[str, Any], folder: str) -> dict[str, Any] | None:
        chunks = sorted(self._chunks[folder])
        if sum(self._members[name].file_size for _, _, name in chunks) > MAX_RECORD_CHARACTERS:
            self._source.report(None, f"{folder} skipped: {_TOO_LARGE}")
            return None
        lists: dict[str, list[Any]] = {"messages": [], "events": []}
        attachments: dict[str, Any] = {}
        for sequence, start, name in chunks:
            items = as_list(self._load(name))
            if sequence == "attachments":
                attachments.update((str(index), item) for index, item in enumerate(items, start))
            elif sequence == "messages" and (not items or start != len(lists[sequence])):
                self._source.report(None, f"{folder} skipped: some of its messages are missing")
                return None
            else:
                lists[sequence] += items
        pool = lists["messages"]
        history = referenced(pool, shell["message_refs"], 2 * len(pool)) if "message_refs" in shell else pool
        parts = {"events": lists["events"], "events_data": {"messages": pool}, "attachments": attachments}
        return {**shell, "messages": history, **parts}

    def _load(self, name: str) -> Any:
        """A member's JSON, or None if it is reported instead."""
        member = self._members[name]
        try:
            if member.file_size > MAX_RECORD_CHARACTERS:
                raise ValueError(_TOO_LARGE)
            value = json.loads(_unpacked(self._archive, member), strict=False)
            if value is None:
                raise ValueError("it holds nothing")
        except RecursionError:
            self._source.report(None, f"{name} skipped: JSON nested too deeply")
        except json.JSONDecodeError as error:
            self._source.report(None, f"{name} skipped: not valid JSON ({error.msg})")
        except _DAMAGE as error:
            self._source.report(None, f"{name} skipped: {error}")
        else:
            return value
        return None


class InspectArchiveReader(Reader):
    formats = ("inspect",)
    magic = b"PK\x03\x04"

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        with source.open() as file:
            yield from self._runs(file, source)

    def _runs(self, file: IO[bytes], source: Source) -> Iterator[Trajectory]:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            cut_short = "an Inspect log that is cut short or damaged: its list of members is missing"
            is_log = source.path.suffix.lower() == ".eval"
            source.report(None, f"skipped: {cut_short if is_log else 'a zip archive; unpack it first'}")
            return
        with archive:
            yield from _Archive(archive, source).runs()
