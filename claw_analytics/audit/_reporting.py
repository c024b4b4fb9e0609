"""The summary and the page, from a report's tables."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._summary import summarise
from claw_analytics.report._safe_text import masked
from claw_analytics.review._estimate import corrected_gap
from claw_analytics.review._reviews import read_reviews
from claw_analytics.store._folder import scan
from claw_analytics.store._writing import replacing

if TYPE_CHECKING:
    from claw_analytics.review._review import Review


def refresh_reports(folder: Path) -> None:
    """The summary and the page again, from the stored tables and the reviews as they now are."""
    with replacing(folder) as staging:
        write_reports(folder, staging, Audit(folder).summary, read_reviews(folder))


def write_reports(tables: Path, staging: Path, context: dict[str, Any], reviews: Mapping[str, "Review"]) -> None:
    from claw_analytics.report._html import write_page  # jinja is slow to import, and a rerun may not need it

    figures = summarise(tables, context["detector"])
    correction = corrected_gap(scan(tables, "trajectories"), reviews)
    summary = masked({**context, **figures, "corrected_gap": correction})
    (staging / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    write_page(staging / "report.html", tables, summary)
