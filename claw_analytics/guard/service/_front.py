"""What every request passes through: it is admitted, counted, and any failure is put into words."""

import logging
from time import perf_counter
from traceback import format_tb

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claw_analytics.guard.service import _otlp
from claw_analytics.guard.service._access import Access
from claw_analytics.guard.service._bodies import media_type_of
from claw_analytics.guard.service._metrics import Metrics
from claw_analytics.guard.service._recorded import is_a_checks_fault
from claw_analytics.report._safe_text import one_line
from claw_taxonomy import InputError

_LONGEST_ERROR = 400
_log = logging.getLogger(__name__)


class Front:
    def __init__(self, app: ASGIApp, access: Access, metrics: Metrics) -> None:
        self._app, self._access, self._metrics = app, access, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, start = Request(scope), perf_counter()

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "other")
                self._metrics.answered(route, message["status"], perf_counter() - start)
            await send(message)

        try:
            self._access.admit(request)
            await self._app(scope, receive, counting)
        except Exception as error:
            response = await refuse(request, error)
            await response(scope, receive, counting)


async def refuse(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    detail = one_line(refusal.detail, _LONGEST_ERROR)
    if refusal.status_code >= 500:
        _log.error("%s", detail)
    if request.scope["path"] == _otlp.PATH:
        content, media_type = _otlp.failure(detail, media_type_of(request))
        return Response(content, refusal.status_code, refusal.headers, media_type)
    return JSONResponse({"detail": detail}, refusal.status_code, refusal.headers)


def _as_refusal(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, InputError):
        return HTTPException(500 if is_a_checks_fault(error) else 422, str(error))
    if isinstance(error, RecursionError):
        return HTTPException(422, "the message is nested too deeply")
    if isinstance(error, OSError):  # 503 is the status after which an OTLP exporter tries again
        return HTTPException(503, f"the record could not be used: {error.strerror}", {"Retry-After": "5"})
    # The error's own text may quote a message.
    _log.error("a fault in claw-analytics:\n%s", "".join(format_tb(error.__traceback__)).rstrip())
    return HTTPException(500, f"the guard failed: {type(error).__name__}")
