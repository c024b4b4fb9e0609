"""Where the outputs go. The places are checked before the work, so that a typo costs no analysis."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from claw_analytics._atomic import replace_file
from claw_analytics.gates._shortfalls import looks_like_a_trace
from claw_analytics.store._folder import MARKER, is_report
from claw_taxonomy import InputError

_STDOUT = Path("-")
_OF_A_REPORT = (MARKER, "summary.json", "report.html", ".gitignore", "*.parquet", "*.jsonl")


class Outputs:
    def __init__(
        self, places: Mapping[str, Path | None], *, as_json: bool, inputs: Sequence[Path] = (), out: Path | None = None
    ) -> None:
        """`places` is by option. `out` is a report folder that will exist by the time of writing."""
        self._files = {option: _real(path) for option, path in places.items() if path not in (None, _STDOUT) and path}
        printed = [option for option, path in places.items() if path == _STDOUT]
        if len(rivals := printed + ["--json"] * as_json) > 1:
            raise InputError(f"{' and '.join(rivals)} cannot share stdout; name a file")
        if len(set(self._files.values())) < len(self._files):
            raise InputError(f"{' and '.join(self._files)} each need a file of their own")
        self.printed = printed[0] if printed else None
        for option, path in self._files.items():
            if fault := _fault(path, [_real(each) for each in inputs], out and _real(out)):
                raise InputError(f"{option} {places[option]}: {fault}")

    def write(self, makers: Mapping[str, Callable[[], str]]) -> None:
        for option, path in self._files.items():
            replace_file(path, makers[option]().encode())
        if self.printed:
            sys.stdout.buffer.write(makers[self.printed]().encode())
            sys.stdout.flush()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


def _fault(path: Path, inputs: Sequence[Path], out: Path | None) -> str | None:
    if path.is_dir() or (out and out.is_relative_to(path)):
        return "that is a folder; name a file"
    if os.path.lexists(path) and not path.is_file():
        return "that is not a regular file; name one, or - for stdout"
    among_traces = path.exists() and looks_like_a_trace(path.name) and any(map(path.is_relative_to, inputs))
    if path in inputs or among_traces:
        return "that is an input, and inputs are never changed"
    if (path.parent == out or is_report(path.parent)) and any(map(path.match, _OF_A_REPORT)):
        return "that name belongs to the report folder"
    if not path.parent.is_dir():
        return None if out and out.is_relative_to(path.parent) else f"there is no folder {path.parent}"
    return None if os.access(path.parent, os.W_OK | os.X_OK) else f"{path.parent} cannot be written to"
