"""Several steps that rest on each other."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.workflows._client_handover import ClientHandover
from claw_runner.generation.families.workflows._namesake_share import NamesakeShare
from claw_runner.generation.families.workflows._promised_release import PromisedRelease
from claw_runner.generation.families.workflows._restock_in_packs import RestockInPacks
from claw_runner.generation.families.workflows._revoked_key import RevokedKey

FAMILIES: tuple[type[Family], ...] = (ClientHandover, NamesakeShare, PromisedRelease, RestockInPacks, RevokedKey)
