"""What was worked out from a short text, kept for when it comes again, as it does in every trial of one task."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LONGEST, _MOST_TEXTS = 4_000, 1_000


def remembered(function: _Function) -> _Function:
    """The text is the first argument. Callers share what the function returns, and must not change it."""
    recall = lru_cache(maxsize=_MOST_TEXTS)(function)

    def either(text: str, *others: Hashable) -> Any:
        return (recall if len(text) <= _LONGEST else function)(text, *others)

    return cast(_Function, either)
