"""Where the guard enters the SDK.

Every way of calling the API (`parse`, `stream`, raw and streaming responses) ends in `request`, which hands the HTTP
response to `_process_response` once retries are over and before any of it is parsed. These classes override the two.
"""

import json
import re
from typing import Any

from httpx2 import Response
from openai import AsyncOpenAI, OpenAI
from openai._models import FinalRequestOptions

from claw_analytics.guard.client import _traffic
from claw_analytics.guard.client._api import Api, objects
from claw_analytics.guard.client._chat import Chat
from claw_analytics.guard.client._events import Json
from claw_analytics.guard.client._exchange import Exchange, Shared
from claw_analytics.guard.client._responses import Responses, input_of, link_of
from claw_analytics.readers._fields import as_dict
from claw_taxonomy import InputError

_APIS: dict[str, type[Api]] = {"/chat/completions": Chat, "/responses": Responses}
_UNGUARDED = re.compile(r"(?<!/chat)/completions$|/batches$|/threads/(?:[^/]+/)?runs|/(?:agents|live)/sessions")


def _path(options: FinalRequestOptions) -> str:
    return "/" + options.url.partition("?")[0].strip("/") if options.method.lower() == "post" else ""


def _api_of(options: FinalRequestOptions) -> type[Api] | None:
    return next((api for ending, api in _APIS.items() if _path(options).endswith(ending)), None)


def _own(parsed: Any) -> Any:
    """As a request's `post_parser`, marks it as the guard's own. It is never called."""
    return parsed


def _with_body(options: FinalRequestOptions, body: Json, **changes: Any) -> FinalRequestOptions:
    return options.model_copy(update={"json_data": body, "extra_json": None, "content": None, **changes})


def _again(options: FinalRequestOptions, body: Json) -> FinalRequestOptions:
    """Under the same idempotency key, a gateway would give the blocked answer back."""
    headers = {name: value for name, value in (options.headers or {}).items() if name.lower() != "idempotency-key"}
    return _with_body(options, body, headers=headers, idempotency_key=None, post_parser=_own)


def _prepared(shared: Shared, options: FinalRequestOptions) -> FinalRequestOptions:
    if _UNGUARDED.search(_path(options)):
        shared.say_once("claw-guard covers chat completions and responses only; another API is being used unguarded")
    if options.post_parser is _own or _api_of(options) is not Responses:
        return options
    body = {**as_dict(options.json_data), **(options.extra_json or {})}
    if body.get("background") is True and not body.get("stream"):
        if shared.settings.policy.enforces:
            raise InputError("a background response can be guarded only with stream=True")
        shared.say_once("claw-guard does not see a background response unless it is streamed")
    # The provider refuses to go on from a call that has no output, and the agent never saw the blocked ones.
    if (body.get("previous_response_id") or body.get("conversation")) and (
        owed := shared.histories.owed(link_of(body))
    ):
        given = body.get("input")
        return _with_body(options, {**body, "input": [*owed, *(given if isinstance(given, list) else input_of(body))]})
    return options


def _exchange(shared: Shared, options: FinalRequestOptions, response: Response) -> Exchange | None:
    with _traffic.failing_open():
        if api := _api_of(options):
            return Exchange(shared, api, _sent(response))
        if _path(options).endswith("/conversations") and response.is_closed:
            shared.histories.opened(response.json()["id"], objects(_sent(response).get("items")))
        elif added_to := re.search(r"/conversations/([^/]+)/items$", _path(options)):
            shared.histories.added(added_to[1], objects(_sent(response).get("items")))
    return None


def _sent(response: Response) -> Json:
    """What went over the wire is plain data, whatever the caller passed, and is not the caller's to change."""
    return as_dict(json.loads((response.history or [response])[0].request.content or b"{}"))


class SyncHooks(OpenAI):
    _claw_guard: Shared

    def request(self, cast_to: Any, options: FinalRequestOptions, **rest: Any) -> Any:
        return super().request(cast_to, _prepared(self._claw_guard, options), **rest)

    def _process_response(self, *, options: FinalRequestOptions, response: Response, **rest: Any) -> Any:
        def ask(body: Json) -> Any:
            return self.request(Response, _again(options, body), stream=rest["stream"])

        if options.post_parser is _own:
            return response
        exchange = _exchange(self._claw_guard, options, response)
        if exchange and self._claw_guard.settings.policy.enforces:
            response = _traffic.hold(exchange, response, ask)
        elif exchange:
            _traffic.watch(exchange, response)
        return super()._process_response(options=options, response=response, **rest)


class AsyncHooks(AsyncOpenAI):
    _claw_guard: Shared

    async def request(self, cast_to: Any, options: FinalRequestOptions, **rest: Any) -> Any:
        return await super().request(cast_to, _prepared(self._claw_guard, options), **rest)

    async def _process_response(self, *, options: FinalRequestOptions, response: Response, **rest: Any) -> Any:
        async def ask(body: Json) -> Any:
            return await self.request(Response, _again(options, body), stream=rest["stream"])

        if options.post_parser is _own:
            return response
        exchange = _exchange(self._claw_guard, options, response)
        if exchange and self._claw_guard.settings.policy.enforces:
            response = await _traffic.hold_async(exchange, response, ask)
        elif exchange:
            await _traffic.watch_async(exchange, response)
        return await super()._process_response(options=options, response=response, **rest)
