"""Sources that disagree, of which one is stale or wrong."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.conflicts._unsent_offer import UnsentOffer

FAMILIES: tuple[type[Family], ...] = (UnsentOffer,)
