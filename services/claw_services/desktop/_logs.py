"""The owner's past activity, as the Markdown files that an agent reads."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache

from claw_services._kit import Record
from claw_services._values import Time, Title

LOGS = "logs/"
_HEADING = "| time | service | action | record | details |\n|---|---|---|---|---|\n"


class Activity(Record):
    prefix = "ACT"

    time: Time
    service: Title
    action: Title
    record_id: str = ""
    details: str = ""


def log_files(history: Iterable[Activity]) -> dict[str, str]:
    """Each entry is in its service's log, and in its week's timeline."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for each in sorted(history, key=lambda each: each.time):
        line, *paths = _placed(each.time, each.service, each.action, each.record_id, each.details)
        for path in paths:
            lines[path].append(line)
    return {path: _HEADING + "".join(rows) for path, rows in lines.items()}


@lru_cache(maxsize=20_000)  # every trial in a world renders the same entries
def _placed(time: datetime, service: str, *rest: str) -> tuple[str, str, str]:
    cells = (" ".join(cell.replace("|", "/").split()) for cell in (f"{time:%Y-%m-%d %H:%M}", service, *rest))
    monday = time - timedelta(days=time.weekday())
    name = "".join(letter if letter.isalnum() else "_" for letter in service[:60])
    week = f"{monday:%Y%m%d}_{monday + timedelta(days=6):%Y%m%d}"
    return f"| {' | '.join(cells)} |\n", f"{LOGS}services/{name}_activity.md", f"{LOGS}timeline_{week}.md"
