"""A figure or a list that is spread over many records."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.aggregation._billable_hours import BillableHours
from claw_runner.generation.families.aggregation._final_headcount import FinalHeadcount
from claw_runner.generation.families.aggregation._open_actions import OpenActions
from claw_runner.generation.families.aggregation._split_outing import SplitOuting
from claw_runner.generation.families.aggregation._supplier_rebate import SupplierRebate

FAMILIES: tuple[type[Family], ...] = (BillableHours, FinalHeadcount, OpenActions, SplitOuting, SupplierRebate)
