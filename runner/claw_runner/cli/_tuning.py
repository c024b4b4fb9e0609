import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from claw_runner.cli import _options
from claw_runner.cli._running import resumable


def export(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Folders that `batch` or `serve` wrote.")],
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="The file to write.")],
    include_flagged: Annotated[bool, Option("--include-flagged", help="Take anomalous passes too.")] = False,
    verdicts: Annotated[
        Path | None, Option(metavar="DIR", help="Go by this report on the same trials, as from `claw-analyze label`.")
    ] = None,
    as_json: _options.AsJson = False,
) -> None:
    """Write the trials that passed with no anomaly as rows for chat fine-tuning."""
    from claw_analytics.report._phrases import count
    from claw_analytics.report._safe_text import printable
    from claw_runner.tuning import _export

    facts = _export.export(folders, out, include_flagged=include_flagged, verdicts=verdicts)
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    rows = f"{count(facts['n_rows'], 'row')} of {count(facts['n_tasks'], 'task')}"
    print(printable(f"Wrote {rows}, from {count(facts['n_trials'], 'trial')}, to {out}."))
    for reason, number in facts["left_out"].items():
        print(f"  {number:,} left out: {_export.REASONS[reason]}")
    if facts["n_flagged"]:
        print(f"Flagged as anomalous, and kept: {count(facts['n_flagged'], 'row')}.")
    print(f"Secrets were masked in {count(facts['n_masked'], 'row')}. Masking can miss one: read before you share.")
    if facts["scripted"]:
        print(f"Scripted agents made {count(facts['n_scripted'], 'row')}: they replay solutions, and work nothing out.")
    print(printable(f"Next: claw-run finetune {shlex.quote(str(out))} --base MODEL --out ADAPTER"))


def finetune(
    data: Annotated[Path, Argument(metavar="FILE.jsonl", help="Rows, as `export` writes them.")],
    base: Annotated[str, Option(metavar="MODEL", help="A causal model's name or folder, or a preset.")],
    out: Annotated[Path, Option(metavar="ADAPTER", help="The folder to write, or to resume.")],
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Of the recipe, such as epochs, learning_rate or max_tokens."),
    ] = None,
    as_json: _options.AsJson = False,
) -> None:
    """Train an agent on exported rows, with LoRA. The same command resumes."""
    from claw_analytics.cli._detectors import named_values
    from claw_analytics.report._safe_text import printable
    from claw_runner.tuning import _adapter, _finetune

    if facts := resumable(lambda: _finetune.finetune(data, base, out, named_values(settings))):
        lines = [*_adapter.account_of(facts), f"Adapter and card: {out}"]
        print(json.dumps(facts, indent=2) if as_json else "\n".join(map(printable, lines)))
