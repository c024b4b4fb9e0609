"""A file's JSON values, one at a time, whether it is JSON Lines or a document, plain or compressed."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any

from claw_analytics.readers._fields import parse_json
from claw_analytics.readers._source import Record, Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_RECORD_CHARACTERS = 256 * 2**20
_LINES_TO_SNIFF = 20
_PADDING = "\x00\ufeff \t\r\n"
_NOT_PADDING = re.compile(f"[^{_PADDING}]")
_RECOVERY_ATTEMPTS = 50
_DECODER = json.JSONDecoder(strict=False)


class _Refused(Exception):
    """The rest of the file is not read."""


def read_records(source: Source) -> Iterator[Record]:
    """Yield what can be read, and report the rest to `source`."""
    try:
        with ExitStack() as stack:
            lines = _lines(_open_text(source, stack))
            head = list(islice(lines, _LINES_TO_SNIFF))
            if not head:
                source.report(None, "empty file")
            elif _is_json_lines([text for _, text in head]):
                yield from _line_records(chain(head, lines), source)
            elif head[0][1].lstrip(_PADDING)[:1] in ("{", "["):
                yield from _document_records(chain(head, lines), source)
            else:
                source.report(None, "not a trace: not JSON")
    except _Refused as refusal:
        source.report(None, str(refusal))
    except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
        source.report(None, f"could not be read: {getattr(error, 'strerror', None) or error}")


def _open_text(source: Source, stack: ExitStack) -> io.TextIOWrapper:
    raw: Any = stack.enter_context(source.path.open("rb"))
    magic = raw.peek(4)[:4]
    if magic[:2] == b"\x1f\x8b":
        raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
    elif magic == b"\x28\xb5\x2f\xfd":
        raw = stack.enter_context(zstd.ZstdFile(raw))
    return io.TextIOWrapper(raw, encoding=json.detect_encoding(raw.peek(4)[:4]), errors="replace", newline="\n")


def _lines(text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise _Refused(f"line {number} is over the limit of 256 MiB; the rest of the file was not read")
        if _NOT_PADDING.search(line):
            yield number, line


def _is_json_lines(head: list[str]) -> bool:
    first = head[0].strip(_PADDING)
    if first in ("[", "{") or (first.startswith("[") and first.endswith(",")):
        return False
    # A later line counts too, since the first may be the damaged one. Lines inside a document are indented.
    candidates = [first, *(line.strip("\x00\r\n") for line in head[1:])]
    return len(head) == 1 == first.startswith(("{", "[")) or any(
        line.startswith(("{", "[")) and parse_json(line) for line in candidates
    )


def _line_records(lines: Iterable[tuple[int, str]], source: Source) -> Iterator[Record]:
    for number, line in lines:
        line = line.strip(_PADDING)
        try:
            yield Record(number, _DECODER.decode(line))
        except RecursionError:
            source.report(number, "line skipped: JSON nested too deeply")
        except ValueError as error:
            salvaged = _salvage(line)
            outcome = f"kept {len(salvaged)} whole record(s) from a damaged line" if salvaged else "line skipped"
            source.report(number, f"{outcome}: not valid JSON ({getattr(error, 'msg', error)})")
            yield from (Record(number, value) for value in salvaged)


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
    while start := _NOT_PADDING.search(text, end):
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
