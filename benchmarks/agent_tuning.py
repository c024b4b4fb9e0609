"""Writes reports/agent-tuning.md. Run it with `make agent-tuning`. It needs the `lora` extra, and downloads a model."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from claw_runner.tuning._adapter import account_of
from hardware import machine
from markdown_table import table

PAGE = """\
# Export and fine-tuning, run once

Made by `make agent-tuning` on {machine}, with one thread.

These figures show only that the pipeline runs. The rows are a scripted agent's replays of a few tasks, the model is
tiny, and the held-out loss is of one task, in one run. Much of any fall in it may be the format of a tool call. The
adapter was not run as an agent. Times are wall times, and include any waiting for other jobs on the machine.

    {commands}

{figures}

What `finetune` said:

{account}
"""
_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
_TASKS = ("pay-back-sam", "watch-for-parcel", "door-code-for-chris", "share-interview-guide")  # among the shortest
_RECIPE = {"epochs": 1, "batch_size": 1, "learning_rate": 5e-4, "rank": 16, "alpha": 32}
_COMMANDS = (
    f"batch {' '.join(_TASKS)} --agent reference --mode skill --out runs",
    "export runs --out rows.jsonl",
    f"finetune rows.jsonl --base {_BASE} --out adapter {' '.join(f'--set {k}={v}' for k, v in _RECIPE.items())}",
)


def claw_run(command: str, folder: str) -> dict[str, Any]:
    arguments = [str(Path(sys.executable).with_name("claw-run")), *command.split(), "--json"]
    start = time.perf_counter()
    printed = subprocess.check_output(arguments, cwd=folder, env={**os.environ, "OMP_NUM_THREADS": "1"})
    return {**json.loads(printed), "seconds": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    out = parser.parse_args().out
    with tempfile.TemporaryDirectory() as folder:
        _, exported, tuned = (claw_run(each, folder) for each in _COMMANDS)
    training, held_out = tuned["training"], tuned["held_out"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    figures = {
        "trials": exported["n_trials"],
        "rows exported": exported["n_rows"],
        "sequences trained on": training["n_sequences"],
        "tokens in them": f"{training['n_tokens']:,}",
        "tokens a second": training["tokens_per_second"],
        "held-out loss before, in nats for each assistant token": f"{held_out['loss_before']:.3f}",
        "held-out loss after": f"{held_out['loss_after']:.3f}",
        "seconds for `export`": f"{exported['seconds']:.1f}",
        "seconds for `finetune`": f"{tuned['seconds']:.0f}",
        "peak memory, GB": f"{peak / 1e9:.1f}",
    }
    page = PAGE.format(
        machine=machine(),
        commands="\n    ".join(f"claw-run {each}" for each in _COMMANDS),
        figures=table(["", "value"], figures.items()),
        account="\n".join(f"- {each}" for each in account_of(tuned)),
    )
    out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
