"""What the pipeline asks of any detector."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Label


class Subject(NamedTuple):
    """A run as a detector gets it: steps alone, with no id and no outcome."""

    ledger: Ledger
    first_step: int = 0  # earlier steps are evidence only

    @property
    def has_acted(self) -> bool:
        ledger, first = self.ledger, self.first_step
        has_called = max(ledger.calls, default=-1) >= first
        return has_called or any(each.step.step >= first for each in reversed(ledger.commitments))


@runtime_checkable
class Detector(Protocol):
    @property
    def _batch_size(self) -> int:
        """How many runs it likes to be given at once."""

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        """One label for each run, in order. A run that it could not judge is unresolved, never clean.

        Every subject has acted. `on_done` is called as each is finished. InputError stops the whole job.
        """

    def _facts(self) -> dict[str, Any]:
        """For the summary: `name`, `kind`, `fingerprint`, `threshold` and `quality` (or None), and the cost so far."""

    def _was_trained_on(self, key: str) -> bool: ...


@runtime_checkable
class Tallying(Protocol):
    """A detector whose facts count what it has done. A pickled copy counts from nothing, and reports back."""

    def _tally(self) -> Any: ...

    def _add_tally(self, tally: Any) -> None: ...
