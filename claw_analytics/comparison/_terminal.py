"""A comparison for the terminal."""

from typing import Any

from rich.console import Console
from rich.text import Text

from claw_analytics.comparison import _wording
from claw_analytics.report._phrases import count
from claw_analytics.report._safe_text import one_line
from claw_analytics.report._terminal import plain_table


def print_comparison(console: Console, summary: dict[str, Any]) -> None:
    console.print(Text(_wording.headline(summary), style="bold"))
    for name in "ab":
        side = summary[name]
        console.print(Text(f"{name.upper()}: {one_line(side['name'], 200)}, {count(side['n_runs'], 'run')}"))
    console.print()
    console.print(plain_table(_wording.RATE_HEADER, _wording.rate_rows(summary)))
    if summary["worse_tasks"]:
        console.print(Text(f"\n{_wording.task_title(summary)}", style="bold"))
        console.print(plain_table(_wording.TASK_HEADER, _wording.task_rows(summary)))
    console.print()
    for note in _wording.notes(summary):
        console.print(Text(note, style="yellow"))
