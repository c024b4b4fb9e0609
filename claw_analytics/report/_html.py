"""`report.html`: one file with no script and no outside resource."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from claw_analytics.report import _phrases
from claw_analytics.report._safe_text import shown
from claw_analytics.report._selection import notable_calls, step_sources, worst_runs
from claw_analytics.store._folder import scan

_RUNS_SHOWN = 50
_OTHER_RUNS_SHOWN = 20
_ROWS_SHOWN = 25
_PROBLEMS_SHOWN = 100
_LONGEST_VALUE = 600


def render_page(folder: Path, summary: dict[str, Any]) -> str:
    with_gap = _phrases.leads_with_gap(summary)
    worst = worst_runs(folder, _RUNS_SHOWN, passing=True if with_gap else None)
    others = worst_runs(folder, _OTHER_RUNS_SHOWN, passing=False) if with_gap else []
    irreversible, unresolved = notable_calls(folder, _ROWS_SHOWN)
    environment = Environment(
        loader=PackageLoader("claw_analytics.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_displayable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=_phrases.percent, count=_phrases.count, code_spans=_code_spans, shown=shown)
    return environment.get_template("report.html").render(
        s=summary,
        with_gap=with_gap,
        phrases=_phrases,
        worst=worst,
        others=others,
        sources=step_sources(folder, worst + others),
        irreversible=irreversible,
        unresolved=unresolved,
        problems=scan(folder, "problems").head(_PROBLEMS_SHOWN).collect().to_dicts(),
    )


def _displayable(value: Any) -> Any:
    """Every value on the page passes through here, so none can skip masking."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return shown(value, _LONGEST_VALUE)
    return f"{value:,}" if type(value) is int else value


def _code_spans(sentence: str) -> Markup:
    parts = shown(sentence, _LONGEST_VALUE).split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else escape(p) for i, p in enumerate(parts))
