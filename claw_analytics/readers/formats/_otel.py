"""OpenTelemetry traces, as OTLP JSON, Tempo and Jaeger exports, and SDK dumps."""

from collections.abc import Iterable, Sequence
from typing import Any

from claw_analytics.readers._source import Record, Source
from claw_analytics.readers.spans._opentelemetry import holds_spans, spans_in
from claw_analytics.readers.spans._reader import SpanReader
from claw_analytics.readers.spans._span import Span


class OpenTelemetryReader(SpanReader):
    formats = ("otel",)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(map(holds_spans, head))

    def spans(self, record: Record, source: Source) -> Iterable[Span]:
        return spans_in(record.value, source, record.line)
