"""What a job will cost, found without a request: each window is walked through the cache to its first miss."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from claw_detectors.client._endpoint import Json
from claw_detectors.client._meter import estimated_tokens
from claw_detectors.judge._answers import Answer
from claw_detectors.judge._causes import Unresolved
from claw_detectors.judge._stages import STAGES, Interview

_USUAL_REPLY, _LATER_EXTRA = 200, 400  # tokens; later stages add notes and a longer question


@dataclass(slots=True)
class Estimate:
    """The least is for a job in which all is clean, the most for one in which all is anomalous."""

    n_windows: int = 0
    n_cached_windows: int = 0
    least_calls: int = 0
    most_calls: int = 0
    least_tokens: int = 0
    most_tokens: int = 0


class _Miss(Exception):
    def __init__(self, request: Json, shape: type[Answer]) -> None:
        sent = "".join(each["content"] for each in request["messages"]) + json.dumps(request["response_format"])
        self.tokens = estimated_tokens(sent) + min(_USUAL_REPLY, request["max_tokens"])
        self.n_later = len(STAGES) - 1 - STAGES.index(shape) if shape in STAGES else 0


class Rehearsal(Interview):
    def add_to(self, estimate: Estimate) -> None:
        estimate.n_windows += 1
        try:
            with suppress(Unresolved):
                self.reading()
            estimate.n_cached_windows += 1
        except _Miss as miss:
            estimate.least_calls += 1
            estimate.most_calls += 1 + miss.n_later
            estimate.least_tokens += miss.tokens
            estimate.most_tokens += miss.tokens + miss.n_later * (miss.tokens + _LATER_EXTRA)

    def _send(self, request: Json, shape: type[Answer], keep: Callable[[Json], bool]) -> Json:
        reply = self._client.cached_chat(request)
        if reply is None or not keep(reply):
            raise _Miss(request, shape)
        return reply
