"""Spans tell of what has already happened. They are recorded, and the guard counts what it would have said."""

import asyncio
import json
import logging
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fastapi.concurrency import run_in_threadpool

from claw_analytics.guard._decision import Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard._watch import Watch
from claw_analytics.guard.service._bodies import Body
from claw_analytics.guard.service._metrics import Metrics
from claw_analytics.guard.service._otlp import Batch, batch_in
from claw_analytics.guard.service._record import RecordFolder
from claw_analytics.readers._source import Source
from claw_analytics.readers.spans._opentelemetry import spans_in
from claw_analytics.readers.spans._runs import runs_from_spans
from claw_analytics.readers.spans._span import Span

_MOST_HELD = 64 * 2**20  # roughly, bytes of spans whose traces have not ended
_MOST_IN_A_TRACE = 16 * 2**20
_PER_SPAN, _PER_PART = 2_000, 150
_TRACES_REMEMBERED = 10_000
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class _OpenTrace:
    spans: list[Span] = field(default_factory=list)
    weight: int = 0


class Traces:
    def __init__(self, record: RecordFolder, settings: Settings, metrics: Metrics) -> None:
        self._record, self._settings, self._metrics = record, settings, metrics
        self._turn = asyncio.Lock()  # also keeps exporters from taking the threads that checks need
        self._open: OrderedDict[str, _OpenTrace] = OrderedDict()  # the oldest first
        self._held = 0
        self._closed: OrderedDict[str, None] = OrderedDict()  # so that a batch sent twice is judged once

    async def take(self, body: Body) -> Batch:
        async with self._turn:
            return await run_in_threadpool(self._take, body)

    def _take(self, body: Body) -> Batch:
        batch, journal = batch_in(body), self._record.todays_spans()
        document = {"resourceSpans": batch.resource_spans}
        if batch.n_spans:
            journal.append(document)
        self._metrics.spans.labels("recorded").inc(batch.n_spans)
        self._metrics.spans.labels("rejected").inc(batch.n_rejected)
        try:
            self._follow(list(spans_in(document, Source(journal.path, []))))
        except Exception as error:  # they are recorded, and the exporter must not be told otherwise
            _log.warning("some traces were recorded but not judged: %s", type(error).__name__)
        return batch

    def _follow(self, spans: list[Span]) -> None:
        """A trace has ended when its root arrives, since a span is exported as it ends."""
        for span in spans:
            if span.trace_id not in self._closed:
                trace, weight = self._open.setdefault(span.trace_id, _OpenTrace()), _weight(span)
                trace.spans.append(span)
                trace.weight += weight
                self._held += weight
                if trace.weight > _MOST_IN_A_TRACE:
                    self._give_up(span.trace_id)
        roots = dict.fromkeys(span.trace_id for span in spans if span.parent_id is None)
        ended = [self._close(trace_id) for trace_id in roots if trace_id in self._open]
        while self._held > _MOST_HELD:
            self._give_up(next(iter(self._open)))
        for members in ended:
            decisions = list(self._would_have_said(members))
            self._metrics.decided("spans", decisions)
            self._metrics.traces.labels("judged" if decisions else "no_agent").inc()

    def _give_up(self, trace_id: str) -> None:
        self._close(trace_id)
        self._metrics.traces.labels("not_judged").inc()

    def _close(self, trace_id: str) -> list[Span]:
        trace = self._open.pop(trace_id)
        self._held -= trace.weight
        self._closed[trace_id] = None
        if len(self._closed) > _TRACES_REMEMBERED:
            self._closed.popitem(last=False)
        return trace.spans

    def _would_have_said(self, spans: list[Span]) -> Iterator[Decision]:
        for run in runs_from_spans(spans, "otel"):
            for step, decision in Watch(self._settings).observe(run.steps):
                # The first prompt repeats earlier turns, which were counted with their own traces.
                if step.turn == run.steps[-1].turn or step.time != run.steps[0].time:
                    yield decision


def _weight(span: Span) -> int:
    parts = filter(None, (*span.inputs, *span.outputs, span.call, span.result))
    texts = (len(part.text) + len(part.tool or "") + len(part.call_id or "") + _PER_PART for part in parts)
    others = [span.error, span.model, span.response_id, span.conversation_id, span.usage]
    return _PER_SPAN + sum(texts) + len(json.dumps(others))
