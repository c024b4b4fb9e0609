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
        or all(isinstance(value, dict) and "sessionId" in value for value in record.values())
    )
