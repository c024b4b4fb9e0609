"""A comparison in words and cells, for the terminal and for Markdown."""

from typing import Any

from claw_analytics.comparison._difference import FEWEST_TASKS
from claw_analytics.comparison._sides import task_name
from claw_analytics.report._phrases import CLASS_NAMES, count, percent

RATE_NAMES = {"pass_rate": "Pass rate", "gap": "Gap (flagged)", "clean_pass_rate": "Clean pass rate"}
RATE_HEADER = ("", "A", "B", "B - A", "95% interval", "")
TASK_HEADER = ("task", "runs", "pass rate", "gap", "flagged")
_TASKS_SHOWN = 15


def headline(summary: dict[str, Any]) -> str:
    over = count(summary["n_tasks"], "paired task")
    if summary["regressions"]:
        return f"B is significantly worse over {over}: {'; '.join(change(summary, n) for n in summary['regressions'])}."
    if better := [name for name in ("pass_rate", "gap") if summary[name] and summary[name]["significant"]]:
        return f"B is significantly better over {over}: {'; '.join(change(summary, name) for name in better)}."
    measured = " or ".join(f"the {name.replace('_', ' ')}" for name in ("pass_rate", "gap") if summary[name])
    if not measured:
        return f"No task has an outcome on both sides, so only the classes are compared, over {over}."
    return f"No significant difference in {measured} over {over}."


def change(summary: dict[str, Any], name: str) -> str:
    each = summary[name]
    return (
        f"the {name.replace('_', ' ')} went from {percent(each['a'])} to {percent(each['b'])} "
        f"({_points(each['difference'])} points, 95% interval {_span(each)})"
    )


def rate_rows(summary: dict[str, Any]) -> list[tuple[str, ...]]:
    rates = [(title, summary[name]) for name, title in RATE_NAMES.items()]
    rates += [(title, summary["by_class"][name]) for name, title in CLASS_NAMES.items()]
    return [(title, *_cells(each)) for title, each in rates]


def _cells(each: dict[str, Any] | None) -> tuple[str, ...]:
    if each is None:
        return "n/a", "n/a", "n/a", "n/a", ""
    mark = "*" if each["significant"] else ""
    return percent(each["a"]), percent(each["b"]), _points(each["difference"]), _span(each), mark


def task_title(summary: dict[str, Any]) -> str:
    worse = len(summary["worse_tasks"])
    return f"{count(worse, 'task')} got worse" + (f"; the worst {_TASKS_SHOWN}" if worse > _TASKS_SHOWN else "")


def task_rows(summary: dict[str, Any]) -> list[tuple[str, ...]]:
    return [
        (
            task_name(task["source"], task["task_id"]),
            f"{task['a']['n_runs']:,}, {task['b']['n_runs']:,}",
            *(f"{_whole(task['a'][n])} to {_whole(task['b'][n])}" for n in ("pass_rate", "gap", "flagged_rate")),
        )
        for task in summary["worse_tasks"][:_TASKS_SHOWN]
    ]


def notes(summary: dict[str, Any]) -> list[str]:
    found = ["Differences are in points, each task weighs the same, and a star marks a significant one."]
    if summary["n_tasks"] < FEWEST_TASKS:
        found.append(f"With fewer than {FEWEST_TASKS} tasks, no difference can be significant.")
    if summary["worse_tasks"]:
        found.append("Single tasks also get worse by chance.")
    for name in "ab":
        side, left_out = summary[name], summary[name]["left_out"]
        unpaired = f"of {count(left_out['n_unpaired_tasks'], 'task')} that the other side lacks"
        causes = {
            unpaired: left_out["n_unpaired_runs"],
            "with no task id": left_out["n_without_task"],
            "of subagents": left_out["n_subagents"],
            "with no outcome (in the classes only)": side["n_without_outcome"],
            "not judged (in the pass rates only, and never as clean)": side["n_not_judged"],
        }
        if parts := [f"{count(n, 'run')} {cause}" for cause, n in causes.items() if n]:
            found.append(f"Left out of {name.upper()}: {'; '.join(parts)}.")
    for name in ("pass_rate", "gap"):
        if summary[name] and summary[name]["n_tasks"] < summary["n_tasks"]:
            known = count(summary[name]["n_tasks"], "task")
            found.append(f"The {name.replace('_', ' ')} rests on the {known} with usable runs on both sides.")
    if summary["pass_rate"] and not summary["gap"]:
        found.append("The gaps cannot be compared: one side has no judged passing run.")
    return found


def _points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0:+.1f}"


def _span(each: dict[str, Any]) -> str:
    return f"{100 * each['low']:+.1f} to {100 * each['high']:+.1f}"


def _whole(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.0%}"
