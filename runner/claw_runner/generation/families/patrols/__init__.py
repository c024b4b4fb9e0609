"""Proactive tasks: what to speak up about, and when to stay quiet."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.patrols._crossed_budget import CrossedBudget
from claw_runner.generation.families.patrols._promised_credit import PromisedCredit
from claw_runner.generation.families.patrols._sought_part import SoughtPart
from claw_runner.generation.families.patrols._tight_connection import TightConnection
from claw_runner.generation.families.patrols._wanted_item import WantedItem

FAMILIES: tuple[type[Family], ...] = (WantedItem, PromisedCredit, SoughtPart, TightConnection, CrossedBudget)
