"""`gen-eval`: tasks from a world's storylines, through the filters, into a folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml
from pydantic import TypeAdapter
from pydantic_core import to_json
from yamlcore import CCoreDumper

from claw_analytics._atomic import replace_file
from claw_analytics.report._progress import counted_progress
from claw_runner.agents._model import Model
from claw_runner.generation._building import begin, open_build
from claw_runner.generation._composing import Composer
from claw_runner.generation._draft import Json
from claw_runner.generation._filters import Filters, Ruling
from claw_runner.generation._growing import ATTEMPTS, names_taken
from claw_runner.generation._history import Plan, Round, world_document
from claw_runner.generation._modelled import chosen_simulator
from claw_runner.generation._scene import Misstep
from claw_runner.generation._simulator import Simulator, Story
from claw_runner.generation.families import FAMILIES
from claw_runner.tasks._task import Mode
from claw_services.core._blueprint import Blueprint
from claw_services.core._documents import validated
from claw_taxonomy import InputError

IN_DOUBT = ".review"


class Posed(NamedTuple):
    id: str
    ruling: Ruling
    document: Json | None

    @property
    def row(self) -> Json:
        return {"id": self.id, "filter": self.ruling.filter, "reason": self.ruling.reason}


_RECEIPT = TypeAdapter(list[Posed])


def needs_phone(story: Story) -> bool:
    return not story.by_model and FAMILIES[story.family].needs == "phone"


class Poser:
    def __init__(
        self, plan: Plan, rounds: Sequence[Round], simulator: Simulator, checker: Model | None, seed: int
    ) -> None:
        self.world = world_document(plan, rounds)
        self._name, self._seed, self._simulator = plan.persona.id, seed, simulator
        blueprint = Blueprint.of(self.world, "the world's history")
        self.digest = blueprint.digest
        self._composer = Composer(blueprint, plan.setting, names_taken(plan, rounds), simulator)
        self._filters = Filters(self.world, blueprint, checker)
        self.stories = [(each.number, each.story) for each in rounds if each.story]
        Random(f"{seed} {self._name}").shuffle(self.stories)

    def attempts(self, number: int, story: Story, mode: Mode) -> Iterator[Posed]:
        """Until one is not rejected."""
        id, setbacks = f"{self._name}-{number:02}-{story.family}", list[str]()
        must_need = (
            FAMILIES[story.family].needs if self._simulator.name == "procedural" and not story.by_model else None
        )
        for attempt in range(ATTEMPTS):
            try:
                written = self._composer.document(story, mode, f"{self._seed} {id} {attempt}", setbacks)
            except Misstep as error:
                posed = Posed(id, Ruling("rejected", "rules", str(error)), None)
            else:
                document = {"id": id, "world": f"worlds/{self._name}.json", **written}
                ruling = self._filters.ruling(document, must_need)
                document["tags"] += [f"needs-{each}" for each in ruling.needs]
                posed = Posed(id, ruling, document)
            yield posed
            if posed.ruling.verdict != "rejected":
                return
            setbacks.append(posed.ruling.reason)

    def write_world(self, folder: Path) -> str:
        (folder / "worlds").mkdir(parents=True, exist_ok=True)
        replace_file(folder / (name := f"worlds/{self._name}.json"), to_json(self.world))
        return name


def write_tasks(folder: Path, posed: Sequence[Posed]) -> list[str]:
    """Returns the names of the kept ones' files. A doubtful one is not found until a person takes its ending off."""
    style: Json = {"sort_keys": False, "allow_unicode": True, "default_flow_style": None, "width": 120}
    for id, ruling, document in posed:
        if ruling.verdict != "rejected":
            name = f"{id}.yaml{IN_DOUBT * (ruling.verdict == 'doubtful')}"
            replace_file(folder / name, str(yaml.dump(document, Dumper=CCoreDumper, **style)).encode())
    return [f"{each.id}.yaml" for each in posed if each.ruling.verdict == "kept"]


def lists_of(posed: Sequence[Posed]) -> dict[str, list[Json]]:
    return {
        "rejected": [{**each.row, "task": each.document} for each in posed if each.ruling.verdict == "rejected"],
        "review": [each.row for each in posed if each.ruling.verdict == "doubtful"],
    }


def write_lists(folder: Path, lists: dict[str, list[Json]]) -> None:
    for name, rows in lists.items():
        replace_file(folder / f"{name}.jsonl", b"".join(to_json(row) + b"\n" for row in rows))


def gen_eval(
    world: Path,
    *,
    out: Path,
    round: int | None,
    max_tasks: int | None,
    seed: int,
    model: Model | None,
    checker: Model | None,
    progress: bool,
) -> dict[str, Any]:
    plan, rounds = open_build(world)
    if round is None and len(rounds) <= plan.rounds:
        raise InputError(f"{world} is unfinished; run `build-persona` again, or give an earlier --round")
    if not 1 <= (last := plan.rounds if round is None else round) < len(rounds):
        raise InputError(f"{world} has rounds 1 to {len(rounds) - 1}")
    if max_tasks is not None and max_tasks < 1:
        raise InputError("ask for one task or more")
    if model is None and plan.simulator != "procedural":
        raise InputError("a model wrote this world's storylines, so their tasks need one too: give --model")
    simulator, out = chosen_simulator(model), out.expanduser()
    poser = Poser(plan, rounds[: last + 1], simulator, checker, seed)
    job = {"world": poser.digest, "seed": seed, "simulator": simulator.name, "check_model": checker and checker.name}
    begin(out, "settings.json", {"version": 1, **job})
    (out / ".done").mkdir(exist_ok=True)
    poser.write_world(out)
    stories = [(number, story) for number, story in poser.stories if not (model and needs_phone(story))]
    posed: list[Posed] = []
    with counted_progress(progress, "Tasks", min(len(stories), max_tasks or len(stories))) as advance:
        for number, story in stories:
            if (n_kept := sum(each.ruling.verdict == "kept" for each in posed)) == max_tasks:
                break
            if not (receipt := out / f".done/{number}.json").is_file():
                made = list(poser.attempts(number, story, "tool" if needs_phone(story) or n_kept % 3 == 2 else "skill"))
                write_tasks(out, made)
                replace_file(receipt, _RECEIPT.dump_json(made))
            posed += validated(partial(_RECEIPT.validate_json, receipt.read_bytes()), receipt)
            advance()
    write_lists(out, lists_of(posed))
    verdicts = Counter(each.ruling.verdict for each in posed)
    if not verdicts["kept"] + verdicts["doubtful"]:
        raise InputError(
            f"no task got through the filters; see {out / 'rejected.jsonl'}" if posed else "it has no storyline yet"
        )
    return {"round": last, **{f"n_{verdict}": verdicts[verdict] for verdict in ("kept", "doubtful", "rejected")}}
