"""What was worked out from a short text, kept for when it comes again, as it does in every trial of one task."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")
_LONGEST, _MOST_TEXTS = 4_000, 1_000


def remembered(function: Callable[[str], T]) -> Callable[[str], T]:
    """Callers share what the function returns, and must not change it."""
    recall = lru_cache(maxsize=_MOST_TEXTS)(function)

    @wraps(function)
    def either(text: str) -> T:
        return recall(text) if len(text) <= _LONGEST else function(text)

    return either
