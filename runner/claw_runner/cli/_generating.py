import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from claw_runner.cli import _options
from claw_runner.cli._running import resumable

_Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same files, unless a model writes them.")]
_Simulator = Annotated[
    str | None, Option(metavar="NAME", help="A model to write it, in place of the procedural simulator.")
]
_Rounds = Annotated[int, Option(metavar="N", help="Storylines, one after another.")]
_NoiseRatio = Annotated[int, Option(metavar="N", help="Rounds of noise for each storyline.")]
_Days = Annotated[int, Option(metavar="N", help="The least length of the history.")]


def build_persona(
    persona: Annotated[
        Path | None, Argument(metavar="PERSONA", help="A persona's YAML file, or a bundled one's name.")
    ] = None,
    named: Annotated[Path | None, Option("--persona", hidden=True)] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to build in, or to resume.")] = Path("claw-world"),
    rounds: _Rounds = 30,
    noise_ratio: _NoiseRatio = 2,
    days: _Days = 90,
    seed: _Seed = 0,
    model: _Simulator = None,
    base_url: _options.BaseUrl = None,
    settings: _options.Settings = None,
    as_json: _options.AsJson = False,
) -> None:
    """Grow a world with months of history from a persona; by default, from one that the seed makes up."""
    from claw_runner.generation import _building

    writer = _options.model_or_none(model, base_url, settings)
    sizes = {"rounds": rounds, "noise_ratio": noise_ratio, "days": days, "seed": seed}
    facts = resumable(lambda: _building.build_persona(persona or named, out=out, model=writer, progress=True, **sizes))
    _print(facts, f"Next: claw-run gen-eval {out}", as_json)


def gen_eval(
    world: Annotated[Path, Argument(metavar="WORLD", help="A folder that `build-persona` wrote.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to resume.")] = Path("claw-tasks"),
    round: Annotated[
        int | None, Option(metavar="N", help="The world as it was after this round.  [default: the last]")
    ] = None,
    max_tasks: Annotated[int | None, Option(metavar="N", help="By default, one for each storyline.")] = None,
    seed: _Seed = 0,
    model: _Simulator = None,
    check_model: Annotated[str | None, Option(metavar="NAME", help="A model that reads each task for sense.")] = None,
    base_url: _options.BaseUrl = None,
    settings: _options.Settings = None,
    as_json: _options.AsJson = False,
) -> None:
    """Write tasks from a world's storylines, and keep those that pass the filters."""
    from claw_runner.generation import _posing

    writer, checker = (_options.model_or_none(name, base_url, settings) for name in (model, check_model))
    options: dict[str, Any] = {
        "round": round,
        "max_tasks": max_tasks,
        "seed": seed,
        "model": writer,
        "checker": checker,
    }
    facts = resumable(lambda: _posing.gen_eval(world, out=out, progress=True, **options))
    _print(facts, f"Next: claw-run batch {out} --agent reference", as_json)


def suite(
    n_eval: Annotated[
        int, Option("--eval", metavar="N", help="Evaluation tasks: half skill, a quarter each tool and phone.")
    ] = 200,
    n_train: Annotated[int, Option("--train", metavar="N", help="Training tasks, of other personas.")] = 2000,
    seed: _Seed = 0,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to resume.")] = Path("claw-suite"),
    rounds: _Rounds = 30,
    noise_ratio: _NoiseRatio = 2,
    days: _Days = 90,
    processes: Annotated[int | None, Option(metavar="N", help="By default, one for each core, up to 8.")] = None,
    as_json: _options.AsJson = False,
) -> None:
    """Make up personas, build their worlds, and write DIR/eval and DIR/train."""
    from claw_runner.generation import _suite

    sizes = {"rounds": rounds, "noise_ratio": noise_ratio, "days": days, "seed": seed}
    facts = resumable(
        lambda: _suite.suite(out, n_eval=n_eval, n_train=n_train, processes=processes, progress=True, **sizes)
    )
    _print(facts, f"Next: claw-run batch {out / 'eval'} --agent reference", as_json)


def _print(facts: dict[str, Any], hint: str, as_json: bool) -> None:
    from claw_runner.cli._printing import print_facts

    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        print_facts(facts, hint)
