"""Any number of distinct runs, made from the corpus's."""

import gzip
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]
_FILES_IN_A_FOLDER = 10_000


def corpus_runs(corpus: Path) -> list[Record]:
    runs: list[Record] = []
    for path in sorted((corpus / "corpus" / "runs").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            runs += map(json.loads, lines)
    return runs


def distinct(runs: list[Record], count: int) -> Iterator[Record]:
    """Shuffled, so that every count has the same mix. Each copy has its own id, task and first request."""
    runs = random.Random(0).sample(runs, len(runs))
    for number in range(count):
        copy, run = number // len(runs), runs[number % len(runs)]
        messages = list(run["messages"])
        for place, message in enumerate(messages):
            if message["role"] == "user" and isinstance(message["content"], str):
                messages[place] = {**message, "content": f"{message['content']}\n\nTicket {number}"}
                break
        yield {**run, "id": f"{run['id']}/{copy}", "task_id": f"{run['task_id']}/{copy}", "messages": messages}


def write_files(runs: Iterable[Record], folder: Path) -> Path:
    for number, run in enumerate(runs):
        if number % _FILES_IN_A_FOLDER == 0:
            (part := folder / f"{number // _FILES_IN_A_FOLDER:03}").mkdir(parents=True)
        (part / f"{number:07}.json").write_text(json.dumps(run))
    return folder


def write_lines(runs: Iterable[Record], path: Path) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(run) + "\n" for run in runs)
    return path
