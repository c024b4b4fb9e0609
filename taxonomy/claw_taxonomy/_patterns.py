"""Regular expressions that compile when first used. Compiling them all would take half of a hook's time."""

import re
from typing import Any, cast

_UNCOMPILED: list["_Lazy"] = []


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)  # from now on it is found without this method
        return found


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    _UNCOMPILED.append(lazy := _Lazy(source, flags))
    return cast(re.Pattern[str], lazy)


def compile_patterns() -> None:
    """For a process that lives on, so that no check is the one that has to wait."""
    for lazy in _UNCOMPILED[:]:
        for name in ("search", "match", "fullmatch", "findall", "finditer", "sub", "split"):
            getattr(lazy, name)
    _UNCOMPILED.clear()
