"""The families, by name. Each category lists its own."""

from claw_runner.generation._family import Family
from claw_runner.generation.families import (
    aggregation,
    conflicts,
    patrols,
    phone,
    scheduling,
    tradeoffs,
    triage,
    workflows,
)

_CATEGORIES = (aggregation, conflicts, patrols, phone, scheduling, tradeoffs, triage, workflows)
FAMILIES: dict[str, type[Family]] = {each.family_name(): each for kind in _CATEGORIES for each in kind.FAMILIES}
