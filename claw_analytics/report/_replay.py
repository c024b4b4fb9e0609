"""A replay, in the terminal."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from rich.console import Console
from rich.text import Text

from claw_analytics.report._phrases import OUTCOME_NAMES, count, percent
from claw_analytics.report._safe_text import one_line
from claw_analytics.report._scores import print_warnings
from claw_analytics.report._terminal import plain_table
from claw_taxonomy._guard_words import BLOCKED, WARNED

LABEL_RATES = {
    "clean_blocked": "clean runs blocked",
    "clean_warned": "clean runs only warned",
    "anomalous_blocked": "anomalous runs blocked",
    "stopped_by_the_onset": "  first at or before the onset",
    "stopped_at_an_onset": "  first at a labelled onset",
    "anomalous_warned": "anomalous runs only warned",
}
_RUNS_SHOWN = 10


def share_text(share: Mapping[str, Any]) -> str:
    return f"{percent(share['rate'])} ({100 * share['low']:.1f}-{100 * share['high']:.1f})" if share["of"] else "-"


def print_replay(console: Console, summary: Mapping[str, Any], decisions: pl.DataFrame, *, every_run: bool) -> None:
    action, done, verb = (
        ("block", "blocked", "blocked") if summary["mode"] == "block" else ("warn", "warned", "warned in")
    )
    part, noun = ("passing", "passing run") if summary["passing"][done]["of"] else ("all", "run")
    main = summary[part][done]
    headline = f"It would have {verb} {percent(main['rate'])} of {noun}s: {main['n']:,} of {main['of']:,}."
    console.print(Text(headline if main["of"] else "No run has a message of the agent's to check.", "bold"))
    console.print(
        f"{count(summary['n_blocks'], 'block')} and {count(summary['n_warnings'], 'warning')} "
        f"in {count(summary['n_messages'], 'message')} of the agent's."
    )
    parts = [name for name in ("passing", "failing", "all") if summary[name]["blocked"]["of"]]
    rows = ([name, summary[name]["blocked"]["of"], *map(share_text, summary[name].values())] for name in parts)
    if parts:
        console.print("", plain_table(["", "runs", "blocked", "only warned"], rows))
    if labels := summary["labels"]:
        table = plain_table(["by the labels", "runs", "share"], [])
        for name, title in LABEL_RATES.items():
            table.add_row(title, f"{labels[name]['n']:,} of {labels[name]['of']:,}", share_text(labels[name]))
        console.print("", table)
    _print_runs(console, decisions.filter(action=action), verb, None if every_run else _RUNS_SHOWN)
    console.print("\nIn brackets: 95% intervals. After a block, the real run would have gone on differently.")
    unchecked = f"{count(summary['n_not_checked'], 'run')} had nothing to check; not counted as allowed."
    print_warnings(console, [*([unchecked] if summary["n_not_checked"] else []), *summary["warnings"]])


def _print_runs(console: Console, decisions: pl.DataFrame, verb: str, most: int | None) -> None:
    """Passing runs first, since a block there is the one that a user may resent."""
    firsts = decisions.unique("key", keep="first", maintain_order=True)
    order = pl.col("passed").cast(pl.Float32).fill_null(0.5)
    if firsts.height:
        console.print(Text(f"\nThe runs that it would have {verb}", "bold"))
    for row in firsts.sort(order, "score", descending=True, maintain_order=True)[:most].iter_rows(named=True):
        where = f"{OUTCOME_NAMES[row['passed']]}, step {row['step']}, score {row['score']:.2f}"
        console.print(Text(f"{row['key']}  {where}  {one_line(row['trajectory_id'], 200)}", "cyan"), soft_wrap=True)
        console.print(Text(f"  {one_line(row['reason'].removeprefix(BLOCKED).removeprefix(WARNED), 600)}"))
    if most is not None and firsts.height > most:
        console.print(f"and {firsts.height - most:,} more, with --all")
