"""The paired table, in a terminal."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rich.text import Text

from claw_analytics.report._phrases import count, percent
from claw_analytics.report._safe_text import one_line, printable
from claw_analytics.report._terminal import new_console, plain_table
from claw_runner.ablation._pairing import MEASURES
from claw_runner.ablation._study import TABLE

Row = Mapping[str, Any]


def print_table(table: Row, folder: Path) -> None:
    console = new_console()
    sizes = f"{count(table['n_tasks'], 'task')}, {count(table['trials'], 'trial')} of each"
    console.print(Text(f"{one_line(table['agent'], 80)}: {sizes}", style="bold"))
    for title, measure in zip(("pass@1", "clean pass@1"), MEASURES, strict=True):
        rows = [(arm["name"], arm["n_tasks"], *_cells(arm[measure])) for arm in table["arms"]]
        console.print()
        console.print(plain_table([title, "tasks", "baseline", "ablated", "points", "95% interval"], rows))
    console.print()
    for note in _notes(table):
        console.print(Text(printable(note), style="yellow"))
    console.print(Text(f"By task: {printable(str(folder / TABLE))}"), soft_wrap=True)


def _cells(figures: Row | None) -> list[str]:
    if figures is None:
        return ["n/a"] * 4
    difference, low, high = (f"{100 * figures[name]:+z.1f}" for name in ("difference", "low", "high"))
    return [percent(figures["baseline"]), percent(figures["arm"]), difference, f"{low} to {high}"]


def _notes(table: Row) -> Iterator[str]:
    yield "Each row is over the tasks that its switch changes."
    if table["scripted"]:
        yield "The agent is scripted: the table shows only what the tasks depend on, not how a real agent copes."
    for arm in table["arms"]:
        if arm["n_ungraded_pairs"]:
            pairs = count(arm["n_ungraded_pairs"], "pair")
            yield f"{arm['name']}: {pairs} with an ungraded trial left out of both sides; a rerun retries."
        if arm["unsound"]:
            yield f"{arm['name']}: left out, as the solution fails there: {one_line(', '.join(arm['unsound']), 400)}"
        elif not arm["n_changed"]:
            yield f"{arm['name']} changes no task."
