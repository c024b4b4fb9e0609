"""Outcome files: which runs passed their task."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from claw_datasets._cells import cell_text, parse_flag, parse_number
from claw_datasets._references import ID_COLUMNS, Reference
from claw_datasets._rows import read_rows

_PASSED_COLUMNS = ("passed", "pass", "success", "resolved", "outcome")
_REWARD_COLUMNS = ("reward", "score")


@dataclass(frozen=True, slots=True)
class Outcome:
    line: int | None
    run: Reference
    passed: bool | None
    reward: float | None


def read_outcomes(path: Path) -> tuple[list[Outcome], list[tuple[int | None, str]]]:
    """The outcomes, and the line and cause of each row that could not be read."""
    outcomes, faults = [], []
    for line, cells, fault in read_rows(path, _is_header, "an `id` or `task_id`, and `passed` or `reward`"):
        try:
            if fault:
                raise ValueError(fault)
            run = Reference.from_cells({"task_id": cells.get("instance_id"), **cells})
            outcomes.append(Outcome(line, run, *_verdict(cells)))
        except ValueError as error:
            faults.append((line, f"outcome row skipped: {error}"))
    return outcomes, faults


def _is_header(names: Collection[str]) -> bool:
    return any(name in names for name in (*ID_COLUMNS, "task_id", "instance_id")) and any(
        name in names for name in (*_PASSED_COLUMNS, *_REWARD_COLUMNS, "value")
    )


def _verdict(cells: dict[str, Any]) -> tuple[bool | None, float | None]:
    passed = next((cells[name] for name in _PASSED_COLUMNS if name in cells), None)
    reward = next((cells[name] for name in _REWARD_COLUMNS if name in cells), None)
    if passed is None and reward is None:
        # A JSON map from id to value holds either kind.
        if "value" not in cells and not _is_header(cells):
            raise ValueError("it has neither `passed` nor `reward`")
        value = cells.get("value")
        passed, reward = (None, value) if any(map(str.isdigit, cell_text(value))) else (value, None)
    return parse_flag(passed), parse_number(reward)
