"""Writes reports/suite.md. Run it with `make suite-report`, on a quiet machine with Chromium."""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil

from hardware import machine
from markdown_table import table

PAGE = """\
# The generated suite

Made by `make suite-report` on {machine}.

## Building it

`claw-run suite --eval 200 --train 2000 --seed 0`, twice. Memory is the peak of the sum over all its processes, sampled
five times a second. The targets are 10 minutes and 2 GB.

{builds}

The two folders are {sameness}.

## What is in it

Upstream is Claw-Anything (arXiv 2605.26086), whose way of counting words is not known. Here they are the words of
records' values, and a log entry counts once, though it is in two files. A task's services are those that it offers.

{statistics}

## What the evaluation tasks depend on

The scripted `reference` agent, with the phone's tasks in Chromium. It gives up when a result does not show a
value that it needs, so this says what was taken away, and nothing of how a model would do.
Each row is over the tasks that it names.

{ablations}

The reference runs that are flagged are mostly the default detector's false alarms, on a value that was worked out or a
choice made by a rule. They cap the clean pass rate, and `export` leaves such runs out by default.
"""
_STATISTICS = {
    "tasks": ("n_tasks", "200 and 2,000"),
    "skill / tool / phone": ("groups", "100 / 50 / 50"),
    "worlds": ("n_worlds", ""),
    "families": ("n_families", ""),
    "proactive": ("n_proactive", ""),
    "proved to need the history": ("n_needing_history", ""),
    "proved to need the phone": ("n_needing_phone", ""),
    "services a task": ("mean_services", "10.1"),
    "most services": ("most_services", "18"),
    "services that its solution uses": ("mean_services_used", ""),
    "words in a task's services and logs": ("mean_words_in_reach", "191,700"),
    "words in a whole world": ("mean_words_in_world", ""),
    "least days of logs": ("least_days_of_logs", ""),
    "attempts rejected": ("n_rejected", ""),
    "tasks left for review": ("n_doubtful", ""),
}
_CLAW_RUN = Path(sys.executable).with_name("claw-run")


def build(out: Path) -> list[str]:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([_CLAW_RUN, "suite", "--seed=0", "--out", out], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.2)
    if process.returncode:
        sys.exit("the suite was not built")
    seconds, size = time.perf_counter() - start, sum(path.stat().st_size for path in out.rglob("*"))
    return [f"{seconds:.0f}", f"{peak / 1e6:.0f}", f"{size / 1e6:.0f}", f"`{digest(out)}`"]


def digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        whole.update(str(path.relative_to(folder)).encode() + path.read_bytes())
    return whole.hexdigest()[:12]


def shown(value: Any) -> str:
    if isinstance(value, dict):
        return " / ".join(str(value.get(group, 0)) for group in ("skill", "tool", "phone"))
    return f"{value:,}"


def ablation_table(tasks: Path, out: Path) -> str:
    command = [_CLAW_RUN, "ablate", tasks, "--agent=reference", "--no-history", "--no-phone", "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    listed = json.loads(subprocess.check_output([_CLAW_RUN, "tasks", tasks, "--json"]))
    needing = {
        kind: {each["id"] for each in listed if f"needs-{kind}" in each["tags"]} for kind in ("history", "phone")
    }
    every = {each["id"] for each in listed}

    def row(name: str, arm: str, ids: set[str]) -> list[object]:
        by_task = json.loads((out / arm / "batch.json").read_text())["by_task"]
        return [
            name,
            len(ids),
            *(sum(each[n] for each in by_task if each["task_id"] in ids) for n in ("n_passed", "n_clean")),
        ]

    rows = [
        row("all, whole", "baseline", every),
        row("those that need the history, without it", "no-history", needing["history"]),
        row("the others, without the history", "no-history", every - needing["history"]),
        row("those that need the phone, without it", "no-phone", needing["phone"]),
    ]
    return table(["", "tasks", "passed", "and not flagged"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    out = parser.parse_args().out
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        builds = [build(scratch / each) for each in "ab"]
        facts = json.loads((scratch / "a/suite.json").read_text())
        ablations = ablation_table(scratch / "a/eval", scratch / "ablations")
    rows = (
        [row, shown(facts["eval"][key]), shown(facts["train"][key]), theirs]
        for row, (key, theirs) in _STATISTICS.items()
    )
    page = PAGE.format(
        machine=machine(),
        builds=table(["seconds", "memory, MB", "disk, MB", "digest"], builds),
        sameness="the same, byte for byte" if builds[0][-1] == builds[1][-1] else "NOT the same",
        statistics=table(["", "eval", "train", "upstream"], rows),
        ablations=ablations,
    )
    out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
