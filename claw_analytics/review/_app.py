"""The review page's routes. Its files hold nothing of the report; all that does is under /api/."""

import json
from collections.abc import Awaitable, Callable
from importlib.resources import files
from threading import Lock
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from claw_analytics.report._phrases import CLASS_NAMES
from claw_analytics.review._access import HEADERS, Access
from claw_analytics.review._desk import LONGEST_NOTE, Change, Conflict, Desk, Verdict
from claw_analytics.review._queues import Tab
from claw_taxonomy import InputError, Severity

_LARGEST_BODY = 64 * 1024
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_SHARED_FILES = ("base.css", "timeline.js")
_WORDS = {"classes": CLASS_NAMES, "severities": list(Severity), "longest_note": LONGEST_NOTE}
_Result = TypeVar("_Result")
_Endpoint = Callable[[Request], Awaitable[Response]]


class _Wanted(BaseModel):
    tab: Tab | None = None
    key: str | None = None
    after: str | None = None
    whole: bool = False


def build_app(desk: Desk, access: Access) -> Starlette:
    lock = Lock()

    async def at_desk(work: Callable[[], _Result]) -> _Result:
        def in_turn() -> _Result:
            with lock:
                return work()

        return await run_in_threadpool(in_turn)

    async def view(request: Request) -> Response:
        asked = _Wanted.model_validate(dict(request.query_params))
        return _json(await at_desk(lambda: desk.view(asked.tab, asked.key, asked.after, whole=asked.whole)) | _WORDS)

    async def save(request: Request) -> Response:
        verdict = Verdict.model_validate_json(await _body(request))
        return _json({"version": await at_desk(lambda: desk.save(verdict))})

    async def undo(request: Request) -> Response:
        change = Change.model_validate_json(await _body(request))
        await at_desk(lambda: desk.undo(change))
        return _json({})

    def route(path: str, method: str, endpoint: _Endpoint) -> Route:
        return Route(path, _guarded(endpoint, access), methods=[method])

    api = [route("/api/view", "GET", view), route("/api/verdict", "POST", save), route("/api/undo", "POST", undo)]
    return Starlette(routes=[*api, *(route(path, "GET", endpoint) for path, endpoint in _page_files().items())])


def _page_files() -> dict[str, _Endpoint]:
    def serving(name: str, content: bytes) -> _Endpoint:
        async def endpoint(_: Request) -> Response:
            return Response(content, headers=HEADERS, media_type=_TYPES[name.rpartition(".")[2]])

        return endpoint

    shared = [files("claw_analytics.report") / "templates" / name for name in _SHARED_FILES]
    own = (files("claw_analytics.review") / "page").iterdir()
    return {
        "/" + each.name.removesuffix("index.html"): serving(each.name, each.read_bytes()) for each in (*shared, *own)
    }


def _guarded(endpoint: _Endpoint, access: Access) -> _Endpoint:
    async def answer(request: Request) -> Response:
        try:
            access.admit(request)
            return await endpoint(request)
        except HTTPException as error:
            return _json({"error": error.detail}, error.status_code)
        except Conflict as error:
            return _json({"error": str(error)}, 409)
        except ValidationError as error:
            fault = error.errors()[0]
            return _json({"error": ": ".join([*map(str, fault["loc"]), fault["msg"]])}, 400)
        except (InputError, ClientDisconnect) as error:
            return _json({"error": str(error)}, 400)
        except OSError as error:
            return _json({"error": str(error)}, 500)

    return answer


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_BODY:
            raise HTTPException(413, "the request is too large")
    return body


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(json.dumps(content), status, HEADERS, "application/json")
