"""When requests may be sent. What the server asks of one worker holds for all."""

import random
import sys
import time
from threading import Lock

from claw_detectors.client._faults import Outage, RateLimited
from claw_detectors.client._workers import pause

_FIRST_BACKOFF, _LONGEST_BACKOFF, _LONGEST_WAIT, _WAIT_WORTH_A_WORD = 0.5, 30.0, 300.0, 10.0
_FAILURES_IN_A_ROW, _FIRST_REST = 4, 60.0


class Pace:
    def __init__(self) -> None:
        self.n_answers = 0
        self._n_failures = 0  # since the last answer
        self._quiet_until = self._down_until = 0.0
        self._down_because, self._rest = "", _FIRST_REST
        self._lock = Lock()

    def await_turn(self) -> None:
        pause(0)
        while (now := time.monotonic()) >= self._down_until:
            if now >= self._quiet_until:
                return
            pause(self._quiet_until - now + random.uniform(0, 0.05))
        raise Outage(self._down_because)

    def answered(self) -> None:
        with self._lock:
            self.n_answers, self._n_failures, self._rest = self.n_answers + 1, 0, _FIRST_REST

    def slow_down(self, outage: Outage, n_tries: int) -> float:
        """How long this worker is to wait, besides what all must."""
        backoff = min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2.0 ** (n_tries - 1)) * random.uniform(0.75, 1.25)
        if outage.retry_after is None and not isinstance(outage, RateLimited):
            return backoff
        delay, now = backoff if outage.retry_after is None else outage.retry_after, time.monotonic()
        if delay > _LONGEST_WAIT:
            self._give_up(f"it asks for a wait of {delay / 60:,.0f} minutes ({outage})", delay)
            return 0
        with self._lock:
            if delay >= _WAIT_WORTH_A_WORD and now >= self._quiet_until:
                print(f"Waiting {delay:.0f} s for the server ({outage})", file=sys.stderr)
            self._quiet_until = max(self._quiet_until, now + delay)
        return 0

    def failed(self) -> bool:
        """Notes a request that failed for good. True if the server itself is now in doubt."""
        with self._lock:
            if time.monotonic() < self._down_until:
                return False
            self._n_failures += 1
            return self._n_failures >= _FAILURES_IN_A_ROW or not self.n_answers

    def found_down(self, outage: Outage) -> None:
        if self._n_failures >= _FAILURES_IN_A_ROW:
            self._give_up(str(outage), self._rest)

    def _give_up(self, cause: str, seconds: float) -> None:
        """For that long requests fail at once, so that a large job ends and can be resumed."""
        with self._lock:
            if (now := time.monotonic()) >= self._down_until:
                print(f"No longer waiting for the server: {cause}", file=sys.stderr)
                self._down_until, self._down_because, self._rest = now + seconds, cause, self._rest * 4
