"""Terminal output. Trace text is only ever printed as `Text`, which reads no markup."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from claw_analytics.remote._url import shown
from claw_analytics.report import _phrases
from claw_analytics.report._correction import correction_lines
from claw_analytics.report._safe_text import one_line, printable
from claw_analytics.report._worst import worst_runs

_WORST_SHOWN = _CAUSES_SHOWN = 3
_UNBOUNDED_WIDTH = 10_000


def new_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def plain_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """Labels in the first column, figures in the rest."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for place, title in enumerate(header):
        table.add_column(title, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if type(cell) is int else one_line(str(cell), 60)) for cell in row))
    return table


def print_summary(console: Console, folder: Path, summary: dict[str, Any], out: str) -> None:
    """`out` is the path or URL by which the user named the folder."""
    with_gap = _phrases.leads_with_gap(summary)
    console.print(Text(_phrases.headline(summary), style="bold"))
    for line in correction_lines(summary):
        console.print(Text(line))
    passed = f", {_phrases.percent(summary['pass_rate'])} passed" if summary["n_with_outcome"] else ""
    console.print(
        f"{_phrases.count(summary['n_runs'], 'run')}{passed}; "
        f"{_phrases.count(summary['n_irreversible'], 'irreversible action')}; "
        f"{_phrases.count(summary['n_unresolved'], 'failure')} left unresolved."
    )
    if "analytics" in summary:
        console.print(Text(_phrases.analytics_line(summary)))
    # Beside the gap and its causes, one screen has room for one run.
    worst = worst_runs(folder, 1, passing=True) if with_gap else worst_runs(folder, _WORST_SHOWN, passing=None)
    if not with_gap:
        _print_runs(console, "Worst findings\n", worst)
    if with_gap or summary["n_findings"]:
        _print_tables(console, summary)
    _print_causes(console, summary)
    if with_gap:
        _print_runs(console, "Worst passing run: ", worst)
    notes = _phrases.notes(summary)
    if notes or not worst:
        console.print()
    for note in notes:
        console.print(Text(note, style="yellow"))
    console.print(f"Report: {printable(shown(out, 'report.html'))}", soft_wrap=True)
    if worst:
        console.print(
            f"One run: claw-analyze show {printable(shlex.quote(shown(out)))} {worst[0]['key']}", soft_wrap=True
        )


def _print_runs(console: Console, heading: str, runs: list[dict[str, Any]]) -> None:
    for place, run in enumerate(runs):
        title = f"{run['key']}  {run['severity']}, step {run['onset_step']}  {one_line(run['trajectory_id'], 200)}"
        line = Text.assemble(("" if place else f"\n{heading}", "bold"), (title, "cyan"))
        console.print(line, no_wrap=True, overflow="ellipsis")
        console.print(Text(f"  {one_line(run['rationale'], 2 * console.width - 20)}"))


def _print_causes(console: Console, summary: dict[str, Any]) -> None:
    if not (causes := summary.get("causes", [])[:_CAUSES_SHOWN]):
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for cause in causes:
        table.add_row(_phrases.count(cause["n_runs"], "run"), Text(one_line(cause["text"], 300)))
    of_all = f", of {summary['n_causes']:,}" if summary["n_causes"] > len(causes) else ""
    console.print(Text(f"\nTop causes{of_all}", style="bold"))
    console.print(table)


def _print_tables(console: Console, summary: dict[str, Any]) -> None:
    with_gap = _phrases.leads_with_gap(summary)
    column, title = ("n_passed_runs", "passing") if with_gap else ("n_findings", "findings")
    classes = [(_phrases.CLASS_NAMES[row["anomaly_type"]], row[column]) for row in summary["by_class"]]
    outcomes = [(outcome, *row.values()) for outcome, row in summary["table"].items()]
    side_by_side = Table.grid(padding=(0, 3))
    tables = [plain_table(["", "clean", "anomalous", "not judged"], outcomes)] if summary["n_with_outcome"] else []
    side_by_side.add_row(*tables, plain_table(["class", title], classes))
    console.print()
    console.print(side_by_side)


def print_rows(console: Console, frame: pl.DataFrame) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, dtype in frame.schema.items():
        table.add_column(Text(printable(name)), justify="right" if dtype.is_numeric() else "left", overflow="fold")
    for row in frame.iter_rows():
        table.add_row(*(Text("NULL" if cell is None else printable(str(cell))) for cell in row))
    if not console.is_terminal:
        console.width = _UNBOUNDED_WIDTH
    console.print(table)
