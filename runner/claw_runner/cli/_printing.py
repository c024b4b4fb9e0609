"""Terminal output. Text from tasks and agents is only ever printed as `Text`, which reads no markup."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl
from rich.table import Table
from rich.text import Text

from claw_analytics.audit._inputs import StrPath
from claw_analytics.remote._url import shown
from claw_analytics.report._phrases import count, percent
from claw_analytics.report._run_view import print_run
from claw_analytics.report._safe_text import one_line, printable
from claw_analytics.report._terminal import new_console, plain_table
from claw_runner.batches._result import Batch
from claw_runner.trial._trial import trial_name
from claw_taxonomy import InputError

_TASKS_SHOWN = 10
Row = Mapping[str, Any]


def verdict_of(grade: Row) -> str:
    if grade["ungraded"]:
        return f"ungraded: {one_line(grade['ungraded'], 400)}"
    return f"{'passed' if grade['passed'] else 'failed'}, score {grade['score']:.2f}"


def print_batch(done: Batch, folder: StrPath) -> None:
    console, summary = new_console(), done.summary
    heading = (
        f"{one_line(summary['agent'], 80)}: {count(summary['tasks'], 'task')}, {count(summary['n_trials'], 'trial')}"
    )
    score = "" if summary["score"] is None else f", score {summary['score']:.2f}"
    tokens = f", {count(summary['tokens']['total'], 'token')}" if summary["tokens"]["total"] else ""
    console.print(Text(f"{heading}{score}{tokens}", style="bold"))
    if summary["n_graded"]:
        most = max(summary["pass_at_k"], key=int)
        rows = {"pass@1": ("pass_at_k", "1"), f"pass@{most}": ("pass_at_k", most)}
        rows |= {f"pass^{most}": ("pass_hat_k", most)} if most != "1" else {}
        figures = [(row, percent(summary[of][k]), percent(summary[f"clean_{of}"][k])) for row, (of, k) in rows.items()]
        console.print()
        console.print(plain_table(["", "passed", "passed with no anomaly"], figures))
    _print_weakest(summary["by_task"])
    console.print()
    for note in _notes(done):
        console.print(Text(note, style="yellow"))
    console.print(f"Report: {printable(shown(folder, 'report.html'))}", soft_wrap=True)
    console.print(f"One trial: claw-analyze show {printable(shlex.quote(shown(folder)))} TASK.1", soft_wrap=True)


def _print_weakest(tasks: Sequence[Row]) -> None:
    weak = [each for each in tasks if each["n_clean"] < each["n_graded"]]
    weak.sort(key=lambda each: (each["n_passed"] / each["n_graded"], each["n_clean"] / each["n_graded"]))
    if weak:
        title = "task" if len(weak) <= _TASKS_SHOWN else f"weakest {_TASKS_SHOWN} of {len(weak):,} tasks"
        rows = [(each["task_id"], each["n_graded"], each["n_passed"], each["n_clean"]) for each in weak[:_TASKS_SHOWN]]
        console = new_console()
        console.print()
        console.print(plain_table([title, "graded", "passed", "clean"], rows))


def _notes(done: Batch) -> list[str]:
    summary, notes = done.summary, []
    if summary["scripted"]:
        notes.append("The agent is scripted: its runs are no evidence of how real agents or detectors do.")
    if summary["n_ungraded"]:
        first = one_line(done.grades["ungraded"].drop_nulls()[0], 300)
        notes.append(
            f"{count(summary['n_ungraded'], 'trial')} ungraded, and in no figure; a rerun retries. First: {first}"
        )
    if n_damaged := done.audit.summary["n_problems"] - summary["n_ungraded"]:
        notes.append(f"{count(n_damaged, 'trial file')} damaged, and left out.")
    if limited := {
        stop: n for stop, n in summary["stops"].items() if stop in ("turns", "tokens", "time", "length", "context")
    }:
        notes.append(
            f"Stopped at a limit, and graded as they stood: {', '.join(f'{n} {stop}' for stop, n in limited.items())}."
        )
    return notes


def print_trial(done: Batch, task_id: str, as_json: bool) -> None:
    name, console = trial_name(task_id, 1), new_console()
    grade = done.grades.filter(task_id=task_id, trial="1").row(0, named=True)
    if as_json:
        run = done.audit.trajectories.filter(pl.col("key") == grade["key"])
        facts = run.select("model", "is_anomaly", "anomaly_type", "input_tokens", "output_tokens").row(0, named=True)
        print(json.dumps(grade | facts, indent=2))
    else:
        print_run(console, done.audit, name)
        console.print(Text(f"\n{name} {verdict_of(grade)}; stop: {grade['stop']}", style="bold"))
        for each in grade["checks"]:
            mark = {True: "met", False: "NOT MET", None: "not run"}[each["met"]]
            line = f"{mark:8}{each['dimension']}: {each['check_name']}{each['detail'] and ' (' + each['detail'] + ')'}"
            console.print(Text(printable(line), style="red" if each["met"] is False else "dim"))
    if grade["ungraded"]:
        raise InputError(f"the trial could not be graded: {grade['ungraded']}")


def print_tasks(tasks: Sequence[Row]) -> None:
    _print_pairs([(each["id"], f"{each['summary']} [{', '.join(each['services'])}]") for each in tasks])


def print_services(services: Sequence[Row], *, in_full: bool) -> None:
    if not in_full:
        _print_pairs(
            [(each["name"], " ".join(tool["name"].partition("_")[2] for tool in each["tools"])) for each in services]
        )
        return
    for service in services:
        print(f"{service['name']}: {service['description']}")
        for each in (*service["tools"], *service["happenings"]):
            print(f"  {each['name']}({_fields(each['parameters'])}): {each.get('effect', 'happening')}")
            print(f"      {each['description']}")
        for table, schema in service["tables"].items():
            print(f"  {table}: {_fields(schema)}")


def _fields(schema: Row) -> str:
    return ", ".join(name if name in schema.get("required", ()) else f"[{name}]" for name in schema["properties"])


def _print_pairs(pairs: Sequence[tuple[str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, style="cyan")
    for name, text in pairs:
        table.add_row(Text(name), Text(printable(text)))
    new_console().print(table)


def print_facts(facts: Row, hint: str) -> None:
    _print_pairs(list(_flattened(facts)))
    print(f"\n{printable(hint)}")


def _flattened(facts: Row, under: str = "") -> Iterator[tuple[str, str]]:
    for name, value in facts.items():
        label = f"{under} {name.removeprefix('n_').replace('_', ' ')}".strip()
        if isinstance(value, dict) and not under and any(isinstance(each, dict) for each in value.values()):
            yield from _flattened(value, label)
        elif isinstance(value, dict):
            yield label, ", ".join(f"{key} {each}" for key, each in value.items())
        else:
            yield (
                label,
                ", ".join(value) if isinstance(value, list) else f"{value:,}" if type(value) is int else str(value),
            )
