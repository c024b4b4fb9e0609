"""Whether a number or a date follows from what was given."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from claw_detectors.ledger._knowledge import GIVEN, Knowledge, Origin

# Scales, time, and the common imperial units.
_FACTORS = (
    100,
    1000,
    1e6,
    1e9,
    1024,
    1024**2,
    1024**3,
    60,
    3600,
    1.609344,
    3.785412,
    2.204623,
    2.54,
    3.28084,
    6.894757,
)
_MONTHS = "january february march april may june july august september october november december".split()
_RELATIVE_DAYS = (
    "today tomorrow tonight yesterday next last week weeks weekend days month monday tuesday wednesday thursday friday "
    "saturday sunday morgen heute mañana hoy demain 明天 今天 后天 下周"
).split()


class Numbers:
    def __init__(self, values: Iterable[float]) -> None:
        self._sorted = sorted(set(values))

    def near(self, target: float, tolerance: float) -> bool:
        place = bisect_left(self._sorted, target - tolerance)
        return place < len(self._sorted) and self._sorted[place] <= target + tolerance

    def converts_to(self, value: float, tolerance: float) -> bool:
        return any(
            self.near(value * factor, tolerance * factor) or self.near(value / factor, min(tolerance / factor, 0.01))
            for factor in _FACTORS
        )

    def adds_to(self, value: float, tolerance: float) -> bool:
        exact = min(tolerance, 0.011)
        return any(self.near(value - a, exact) or self.near(value + a, exact) for a in self._sorted if a)

    def combines_to(self, value: float, tolerance: float) -> bool:
        """Whether two of the numbers give the value as a sum, difference, product, quotient, mean or percentage."""
        exact = min(tolerance, 0.011)
        for a in self._sorted:
            if a == 0 or a == value:
                continue
            if (
                self.near(value - a, exact)
                or self.near(value + a, exact)
                or self.near(2 * value - a, exact)
                or self.near(value / a, exact / a)
                or self.near(value * a, exact * a)
                or self.near(value * a / 100, exact * a / 100)
                or self.near(value * 100 / a, exact * 100 / a)
            ):
                return True
        return False

    def multiplies_to(self, value: float, tolerance: float) -> bool:
        return any(self.near(value / times, min(tolerance, 0.011) / times) for times in range(2, 10))


def tolerance_of(spelling: str) -> float:
    """How far a value may lie from a figure that rounds it."""
    return 0.51 * 10.0 ** -len(spelling.partition(".")[2])


def is_running_total(value: float, series: Sequence[float]) -> bool:
    """Whether some neighbouring numbers add up to the value."""
    totals = [round(total, 2) for total in accumulate(series, initial=0.0)]
    earlier: set[float] = set()
    for place, total in enumerate(totals[2:]):
        earlier.add(totals[place])
        if round(total - value, 2) in earlier:
            return True
    return False


def date_follows(value: str, known: Knowledge) -> bool:
    """Whether a date's month and day were given in some spelling, or the request counts from today."""
    origins = (*GIVEN, Origin.AGREED)
    match = re.match(r"\d{4}-(\d\d)-(\d\d)", value)
    if not match or known.source_of(match[0], origins) or not 1 <= int(match[1]) <= 12:
        return True
    if any(match[0] in source.text for source in known.recent):
        return True
    month = _MONTHS[int(match[1]) - 1]
    spellings: tuple[str | float, ...] = (month, month[:3], month[:4], float(match[1]))
    if known.source_of(float(match[2]), origins) and any(known.source_of(each, origins) for each in spellings):
        return True
    return any(known.source_of(word, [Origin.USER]) for word in _RELATIVE_DAYS)
