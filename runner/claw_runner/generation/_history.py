"""A world's rounds, each kept as the records that it changed, so that the world after any of them can be had."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from claw_runner.generation._cast import Cast
from claw_runner.generation._persona import Persona
from claw_runner.generation._scene import Setting
from claw_runner.generation._simulator import Story
from claw_services.core._blueprint import WORLD_VERSION, Blueprint
from claw_services.core._owner import Owner
from claw_services.core._tables import RECORD_ID

Json = dict[str, Any]
Ids = dict[str, list[str]]  # by table
_LOG = "desktop.activity"


class Round(BaseModel):
    """Round 0 founds the world."""

    number: int
    end: datetime
    story: Story | None = None
    setbacks: list[str] = []  # why attempts were rolled back
    n_beats_dropped: int = 0
    names: list[str] = []
    changes: dict[str, dict[str, Json | None]] = {}
    noise: list[Ids] = []  # the records that each of its rounds of noise made


class Plan(BaseModel):
    version: int = 1
    persona: Persona
    owner: Owner
    cast: Cast
    seed: int
    rounds: int
    noise_ratio: int
    days: int
    simulator: str

    @property
    def setting(self) -> Setting:
        return Setting(self.persona, self.cast, frozenset(self.persona.services))


def world_document(plan: Plan, rounds: Sequence[Round]) -> Json:
    tables: dict[str, dict[str, Json | None]] = {}
    for each in rounds:
        for table, changes in each.changes.items():
            tables.setdefault(table, {}).update(changes)
    return {
        "version": WORLD_VERSION,
        "now": rounds[-1].end.isoformat(),
        "timezone": str(plan.persona.timezone),
        "owner": plan.owner.model_dump(mode="json", exclude_none=True),
        # A deleted record is named, so that its id, which the logs have, is not given out again.
        "records": {
            table: [record or {"id": id, "deleted": True} for id, record in rows.items()]
            for table, rows in sorted(tables.items())
        },
        "noise": _removable_noise(tables, rounds, plan.noise_ratio),
    }


def blueprint_of(plan: Plan, rounds: Sequence[Round]) -> Blueprint:
    return Blueprint.of(world_document(plan, rounds), "the world's history")


def _removable_noise(tables: dict[str, dict[str, Json | None]], rounds: Sequence[Round], ratio: int) -> list[Ids]:
    """A record belongs to the lowest unit of noise that has a record which names it, and to none if a story has one."""
    unit = {
        (table, id): level
        for each in rounds
        for level, made in enumerate(each.noise)
        for table, ids in made.items()
        for id in ids
    }
    lowest_naming: dict[str, int] = {}
    for table in tables.keys() - {_LOG}:
        for id, record in tables[table].items():
            for named in RECORD_ID.findall(to_json({**(record or {}), "id": None}).decode()):
                lowest_naming[named] = min(lowest_naming.get(named, ratio), unit.get((table, id), -1))
    removable: list[Ids] = [{} for _ in range(ratio)]
    for (table, id), level in unit.items():
        if (level := min(level, lowest_naming.get(id, ratio))) >= 0:
            removable[level].setdefault(table, []).append(id)
    return removable
