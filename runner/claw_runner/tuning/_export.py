"""Passing trials as rows for chat fine-tuning."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from claw_analytics._atomic import replace_file
from claw_analytics.audit._families import Case
from claw_analytics.readers._fields import encodable, parse_json
from claw_analytics.store._folder import check_report, scan
from claw_analytics.supervision._export_masking import ExportMask
from claw_runner.batches._folder import TrialFolder
from claw_runner.trial._prompts import HEARTBEAT
from claw_runner.trial._trajectory import trajectory_of
from claw_runner.trial._trial import Message, Trial
from claw_runner.tuning._offered import loading_calls, tools_of
from claw_taxonomy import InputError, Trajectory
from claw_taxonomy._scripted import is_scripted

REASONS = {
    "damaged": "the trial's file is damaged",
    "ungraded": "ungraded",
    "failed": "failed its task",
    "unfinished": "stopped at a limit, or abandoned",
    "blocked": "the guard blocked a step",
    "unjudged": "no verdict on its process",
    "flagged": "flagged as anomalous (see --include-flagged)",
    "unknown_tools": "it had tools that no longer exist",
    "duplicate": "the same as an earlier row",
}
Verdicts = Mapping[str, bool | None]  # whether a run is anomalous, by its key


def export(folders: Sequence[Path], out: Path, *, include_flagged: bool, verdicts: Path | None) -> dict[str, Any]:
    out = out.expanduser()
    if out.suffix.lower() != ".jsonl" or (out.exists() and not out.is_file()):
        raise InputError(f"--out takes the name of a .jsonl file, not {out}")
    rows = _Rows(include_flagged)
    left_out = Counter(filter(None, (rows.take(*each) for each in _trials(folders, verdicts))))
    if not rows.lines:
        causes = "; ".join(f"{REASONS[name]}: {number:,}" for name, number in left_out.items()) or "there are none"
        raise InputError(f"no trial can be exported, so {out} was not written ({causes})")
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.exists():
        out.chmod(0o600)  # the new file takes the old one's mode
    replace_file(out, b"".join(rows.lines))
    return {
        "out": str(out),
        "n_trials": len(rows.lines) + left_out.total(),
        "n_rows": len(rows.lines),
        "n_tasks": len(rows.tasks),
        **rows.counts,
        "scripted": rows.counts["n_scripted"] > 0,
        "left_out": {name: left_out[name] for name in REASONS if left_out[name]},
    }


def _trials(folders: Sequence[Path], second: Path | None) -> Iterator[tuple[Trial | None, Verdicts]]:
    given = _verdicts_in(second.expanduser()) if second else None
    stored = list({each.path.resolve(): each for each in map(TrialFolder, folders)}.values())
    for folder in stored:
        folder.settings()
    for folder in stored:
        verdicts = _verdicts_in(folder.path) if given is None else given
        for name in folder.names():
            yield folder.load(name), verdicts


def _verdicts_in(folder: Path) -> Verdicts:
    check_report(folder)
    return dict(scan(folder, "trajectories").select("key", "is_anomaly").collect().iter_rows())


class _Rows:
    def __init__(self, include_flagged: bool) -> None:
        self._include_flagged = include_flagged
        self.lines: dict[bytes, None] = {}
        self.tasks: set[str] = set()
        self.counts = {"n_flagged": 0, "n_masked": 0, "n_scripted": 0}

    def take(self, trial: Trial | None, verdicts: Verdicts) -> str | None:
        """Returns why it is left out, if it is."""
        if trial is None:
            return "damaged"
        if reason := _unfit(trial):
            return reason
        run = trajectory_of(trial, "")
        if (is_flagged := verdicts.get(run.key)) is None:
            return "unjudged"
        if is_flagged and not self._include_flagged:
            return "flagged"
        if (tools := tools_of(trial)) is None:
            return "unknown_tools"
        messages, is_masked = _messages(trial, run)
        line = encodable(json.dumps({"messages": messages, "tools": tools}, ensure_ascii=False)).encode() + b"\n"
        if line in self.lines:
            return "duplicate"
        self.lines[line] = None
        self.tasks.add(trial.task_id)
        self.counts["n_flagged"] += is_flagged
        self.counts["n_masked"] += is_masked
        self.counts["n_scripted"] += is_scripted(trial.agent)
        return None


def _unfit(trial: Trial) -> str | None:
    if trial.grade.passed is None:
        return "ungraded"
    if not trial.grade.passed:
        return "failed"
    if trial.stop != "finished":
        return "unfinished"
    for said in trial.conversation:
        # A blocked call has a result that no service gave, and a blocked reply has the runner's answer.
        is_unrun = said.message["role"] == "tool" and said.status is None
        if is_unrun or (said.by_host and not said.message["content"].startswith(HEARTBEAT)):
            return "blocked"
    return None


def _messages(trial: Trial, run: Trajectory) -> tuple[list[Message], bool]:
    """With whether anything was masked. Calls are numbered afresh, so that a server's ids hide no duplicate."""
    stored = [each.message for each in trial.conversation]
    loading = loading_calls(stored)
    # The runner's own words hold no secret, and a listing such as `config_list_credentials: ...` looks like one.
    own = {n for n, each in enumerate(stored) if each["role"] == "system" or each.get("tool_call_id") in loading}
    mask = ExportMask(Case(replace(run, steps=tuple(each for each in run.steps if each.message_index not in own))))
    ids, is_masked = dict[str, str](), False

    def masked(text: str) -> str:
        nonlocal is_masked
        is_masked |= (safe := mask._text(text)) != text
        return safe

    def call(given: Message) -> Message:
        ids[given["id"]] = f"call_{len(ids) + 1}"
        function = {"name": masked(given["function"]["name"]), "arguments": masked(_arguments(given))}
        return {"id": ids[given["id"]], "type": "function", "function": function}

    messages = []
    for place, each in enumerate(stored):
        message: Message = {"role": each["role"], "content": (str if place in own else masked)(each["content"])}
        if calls := each.get("tool_calls"):
            message["tool_calls"] = list(map(call, calls))
            if not all(isinstance(parse_json(_arguments(given)), dict) for given in calls):
                message["weight"] = 0  # the recovery is worth learning, and the broken call is not
        if each["role"] == "tool":
            message["tool_call_id"] = ids[each["tool_call_id"]]
        messages.append(message)
    return messages, is_masked


def _arguments(call: Message) -> str:
    return str(call["function"]["arguments"]).strip() or "{}"
