"""`build-persona`: a world's folder, written a round at a time."""

from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from claw_analytics._atomic import replace_file
from claw_analytics.report._progress import counted_progress
from claw_runner.agents._model import Model
from claw_runner.generation._growing import further_rounds, plan_for
from claw_runner.generation._history import Plan, Round, world_document
from claw_runner.generation._modelled import chosen_simulator
from claw_runner.generation._persona import load_persona, made_up_persona
from claw_runner.generation._statistics import world_facts
from claw_services.core._blueprint import PLAN
from claw_services.core._documents import check_version, read_document, validated
from claw_taxonomy import InputError

WORLD, _ROUNDS = "world.json", "rounds"


def build_persona(
    persona: Path | None,
    *,
    out: Path,
    rounds: int,
    noise_ratio: int,
    days: int,
    seed: int,
    model: Model | None,
    progress: bool,
) -> dict[str, Any]:
    who, simulator = load_persona(persona) if persona else made_up_persona(seed, 0), chosen_simulator(model)
    plan = plan_for(who, simulator, seed=seed, rounds=rounds, noise_ratio=noise_ratio, days=days)
    out = out.expanduser()
    begin(out, PLAN, plan.model_dump(mode="json"))
    (out / _ROUNDS).mkdir(exist_ok=True)
    done = _stored_rounds(out)
    with counted_progress(progress, "Rounds", rounds + 1 - len(done)) as advance:
        for each in further_rounds(plan, simulator, done):
            replace_file(_round_file(out, each.number), each.model_dump_json().encode())
            done.append(each)
            advance()
    setbacks = [cause for each in done for cause in each.setbacks]
    if not any(each.story for each in done):
        raise InputError(f"no storyline could be written, so delete {out} before another try. The last: {setbacks[-1]}")
    world = world_document(plan, done)
    replace_file(out / WORLD, to_json(world))
    return {
        "persona": who.name,
        "simulator": simulator.name,
        "n_storylines": sum(bool(each.story) for each in done),
        "n_attempts_rolled_back": len(setbacks),
        **world_facts(world),
    }


def begin(folder: Path, marker: str, settings: dict[str, Any]) -> None:
    """Takes a new or empty folder, or one in which the same job was begun."""
    if (folder / marker).is_file():
        stored = read_document(folder / marker)
        check_version(stored, settings["version"], folder)
        if name := next((name for name in settings if stored.get(name) != settings[name]), None):
            raise InputError(f"{folder} was begun with another {name.replace('_', ' ')}; choose another --out")
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files; choose an empty or new folder for --out")
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(folder / marker, to_json(settings, indent=2))


def open_build(folder: Path) -> tuple[Plan, list[Round]]:
    if not (path := folder.expanduser() / PLAN).is_file():
        raise InputError(f"{folder} is not a folder that `claw-run build-persona` wrote: it has no {PLAN}")
    document = read_document(path)
    check_version(document, Plan.model_fields["version"].default, path)
    return validated(partial(Plan.model_validate, document), path), _stored_rounds(path.parent)


def _round_file(folder: Path, number: int) -> Path:
    return folder / _ROUNDS / f"{number:03}.json"


def _stored_rounds(folder: Path) -> list[Round]:
    rounds: list[Round] = []
    while (path := _round_file(folder, len(rounds))).is_file():
        try:
            rounds.append(Round.model_validate_json(path.read_bytes()))
        except ValidationError:
            raise InputError(f"{path} is damaged; delete it, and `build-persona` will go on from there") from None
    return rounds
