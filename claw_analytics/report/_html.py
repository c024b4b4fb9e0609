"""`report.html`: one file that runs only its own script and reaches no network."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from claw_analytics.report import _phrases
from claw_analytics.report._charts import charts
from claw_analytics.report._correction import correction_lines
from claw_analytics.report._embedding import EmbeddedRun, embedded_runs, script_json
from claw_analytics.report._notable_calls import notable_calls
from claw_analytics.report._safe_text import shown
from claw_analytics.report._template_cache import TemplateCache
from claw_analytics.store._folder import scan

_SCRIPTS = ("timeline.js", "search.js", "explorer.js")
_CALLS_SHOWN = 25
_PROBLEMS_SHOWN = 100
_LONGEST_VALUE = 600


def write_page(path: Path, folder: Path, summary: dict[str, Any]) -> None:
    """Piece by piece: one emoji would make a string of the whole page take four bytes a character."""
    causes = summary.get("causes") or []
    irreversible, unresolved = notable_calls(folder, _CALLS_SHOWN)
    embedded = embedded_runs(folder, causes, [*irreversible, *unresolved])
    runs = [run.facts for run in embedded]
    beside_the_runs = {
        "causes": [
            {"id": str(c["id"]), "text": shown(c["text"], _LONGEST_VALUE), "n_runs": c["n_runs"]} for c in causes
        ],
        "classes": _phrases.CLASS_NAMES,
        "n_flagged": summary["n_flagged"],
    }
    templates = files("claw_analytics.report") / "templates"
    script = "".join((templates / name).read_text("utf-8") for name in _SCRIPTS)
    pieces = (
        _environment()
        .get_template("report.html")
        .generate(
            s=summary,
            with_gap=_phrases.leads_with_gap(summary),
            correction=correction_lines(summary),
            charts=charts(summary),
            causes=causes,
            flagged=[run for run in runs if run["is_anomaly"]],
            embedded={run["key"] for run in runs},
            irreversible=irreversible,
            unresolved=unresolved,
            problems=scan(folder, "problems").head(_PROBLEMS_SHOWN).collect().to_dicts(),
            data=map(Markup, _data(embedded, beside_the_runs)),
            script=Markup(script),
            script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        )
    )
    with path.open("w", encoding="utf-8") as page:
        page.writelines(pieces)


def _data(runs: Sequence[EmbeddedRun], others: dict[str, Any]) -> Iterator[str]:
    """One JSON object, of `runs` and the others."""
    yield '{"runs":['
    for place, run in enumerate(runs):
        yield f",{run.json}" if place else run.json
    yield f"],{script_json(others).removeprefix('{')}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("claw_analytics.report", "templates"),
        bytecode_cache=TemplateCache(),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_displayable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=_phrases.percent, count=_phrases.count, code_spans=_code_spans, amount=_amount)
    environment.globals.update(phrases=_phrases, address=_address)
    return environment


def _displayable(value: Any) -> Any:
    """Every value on the page passes through here, so none can skip masking."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return shown(value, _LONGEST_VALUE)
    return f"{value:,}" if type(value) is int else value


def _code_spans(sentence: str) -> Markup:
    parts = shown(sentence, _LONGEST_VALUE).split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else escape(p) for i, p in enumerate(parts))


def _address(**fields: object) -> Markup:
    """A fragment that `explorer.js` reads. An empty value stands for null."""
    values = {name: "" if value is None else shown(str(value), _LONGEST_VALUE) for name, value in fields.items()}
    return escape(f"#{urlencode(values)}")


def _amount(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
