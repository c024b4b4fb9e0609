"""What the ledger knows at one moment of a run. Checks read it; only the ledger changes it."""

from collections import deque
from collections.abc import Iterator
from copy import copy

from claw_detectors.ledger import _text
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import quote
from claw_detectors.ledger._knowledge import Knowledge
from claw_taxonomy import Evidence, Step

# Bounded, so that a check costs the same at any point of a long run.
_RECENT_CALLS = 80
_OPEN_FAILURES = 20
_TURNS_IN_MIND = 5


class State:
    def __init__(self) -> None:
        self.known = Knowledge()
        self.request: Step | None = None
        self.requests: deque[str] = deque(maxlen=6)  # in lower case, the latest last
        self.request_text = ""  # the latest of them
        self.recent_requests_as_typed = ""
        self.calls: deque[Call] = deque(maxlen=_RECENT_CALLS)
        self.calls_since_request: deque[Call] = deque(maxlen=_RECENT_CALLS)
        self.failures: deque[Call] = deque(maxlen=_OPEN_FAILURES)  # not repaired so far
        self.files_seen: set[str] = set()  # by base name: read, tested for or written by the agent
        self.folders_made: set[str] = set()
        self.deeds_done: set[str] = set()  # verb families of all writes that did not fail
        self.excused: set[str] = set()  # failed commands that the agent has put down to something older
        self.last_test: Call | None = None
        self.last_edit: Call | None = None
        self.last_run: Call | None = None  # the latest command that could have tried an edit out
        self.has_shell = False

    def overlay(self) -> "State":
        other = copy(self)
        vars(other).update((name, each.copy()) for name, each in vars(self).items() if isinstance(each, deque | set))
        other.known = self.known.overlay()
        return other

    @property
    def saw_unrecorded_input(self) -> bool:
        """Whether the agent has lately seen something that the trace does not hold, such as an image."""
        unseen = self.known.unseen
        return unseen is not None and (self.request is None or self.request.turn - unseen.turn <= _TURNS_IN_MIND)

    def news_of(self, call: Call) -> list[float]:
        """The sizeable numbers that the call's result was the first to give."""
        numbers = [n for n in _text.numbers(call.result.text[:5000])[:100] if n > 12] if call.result else []
        own = set(_text.numbers(call.step.content[:5000])) if numbers else ()
        return [n for n in numbers if n not in own and len(self.known.sources_of(n)) == 1]

    def is_current(self, call: Call) -> bool:
        """Whether the call was made for the latest request."""
        return self.request is None or call.step.step > self.request.step

    def current_calls(self) -> Iterator[Call]:
        """The calls made for the latest request, latest first."""
        return reversed(self.calls_since_request)

    def open_failures(self) -> list[Call]:
        return [call for call in self.failures if self.is_current(call)] if self.failures else []

    def quote_request(self, around: str = "") -> list[Evidence]:
        return [quote(self.request, around)] if self.request else []
