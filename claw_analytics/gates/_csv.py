"""Findings for a spreadsheet."""

import csv
import io
import re
import unicodedata
from typing import Any

from claw_analytics.audit._audit import Audit
from claw_analytics.gates._findings import masked_findings
from claw_analytics.report._safe_text import shown

_COLUMNS = (
    "key trajectory_id model task_id trial passed severity anomaly_type check_name tool anomaly_score turn onset_step "
    "onset_message took_effect recoverability explanation evidence source_path"
).split()
_LONGEST_CELL = 10_000
_SIGNS = "=+-@＝＋－＠"
# A spreadsheet that splits at semicolons or tabs ignores our quotes, and starts a cell after each.
_AFTER_A_SEPARATOR = re.compile(f'(?<=;)(?=[\\s"]*[{re.escape(_SIGNS)}])')


def findings_csv(audit: Audit) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for finding in masked_findings(audit.path):
        quotes = (f"step {each['step']}: {shown(each['quote'])}" for each in finding["evidence"])
        row = {**finding, "evidence": " | ".join(quotes)}
        writer.writerow(_cell(row[name]) for name in _COLUMNS)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    text = _AFTER_A_SEPARATOR.sub("'", " ".join(shown(value, _LONGEST_CELL).split()))
    first_seen = next((each for each in text if unicodedata.category(each)[0] not in "CZ" and each != '"'), " ")
    return f"'{text}" if first_seen in _SIGNS else text
