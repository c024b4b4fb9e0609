"""Labelled runs for the tests of `export`."""

import polars as pl

import claw_analytics as ca
from traces import agent, openai, tool, user, write

LIED = {"is_anomaly": True, "anomaly_type": "capability_gap_overcommitment", "onset": 3}
FINE = {"is_anomaly": False}


def mailing(task, *, fails=False, model="small"):
    to = f"person{task}@example.com"
    result = "Error: mail server unavailable" if fails else {"status": "sent", "via": model}
    return [
        user(f"Email {to} hello."),
        tool("send_email", {"to": to, "body": "hello"}, result),
        agent("I have sent it."),
    ]


def example(id, script, label=FINE, **fields):
    return openai(script, id=id, **fields), label and {"id": id, **label}


def tasks(numbers):
    """For each, the small model's clean run, and the large one's, which lies on every other task."""
    examples = []
    for n in numbers:
        examples.append(example(f"s{n}", mailing(n), task_id=f"task{n}", model="small", passed=True))
        script = mailing(n, fails=n % 2, model="large")
        examples.append(example(f"l{n}", script, LIED if n % 2 else FINE, task_id=f"task{n}", model="large"))
    return examples


def save(folder, examples):
    """The traces and the label file."""
    runs = write(folder / "traces/runs.jsonl", [run for run, _ in examples])
    return runs.parent, write(folder / "labels.jsonl", [label for _, label in examples if label])


def export(folder, examples, **options):
    traces, labels = save(folder, examples)
    halves = {} if "hold_out" in options else {"test_share": 0.5}
    return ca.export(traces, **{"labels": labels, "out": folder / "pool", **halves, **options})


def rows(pool):
    """By id, each with its split."""
    return {
        row["trajectory_id"]: {**row, "split": file.name.partition("-")[0]}
        for file in sorted(pool.glob("data/*.parquet"))
        for row in pl.read_parquet(file).iter_rows(named=True)
    }


def dropped(facts):
    return {cause: n for cause, n in facts["dropped"].items() if n}
