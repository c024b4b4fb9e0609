"""The routes."""

from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer
from prometheus_client.exposition import choose_encoder
from starlette.exceptions import HTTPException

from claw_analytics.guard._decision import Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard.service import _otlp
from claw_analytics.guard.service._access import HEALTH_PATHS, Access
from claw_analytics.guard.service._bodies import JSON, PROTOBUF, receive_body
from claw_analytics.guard.service._conversations import LONGEST_ID, Conversations
from claw_analytics.guard.service._front import Front, refuse
from claw_analytics.guard.service._metrics import Metrics
from claw_analytics.guard.service._record import RecordFolder
from claw_analytics.guard.service._recorded import RecordedConversation
from claw_analytics.guard.service._schemas import CheckBody, Counts, Error, Health, ObserveBody, given_in, request_body
from claw_analytics.guard.service._traces import Traces

_Id = Annotated[str, Path(alias="id", description=f"Up to {LONGEST_ID} printable characters, percent-encoded.")]
_CONVERSATION = "/v1/conversations/{id:path}"
_REFUSED: dict[int | str, dict[str, Any]] = {"default": {"model": Error, "description": "Refused. Nothing changed."}}


def build_app(
    settings: Settings, record: RecordFolder, access: Access, *, max_body: int, max_conversations: int
) -> FastAPI:
    conversations = Conversations(record, settings, max_conversations)
    metrics = Metrics(lambda: conversations.n_live)
    traces = Traces(record, settings, metrics)
    app = FastAPI(
        title="claw-guard",
        summary="Judges an agent's message before its calls run or its reply is sent.",
        version=version("claw-analytics"),
        docs_url=None,  # both pages load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        # FastAPI would otherwise report requests to any OpenTelemetry provider that the environment sets up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: refuse},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Front, access=access, metrics=metrics)
    # This only tells OpenAPI of the token. `Front` enforces it, for unknown paths too.
    routes = APIRouter(dependencies=[Depends(HTTPBearer(auto_error=False))] if access.token else [])

    @routes.post(f"{_CONVERSATION}/observe", responses=_REFUSED, openapi_extra=request_body(ObserveBody))
    async def observe(conversation_id: _Id, request: Request) -> Counts:
        """Take in messages that have happened, whoever sent them. They are on disk when this answers."""
        body = await receive_body(request, [JSON], max_body)
        counts, decisions = await conversations.run(
            conversation_id, lambda conversation: conversation.observe(*given_in(body.json(), ObserveBody))
        )
        metrics.decided("observe", decisions)
        return counts

    @routes.post(f"{_CONVERSATION}/check", responses=_REFUSED, openapi_extra=request_body(CheckBody))
    async def check(conversation_id: _Id, request: Request) -> Decision:
        """Decide on an assistant message before it takes effect. If it then happens, observe it too."""
        body = await receive_body(request, [JSON], max_body)

        def decide(conversation: RecordedConversation) -> Decision:
            given = given_in(body.json(), CheckBody)
            return conversation.check(given.messages, given.tools)

        decision = await conversations.run(conversation_id, decide)
        metrics.decided("check", [decision])
        return decision

    @routes.get(_CONVERSATION, responses=_REFUSED)
    async def conversation(conversation_id: _Id) -> Counts:
        """How much is recorded, so that a client can resume. 404 if nothing is."""
        return await conversations.run(conversation_id, RecordedConversation.counts)

    @routes.post(
        _otlp.PATH, name="traces", responses=_otlp.RESPONSES, openapi_extra={"requestBody": _otlp.REQUEST_BODY}
    )
    async def take_spans(request: Request) -> Response:
        """OTLP/HTTP. Spans arrive after the fact, so they are recorded and counted, and never blocked."""
        body = await receive_body(request, [PROTOBUF, JSON], max_body)
        return _otlp.success(await traces.take(body), body.media_type)

    @routes.get("/metrics", name="metrics", response_class=PlainTextResponse)
    async def scrape(request: Request) -> Response:
        """For Prometheus."""
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(await run_in_threadpool(encode, metrics.registry), media_type=media_type)

    async def health() -> Health:
        """Whether the service is up. It needs no token."""
        return Health(status="ok")

    app.include_router(routes)
    for path in HEALTH_PATHS:
        app.get(path, name=path.lstrip("/"))(health)
    return app
