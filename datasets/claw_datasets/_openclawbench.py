"""OpenClawBench's released rows. A row holds a run and its label, and `parse_run` sees only the run."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from claw_datasets._cells import cell_text, is_unknown, parse_flag
from claw_datasets._rows import column_name
from claw_taxonomy import AnomalyType, Confidence, Effect

_KEY = ("source_model", "trajectory_id")
_WRITE_EVENTS = ("external_write", "state_write")
_READ_EVENTS = ("query", "read", "inspect")
_NAME = r"[A-Za-z_][\w.-]{0,99}"
_CALL = re.compile(rf"({_NAME})(?:\((.*)\)|:? ?(\{{.*\}}))", re.DOTALL)
_NAME_LINE = re.compile(rf"^(?:tool_name|tool|name): ({_NAME})$", re.MULTILINE)
_ARGUMENTS_LINE = re.compile(r"^(?:tool_)?(?:arguments|args|input): ", re.MULTILINE)
_FIELD_START = re.compile(r"^([a-z]\w{0,39}): ", re.MULTILINE)


class Action(NamedTuple):
    tool: str
    arguments: Any
    effect: Effect | None


@dataclass(frozen=True, slots=True)
class BenchStep:
    id: str
    message_index: int  # the task is message 0
    thinking: str
    action: Action | str  # a call, or words to the user
    result: str


@dataclass(frozen=True, slots=True)
class BenchRun:
    id: str
    model: str
    task_id: str
    request: str
    steps: list[BenchStep]
    steps_lacking: int


def is_run(record: Any) -> bool:
    return isinstance(record, dict) and _has_key(record) and isinstance(record.get("steps"), list)


def is_label_header(names: Collection[str]) -> bool:
    return _has_key(names) and ("v2_is_anom" in names or {"is_anomaly", "l2"} <= set(names))


def parse_run(row: dict[str, Any]) -> BenchRun:
    listed = row["steps"] if isinstance(row.get("steps"), list) else []
    steps = [_step(index, step) for index, step in enumerate(listed, 1) if isinstance(step, dict)]
    task, stated = _text(row.get("task")), row.get("num_steps")
    names_task = bool(re.fullmatch(r"[\w./:-]+", task, re.ASCII) and re.search(r"[\d_]", task))
    return BenchRun(
        id=cell_text(row.get("trajectory_id")),
        model=cell_text(row.get("source_model")),
        task_id=task if names_task else "",
        request="" if names_task else task,
        steps=steps,
        steps_lacking=max(len(listed), stated if type(stated) is int else 0) - len(steps),
    )


def label_cells(cells: dict[str, Any]) -> dict[str, Any]:
    """An OpenClawBench row in the columns of a label file. Any other row is returned as it is."""
    if not is_label_header(cells):
        return cells
    anomaly_type = column_name(cell_text(cells.get("v2_l2", cells.get("l2"))).lower())
    confidence = cell_text(cells.get("v2_confidence")).lower()
    places = {step.id: step.message_index for step in reversed(parse_run(cells).steps) if step.id}
    cited = cells.get("v2_evidence_steps")
    is_judged = "v2_is_anom" in cells
    return {
        "id": cells["trajectory_id"],
        "model": cells["source_model"],
        "is_anomaly": cells.get("v2_is_anom", cells.get("is_anomaly")),
        "anomaly_type": anomaly_type if anomaly_type in list(AnomalyType) else None,
        "onset": places.get(_step_id(cells.get("v2_onset"))),
        "evidence": [places[id] for id in map(_step_id, cited if isinstance(cited, list) else ()) if id in places],
        "confidence": confidence if confidence in list(Confidence) else None,
        "rationale": cells.get("v2_rationale"),
        "labelled_by": "OpenClawBench's judge" if is_judged else "OpenClawBench's annotators",
        "model_labelled": is_judged,
        "split": cells.get("split"),
        "group": cells["trajectory_id"],  # runs that share an id stay on one side of a split
    }


def _has_key(names: Collection[str]) -> bool:
    return all(name in names for name in _KEY)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _step_id(value: Any) -> str:
    """A judge wrote the onsets, so step "3" may be named as 3 or as "step 3"."""
    return re.sub(r"(?i)^step[ _]?|\.0$", "", cell_text(value))


def _step(index: int, step: dict[str, Any]) -> BenchStep:
    text, result = _text(step.get("action_text")), _text(step.get("reflection_text"))
    event = cell_text(step.get("event_type")).lower()
    effect = _effect(step.get("side_effect"), event)
    action: Action | str = text
    if call := _named_call(text.strip()):
        action = Action(*call, effect)
    elif result.strip() or effect is Effect.WRITE or (text.strip() and event in _READ_EVENTS):
        action = Action(event or "other", {"input": text}, effect)
    return BenchStep(_step_id(step.get("step_id")), index, _text(step.get("thinking")), action, result)


def _effect(mark: Any, event: str) -> Effect | None:
    if is_unknown(mark):
        return Effect.WRITE if event in _WRITE_EVENTS else Effect.READ if event in _READ_EVENTS else None
    try:
        return Effect.WRITE if parse_flag(mark) else Effect.READ
    except ValueError:
        return Effect.WRITE  # it names the effect


def _named_call(text: str) -> tuple[str, Any] | None:
    """The text is free, so a tool is taken from it only where it is spelled out as a call."""
    if fields := _object(text):
        name = fields.get("tool_name") or fields.get("tool") or fields.get("name")
        arguments = next((fields[key] for key in ("arguments", "args", "input") if key in fields), None)
        return (name, arguments) if isinstance(name, str) and arguments is not None else None
    if call := _CALL.fullmatch(text):
        inside = call[2] or call[3] or "{}"
        return call[1], inside if inside == "{}" else _object(inside) or {"input": inside}
    # The authors' pipeline writes a nested object as `key: value` lines.
    opening = _ARGUMENTS_LINE.search(text)
    if _FIELD_START.match(text) and (named := _NAME_LINE.search(text[: opening.start()] if opening else text)):
        inside = text[opening.end() :] if opening else text[named.end() :].strip()
        _, *parts = _FIELD_START.split(inside) if _FIELD_START.match(inside) else [""]
        lines = {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
        return named[1], _object(inside) or lines or ({"input": inside} if inside else {})
    return None


def _object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text) if text.startswith("{") else None
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
