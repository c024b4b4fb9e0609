"""The files of one ATIF run: its continuations, the subagents that it refers to, and Harbor's settings."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text
from claw_analytics.readers._harbor import stored
from claw_analytics.readers._records import read_records
from claw_analytics.readers._source import Source
from claw_analytics.readers.formats.atif._steps import results_of

_PART = re.compile(r"(.+?)(?:\.cont-(\d{1,3}))?\.json(?:\.gz|\.zst)?")
_HARBORS_OWN = {  # each with the files of which one lies beside it
    **dict.fromkeys(["config.json", "lock.json"], ("result.json", "job.log", "trial.log")),
    "job.log": ("config.json", "result.json"),
}
SUMMARIZER = re.compile(r"[.-]summarization-(?:\d+-)?(?:summary|questions|answers)\b")


def is_atif(value: Any) -> bool:
    return str(as_dict(value).get("schema_version")).startswith("ATIF-")


def run_id(document: dict[str, Any], source: Source) -> str:
    return as_name(document.get("trajectory_id"), document.get("session_id")) or source.name


def load(path: Path | None) -> dict[str, Any] | None:
    records = read_records(Source(path, [])) if path else ()
    return next((value for _, value in records if is_atif(value)), None)


def first_file(path: Path) -> Path | None:
    """Where the run starts, if `path` is one of several parts. That file may be missing."""
    match = _PART.fullmatch(path.name)
    if match and (match[2] or stored(path.with_name(f"{match[1]}.cont-1.json"))):
        return path.with_name(f"{match[1]}.json")
    return None


def parts(first: Path, met: Path) -> Iterator[tuple[Path, dict[str, Any] | None]]:
    """Each part in order, with None for one that is missing or damaged. Only the run's own folder is looked in."""
    number, last = 0, _number(met.name)
    while True:
        wanted = first.with_name(f"{first.stem}.cont-{number}.json") if number else first
        path = stored(wanted)
        if path is None and number > last:
            return
        document = load(path)
        yield path or wanted, document
        following = _number(as_text(as_dict(document).get("continued_trajectory_ref")))
        number, last = max(number + 1, following), max(last, following)


def _number(name: str) -> int:
    match = _PART.fullmatch(name[-300:])
    return int(match[2] or 0) if match else 0


def subagent_files(document: dict[str, Any]) -> list[str]:
    results = (result for step in as_list(document.get("steps")) for result in results_of(as_dict(step)))
    references = (as_dict(each) for result in results for each in as_list(result.get("subagent_trajectory_ref")))
    paths = (as_name(reference.get("trajectory_path")) for reference in references)
    return [path for path in paths if path and not SUMMARIZER.search(path)]


class Parents:
    """A subagent's file does not name its parent, but the `trajectory.json` beside or above it names the file."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, dict[str, str]] = {}

    def of(self, path: Path) -> str | None:
        for folder in path.parents[:3]:
            main = stored(folder / "trajectory.json")
            if main is None or main == path:
                continue
            if folder not in self._by_folder:
                document = load(main) or {}
                named = (os.path.normpath(folder / name) for name in subagent_files(document))
                self._by_folder[folder] = dict.fromkeys(named, run_id(document, Source(main, [])))
            if parent := self._by_folder[folder].get(os.path.normpath(path).removesuffix(".gz").removesuffix(".zst")):
                return parent
        return None


def is_harbors_own(path: Path) -> bool:
    """Settings are never opened, since they can hold API keys."""
    beside = _HARBORS_OWN.get(path.name.removesuffix(".gz").removesuffix(".zst"))
    return beside is not None and any(stored(path.with_name(other)) for other in beside)
