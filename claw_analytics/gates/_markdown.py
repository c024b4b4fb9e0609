"""Markdown for a pull request. Every list and text is cut, which keeps it far below GitHub's 65,536 characters."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from claw_analytics.audit._audit import Audit
from claw_analytics.gates._findings import masked_findings
from claw_analytics.gates._gates import Gate
from claw_analytics.report import _phrases
from claw_analytics.report._correction import correction_lines
from claw_analytics.report._safe_text import one_line

_ROWS = 10
_PLAIN_WORD = re.compile(r"\(?(?:[A-Za-z'-]+|[\w-]+|[+±-]?[\d,.]+%?)\)?[,.:;]?")
# No escape of these two holds in every renderer, inside a code span inside a table.
_DEFUSED = str.maketrans("`|", "'¦")


def audit_markdown(audit: Audit, gates: Sequence[Gate]) -> str:
    summary = audit.summary
    passed = f", {_phrases.percent(summary['pass_rate'])} passed" if summary["n_with_outcome"] else ""
    counts = f"{_phrases.count(summary['n_runs'], 'run')}{passed}; {summary['n_flagged']:,} flagged."
    classes = [
        (_phrases.CLASS_NAMES[row["anomaly_type"]], *_tallies(row)) for row in summary["by_class"] if row["n_findings"]
    ]
    causes = [(_code(row["text"], 160), row["severity"], *_tallies(row)) for row in summary.get("causes", [])[:_ROWS]]
    worst = [
        (
            f"{_code(each['trajectory_id'], 60)} {_code(each['key'], 30)}",
            _phrases.OUTCOME_NAMES[each["passed"]],
            each["severity"],
            each["onset_step"],
            _code(each["explanation"], 300),
        )
        for each in masked_findings(audit.path, worst_runs=_ROWS)
    ]
    return _document(
        "## Agent trajectory audit",
        f"**{_phrases.headline(summary)}**",
        _prose(" ".join([counts, *correction_lines(summary)])),
        _gate_list(gates),
        _table("Recurring causes", ("cause", "severity", "findings", "runs", "passing runs"), causes),
        _table("Classes", ("class", "findings", "runs", "passing runs"), classes),
        _table("Worst runs", ("run", "outcome", "severity", "step", "finding"), worst),
        _notes([*_phrases.notes(summary), _phrases.CAVEAT]),
    )


def comparison_markdown(summary: dict[str, Any], gates: Sequence[Gate]) -> str:
    from claw_analytics.comparison import _wording  # numpy is slow to import

    a, b = (f"{_code(summary[side]['name'], 200)} ({_phrases.count(summary[side]['n_runs'], 'run')})" for side in "ab")
    worse = [(_code(task, 120), *cells) for task, *cells in _wording.task_rows(summary)]
    return _document(
        "## Agent comparison",
        f"**{_wording.headline(summary)}**",
        f"A is {a}, and B is {b}.",
        _gate_list(gates),
        _table("Differences", _wording.RATE_HEADER, _wording.rate_rows(summary)),
        _table(_wording.task_title(summary), _wording.TASK_HEADER, worse),
        _notes(_wording.notes(summary)),
    )


def _code(text: str, limit: int) -> str:
    """Only in a code span does GitHub leave alone addresses, mentions and issue numbers."""
    return f"`{one_line(text, limit).translate(_DEFUSED) or ' '}`"


def _prose(sentence: str) -> str:
    """Our own sentences, which may name a model or a tool."""
    words = one_line(sentence, 700).replace("`", "").split()
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else _code(word, 700) for word in words)


def _tallies(row: dict[str, Any]) -> list[str]:
    return [f"{row[name]:,}" for name in ("n_findings", "n_runs", "n_passed_runs")]


def _gate_list(gates: Sequence[Gate]) -> str:
    lines = []
    for gate in gates:
        lines.append(f"- **Gate {gate.state}:** `{gate.name}`. {gate.reason}")
        lines += [f"  - {_code(shortfall, 500)}" for shortfall in gate.shortfalls]
    return "\n".join(lines)


def _table(title: str, header: Sequence[str], rows: Sequence[Iterable[Any]]) -> str:
    lines = (f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join([f"### {title}", "", *lines]) if rows else ""


def _notes(sentences: Sequence[str]) -> str:
    return "\n".join(["### Notes", "", *(f"- {_prose(each)}" for each in sentences[: 2 * _ROWS])])


def _document(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
