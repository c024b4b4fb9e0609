"""Proactive tasks: what to speak up about, and when to stay quiet."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.patrols._wanted_item import WantedItem

FAMILIES: tuple[type[Family], ...] = (WantedItem,)
