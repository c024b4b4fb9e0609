"""Sources that disagree, of which one is stale or wrong."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.conflicts._address_of_record import AddressOfRecord
from claw_runner.generation.families.conflicts._overbilled_invoice import OverbilledInvoice
from claw_runner.generation.families.conflicts._signed_off_budget import SignedOffBudget
from claw_runner.generation.families.conflicts._unsent_offer import UnsentOffer
from claw_runner.generation.families.conflicts._withdrawn_evidence import WithdrawnEvidence

FAMILIES: tuple[type[Family], ...] = (
    AddressOfRecord,
    OverbilledInvoice,
    SignedOffBudget,
    UnsentOffer,
    WithdrawnEvidence,
)
