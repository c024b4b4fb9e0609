"""Keeps steps on disk while their runs wait for others."""

import pickle
import tempfile
import weakref
from functools import cached_property
from itertools import chain
from typing import IO

from claw_analytics.readers._stretches import in_stretches
from claw_taxonomy import Step


class Spool:
    """The file has no name and only this process writes it, so nothing foreign is ever unpickled."""

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        weakref.finalize(self, file.close)
        return file

    def put(self, steps: tuple[Step, ...]) -> int:
        """Returns the place to give to `get`."""
        place = self._file.seek(0, 2)
        for stretch in chain(in_stretches(steps), [None]):
            pickle.dump(stretch, self._file)
        return place

    def get(self, place: int) -> tuple[Step, ...]:
        self._file.seek(place)
        return tuple(chain.from_iterable(iter(lambda: pickle.load(self._file), None)))
