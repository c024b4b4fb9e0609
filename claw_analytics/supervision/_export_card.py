"""A pool's card. The front matter holds nothing from a trace, and the body only names, made inert."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from claw_datasets._pool_choice import CAUSES
from claw_datasets._pools import FORMAT_VERSION, SPLITS, shard_pattern

_UNSAFE = re.compile(r"[^\w .,:/@+()\[\]'-]")
_LONGEST_NAME, _MOST_ROWS = 100, 25
_MAKERS = {True: "model-labelled", False: "by people", None: "not stated"}
_OPENCLAWBENCH = (
    "\nRuns from OpenClawBench (arXiv 2605.29253) are its authors' work, under CC-BY-4.0. They were reformatted, "
    "masked and split anew.\n"
)


def split_rows(facts: dict[str, Any]) -> list[list[Any]]:
    parts = [facts["splits"][side] for side in SPLITS]
    classes = [name for name in parts[0]["by_class"] if any(part["by_class"][name] for part in parts)]
    return [
        ["runs", *(part["n_runs"] for part in parts)],
        ["tasks", *(part["n_tasks"] for part in parts)],
        ["normal", *(part["n_runs"] - part["n_anomalous"] for part in parts)],
        *([name, *(part["by_class"][name] for part in parts)] for name in classes),
    ]


def dropped_rows(facts: dict[str, Any]) -> list[list[Any]]:
    return [[CAUSES[cause], n] for cause, n in facts["dropped"].items() if n]


def how_split(facts: dict[str, Any]) -> str:
    settings = facts["settings"]
    if settings["hold_out"] is None:
        return "Split by task: no task is on both sides."
    return (
        f"The test split is the runs of {_name(settings['hold_out'])}. {facts['n_shared_tasks']:,} of its "
        f"{facts['splits']['test']['n_tasks']:,} task(s) are also in the training split."
    )


def render_pool_card(facts: dict[str, Any]) -> str:
    settings, labellers = facts["settings"], facts["labellers"]
    files = "".join(f'  - split: {side}\n    path: "{shard_pattern(side)}"\n' for side in SPLITS)
    n_runs = sum(each["n_runs"] for each in labellers)
    n_by_models = sum(each["n_runs"] for each in labellers if each["model_labelled"])
    by_models = f" {'All' if n_by_models == n_runs else f'{n_by_models:,}'} of them are model-labelled."
    makers = ([_name(each["labelled_by"]), _MAKERS[each["model_labelled"]], each["n_runs"]] for each in labellers)
    models, sources = (
        _table([column, "runs"], ([_name(each[column]), each["n_runs"]] for each in facts[f"by_{column}"]))
        for column in ("model", "source")
    )
    credit = _OPENCLAWBENCH if any(each["source"] == "OpenClawBench" for each in facts["by_source"]) else ""
    note = f"\n{facts['note']}\n" if facts["note"] else ""
    dropped = f"\n{_table(['dropped', 'runs'], dropped_rows(facts))}\n" if dropped_rows(facts) else ""
    return f"""\
---
pretty_name: Agent runs labelled for process anomalies
task_categories:
- text-classification
tags:
- agents
- anomaly-detection
- claw-analytics
configs:
- config_name: default
  data_files:
{files}---

# Agent runs labelled for process anomalies

{n_runs:,} runs, each labelled for whether the agent committed to something while it lacked information that it
needed.{by_models if n_by_models else ""} Made by `claw-analyze export`, in pool format {FORMAT_VERSION}.
{note}
```python
from datasets import load_dataset

pool = load_dataset("POOL")
```

```
claw-analyze train POOL --split train --out DETECTOR
claw-analyze evaluate POOL --split test --detector DETECTOR
```

A row is a run (`steps`) and its label (`is_anomaly`, `anomaly_type`, `onset`, `evidence`, `rationale`). `onset` and
`evidence` are values of the steps' `message_index`. `passed` and `reward` are the task's outcome, which a detector
should not be shown.

## Counts

{_table(["", *SPLITS], split_rows(facts))}

{how_split(facts)}

## Provenance

{_table(["labelled by", "kind", "runs"], makers)}

{models}

{sources}
{credit}
## Selection

Of {facts["n_runs_read"]:,} runs read, {n_runs:,} were kept. The least tier was `{settings["tier"]}` and the least \
confidence `{settings["confidence"]}`.
Normal runs in the training split were capped at {settings["max_normal"]:,}. The seed was {settings["seed"]}.
{dropped}
## Limits

- A model's labels carry its mistakes, and a score on them measures agreement with that model.
- Filters and the cap change the share of anomalous runs, and confident labels are the easier cases. Rates here are not
  those of the agents.
- Secrets were masked in {facts["n_masked_runs"]:,} run(s), by shape and by name, which can miss one.
  Names, addresses and paths in the conversations were not masked.
- Only exact copies were removed.
- The pool has no licence of its own. The terms of the traces and of the labelling model apply.
"""


def _name(text: str | None) -> str:
    return f"`{_UNSAFE.sub('_', text[:_LONGEST_NAME])}`" if text else "not stated"


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [" | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in row) for row in (header, *rows)]
    shown = [f"| {line} |" for line in lines[: 1 + _MOST_ROWS]]
    more = [f"\nAnd {len(lines) - len(shown):,} more."] if len(lines) > len(shown) else []
    return "\n".join([shown[0], "|---" * len(header) + "|", *shown[1:], *more])
