"""The spans in one JSON value: an OTLP request, a Tempo or Jaeger export, or what an SDK dumped."""

import base64
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._source import Source
from claw_analytics.readers.spans._attributes import Attributes, describe
from claw_analytics.readers.spans._span import Span

_BASE64_ID = re.compile(r"[A-Za-z0-9+/]{11}=|[A-Za-z0-9+/]{22}==")
_STARTS = ("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")
_ENDS = ("endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime")
_RESOURCE_LISTS = ("resourceSpans", "resource_spans", "batches")
_SCOPE_LISTS = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")


def holds_spans(value: Any) -> bool:
    if isinstance(as_dict(value).get("resourceSpans"), list):
        return True
    return any(
        all(_ids(fields)) and _pick(fields, *_STARTS) is not None and "messages" not in fields and "role" not in fields
        for fields, _ in _listed(value)
        if "name" in fields or "operationName" in fields
    )


def spans_in(value: Any, source: Source, line: int | None = None) -> Iterator[Span]:
    skipped = 0
    for fields, resource in _listed(value):
        try:
            yield _span(fields, resource, source)
        except (ValueError, RecursionError):
            skipped += 1
    if skipped:
        source.report(
            line, f"{skipped} record(s) skipped: not a span with a trace id and a span id, or nested too deeply"
        )


def _listed(value: Any) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each would-be span, with its resource."""
    for document in map(as_dict, value if isinstance(value, list) else [value]):
        document = as_dict(document.get("trace")) or document  # Tempo's newer API
        if (groups := _pick(document, *_RESOURCE_LISTS)) is not None:
            for group in map(as_dict, as_list(groups)):
                for scope in map(as_dict, as_list(_pick(group, *_SCOPE_LISTS))):
                    yield from ((as_dict(span), as_dict(group.get("resource"))) for span in as_list(scope.get("spans")))
        elif document.keys().isdisjoint(("resourceLogs", "resourceMetrics")):  # a collector writes all to one file
            for trace in map(as_dict, as_list(document.get("data")) or [document]):
                spans = trace["spans"] if isinstance(trace.get("spans"), list) else [trace]
                yield from ((span, as_dict(span.get("resource"))) for span in map(as_dict, spans))


def _span(fields: dict[str, Any], resource: dict[str, Any], source: Source) -> Span:
    trace_id, span_id = _ids(fields)
    if not trace_id or not span_id:
        raise ValueError
    attributes = _attributes(_pick(fields, "attributes", "tags"))
    events = [_event(event) for event in map(as_dict, as_list(_pick(fields, "events", "span_events", "logs")))]
    for event in events:
        if event["event"] == "gen_ai.client.inference.operation.details":
            attributes = {**event, **attributes}
    start, end = _pick(fields, *_STARTS), _pick(fields, *_ENDS)
    if end is None and type(start) is int and type(fields.get("duration")) is int:
        end = start + fields["duration"]
    span = Span(
        source=source,
        trace_id=trace_id,
        span_id=span_id,
        parent_id=_parent_id(fields),
        start=_time(start),
        end=_time(end),
        error=_error(fields, attributes, events),
    )
    name = as_text(_pick(fields, "name", "operationName"))
    describe(span, name, attributes, lost_attributes=fields.get("droppedAttributesCount") not in (None, 0, "0"))
    span.conversation_id = span.conversation_id or as_name(_attributes(resource.get("attributes")).get("session.id"))
    return span


def _pick(fields: dict[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _ids(fields: dict[str, Any]) -> tuple[str | None, str | None]:
    holder = {**as_dict(fields.get("context")), **fields}
    trace_id, span_id = _pick(holder, "traceId", "traceID", "trace_id"), _pick(holder, "spanId", "spanID", "span_id")
    return _id(trace_id, 32), _id(span_id, 16)


def _parent_id(fields: dict[str, Any]) -> str | None:
    parent = as_dict(next(iter(as_list(fields.get("references"))), fields.get("parent")))
    return _id(_pick(fields, "parentSpanId", "parent_span_id", "parent_id"), 16) or _ids(parent)[1]


def _id(value: Any, digits: int) -> str | None:
    """Hexadecimal, however it was written, so that two exports of one trace meet."""
    if type(value) is int:
        return f"{value:0{digits}x}"
    if isinstance(value, str) and _BASE64_ID.fullmatch(value):
        return base64.b64decode(value).hex()
    return as_name(value.removeprefix("0x")) if isinstance(value, str) else None


def _time(value: Any) -> datetime | None:
    """A number may count anything from seconds to nanoseconds."""
    try:
        epoch = float(value)
    except (TypeError, ValueError, OverflowError):
        return as_time(value)
    return as_time(epoch / 1e9 if epoch > 1e17 else epoch / 1e6 if epoch > 1e14 else epoch)


def _attributes(value: Any) -> Attributes:
    if isinstance(value, dict):
        return value
    return {as_text(pair.get("key")): _plain(pair.get("value")) for pair in map(as_dict, as_list(value))}


def _plain(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kind, content = next(iter(value.items()), ("", None))
    if kind.startswith("array"):
        return [_plain(item) for item in as_list(as_dict(content).get("values"))]
    if kind.startswith("kvlist"):
        return _attributes(as_dict(content).get("values"))
    if kind.startswith("int") and isinstance(content, str) and re.fullmatch(r"-?[0-9]{1,20}", content):
        return int(content)
    return content


def _event(event: dict[str, Any]) -> Attributes:
    """With its name under `event`, as Jaeger has it."""
    return {"event": _pick(event, "name", "event_name"), **_attributes(_pick(event, "attributes", "fields"))}


def _error(fields: dict[str, Any], attributes: Attributes, events: list[Attributes]) -> str | None:
    status = as_dict(fields.get("status"))
    code = _pick(status, "code", "status_code") or _pick(fields, "status_code", "status")
    word = as_text(attributes.get("otel.status_code", code)).upper()
    exception = next((event for event in reversed(events) if event["event"] == "exception"), {})
    if word in ("1", "OK", "STATUS_CODE_OK") and exception.get("exception.escaped") in (False, "False", "false"):
        exception = {}  # it was caught, and the span says that all ended well
    flagged = word in ("2", "ERROR", "STATUS_CODE_ERROR", "STATUSCODE.ERROR") or attributes.get("error") in (
        True,
        "true",
    )
    if not (flagged or exception or attributes.get("error.type")):
        return None
    message = as_name(_pick(status, "message", "description"), attributes.get("otel.status_description"))
    return (
        as_name(message, *map(exception.get, ("exception.message", "exception.type")), attributes.get("error.type"))
        or ""
    )
