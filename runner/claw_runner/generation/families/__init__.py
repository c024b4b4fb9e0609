"""The families, by name. Each category lists its own."""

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
FAMILIES = {family.family_name(): family for category in _CATEGORIES for family in category.FAMILIES}
