"""What a reader has found out about a folder, so that the files in it need not each ask again."""

from collections.abc import Callable, Container
from pathlib import Path
from typing import Generic, TypeVar

from claw_analytics.readers._source import Source

T = TypeVar("T")
_MOST_FOLDERS = 4096  # files come folder by folder, so only the latest folders and their ancestors are asked for


class PerFolder(Generic[T]):
    """Serves one analysis: `examine` is given a folder and the inputs, which are taken not to change."""

    def __init__(self, examine: Callable[[Path, Container[Path]], T]) -> None:
        self._examine = examine
        self._known: dict[str, T] = {}

    def around(self, source: Source) -> T:
        """Of the folder that the file is in. Making that folder's `Path` would cost more than all the rest."""
        path = source.path
        start = str(path).removesuffix(path.name)
        return self._known[start] if start in self._known else self._learn(start, path.parent, source.inputs)

    def at(self, folder: Path, inputs: Container[Path]) -> T:
        name = str(folder)
        return self._known[name] if name in self._known else self._learn(name, folder, inputs)

    def _learn(self, key: str, folder: Path, inputs: Container[Path]) -> T:
        found = self._examine(folder, inputs)
        if len(self._known) >= _MOST_FOLDERS:
            self._known.clear()
        self._known[key] = found
        return found
