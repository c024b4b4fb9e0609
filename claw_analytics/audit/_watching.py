"""Follows folders that agents are writing to."""

import time
from collections.abc import Callable, Generator
from pathlib import Path

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._inputs import NoRuns, as_paths
from claw_analytics.audit._listing import Listing
from claw_analytics.review._reviews import read_reviews
from claw_analytics.store._writing import writing

_LEAST_PAUSE = 1.0  # seconds
_PAUSE_PER_LOOK = 5  # so that looking at a large folder takes a small share of a core


def on_each_change(watched: list[Path], out: Path, analyse: Callable[[], Audit]) -> Generator[Audit | NoRuns]:
    """Never ends. Polling works on network disks too, where the system sends no word of a change."""
    watched, out = as_paths(watched), out.expanduser()
    last = None
    with writing(out):
        while True:
            started = time.monotonic()
            state = Listing(watched, [out], []).digest(), read_reviews(out)
            pause = max(_LEAST_PAUSE, _PAUSE_PER_LOOK * (time.monotonic() - started))
            if state != last:
                last = state
                try:
                    yield analyse()
                except NoRuns as none_yet:
                    yield none_yet
            time.sleep(pause)
