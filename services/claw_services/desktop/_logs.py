"""The owner's past activity, as the Markdown files that an agent reads."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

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
        cells = (f"{each.time:%Y-%m-%d %H:%M}", each.service, each.action, each.record_id, each.details)
        line = f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |\n"
        monday = each.time - timedelta(days=each.time.weekday())
        service = "".join(letter if letter.isalnum() else "_" for letter in each.service[:60])
        lines[f"{LOGS}services/{service}_activity.md"].append(line)
        lines[f"{LOGS}timeline_{monday:%Y%m%d}_{monday + timedelta(days=6):%Y%m%d}.md"].append(line)
    return {path: _HEADING + "".join(rows) for path, rows in lines.items()}
