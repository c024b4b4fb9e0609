"""Langfuse's trace downloads, and the traces and observations that its API and its exports give."""

from collections.abc import Iterator, Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._source import Record, Source
from claw_analytics.readers.spans._parts import answer_parts, call_part, message_parts, result_part, unwrapped
from claw_analytics.readers.spans._reader import SpanReader
from claw_analytics.readers.spans._shapes import is_tool_message
from claw_analytics.readers.spans._span import Role, Span
from claw_taxonomy import Kind

_ROLES = {
    "GENERATION": Role.MODEL,
    "TOOL": Role.TOOL,
    "AGENT": Role.AGENT,
    "GUARDRAIL": Role.ASIDE,
    "EVALUATOR": Role.ASIDE,
    **dict.fromkeys(["SPAN", "CHAIN", "EVENT", "RETRIEVER", "EMBEDDING"], Role.OTHER),
}
_CACHE_READS = ("input_cache_read", "input_cached_tokens", "cache_read_input_tokens", "prompt_details.cache_read")


def _items(value: Any) -> list[dict[str, Any]]:
    listed = value if isinstance(value, list) else as_list(as_dict(value).get("data")) or [value]
    return [as_dict(item) for item in listed]


def _is_observation(value: Any) -> bool:
    fields = as_dict(value)
    return as_name(fields.get("type")) in _ROLES and fields.keys() >= {"id", "traceId", "startTime"}


def _is_trace(item: dict[str, Any]) -> bool:
    observations = item.get("observations")
    is_download = "id" in as_dict(item.get("trace")) and isinstance(observations, list)
    return is_download or any(map(_is_observation, as_list(observations)))


def _spans(item: dict[str, Any], source: Source, line: int) -> Iterator[Span]:
    trace = as_dict(item.get("trace")) or (item if "observations" in item else {})
    listed = [*as_list(trace.get("observations")), *as_list(item.get("observations"))] if trace else [item]
    observations = {as_name(fields.get("id")): fields for fields in map(as_dict, listed)}
    read, skipped = [], 0
    for fields in observations.values():
        try:
            read.append((_span(fields, trace, source), fields))
        except (ValueError, RecursionError):
            skipped += 1
    if skipped:
        source.report(line, "record skipped: not an observation with an id and a trace id, or nested too deeply")
    called = {part.tool for span, _ in read for part in span.outputs if part.kind is Kind.TOOL_CALL}
    for span, fields in read:
        # Older integrations record a tool as a plain span.
        if span.role is Role.TOOL or (span.role is Role.OTHER and _ran_tool(fields, called)):
            _describe_tool(span, fields)
        yield span


def _span(fields: dict[str, Any], trace: dict[str, Any], source: Source) -> Span:
    trace_id, span_id = as_name(fields.get("traceId"), trace.get("id")), as_name(fields.get("id"))
    if not trace_id or not span_id:
        raise ValueError
    span = Span(
        source=source,
        trace_id=trace_id,
        span_id=span_id,
        parent_id=as_name(fields.get("parentObservationId")),
        conversation_id=as_name(trace.get("sessionId"), fields.get("sessionId")),
        role=_ROLES.get(as_text(fields.get("type")), Role.OTHER),
        start=as_time(fields.get("startTime")),
        end=as_time(fields.get("endTime")),
        error=as_text(fields.get("statusMessage")) if fields.get("level") == "ERROR" else None,
    )
    if span.role in (Role.MODEL, Role.AGENT) or (span.role is Role.OTHER and span.parent_id is None):
        span.inputs, span.outputs = message_parts(fields.get("input"), "user"), answer_parts(fields.get("output"))
    if span.role is Role.MODEL:
        span.model = as_name(fields.get("model"), fields.get("providedModelName"))
        span.usage = _usage(as_dict(fields.get("usageDetails") or fields.get("usage")))
        span.cost = as_dict(fields.get("costDetails")).get("total") or fields.get("calculatedTotalCost")
    return span


def _ran_tool(fields: dict[str, Any], called: set[str | None]) -> bool:
    name = as_name(fields.get("name"))
    return fields.get("type") == "SPAN" and (name in called or is_tool_message(unwrapped(fields.get("output"))))


def _describe_tool(span: Span, fields: dict[str, Any]) -> None:
    arguments = unwrapped(fields.get("input"))
    if as_dict(arguments).keys() == {"input"} and isinstance(arguments["input"], dict):  # LangSmith's wrapper
        arguments = arguments["input"]
    span.role, span.inputs, span.outputs = Role.TOOL, [], []
    span.result = result_part(fields.get("output"))
    span.call = call_part(fields.get("name"), span.result and span.result.call_id, arguments)


def _usage(details: dict[str, Any]) -> dict[str, Any]:
    """Where the details add up to the total, `input` and `output` leave out what has a line of its own."""
    counts = {name: count for name, count in details.items() if type(count) is int}
    total = counts.pop("total", None)
    usage = {"cached_tokens": next((counts[name] for name in _CACHE_READS if name in counts), None)}
    for side, field in (("input", "prompt_tokens"), ("output", "completion_tokens")):
        whole = sum(count for name, count in counts.items() if side in name)
        usage[field] = whole if side in counts and total == sum(counts.values()) else counts.get(side)
    return usage


class LangfuseReader(SpanReader):
    formats = ("langfuse",)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(_is_trace(item) or _is_observation(item) for value in head for item in _items(value))

    def spans(self, record: Record, source: Source) -> Iterator[Span]:
        for item in _items(record.value):
            yield from _spans(item, source, record.line)
