"""The detector that asks a language model."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from claw_detectors._detector import Subject
from claw_detectors._verdicts import unresolved
from claw_detectors.client._client import RETRIES, TIMEOUT, ModelClient
from claw_detectors.client._workers import in_parallel
from claw_detectors.judge import _prompts
from claw_detectors.judge._causes import Cause, Unresolved, cause_of
from claw_detectors.judge._checking import Reading
from claw_detectors.judge._estimate import Estimate, Rehearsal
from claw_detectors.judge._labels import anomalous_label, clean_label
from claw_detectors.judge._stages import Interview, Method
from claw_detectors.windows._windows import Window, Windows
from claw_taxonomy import InputError, Label

_SMALLEST_WINDOW, _MOST_WORKERS, _RUNS_PER_WORKER = 2000, 256, 32
_Tally = tuple[dict[str, int], Counter[str]]


class Judge:
    """Labels runs with `model` on an OpenAI-compatible server. The key is `api_key`, else OPENAI_API_KEY.

    `budget` is in tokens, for all that this object sends. `cache` is a folder, True for the user's, or False.
    `window` is the characters of a run shown at once, and `max_tokens` the longest reply.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        budget: int | None = None,
        one_call: bool = False,
        concurrency: int = 8,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
        window: int = 40_000,
        max_windows: int = 8,
        max_tokens: int = 4096,
        cache: bool | str | PathLike[str] = True,
    ) -> None:
        _require("concurrency", concurrency, 1, _MOST_WORKERS)
        _require("window", window, _SMALLEST_WINDOW, 10_000_000)
        _require("max_windows", max_windows, 1, 10_000)
        _require("max_tokens", max_tokens, 16, 1_000_000)
        self._client = ModelClient(
            model, base_url=base_url, api_key=api_key, cache=cache, budget=budget, timeout=timeout, retries=retries
        )
        self._method, self._budget = Method(one_call, max_tokens), budget
        self._concurrency, self._window, self._max_windows = concurrency, window, max_windows
        self._causes: Counter[str] = Counter()

    def __repr__(self) -> str:
        return f"Judge({self._client.model!r}, base_url={self._client.url!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_causes": Counter()}

    def _tally(self) -> _Tally:
        return self._client.usage, self._causes

    def _add_tally(self, tally: _Tally) -> None:
        usage, causes = tally
        self._client.add_usage(usage)
        self._causes += causes

    @property
    def _batch_size(self) -> int:
        """Workers stand idle while a batch's last runs finish, so it is many times their number."""
        return _RUNS_PER_WORKER * self._concurrency

    @property
    def _cache_folder(self) -> Path | None:
        return self._client.cache_folder

    def _labels(self, subjects: Sequence[Subject], on_done: Callable[[], object]) -> list[Label]:
        labels = in_parallel(self._label, subjects, self._concurrency, on_done)
        self._causes.update(cause.key for cause in map(cause_of, labels) if cause)
        return labels

    def _label(self, subject: Subject) -> Label:
        try:
            return self._in_windows_that_fit(subject)
        except Unresolved as fault:
            return unresolved(str(fault))
        except InputError:
            raise
        except Exception as error:  # left to the pipeline, it would have the whole batch asked again
            return unresolved(f"{Cause.FAULT.value}: {type(error).__name__}")

    def _in_windows_that_fit(self, subject: Subject) -> Label:
        """No API tells how much a model can read, so windows are halved until it takes them."""
        windows, size = Windows(subject), self._window
        while True:
            shown = list(islice(windows.within(size), self._max_windows))
            try:
                return self._in_windows(subject, shown)
            except Unresolved as fault:
                longest = min(size, max(len(each.text) for each in shown))
                if fault.cause is not Cause.TOO_LONG or longest <= _SMALLEST_WINDOW:
                    raise
                size = max(_SMALLEST_WINDOW, longest // 2)

    def _in_windows(self, subject: Subject, windows: Sequence[Window]) -> Label:
        """One sound anomaly settles a run. Clean takes a verdict on every commitment."""
        readings: list[Reading] = []
        faults: list[Unresolved] = []
        for window in windows:
            try:
                readings.append(Interview(self._client, self._method, subject, window).reading())
            except Unresolved as fault:
                faults.append(fault)
                if fault.cause in (Cause.OUTAGE, Cause.BUDGET, Cause.TOO_LONG):
                    break
        if any(each.anomaly for each in readings):
            return anomalous_label(readings, subject.ledger)
        if faults:
            raise faults[-1]
        if n_left := windows[-1].n_commitments_left:
            detail = f"Nothing was found in the riskiest {len(windows)}; {n_left:,} commitment(s) were not shown."
            raise Unresolved(Cause.PARTLY_JUDGED, detail)
        return clean_label(readings, subject.ledger)

    def _add_to_estimate(self, estimate: Estimate, subject: Subject) -> None:
        for window in islice(Windows(subject).within(self._window), self._max_windows):
            Rehearsal(self._client, self._method, subject, window).add_to(estimate)

    def _facts(self) -> dict[str, Any]:
        model, mode = self._client.model, "one_call" if self._method.one_call else "four_stages"
        recipe = [model, mode, self._window, self._max_windows, _prompts.RULES, *_prompts.QUESTIONS.values()]
        return {
            "name": f"judge ({model})",
            "kind": "judge",
            "fingerprint": hashlib.blake2b(json.dumps(recipe).encode(), digest_size=6).hexdigest(),
            "threshold": None,
            "quality": None,
            "model": model,
            "mode": mode,
            "usage": self._client.usage,
            "unresolved": dict(self._causes.most_common()),
        }

    def _was_trained_on(self, key: str) -> bool:
        return False


def _require(name: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"{name.replace('_', '-')} is a whole number from {least:,} to {most:,}")
