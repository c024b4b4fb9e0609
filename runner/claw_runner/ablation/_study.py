"""Runs the baseline and each arm as a batch of its own, and pairs them."""

import json
import sys
from pathlib import Path
from typing import Any

from claw_analytics._atomic import replace_file
from claw_runner.ablation._arms import Switches, arms_for
from claw_runner.ablation._pairing import MEASURES, compared, outcomes
from claw_runner.batches._batch import batch
from claw_runner.batches._result import Batch
from claw_runner.tasks._loading import Loaded, TaskPaths, load_tasks
from claw_taxonomy import InputError

TABLE, _BASELINE = "ablation.json", "baseline"
_NO_PAIRS: dict[str, Any] = {"n_tasks": 0, "n_pairs": 0, **dict.fromkeys(MEASURES), "by_task": []}


def ablate(paths: TaskPaths, switches: Switches, *, out: Path, trials: int, **options: Any) -> dict[str, Any]:
    """`options` are those of `batch`, and are the same on every side."""
    out = out.expanduser()
    if out.exists() and not (out.is_dir() and ((out / _BASELINE).is_dir() or not any(out.iterdir()))):
        raise InputError(f"{out} holds files that are not an ablation's; choose an empty or new folder for --out")
    tasks = load_tasks(paths)
    arms = arms_for(tasks, switches)
    paired = {task.id for arm in arms for task in arm.tasks}
    if not paired:
        unsound = ", ".join(id for arm in arms for id in arm.unsound)
        cause = f". As a plain request, the solution fails in: {unsound}" if unsound else ""
        raise InputError(f"{', '.join(each.name for each in arms) or 'every switch'} would change no task{cause}")

    def run(name: str, its: Loaded) -> Batch:
        print(f"{name}: {len(its):,} of {len(tasks):,} tasks", file=sys.stderr, flush=True)
        return batch(its, out=out / name, trials=trials, **options)

    baseline = run(_BASELINE, Loaded(each for each in tasks if each.id in paired))
    rows = []
    for arm in arms:
        ids, figures = [each.id for each in arm.tasks], _NO_PAIRS
        if ids:
            figures = compared(outcomes(baseline, ids, trials), outcomes(run(arm.name, Loaded(arm.tasks)), ids, trials))
        counts = {"n_changed": len(ids), "n_ungraded_pairs": len(ids) * trials - figures["n_pairs"]}
        rows.append({"name": arm.name, **counts, "unsound": arm.unsound, **figures})
    agent = {name: baseline.summary[name] for name in ("agent", "scripted", "settings")}
    table = {"version": 1, **agent, "n_tasks": len(tasks), "trials": trials, "arms": rows}
    replace_file(out / TABLE, json.dumps(table, indent=2).encode() + b"\n")
    return table
