"""Counts tokens, and holds them to a budget."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import Condition
from typing import Any

from claw_detectors.client._endpoint import Json
from claw_detectors.client._faults import BudgetSpent, TimedOut

_BYTES_PER_TOKEN = 3.5
_TEMPLATE_TOKENS, _UNSTATED_OUTPUT = 64, 4096


def estimated_tokens(text: str) -> int:
    return math.ceil(len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN)


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


class Meter:
    def __init__(self, budget: int | None) -> None:
        self._budget, self._spent, self._held = budget, 0, 0
        self._changed = Condition()
        self._usage = dict.fromkeys(("n_calls", "n_cached", "n_estimated", "input_tokens", "output_tokens"), 0)

    @property
    def usage(self) -> dict[str, int]:
        with self._changed:
            return dict(self._usage)

    @contextmanager
    def holding(self, request: Json) -> Iterator[None]:
        """Sets aside the most that the request can cost: a token for each byte, and the longest reply."""
        if self._budget is None:
            yield
            return
        text = _text(request)
        output = request.get("max_tokens") or request.get("max_completion_tokens") or _UNSTATED_OUTPUT
        most = len(text.encode("utf-8", "replace")) + _TEMPLATE_TOKENS + output * request.get("n", 1)
        with self._changed:
            while self._spent + self._held + most > self._budget:
                if self._spent + most > self._budget:
                    left = max(0, self._budget - self._spent)
                    raise BudgetSpent(f"{left:,} of {self._budget:,} tokens are left, and it could take {most:,}")
                self._changed.wait()
            self._held += most
        lost = 0
        try:
            yield
        except TimedOut:  # the server may have done the work all the same
            lost = estimated_tokens(text) + output
            raise
        finally:
            with self._changed:
                self._held, self._spent = self._held - most, self._spent + lost
                self._changed.notify_all()

    def count(self, request: Json, reply: Json) -> None:
        usage = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
        read, written, total = (usage.get(f"{name}_tokens") for name in ("prompt", "completion", "total"))
        if is_estimate := not (isinstance(read, int) and isinstance(written, int) and read > 0 and written >= 0):
            read = estimated_tokens(_text(request.get("messages") or request.get("prompt")))
            written = estimated_tokens(_text([each.get("message") or each.get("text") for each in reply["choices"]]))
        assert isinstance(read, int) and isinstance(written, int)
        if isinstance(total, int):  # some servers count reasoning in the total alone
            written = max(written, total - read)
        with self._changed:
            self._spent += read + written
            added = {"n_calls": 1, "n_estimated": is_estimate, "input_tokens": read, "output_tokens": written}
            for name, number in added.items():
                self._usage[name] += number

    def add(self, usage: Mapping[str, int]) -> None:
        """What another meter has counted."""
        with self._changed:
            for name, number in usage.items():
                self._usage[name] += number

    def count_cached(self) -> None:
        with self._changed:
            self._usage["n_calls"] += 1
            self._usage["n_cached"] += 1
