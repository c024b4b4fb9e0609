"""How large a world is."""

from datetime import datetime
from typing import Any

from claw_services._all import AREAS

_LOG = "desktop.activity"


def words_in(value: Any) -> int:
    """Of its values, not of its field names."""
    if isinstance(value, dict | list):
        return sum(map(words_in, value.values() if isinstance(value, dict) else value))
    return len(str(value).split())


def words_by_service(world: dict[str, Any]) -> dict[str, int]:
    """A log entry counts once, though it is in two files."""
    words: dict[str, int] = {}
    for table, rows in world["records"].items():
        service = table.partition(".")[0]
        words[service] = words.get(service, 0) + words_in([row for row in rows if row.get("deleted") is not True])
    return words


def world_facts(world: dict[str, Any]) -> dict[str, Any]:
    log, words = world["records"].get(_LOG, []), words_by_service(world)
    first, last = (datetime.fromisoformat(log[place]["time"]) for place in (0, -1))
    return {
        "now": world["now"],
        "n_days_of_logs": (last.date() - first.date()).days + 1,
        "n_log_entries": len(log),
        "n_records": sum(map(len, world["records"].values())) - len(log),
        "n_words": sum(words.values()),
        "empty_services": sorted(AREAS.keys() - words.keys()),
    }
