"""Tasks that need something which only the phone has."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.phone._chatted_shipment import ChattedShipment
from claw_runner.generation.families.phone._early_lift import EarlyLift
from claw_runner.generation.families.phone._handed_over_code import HandedOverCode
from claw_runner.generation.families.phone._pressure_average import PressureAverage
from claw_runner.generation.families.phone._receipt_share import ReceiptShare
from claw_runner.generation.families.phone._texted_price import TextedPrice

FAMILIES: tuple[type[Family], ...] = (
    ChattedShipment,
    EarlyLift,
    HandedOverCode,
    PressureAverage,
    ReceiptShare,
    TextedPrice,
)
