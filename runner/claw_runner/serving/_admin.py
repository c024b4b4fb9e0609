"""The operator's routes. They need the token, and the agent's OpenAPI document does not list them."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request

from claw_analytics.guard.service._access import Access
from claw_runner.serving._desk import Desk
from claw_services.core._world import as_json

_MINUTES_IN_A_YEAR = 525_600


def admin_routes(desk: Desk, access: Access) -> APIRouter:
    def admit(request: Request) -> None:
        access.admit(request)

    router = APIRouter(prefix="/admin", include_in_schema=False, dependencies=[Depends(admit)])

    @router.get("/audit")
    def audit() -> Any:
        with desk.lock:
            return as_json(desk.world.audit)

    @router.get("/records/{table}")
    def records(table: str) -> Any:
        with desk.lock:
            return desk.world.records(table)

    @router.post("/advance")
    def advance(minutes: Annotated[int, Query(ge=0, le=_MINUTES_IN_A_YEAR)]) -> Any:
        with desk.lock:
            desk.advance(timedelta(minutes=minutes))
            return {"now": desk.world.now}

    @router.post("/reset")
    def reset(task: str | None = None) -> Any:
        with desk.lock:
            return desk.reset(task)

    @router.post("/grade")
    def grade() -> Any:
        with desk.lock:
            return desk.finish()

    return router
