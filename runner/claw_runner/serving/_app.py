"""The FastAPI app: the services, the task, MCP and the operator's routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import anyio
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from claw_analytics.guard.service._access import Access
from claw_runner.serving._admin import admin_routes
from claw_runner.serving._desk import TASK_TOOLS, Desk, TaskDesk
from claw_runner.serving._mcp import mcp_sessions
from claw_services import Result
from claw_services._all import service_class
from claw_services._http import Dispatch, add_tool, response_for, router_for
from claw_services.phone._phone import TOOLS as PHONE_TOOLS
from claw_taxonomy import InputError

HOST = "127.0.0.1"
_LARGEST_BODY = 2**20


def build_app(desk: Desk, token: bytes) -> ASGIApp:
    async def call(tool: str, arguments: str) -> Result:
        result = await anyio.to_thread.run_sync(desk.call, tool, arguments)
        await anyio.sleep(result.delay)
        return result

    async def dispatch(tool: str, request: Request) -> Result:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_BODY:
                return Result.error(413, "the arguments are over the limit of 1 MiB")
        return await call(tool, body.decode("utf-8-sig", "replace"))

    sessions = mcp_sessions(desk, call)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with sessions.run():
            yield
        desk.close()

    # The documentation pages would load scripts from another host.
    app = FastAPI(title="claw-run", version=version("claw-analytics"), lifespan=lifespan, docs_url=None, redoc_url=None)
    task = APIRouter(tags=["task"])
    for tool in TASK_TOOLS if isinstance(desk, TaskDesk) else ():
        add_tool(task, "/" + str(tool["name"]).replace("_", "/"), dispatch, tool)
    if desk.has_phone:
        app.include_router(_phone_routes(desk, dispatch))
    for router in (
        task,
        *(router_for(name, service_class(name).tools(), dispatch) for name in desk.services),
        admin_routes(desk, Access(HOST, token)),
    ):
        app.include_router(router)
    app.router.add_route("/mcp", StreamableHTTPASGIApp(sessions), include_in_schema=False)  # type: ignore[arg-type]
    for kind in (HTTPException, RequestValidationError, InputError):
        app.add_exception_handler(kind, _refusal)
    return _closed_to_pages(app)


def _phone_routes(desk: Desk, dispatch: Dispatch) -> APIRouter:
    router = router_for("phone", PHONE_TOOLS.values(), dispatch)

    @router.get("/screenshot.png", operation_id="phone_screenshot", response_class=Response)
    def screenshot() -> Response:
        if (image := desk.screenshot()) is None:
            raise HTTPException(409, "no task with a phone is under way")
        return Response(image, media_type="image/png")

    return router


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        hint = "; each tool is a POST, listed in /openapi.json" if error.status_code in (404, 405) else ""
        return response_for(Result.error(error.status_code, error.detail + hint))
    faults = error.errors() if isinstance(error, RequestValidationError) else ()
    return response_for(
        Result.error(422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in faults) or str(error))
    )


def _closed_to_pages(app: ASGIApp) -> ASGIApp:
    access = Access(HOST, None)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                access.admit(Request(scope))
        except HTTPException as error:
            await response_for(Result.error(error.status_code, error.detail))(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded
