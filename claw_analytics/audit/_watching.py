"""Follows folders that agents are writing to."""

import time
from collections.abc import Callable, Generator
from pathlib import Path

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._inputs import NoRuns, as_paths
from claw_analytics.audit._listing import Listing
from claw_analytics.review._reviews import read_reviews
from claw_analytics.store._writing import writing
from claw_taxonomy import InputError

_LEAST_PAUSE = 1.0  # seconds
_PAUSE_PER_LOOK = 5  # so that looking at a large folder takes a small share of a core


def on_each_change(watched: list[Path], out: Path, analyse: Callable[[], Audit]) -> Generator[Audit | InputError]:
    """Never ends. Polling works on network disks too, where the system sends no word of a change."""
    watched, out = as_paths(watched), out.expanduser()
    last: object = None
    with writing(out):
        while True:
            started = time.monotonic()
            state = _state(watched, out)
            pause = max(_LEAST_PAUSE, _PAUSE_PER_LOOK * (time.monotonic() - started))
            if state != last:
                try:
                    yield analyse()
                except InputError as error:
                    # At the start it is likely the user's mistake, and later a file that is being written anew.
                    if last is None and not isinstance(error, NoRuns):
                        raise
                    yield error
                last = state
            time.sleep(pause)


def _state(watched: list[Path], out: Path) -> object:
    try:
        return Listing(watched, [out], []).digest(), read_reviews(out)
    except InputError as error:
        return str(error)
