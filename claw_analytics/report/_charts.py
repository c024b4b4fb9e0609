"""The page's charts as figures: the templates draw them with CSS, so they need no script."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from claw_analytics.report._phrases import CLASS_NAMES, leads_with_gap
from claw_analytics.store._rows import Row

_AXIS_ENDS = (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
_LONGEST_HOURS = {"hour": 1, "day": 24, "week": 24 * 7, "month": 24 * 31, "year": 24 * 366}


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    value: str | None  # what a filter calls it
    hits: int
    total: int
    low: float | None = None
    high: float | None = None

    @property
    def rate(self) -> float | None:
        return self.hits / self.total if self.total else None


@dataclass(frozen=True, slots=True)
class Chart:
    bars: list[Bar]
    end: float

    def at(self, rate: float) -> str:
        return f"{100 * rate / self.end:.1f}%"


def charts(summary: dict[str, Any]) -> dict[str, Chart]:
    """Shares of the passing runs where there is a gap, and otherwise of all judged runs."""
    with_gap = leads_with_gap(summary)
    total = summary["gap"]["n_judged"] if with_gap else summary["n_judged"]

    def of_runs(row: Row, label: str, value: str | None) -> Bar:
        if with_gap:
            return Bar(label, value, row["n_passed_flagged"], row["n_passed_judged"], row["gap_low"], row["gap_high"])
        return Bar(label, value, row["n_flagged"], row["n_judged"])

    def of_findings(row: Row, label: str, value: str | None) -> Bar:
        return Bar(label, value, row["n_passed_runs" if with_gap else "n_runs"], total)

    models = [of_runs(row, row["model"] or "not recorded", row["model"]) for row in summary["by_model"]]
    classes = [of_findings(row, CLASS_NAMES[row["anomaly_type"]], row["anomaly_type"]) for row in summary["by_class"]]
    tools = [of_findings(row, row["tool"] or "(a reply)", row["tool"]) for row in summary["by_tool"]]
    by_time = summary.get("by_time") or {"unit": "day", "rows": []}
    periods = [of_runs(row, _period(row["start"], by_time["unit"]), None) for row in by_time["rows"]]
    return {
        "model": _chart(sorted(models, key=lambda bar: -bar.total)),
        "class": _chart(sorted(classes, key=lambda bar: -bar.hits)),
        "tool": _chart(sorted(tools, key=lambda bar: -bar.hits)),
        "time": _chart(_over_time(by_time, periods)),
    }


def _chart(bars: list[Bar]) -> Chart:
    highest = max((bar.high or bar.rate or 0 for bar in bars), default=0)
    return Chart(bars, next((end for end in _AXIS_ENDS if end >= highest), 1.0))


def _over_time(by_time: Mapping[str, Any], bars: list[Bar]) -> list[Bar]:
    """A stretch with no run becomes one empty column, so that periods far apart do not look adjacent."""
    unit, found = by_time["unit"], bars[:1]
    starts = [datetime.fromisoformat(row["start"]) for row in by_time["rows"]]
    for (earlier, later), bar in zip(pairwise(starts), bars[1:], strict=True):
        if later - earlier > timedelta(hours=_LONGEST_HOURS[unit]):
            found.append(Bar("No runs", None, 0, 0))
        found.append(bar)
    return found


def _period(start: str, unit: str) -> str:
    return start[: {"year": 4, "month": 7, "hour": 16}.get(unit, 10)].replace("T", " ")
