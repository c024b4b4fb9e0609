"""What Prometheus can scrape. No label's value comes from a request."""

from collections.abc import Callable, Iterable
from itertools import product

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from claw_analytics.guard._decision import ACTIONS, Decision

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self, n_live: Callable[[], int]) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        Gauge("claw_guard_live_conversations", "Conversations in memory.", registry=self.registry).set_function(n_live)
        self._seconds = Histogram(
            "claw_guard_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=self.registry
        )
        self._requests = self._counter("requests", "Requests answered.", "route", "status")
        self._decisions = self._counter("decisions", "Decisions on the agent's messages.", "via", "action")
        self._concerns = self._counter("concerns", "Concerns in those decisions.", "via", "action", "anomaly_type")
        self.spans = self._counter("spans", "Spans received.", "result")
        self.traces = self._counter("traces", "Traces that ended, or were given up.", "result")
        # A series that begins at 1 has no increase to alert on.
        for labels in product(("check", "observe", "spans"), ACTIONS):
            self._decisions.labels(*labels)
        for result in ("recorded", "rejected"):
            self.spans.labels(result)
        for result in ("judged", "no_agent", "not_judged"):
            self.traces.labels(result)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"claw_guard_{name}", meaning, labels, registry=self.registry)

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, str(status)).inc()
        self._seconds.labels(route).observe(seconds)

    def decided(self, via: str, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            self._decisions.labels(via, decision.action).inc()
            for concern in decision.concerns:
                self._concerns.labels(via, concern.action, str(concern.anomaly_type)).inc()
