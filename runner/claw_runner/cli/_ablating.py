import json
from pathlib import Path
from typing import Annotated

from typer import Option

from claw_runner.cli import _options
from claw_runner.cli._running import resumable
from claw_taxonomy import InputError


def ablate(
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
    agent: _options.Agent = None,
    model: _options.ModelName = None,
    base_url: _options.BaseUrl = None,
    settings: _options.Settings = None,
    trials: Annotated[int, Option(metavar="N", help="Trials of each task, on each side.")] = 1,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to resume.")] = Path("claw-ablation"),
    parallel: _options.Parallel = 4,
    seed: _options.Seed = 0,
    mode: _options.Mode = None,
    guard: _options.Guard = None,
    fault_rate: _options.FaultRate = 0,
    max_turns: _options.MaxTurns = None,
    max_tokens: _options.MaxTokens = None,
    max_seconds: _options.MaxSeconds = None,
    user_model: _options.UserModel = None,
    judge_model: _options.JudgeModel = None,
    judge_base_url: _options.JudgeBaseUrl = None,
    no_screenshots: _options.NoScreenshots = False,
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
        lambda: _study.ablate(
            tasks,
            switches,
            agent=_options.chosen_agent(agent, model, base_url, settings),
            out=out,
            trials=trials,
            seed=seed,
            parallel=parallel,
            mode=mode,
            guard=guard,
            fault_rate=fault_rate,
            max_turns=max_turns,
            max_tokens=max_tokens,
            max_seconds=max_seconds,
            user=_options.model_or_none(user_model, base_url),
            judge=_options.model_or_none(judge_model, judge_base_url or base_url),
            screenshots=not no_screenshots,
            progress=True,
        )
    )
    if as_json:
        print(json.dumps(table, indent=2))
    else:
        _printing.print_table(table, out)
    if not any(arm["n_pairs"] for arm in table["arms"]):
        raise InputError(f"no pair of trials could be graded; the reports in {out} say why")
