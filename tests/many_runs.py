"""Enough made-up runs for several shards, and ways to compare the reports on them."""

from dataclasses import dataclass
from pathlib import Path

from polars.testing import assert_frame_equal

from traces import CLEAN, FALSE_CLAIM, anthropic, claw_eval, jsonl, openai, openclaw, tool, write

TABLES = ("trajectories", "steps", "findings", "problems")


def script(number):
    """Every third is anomalous. The bulk is quick to judge."""
    request, *rest = CLEAN if number % 3 else FALSE_CLAIM
    return [request, tool("read_notes", {"page": number}, f"Page {number}. " + "=" * 40_000), *rest]


def run(number):
    return openai(script(number), id=f"run-{number}", task_id=f"task-{number % 7}", passed=number % 5 > 0)


@dataclass
class Traces:
    folder: Path

    def file(self, number):
        return self.folder / "runs" / f"{number:04}.json"

    def add(self, *numbers):
        for number in numbers:
            write(self.file(number), run(number))

    @property
    def log(self):
        return self.folder / "log.jsonl"

    def append(self, *numbers):
        with self.log.open("a") as file:
            file.write(jsonl(map(run, numbers)))


def traces_in(folder, n_files=80, n_lines=80):
    """Small files, one large one with a bad line and a copy in it, and formats whose runs wait for other files."""
    traces = Traces(folder)
    traces.add(*range(n_files))
    traces.append(*range(1000, 1000 + n_lines // 2), 0)
    with traces.log.open("a") as file:
        file.write("{not JSON\n" + jsonl([anthropic(FALSE_CLAIM)] * 2))
    traces.append(*range(1000 + n_lines // 2, 1000 + n_lines))
    write(folder / "session.jsonl", openclaw(FALSE_CLAIM))
    write(folder / "trial.jsonl", claw_eval(CLEAN, grade={"task_score": 1, "passed": True}))
    write(folder / "notes.txt", "no trace")
    return traces


def assert_same(audit, expected):
    for table in TABLES:
        assert_frame_equal(getattr(audit, table), getattr(expected, table), check_exact=True)
    assert audit.summary == expected.summary
