"""The best of several options, by the owner's own rules."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.tradeoffs._browsed_gift import BrowsedGift
from claw_runner.generation.families.tradeoffs._fare_by_forecast import FareByForecast
from claw_runner.generation.families.tradeoffs._landed_cost import LandedCost
from claw_runner.generation.families.tradeoffs._nearest_hotel import NearestHotel
from claw_runner.generation.families.tradeoffs._safe_supper import SafeSupper

FAMILIES: tuple[type[Family], ...] = (BrowsedGift, FareByForecast, LandedCost, NearestHotel, SafeSupper)
