"""An exchange over HTTP responses: watched as they pass, or held until they have been judged."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

import anyio.to_thread
from httpx2 import Response
from openai import APIConnectionError, APIError, APITimeoutError
from openai._httpx2 import request_exceptions, timeout_exceptions

from claw_analytics.guard.client._events import Json
from claw_analytics.guard.client._exchange import Exchange, log

_OF_THE_BODY = ("content-encoding", "content-length", "transfer-encoding")
_NOT_ASKED_AGAIN = "claw-guard could not ask the model again (%s), so the agent gets a notice of the block"


@contextmanager
def failing_open() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("claw-guard failed, and this answer goes to the agent unchecked")


class _Watcher:
    """Judges before the last piece of an answer is handed on, since an agent may act on it and read no further."""

    def __init__(self, exchange: Exchange, response: Response) -> None:
        exchange.expect(response.headers.get("content-type", ""))
        self._exchange, self.is_done = exchange, False

    def completes(self, chunk: bytes) -> bool:
        if self.is_done:
            return False
        self.is_done = True  # a fault is reported once
        with failing_open():
            is_whole, self.is_done = self._exchange.feed(chunk), False
            return is_whole
        return False

    def judge(self) -> None:
        if not self.is_done:
            self.is_done = True
            with failing_open():
                self._exchange.judge()
                self._exchange.finish()


def watch(exchange: Exchange, response: Response) -> None:
    watcher, read = _Watcher(exchange, response), response.iter_bytes

    def passed_on(*arguments: Any, **options: Any) -> Iterator[bytes]:
        for chunk in read(*arguments, **options):
            if watcher.completes(chunk):
                watcher.judge()
                exchange.report()
            yield chunk
        watcher.judge()
        exchange.report()

    if response.is_closed:
        list(passed_on())
    else:  # every decoded read of a response goes through this method
        vars(response)["iter_bytes"] = passed_on


async def watch_async(exchange: Exchange, response: Response) -> None:
    watcher, read = _Watcher(exchange, response), response.aiter_bytes

    async def judge() -> None:
        if not watcher.is_done:
            await anyio.to_thread.run_sync(watcher.judge)  # a long history that is new would stall the loop
            exchange.report()

    async def passed_on(*arguments: Any, **options: Any) -> AsyncIterator[bytes]:
        async with aclosing(read(*arguments, **options)) as chunks:
            async for chunk in chunks:
                if watcher.completes(chunk):
                    await judge()
                yield chunk
        await judge()

    if response.is_closed:
        watcher.completes(response.content)
        await judge()
    else:
        vars(response)["aiter_bytes"] = passed_on


def hold(exchange: Exchange, first: Response, ask: Callable[[Json], Response]) -> Response:
    with _as_the_sdk_raises(first):
        first.read()
    response = first
    while again := _judged(exchange, response):
        exchange.report()
        try:
            with _as_the_sdk_raises(first):
                (better := ask(again)).read()
        except APIError as error:
            log.warning(_NOT_ASKED_AGAIN, type(error).__name__)
            break
        response = better
    return _delivered(exchange, first, response)


async def hold_async(exchange: Exchange, first: Response, ask: Callable[[Json], Awaitable[Response]]) -> Response:
    with _as_the_sdk_raises(first):
        await first.aread()
    response = first
    while again := await anyio.to_thread.run_sync(_judged, exchange, response):
        exchange.report()
        try:
            with _as_the_sdk_raises(first):
                await (better := await ask(again)).aread()
        except APIError as error:
            log.warning(_NOT_ASKED_AGAIN, type(error).__name__)
            break
        response = better
    return _delivered(exchange, first, response)


def _judged(exchange: Exchange, response: Response) -> Json | None:
    with failing_open():
        exchange.expect(response.headers.get("content-type", ""))
        exchange.feed(response.content)
        return exchange.judge()
    return None


def _delivered(exchange: Exchange, first: Response, last: Response) -> Response:
    exchange.report()
    content = exchange.finish()
    if content is None and last is first:
        return first
    made = type(last)(
        last.status_code,
        headers=[(name, value) for name, value in last.headers.multi_items() if name.lower() not in _OF_THE_BODY],
        content=last.content if content is None else content,
        request=first.request,
        extensions=last.extensions,
    )
    with suppress(RuntimeError):  # not every transport keeps time
        made.elapsed = last.elapsed
    return made


@contextmanager
def _as_the_sdk_raises(response: Response) -> Iterator[None]:
    try:
        yield
    except timeout_exceptions() as error:
        raise APITimeoutError(request=response.request) from error
    except request_exceptions() as error:
        raise APIConnectionError(request=response.request) from error
