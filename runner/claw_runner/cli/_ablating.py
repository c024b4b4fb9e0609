import json
from pathlib import Path
from typing import Annotated

from typer import Option

from claw_runner.cli import _options
from claw_runner.cli._running import resumable
from claw_runner.cli._trial_options import TrialOptions, with_trial_options
from claw_taxonomy import InputError


@with_trial_options
def ablate(
    options: TrialOptions,
    tasks: _options.Tasks = None,
    no_history: Annotated[bool, Option("--no-history", help="Without the computer's logs.")] = False,
    history_days: Annotated[
        list[int] | None, Option(metavar="N", help="With only the last N days of the logs. Repeatable.")
    ] = None,
    mask_services: Annotated[
        bool, Option("--mask-services", help="With only the service in which the solution acts last.")
    ] = False,
    no_phone: Annotated[bool, Option("--no-phone", help="Without the phone.")] = False,
    noise_ratio: Annotated[
        list[int] | None, Option(metavar="N", help="With less noise than the world was built with. Repeatable.")
    ] = None,
    reactive: Annotated[bool, Option("--reactive", help="Proactive tasks as plain requests.")] = False,
    trials: Annotated[int, Option(metavar="N", help="Trials of each task, on each side.")] = 1,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to resume.")] = Path("claw-ablation"),
    parallel: _options.Parallel = 4,
    as_json: _options.AsJson = False,
) -> None:
    """Run tasks whole and with one thing taken away, and pair the results. With no switch, all that apply."""
    from claw_runner.ablation import _arms, _printing, _study

    switches = _arms.Switches(
        no_history=no_history,
        history_days=tuple(history_days or ()),
        mask_services=mask_services,
        no_phone=no_phone,
        noise_ratios=tuple(noise_ratio or ()),
        reactive=reactive,
    )
    table = resumable(
        lambda: _study.ablate(tasks, switches, out=out, trials=trials, parallel=parallel, progress=True, **options)
    )
    if as_json:
        print(json.dumps(table, indent=2))
    else:
        _printing.print_table(table, out)
    if not any(arm["n_pairs"] for arm in table["arms"]):
        raise InputError(f"no pair of trials could be graded; the reports in {out} say why")
