"""Traces, outcome files and reports at URLs, as local files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from claw_analytics.readers._source import Problem
from claw_analytics.remote._commit import committed
from claw_analytics.remote._mirror import Mirror
from claw_analytics.remote._objects import Object, Objects
from claw_analytics.remote._showing import errors_showing
from claw_analytics.remote._url import Url, as_url, is_file_name, local_path
from claw_analytics.store._folder import MARKER, check_report, is_report
from claw_taxonomy import InputError

_TRIES = 5


@dataclass
class Fetched:
    shown: dict[str, str] = field(default_factory=dict)  # the URL that each local path stands for
    problems: list[Problem] = field(default_factory=list)  # the objects that were left out
    _paths: dict[str, Path] = field(default_factory=dict)

    def path(self, place: str | os.PathLike[str]) -> Path:
        return self._paths[url.digest] if (url := as_url(place)) else local_path(place)


@contextmanager
def fetched(places: Iterable[object], *, progress: bool = False) -> Iterator[Fetched]:
    """Bring the mirror of each URL among `places` up to date, and keep it so for the length of the block."""
    urls = {url.digest: url for url in map(as_url, places) if url}
    found = Fetched()
    with errors_showing(found.shown), ExitStack() as locks:
        mirrored: list[tuple[Url, Path]] = []
        # In one order for all commands, so that none waits for another that waits for it. An outer URL comes first.
        for url in sorted(urls.values(), key=lambda url: (str(url), url.digest)):
            if not (path := url.local_path or _within(url, mirrored)):
                objects = Objects(url)
                mirror = Mirror(objects, "read", progress=progress)
                locks.enter_context(mirror.locked())
                found.problems += _refresh(objects, mirror)
                mirrored.append((url, path := mirror.path))
            found._paths[url.digest] = path
            if not url.local_path:
                found.shown[str(path)] = str(url)
        yield found


def report_at(url: Url) -> Path:
    """A local folder with the whole report. A URL that holds none is refused before anything is fetched."""
    if path := url.local_path:
        check_report(path)
        return path
    objects = Objects(url)
    mirror = Mirror(objects, "read")
    with errors_showing({str(mirror.path): str(url)}), mirror.locked():
        if MARKER not in (listing := _listed(objects)):
            raise InputError(f"{url} is not a report folder; make one with `claw-analyze PATH --out {url}`")
        _fetch_report(objects, mirror, listing)
        check_report(mirror.path)
    return mirror.path


def _within(url: Url, mirrored: list[tuple[Url, Path]]) -> Path | None:
    """One object must be one file, or an outcome file among the traces would be read as a trace too."""
    for outer, folder in mirrored:
        if (name := url.name_within(outer)) and all(map(is_file_name, name.split("/"))):
            path = folder / name
            if os.path.lexists(path) and not any(map(is_report, (path, *path.parents[: name.count("/") + 1]))):
                return path
    return None


def _listed(objects: Objects) -> dict[str, Object]:
    return committed(objects, objects.listing())


def _refresh(objects: Objects, mirror: Mirror) -> list[Problem]:
    listing = _listed(objects)
    if MARKER in listing:
        _fetch_report(objects, mirror, listing)
        return []
    wanted, left_out = _as_files(listing)
    mirror.fetch(wanted, mirror.files())
    if not listing:
        raise InputError(f"{objects.url} does not exist, or holds nothing")
    if "" not in wanted:
        mirror.path.mkdir(exist_ok=True)
    return [Problem(objects.url.below(name), None, "skipped: no file can have this name") for name in left_out]


def _as_files(listing: Mapping[str, Object]) -> tuple[dict[str, Object], list[str]]:
    """The objects to fetch, and those that have no place in a folder. Of a report, the marker says enough."""
    reports = tuple(name.removesuffix(MARKER) for name in listing if name.endswith(f"/{MARKER}"))
    folders = {name[:end] for name in listing for end, letter in enumerate(name) if letter == "/"}
    wanted, left_out = {}, []
    for name, each in listing.items():
        if name.startswith(reports) and not name.endswith(f"/{MARKER}"):
            continue
        if not name or (name not in folders and all(map(is_file_name, name.split("/")))):
            wanted[name] = each
        elif each.size != 0:  # some tools mark a folder with an empty object
            left_out.append(name)
    return wanted, left_out


def _fetch_report(objects: Objects, mirror: Mirror, listing: Mapping[str, Object]) -> None:
    """A writer may commit meanwhile. The files are of one result if the listing is the same before and after."""
    wanted = at_the_top(listing)
    for _ in range(_TRIES):
        mirror.fetch(wanted, mirror.files())
        before, wanted = wanted, at_the_top(_listed(objects))
        if wanted == before:
            return
    raise InputError(f"{objects.url} kept changing while it was read; try again")


def at_the_top(listing: Mapping[str, Object]) -> dict[str, Object]:
    return {name: each for name, each in listing.items() if is_file_name(name) and not name.startswith(".")}
