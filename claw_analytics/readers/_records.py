"""A file's JSON values, one at a time, whether it is JSON Lines or a document, plain or compressed."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import Any

from msgspec import DecodeError
from msgspec.json import decode as decode_strictly

from claw_analytics.readers._fields import encodable, parse_json
from claw_analytics.readers._source import Record, Source

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

MAX_RECORD_CHARACTERS = 256 * 2**20
FIRST_BYTES = 2**16
_LARGEST_READ_WHOLE = 2**22
_INDENTED = (b"{\n", b"[\n", b"{\r\n", b"[\r\n")
# An archive may unpack to the larger of these. Real logs shrink about tenfold, and a bomb a thousandfold.
_MOST_UNPACKED, _MOST_RATIO = 2**30, 200
_MOST_USELESS_LINES = 100_000  # in a row
_LINES_TO_SNIFF = 20
_PADDING = "\x00\ufeff \t\r\n"
_NOT_PADDING = re.compile(f"[^{_PADDING}]")
_NEXT_VALUE = re.compile(f"[^{_PADDING},]")  # a list may have lost its brackets
_LOOKS_LIKE_A_RECORD = re.compile(rf'[{_PADDING}\[]*\{{\s*"')
_RECOVERY_ATTEMPTS = 50
_DECODER = json.JSONDecoder(strict=False)
_NOT_STRICT = (DecodeError, UnicodeError, RecursionError)
_DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, zstd.ZstdError)
_CONTAINERS = {
    b"SQLite format 3": "a compressed database; unpack it first",
    b"PK\x03\x04": "a zip archive; unpack it first",
}


class _Refused(Exception):
    """The rest of the file is not read."""


def read_records(source: Source) -> Iterator[Record]:
    """Yield what can be read, and report the rest to `source`."""
    with _reporting_damage(source), ExitStack() as stack:
        lines = _lines(_open_text(source, stack), source)
        head = list(islice(lines, _LINES_TO_SNIFF))
        body = _noting_bad_bytes(chain(head, lines), source)
        if not head:
            source.report(None, "nothing in it could be read" if source.problems else "empty file")
        elif _is_json_lines([text for _, text in head]):
            yield from line_records(body, source)
        elif head[0][1].lstrip(_PADDING)[:1] in ("{", "["):
            yield from _document_records(body, source)
        else:
            source.report(None, "not a trace: not JSON")


def sole_record(source: Source, start: bytes) -> Record | None:
    """What `read_records` would give, found faster, if the file is one flawless value and not large.

    `start` is the file's first `FIRST_BYTES` bytes.
    """
    is_indented = start.startswith(_INDENTED)
    if len(start) == FIRST_BYTES:
        if not is_indented:
            return None
        with source.open() as file:
            start = file.read(_LARGEST_READ_WHOLE)
        if len(start) == _LARGEST_READ_WHOLE or start.count(b"\n") > _MOST_USELESS_LINES:
            return None
    elif not is_indented and not (start.startswith((b"{", b"[")) and start.find(b"\n", 0, -1) < 0):
        return None
    try:
        return Record(1, decode_strictly(start))
    except _NOT_STRICT:
        return None


def read_json_lines(source: Source) -> Generator[tuple[int, str], None, None]:
    """The numbered lines, not yet parsed, for `line_records`. A file of another kind gives none."""
    with _reporting_damage(source), ExitStack() as stack:
        lines = _lines(_open_text(source, stack), source)
        head = list(islice(lines, _LINES_TO_SNIFF))
        if len(head) < 2 or not _is_json_lines([text for _, text in head]):
            return
        last_used = 0
        for number, line in _noting_bad_bytes(chain(head, lines), source):
            _refuse_after_useless(number - last_used)
            last_used = number if _LOOKS_LIKE_A_RECORD.match(line) else last_used
            yield number, line


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except _Refused as refusal:
        source.report(None, str(refusal))
    except _DAMAGE as error:
        source.may_recover |= getattr(error, "errno", None) is not None
        source.report(None, f"could not be read: {_cause(error)}")


def read_text(source: Source) -> str:
    """A short file that is not JSON. Raises ValueError if it cannot be read."""
    try:
        with ExitStack() as stack:
            return _open_text(source, stack).read(MAX_RECORD_CHARACTERS)
    except (_Refused, *_DAMAGE) as error:
        raise ValueError(f"{source.path.name}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _open_text(source: Source, stack: ExitStack) -> io.TextIOWrapper:
    raw: Any = stack.enter_context(source.open())
    magic = raw.peek(4)[:4]
    if magic[:2] == b"\x1f\x8b":
        raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
    elif magic == b"\x28\xb5\x2f\xfd":
        raw = stack.enter_context(zstd.ZstdFile(raw))
    start = raw.peek(16)[:16]
    for signature, advice in _CONTAINERS.items():
        if start.startswith(signature):
            raise _Refused(f"skipped: {advice}")
    return io.TextIOWrapper(raw, encoding=json.detect_encoding(start), errors="surrogateescape", newline="\n")


def _lines(text: io.TextIOWrapper, source: Source) -> Iterator[tuple[int, str]]:
    number = last_used = 0
    pieces = _pieces(text, max(_MOST_UNPACKED, _MOST_RATIO * source.size))
    try:
        for number, line in enumerate(pieces, 1):
            if len(line) > MAX_RECORD_CHARACTERS:
                source.report(number, "line skipped: over the limit of 256 MiB")
                while line and not line.endswith("\n"):
                    line = next(pieces, "")
            elif _NOT_PADDING.search(line):
                last_used = number
                yield number, line
            elif number - last_used > _MOST_USELESS_LINES:
                raise _Refused(f"the rest of the file was not read: over {_MOST_USELESS_LINES:,} empty lines in a row")
    except _Refused as refusal:
        source.report(number, str(refusal))
    except _DAMAGE as error:
        if not number:
            raise
        source.may_recover |= getattr(error, "errno", None) is not None
        # An archive that was cut short still gives the lines before the cut.
        source.report(number + 1, f"the rest of the file could not be read: {_cause(error)}")


def _pieces(text: io.TextIOWrapper, allowance: int) -> Iterator[str]:
    """Lines, of which one that is over the limit comes in several pieces."""
    while piece := text.readline(MAX_RECORD_CHARACTERS + 1):
        allowance -= len(piece)
        if allowance < 0:
            raise _Refused(
                f"the rest of the file was not read: it unpacks to over 1 GiB and {_MOST_RATIO} times its size"
            )
        yield piece


def _noting_bad_bytes(lines: Iterable[tuple[int, str]], source: Source) -> Iterator[tuple[int, str]]:
    noted = False
    for number, line in lines:
        readable = encodable(line)
        if not noted and readable != line:
            source.report(number, "bytes that are not UTF-8 were replaced, from here on; save the file as UTF-8")
            noted = True
        yield number, readable


def _is_json_lines(head: list[str]) -> bool:
    first = head[0].strip(_PADDING)
    if first in ("[", "{") or (first.startswith("[") and first.endswith(",")):
        return False
    if first.endswith(("[", ",")) and any(map(_is_list_item, head[1:])):
        return False
    # A later line counts too, since the first may be the damaged one. Lines inside a document are indented.
    candidates = [first, *(line.strip("\x00\r\n") for line in head[1:])]
    return len(head) == 1 == first.startswith(("{", "[")) or any(
        line.startswith(("{", "[")) and parse_json(line) for line in candidates
    )


def _is_list_item(line: str) -> bool:
    text = line.strip(_PADDING)
    return text.startswith("]") or (text.endswith("},") and bool(parse_json(text[:-1])))


def _refuse_after_useless(lines_since_a_record: int) -> None:
    if lines_since_a_record > _MOST_USELESS_LINES + 1:
        raise _Refused(f"the rest of the file was not read: over {_MOST_USELESS_LINES:,} unusable lines in a row")


def line_records(lines: Iterable[tuple[int, str]], source: Source, last_used: int = 0) -> Iterator[Record]:
    """`last_used` is the number of the line before the first."""
    for number, line in lines:
        _refuse_after_useless(number - last_used)
        line = line.strip(_PADDING)
        try:
            yield Record(number, _decoded(line))
            last_used = number
        except RecursionError:
            source.report(number, "line skipped: JSON nested too deeply")
        except ValueError as error:
            salvaged = _salvage(line)
            outcome = f"kept {len(salvaged)} whole record(s) from a damaged line" if salvaged else "line skipped"
            source.report(number, f"{outcome}: not valid JSON ({getattr(error, 'msg', error)})")
            yield from (Record(number, value) for value in salvaged)


def _decoded(line: str) -> Any:
    """msgspec is twice as fast, but takes no NaN, control character or half of a surrogate pair."""
    try:
        return decode_strictly(line)
    except _NOT_STRICT:
        return _DECODER.decode(line)


def _salvage(line: str) -> list[Any]:
    """Whole records from a line on which a writer began a new one without ending the last."""
    kept = []
    try:
        while line.startswith("{"):
            value, end = _DECODER.raw_decode(line)
            kept.append(value)
            line = line[end:].lstrip(_PADDING)
    except (ValueError, RecursionError):
        # Records of one file open with the same key, which tells a new record from an object nested in the cut one.
        opening = line[: line.find(":") + 1]
        start = len(line)
        for _ in range(_RECOVERY_ATTEMPTS if opening else 0):
            start = line.rfind(opening, 1, start)
            if start < 0:
                break
            if line[:start].rstrip()[-1:] not in ("[", ",", ":") and (value := parse_json(line[start:])):
                return [*kept, value]
    return kept


def _document_records(lines: Iterable[tuple[int, str]], source: Source) -> Iterator[Record]:
    buffer = io.StringIO()
    last = 0
    for number, line in lines:
        buffer.write("\n" * (number - last - 1) + line)
        last = number
        if buffer.tell() > MAX_RECORD_CHARACTERS:
            raise _Refused("a JSON document over the limit of 256 MiB; save it as JSON Lines, one run a line")
    text = buffer.getvalue()
    buffer.close()
    end, counted, line_number = 0, 0, 1
    while start := _NEXT_VALUE.search(text, end):
        line_number += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, end = _DECODER.raw_decode(text, counted)
        except RecursionError:
            raise _Refused("JSON nested too deeply") from None
        except ValueError as error:
            source.report(getattr(error, "lineno", None), f"not valid JSON ({getattr(error, 'msg', error)})")
            return
        yield Record(line_number, value)
