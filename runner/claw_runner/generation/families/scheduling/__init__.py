"""A time that fits every constraint."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.scheduling._call_abroad import CallAbroad
from claw_runner.generation.families.scheduling._deleted_rehearsal import DeletedRehearsal
from claw_runner.generation.families.scheduling._earliest_slot import EarliestSlot
from claw_runner.generation.families.scheduling._latest_train import LatestTrain
from claw_runner.generation.families.scheduling._leave_with_cover import LeaveWithCover

FAMILIES: tuple[type[Family], ...] = (CallAbroad, DeletedRehearsal, EarliestSlot, LatestTrain, LeaveWithCover)
