"""A service as FastAPI routes. They hand the raw body on, so that HTTP answers exactly as a call in process does."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from claw_services.core._audit import Result
from claw_services.core._operations import Operation

Dispatch = Callable[[str, Request], Awaitable[Result]]
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}, "status": {"type": "integer"}}}
_RESPONSES: dict[int | str, Any] = {
    "default": {"description": "Why nothing was done", "content": {"application/json": {"schema": _ERROR}}}
}


def response_for(result: Result) -> JSONResponse:
    wait = result.body.get("retry_after_seconds") if result.status == 429 else None
    return JSONResponse(result.body, result.status, {"Retry-After": str(wait)} if wait else None)


def add_tool(router: APIRouter, path: str, dispatch: Dispatch, tool: dict[str, Any]) -> None:
    async def endpoint(request: Request) -> JSONResponse:
        return response_for(await dispatch(tool["name"], request))

    body = {"required": True, "content": {"application/json": {"schema": tool["parameters"]}}}
    router.post(
        path,
        operation_id=tool["name"],
        summary=tool["name"],
        description=tool["description"],
        responses=_RESPONSES,
        openapi_extra={"requestBody": body, "x-effect": tool["effect"]},
    )(endpoint)


def router_for(service: str, tools: Iterable[Operation], dispatch: Dispatch) -> APIRouter:
    """`gmail_send_message` is POST /gmail/send_message."""
    router = APIRouter(prefix=f"/{service}", tags=[service])
    for operation in tools:
        add_tool(router, f"/{operation.method.__name__}", dispatch, operation.definition | {"effect": operation.effect})
    return router
