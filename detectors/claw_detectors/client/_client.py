"""Requests to one model, from any number of threads."""

import math
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Event, Lock
from typing import NamedTuple
from uuid import uuid4

from claw_detectors.client import _dialect
from claw_detectors.client._cache import Cache, default_cache
from claw_detectors.client._endpoint import Endpoint, Json
from claw_detectors.client._faults import Filtered, Outage, RateLimited, RequestFault, TimedOut, TooLong, Unreachable
from claw_detectors.client._meter import Meter
from claw_detectors.client._pace import Pace
from claw_detectors.client._workers import pause
from claw_taxonomy import InputError

TIMEOUT, RETRIES = 180.0, 6
_CHAT, _COMPLETIONS = "/chat/completions", "/completions"
_MOST_TIMEOUTS, _MOST_TRIES_TO_FIND, _MOST_TRIES = 3, 2, 100
_MOST_RESIDENTS = 16


class _Recipe(NamedTuple):
    """All that a client in another process is told. None stands for what its own environment says."""

    identity: str
    model: str
    url: str
    base_url: str | None
    api_key: str | None
    cache: bool | Path
    timeout: float
    retries: int


class ModelClient:
    """Requests and replies are the API's own JSON; a reply has at least one choice.

    A request that fails raises a `NoAnswer`. A fault that every request would meet raises `InputError`.
    `cache` is a folder, True for the user's, or False. A pickled copy counts its usage from nothing.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        cache: bool | str | PathLike[str] | None = False,
        budget: int | None = None,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
    ) -> None:
        if not isinstance(model, str) or not model.strip() or not model.isprintable():
            raise InputError("a model needs a name")
        if not 0 < timeout <= 86_400:
            raise InputError("the timeout is a number of seconds, above 0 and at most 86,400")
        if retries < 0:
            raise InputError("the number of retries is 0 or more")
        if budget is not None and not 1 <= budget < math.inf:
            raise InputError("the budget is a number of tokens, 1 or more")
        self.model, self._retries = model, retries
        self._endpoint, self._meter = Endpoint(base_url, api_key, timeout), Meter(budget)
        self._cache = Cache(default_cache() if cache is True else Path(cache)) if cache else None
        self._pace, self._lock = Pace(), Lock()
        self._announced = Event()
        self._refused: set[str] = set()
        self._has_budget = budget is not None
        place = self._cache.folder.parent if self._cache and cache is not True else bool(cache)
        self._recipe = _Recipe(uuid4().hex, model, self.url, base_url, api_key, place, timeout, retries)

    def __getstate__(self) -> _Recipe:
        if self._has_budget:
            raise InputError("a token budget cannot be kept across machines; leave out the budget, or --cluster")
        return self._recipe

    def __setstate__(self, recipe: _Recipe) -> None:
        """The copies in one process share their connections, and what they have learnt of the server."""
        vars(self).update(vars(_resident(recipe)), _meter=Meter(None), _recipe=recipe)

    @property
    def url(self) -> str:
        """Without credentials."""
        return self._endpoint.url

    @property
    def cache_folder(self) -> Path | None:
        return self._cache.folder if self._cache else None

    @property
    def usage(self) -> dict[str, int]:
        """`n_calls` answered, `n_cached` of them, and the tokens of the rest; `n_estimated` replies gave no count."""
        return self._meter.usage

    def add_usage(self, usage: Mapping[str, int]) -> None:
        """That of a copy."""
        self._meter.add(usage)

    def chat(self, request: Json, *, keep: Callable[[Json], bool] = lambda reply: True) -> Json:
        """`request` needs no `model`. Only a reply that passes `keep` is cached."""
        return self._answer(_CHAT, request, keep)

    def complete(self, request: Json, *, keep: Callable[[Json], bool] = lambda reply: True) -> Json:
        return self._answer(_COMPLETIONS, request, keep)

    def cached_chat(self, request: Json) -> Json | None:
        """What `chat` would answer without the server. It is not counted."""
        return self._cache.get(self._key(_CHAT, request)) if self._cache else None

    def keep_chat(self, request: Json, reply: Json) -> None:
        """Caches as the answer to `request` a reply that took further requests to get."""
        if self._cache:
            self._cache.put(self._key(_CHAT, request), reply)

    def _key(self, path: str, request: Json) -> str:
        return Cache.key(self.url + path, {"model": self.model, **request})

    def _answer(self, path: str, request: Json, keep: Callable[[Json], bool]) -> Json:
        key = self._key(path, request)
        if self._cache and (reply := self._cache.get(key)) and keep(reply):
            self._meter.count_cached()
            return reply
        self._begin()
        request = {"model": self.model, **request}
        try:
            reply = self._with_retries(path, request)
        except (TooLong, Filtered):
            raise
        except (RequestFault, Outage):
            if self._pace.failed():
                self._probe(path)
            raise
        if self._cache and keep(reply):
            self._cache.put(key, reply)
        return reply

    def _begin(self) -> None:
        with self._lock:
            if not self._announced.is_set():
                self._endpoint.check_key()
                if self._cache:
                    self._cache.prepare()
                print(f"Sending to {self.model} at {self.url}", file=sys.stderr)
                self._announced.set()

    def _with_retries(self, path: str, request: Json) -> Json:
        n_failed = n_timeouts = n_tries = 0
        while True:
            n_answers = self._pace.n_answers
            self._pace.await_turn()
            try:
                return self._in_dialect(path, request)
            except Outage as outage:
                n_tries, n_timeouts = n_tries + 1, n_timeouts + isinstance(outage, TimedOut)
                # While others get through, a rate limit is a queue and not a failure.
                n_failed += not (isinstance(outage, RateLimited) and self._pace.n_answers > n_answers)
                is_last = n_failed > self._retries or n_timeouts >= _MOST_TIMEOUTS or n_tries >= _MOST_TRIES
                was_never_there = isinstance(outage, Unreachable) and not self._pace.n_answers
                if was_never_there and (is_last or n_tries >= _MOST_TRIES_TO_FIND):
                    raise InputError(f"no model server answers at {self.url}: {outage}") from None
                delay = self._pace.slow_down(outage, n_tries)
                if is_last:
                    raise
                pause(delay)

    def _in_dialect(self, path: str, request: Json) -> Json:
        """A parameter is given up for good only once a request has succeeded without it."""
        with self._lock:
            refused = set(self._refused)
        while True:
            body = _dialect.adapted(request, refused)
            try:
                with self._meter.holding(body):
                    pause(0)
                    reply = self._endpoint.post(path, body)
                    self._meter.count(body, reply)
            except (TooLong, Filtered):
                raise
            except (RequestFault, Outage) as fault:
                may_be_dialect = isinstance(fault, RequestFault) or _dialect.names_a_format(str(fault))
                if not may_be_dialect or not (suspect := _dialect.suspect(body, str(fault))):
                    raise
                refused |= {suspect}
                continue
            with self._lock:
                self._refused |= refused
            self._pace.answered()
            return reply

    def _probe(self, path: str) -> None:
        """A trivial request shows whether the fault lies with the last few requests or with the server."""
        trivial = {"messages": [{"role": "user", "content": "Hello"}]} if path == _CHAT else {"prompt": "Hello"}
        try:
            self._pace.await_turn()
            self._in_dialect(path, {"model": self.model, "max_tokens": 16, **trivial})
        except RequestFault as fault:
            raise InputError(f"{self.url} refuses every request for {self.model} ({fault})") from None
        except Outage as outage:
            self._pace.found_down(outage)


@lru_cache(_MOST_RESIDENTS)
def _resident(recipe: _Recipe) -> ModelClient:
    """The server is the one that the original chose, whatever this process's environment names."""
    return ModelClient(
        recipe.model,
        base_url=recipe.base_url or Endpoint.from_environment(recipe.url),
        api_key=recipe.api_key,
        cache=recipe.cache,
        timeout=recipe.timeout,
        retries=recipe.retries,
    )
