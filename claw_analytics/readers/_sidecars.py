"""Files that agents' runtimes keep beside their transcripts. They are neither runs nor problems."""

import re
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict
from claw_analytics.readers._source import ARCHIVE_ENDINGS

_COMPANION = re.compile(
    r"(.+)\.(?:checkpoint\.[\w-]+\.jsonl|trajectory\.jsonl|openai\.json|jsonl\.lock|jsonl\.bak\b.*)(?:\.gz|\.zst)?$"
)


def repeats_a_transcript(path: Path, inputs: Container[Path]) -> bool:
    match = _COMPANION.match(path.name)
    return match is not None and any(path.with_name(f"{match[1]}.jsonl{end}") in inputs for end in ARCHIVE_ENDINGS)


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
