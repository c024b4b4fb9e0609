"""What the readers of tracing formats share: any later file may hold more of a trace, so all runs wait."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.spans._runs import runs_from_spans
from claw_analytics.readers.spans._span import Part, Span
from claw_taxonomy import Trajectory


class SpanReader(Reader):
    gathers = Span

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._parts: dict[Part, Part] = {}  # every model call repeats the history; one copy is enough
        self._files: dict[Path, tuple[Source, set[str]]] = {}

    @abstractmethod
    def spans(self, record: Record, source: Source) -> Iterable[Span]: ...

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Span]:
        for record in records:
            yield from self.spans(record, source)

    def gather(self, items: Iterable[Span], source: Source) -> Iterator[Trajectory]:
        trace_ids: set[str] = set()
        self._files[source.path] = source, trace_ids
        for span in items:
            span.inputs = [self._parts.setdefault(part, part) for part in span.inputs]
            self._spans.append(span)
            trace_ids.add(span.trace_id)
        return iter(())

    def finish(self) -> Iterator[Trajectory]:
        spans, files = self._spans, self._files
        self._spans, self._parts, self._files = [], {}, {}
        idle: set[str] = set()
        yield from runs_from_spans(spans, self.formats[0], on_idle_trace=idle.add)
        for source, trace_ids in files.values():
            if trace_ids <= idle:
                source.report(None, f"no run: none of its {len(trace_ids)} trace(s) has an agent's model or tool call")
