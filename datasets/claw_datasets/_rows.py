"""The rows of a user's table, saved as CSV, JSON or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from claw_datasets._swe_bench import report_rows
from claw_taxonomy import InputError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_MAX_BYTES = 512 * 2**20
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


class Row(NamedTuple):
    line: int | None
    cells: dict[str, Any]
    fault: str | None = None  # why the row could not be read


def column_name(header: str) -> str:
    """`Task ID`, `taskId` and `task-id` are all `task_id`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", header)).strip("_").lower()


def read_rows(path: Path, is_header: Callable[[Collection[str]], bool], wanted: str) -> list[Row]:
    """`wanted` says, for an error message, which columns `is_header` looks for."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise InputError(f"{path} is over the limit of 512 MiB")
    text = data.decode(json.detect_encoding(data), errors="replace")
    try:
        rows = list(_json_rows(text, is_header) if text.lstrip()[:1] in ("{", "[") else _csv_rows(text, is_header))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except (csv.Error, RecursionError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    if not any(is_header(row.cells) for row in rows):
        raise InputError(f"{path}: found no rows with {wanted}; {_what_it_holds(data, text, rows)}")
    return rows


def _what_it_holds(data: bytes, text: str, rows: list[Row]) -> str:
    if data.startswith(_PACKED):
        return "it is a workbook or an archive, so save it as CSV"
    if faulty := next((row for row in rows if row.fault), None):
        return f"line {faulty.line}: {faulty.fault}" if faulty.line else str(faulty.fault)
    if rows:
        return f"its fields are {', '.join(rows[0].cells)[:200]}"
    first_line, _, rest = text.strip().partition("\n")
    if not first_line:
        return "it is empty"
    return f"its {'first' if rest else 'only'} line is {first_line.strip()[:200]!r}"


def _json_rows(text: str, is_header: Callable[[Collection[str]], bool]) -> Iterator[Row]:
    try:
        document = json.loads(text)
    except ValueError:
        if re.match(r"\s*(\[|\{[ \t]*[\r\n])", text):
            raise  # one document, of which no part can be trusted
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            try:
                if line := line.strip("\x00\ufeff \t\n"):
                    yield _json_row(number, json.loads(line))
            except ValueError as error:
                yield Row(number, {}, f"not valid JSON ({getattr(error, 'msg', error)})")
        return
    if (rows := report_rows(document)) is not None:
        if not rows:
            raise ValueError("this SWE-bench report lists no evaluated instance")
        document = rows
    if isinstance(document, dict) and not is_header(_json_row(None, document).cells):
        lists = [value for value in document.values() if isinstance(value, list)]
        document = lists[0] if len(lists) == 1 else [_keyed_row(key, value) for key, value in document.items()]
    for value in document if isinstance(document, list) else [document]:
        yield _json_row(None, value)


def _keyed_row(key: str, value: Any) -> dict[str, Any]:
    return {"id": key, **value} if isinstance(value, dict) else {"id": key, "value": value}


def _json_row(line: int | None, value: Any) -> Row:
    if not isinstance(value, dict):
        return Row(line, {}, "not a JSON object")
    return Row(line, {column_name(key): cell for key, cell in value.items()})


def _csv_rows(text: str, is_header: Callable[[Collection[str]], bool]) -> Iterator[Row]:
    # The separator is the one under which some early row is a header; titles above it are passed over.
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        header: list[str] = []
        for cells in reader:
            names = [column_name(cell) for cell in cells]
            if not header and is_header(names):
                header = names
            elif not header and reader.line_num > _ROWS_ABOVE_HEADER:
                break
            elif header and names != header and any(cell.strip(" -:`\x1a\xa0") for cell in cells):
                yield _csv_row(reader.line_num, header, cells)
        if header:
            return


def _csv_row(line: int, header: list[str], cells: list[str]) -> Row:
    if any(cell.strip() for cell in cells[len(header) :]):
        return Row(line, {}, "more cells than the header has; quote a value that holds the separator")
    row: dict[str, str] = {}
    for name, cell in zip(header, [*cells, *[""] * len(header)], strict=False):
        if name and row.setdefault(name, cell) != cell:
            return Row(line, {}, f"two columns called {name} disagree")
    return Row(line, row)
