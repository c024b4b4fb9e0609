import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _options


def export(
    paths: _options.Paths,
    out: Annotated[Path, Option(metavar="DIR", help="The pool's folder.")],
    labels: Annotated[
        Path | None, Option(metavar="FILE_OR_FOLDER", help="By default each PATH's own, as a report folder's verdicts.")
    ] = None,
    split: _options.Split = None,
    tier: Annotated[str, Option(metavar="accepted|repaired", help="The least quality tier.")] = "repaired",
    confidence: Annotated[str, Option(metavar="high|medium|low", help="The least confidence.")] = "low",
    test_share: Annotated[
        float | None, Option(metavar="FRACTION", help="The share of tasks in the test split.  [default: 0.1]")
    ] = None,
    hold_out: Annotated[
        str | None, Option(metavar="MODEL", help="Make this model's runs the test split, instead.")
    ] = None,
    max_normal: Annotated[int, Option(metavar="RUNS", help="The most normal runs in the training split.")] = 6798,
    seed: Annotated[int, Option(metavar="N", help="For the split, the cap and the rows' order.")] = 0,
    note: Annotated[str, Option(metavar="TEXT", help="For the card, such as where the runs came from.")] = "",
    format: _options.Format = None,
    as_json: _options.AsJson = False,
) -> None:
    """Write labelled runs as a Hugging Face data set, with secrets masked."""
    from claw_analytics.report._safe_text import masked, one_line, printable
    from claw_analytics.report._scores import print_warnings
    from claw_analytics.report._terminal import new_console, plain_table
    from claw_analytics.supervision._export_card import dropped_rows, how_split, split_rows

    facts = ca.export(
        paths,
        out=out,
        labels=labels,
        split=split,
        tier=tier,
        confidence=confidence,
        test_share=test_share,
        hold_out=hold_out,
        max_normal=max_normal,
        seed=seed,
        note=note,
        format=format,
        progress=True,
    )
    if as_json:
        print(json.dumps(masked(facts), indent=2))
        return
    console = new_console()
    n_kept = sum(part["n_runs"] for part in facts["splits"].values())
    console.print(f"Kept {n_kept:,} of {facts['n_runs_read']:,} runs.", style="bold")
    console.print(plain_table(["", *facts["splits"]], split_rows(facts)))
    if dropped := dropped_rows(facts):
        console.print("", plain_table(["dropped", "runs"], dropped))
    console.print(f"\n{how_split(facts)}")
    if models := [each["labelled_by"] or "an unnamed model" for each in facts["labellers"] if each["model_labelled"]]:
        console.print(f"Model-labelled by: {one_line(', '.join(models), 200)}.")
    print_warnings(console, facts["warnings"])
    print(f"Secrets were masked in {facts['n_masked_runs']:,} run(s). Read the pool before you publish it.")
    print(f"Use it: claw-analyze train {printable(shlex.quote(str(out)))} --out FOLDER")
