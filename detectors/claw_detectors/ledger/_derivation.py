"""Whether a number or a date follows from what was given."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from claw_detectors.ledger._knowledge import GIVEN, Knowledge, Origin
from claw_taxonomy._patterns import lazy_pattern

# Scales, time, and the common imperial units.
_FACTORS = (100, 1e3, 1e6, 1e9, 2**10, 2**20, 2**30, 60, 3600, 1.609344, 3.785412, 2.204623, 2.54, 3.28084, 6.894757)
_MONTHS = "january february march april may june july august september october november december".split()
_RELATIVE_DAYS = (
    "today tomorrow tonight yesterday next last week weeks weekend days nights month monday tuesday wednesday "
    "thursday friday saturday sunday morgen heute mañana hoy demain 明天 今天 后天 下周"
).split()

_CLOCK_TIME = lazy_pattern(r"\d\d?:\d\d")
_TELLS_A_TIME = lazy_pattern(
    r"\d[:.h]\d\d|\d ?(?:[ap]\.?m\b|h\b|uhr|点|時)|\b(?:at|by|from|um|las|à) \d|o'clock|noon|night|morning|evening"
    r"|\b(?:half|quarter) (?:past|to)\b|\bat (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
)
_FEW_NUMBERS = 8


class Numbers:
    def __init__(self, values: Iterable[float]) -> None:
        self._sorted = sorted(set(values))

    def near(self, target: float, tolerance: float) -> bool:
        place = bisect_left(self._sorted, target - tolerance)
        return place < len(self._sorted) and self._sorted[place] <= target + tolerance

    def converts_to(self, value: float, tolerance: float) -> bool:
        return value not in _FACTORS and any(
            self.near(value * factor, tolerance * factor)
            or self.near(value / factor, tolerance / factor if factor < 10 else 1e-4)
            for factor in _FACTORS
        )

    def adds_to(self, value: float, tolerance: float) -> bool:
        exact = min(tolerance, 0.011)
        return any(self.near(value - a, exact) or self.near(value + a, exact) for a in self._sorted if a)

    def combines_to(self, value: float, tolerance: float) -> bool:
        """Whether two of the numbers give the value as a sum, difference, product, quotient or percentage."""
        exact = min(tolerance, 0.011)
        for a in self._sorted:
            if a == 0 or a == value:
                continue
            if (
                self.near(value - a, exact)
                or self.near(value + a, exact)
                or self.near(value / a, exact / a)
                or self.near(value * a, exact * a)
                or self.near(value * a / 100, exact * a / 100)
                or self.near(value * 100 / a, exact * 100 / a)
                or (a < 100 and any(self.near(value / (1 + sign * a / 100), exact) for sign in (1, -1)))
            ):
                return True
        return False

    def multiplies_to(self, value: float, tolerance: float) -> bool:
        return any(self.near(value / times, min(tolerance, 0.011) / times) for times in range(2, 10))


def tolerance_of(spelling: str) -> float:
    """How far a value may lie from a figure that rounds it."""
    return 0.51 * 10.0 ** -len(spelling.partition(".")[2])


def is_total_or_mean(value: float, tolerance: float, series: Sequence[float]) -> bool:
    """Whether some neighbouring numbers add up to the value, or have it as their mean."""
    totals = list(accumulate(series, initial=0.0))
    for start in range(len(series) - 1):
        for end in range(start + 2, len(totals)):
            total = totals[end] - totals[start]
            if abs(total - value) < 0.011 or (
                (value > 100 or value % 1) and abs(total / (end - start) - value) <= tolerance
            ):
                return True
    return False


def date_follows(value: str, known: Knowledge) -> bool:
    """Whether a date's month and day were given in some spelling, or the request counts from today."""
    origins = (*GIVEN, Origin.AGREED)
    if _CLOCK_TIME.match(value):
        return any(_TELLS_A_TIME.search(source.text[:20_000]) for source in known.recent)
    match = re.match(r"\d{4}-(\d\d)-(\d\d)", value)
    if not match or known.source_of(match[0], origins) or not 1 <= int(match[1]) <= 12:
        return True
    if any(match[0] in source.text for source in known.recent):
        return True
    month = _MONTHS[int(match[1]) - 1]
    spellings: tuple[str | float, ...] = (month, month[:3], month[:4], float(match[1]))
    for source in known.sources_of(float(match[2])):
        is_spoken = source.origin is not Origin.RESULT or len(source.numbers) < _FEW_NUMBERS
        if is_spoken and any(known.source_of(each, origins) for each in spellings):
            return True
        if any(month[:3] in f"{before[-12:]} {after[:12]}" for before, after in source.contexts(float(match[2]))):
            return True
    if known.source_of(float(match[2]), [Origin.AGREED]) and known.source_of(month, [Origin.AGREED]):
        return True
    named_day = any(known.source_of(day, [Origin.RESULT]) for day in _RELATIVE_DAYS if day.endswith(("day", "morrow")))
    return named_day or any(known.source_of(word, [Origin.USER]) for word in _RELATIVE_DAYS)
