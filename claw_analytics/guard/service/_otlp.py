"""OTLP/HTTP for traces: requests in protobuf or JSON, and the answers that exporters expect."""

import base64
import json
from contextlib import suppress
from typing import Any, NamedTuple

from fastapi import HTTPException, Response
from google.protobuf import json_format  # type: ignore[import-untyped]
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (  # type: ignore[import-not-found]
    ExportTracePartialSuccess,
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from claw_analytics.guard.service._bodies import JSON, PROTOBUF, Body

PATH = "/v1/traces"
_MOST_SPANS = 50_000
_ID_BYTES = {"traceId": 16, "spanId": 8, "parentSpanId": 8}
_WHY_REJECTED = "a span needs a trace id of 16 bytes and a span id of 8"


class Batch(NamedTuple):
    resource_spans: list[dict[str, Any]]  # as OTLP JSON
    n_spans: int
    n_rejected: int


def batch_in(body: Body) -> Batch:
    """Both encodings pass through protobuf, so both are validated alike and recorded alike."""
    request = _request(body)
    if sum(len(scope.spans) for group in request.resource_spans for scope in group.scope_spans) > _MOST_SPANS:
        raise HTTPException(413, f"a request may hold {_MOST_SPANS:,} spans")
    groups = json_format.MessageToDict(request, use_integers_for_enums=True).get("resourceSpans", [])
    n_kept = n_given = 0
    for scope in (scope for group in groups for scope in group.get("scopeSpans", [])):
        given = scope.get("spans", [])
        for holder in (each for span in given for each in (span, *span.get("links", []))):
            _ids_to_hex(holder, body.media_type)
        scope["spans"] = [span for span in given if "traceId" in span and "spanId" in span]
        n_kept, n_given = n_kept + len(scope["spans"]), n_given + len(given)
    return Batch(groups, n_kept, n_given - n_kept)


def _request(body: Body) -> ExportTraceServiceRequest:
    request = ExportTraceServiceRequest()
    try:
        if body.media_type == PROTOBUF:
            request.ParseFromString(body.unpacked())
        elif isinstance(document := body.json(), dict):
            json_format.ParseDict(document, request, ignore_unknown_fields=True)
        else:
            raise TypeError("it is not an object")
    except (DecodeError, json_format.Error, TypeError, ValueError, OverflowError) as error:
        raise HTTPException(400, f"the body is not an OTLP trace request: {str(error)[:200]}") from None
    return request


def _ids_to_hex(holder: dict[str, Any], media_type: str) -> None:
    """OTLP JSON has ids in hex, where protobuf's own JSON has base64. An id that is not valid is dropped."""
    for key, size in _ID_BYTES.items():
        text = holder.pop(key, "")
        with suppress(ValueError):
            # Hex is also valid base64, so it has come through protobuf unchanged.
            is_hex = media_type == JSON and len(text) == 2 * size
            raw = bytes.fromhex(text) if is_hex else base64.b64decode(text)
            if len(raw) == size and any(raw):
                holder[key] = raw.hex()


def success(batch: Batch, media_type: str) -> Response:
    answer = ExportTraceServiceResponse()
    if batch.n_rejected:
        answer.partial_success.rejected_spans, answer.partial_success.error_message = batch.n_rejected, _WHY_REJECTED
    content = answer.SerializeToString() if media_type == PROTOBUF else json.dumps(json_format.MessageToDict(answer))
    return Response(content, media_type=media_type)


def failure(message: str, media_type: str) -> tuple[bytes, str]:
    """A `google.rpc.Status` in the request's encoding, and its media type."""
    if media_type == PROTOBUF:
        # On the wire this is the same message (a string in field 2), and it saves a dependency.
        return ExportTracePartialSuccess(error_message=message).SerializeToString(), PROTOBUF
    return json.dumps({"message": message}).encode(), JSON


def _content(fields: dict[str, Any], name: str) -> dict[str, Any]:
    binary = {"type": "string", "contentMediaType": PROTOBUF, "description": name}
    return {JSON: {"schema": {"title": name, "type": "object", "properties": fields}}, PROTOBUF: {"schema": binary}}


def _list_of(**fields: Any) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "object", "properties": fields}}


_TEXT = {"type": "string"}
_SPANS = _list_of(
    **{key: {**_TEXT, "description": f"{size} bytes, in hex"} for key, size in _ID_BYTES.items()},
    **dict.fromkeys(("name", "startTimeUnixNano", "endTimeUnixNano"), _TEXT),
    attributes=_list_of(key=_TEXT, value={"type": "object"}),
)
_PARTIAL = {"type": "object", "properties": {"rejectedSpans": _TEXT, "errorMessage": _TEXT}}
REQUEST_BODY = {
    "required": True,
    "content": _content({"resourceSpans": _list_of(scopeSpans=_list_of(spans=_SPANS))}, "ExportTraceServiceRequest"),
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "Recorded.", "content": _content({"partialSuccess": _PARTIAL}, "ExportTraceServiceResponse")},
    "default": {"description": "Not recorded. Retry after a 503.", "content": _content({"message": _TEXT}, "Status")},
}
