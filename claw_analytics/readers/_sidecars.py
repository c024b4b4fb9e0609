"""Files that agents' runtimes keep beside their transcripts. They are neither runs nor problems."""

from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict


def is_index(head: Sequence[Any]) -> bool:
    first = head[0]
    record = as_dict(first[0] if isinstance(first, list) and first else first)
    return bool(record) and (
        record.get("traceSchema") == "openclaw-trajectory-pointer"
        or {"trial_name", "task_name"} <= record.keys()
        or {"n_total_trials", "stats"} <= record.keys()
        or {"task_id", "trials", "avg_score"} <= record.keys()
        or {"trials_per_task", "avg_score"} <= record.keys()
        or is_session_index(record)
    )


def is_session_index(record: Any) -> bool:
    """OpenClaw's `sessions.json`. An entry has no session until its chat's first message."""
    entries = as_dict(record).values()
    return any("sessionId" in as_dict(entry) for entry in entries) and all(
        "sessionId" in as_dict(entry) or "updatedAt" in as_dict(entry) for entry in entries
    )
