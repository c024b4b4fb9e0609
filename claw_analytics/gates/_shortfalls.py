"""What an analysis failed to read or judge. A problem counts unless it is known to be harmless."""

import re
from collections.abc import Container
from pathlib import PurePath

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.report._phrases import count
from claw_analytics.report._safe_text import one_line
from claw_detectors._verdicts import NEVER_ACTED

# An agent that never acted leaves nothing to judge. If it passed all the same, its acts are missing from the trace.
LACKS_A_VERDICT = pl.col("is_anomaly").is_null() & (
    pl.col("rationale").ne_missing(NEVER_ACTED) | pl.col("passed").fill_null(False)
)
_TRACE_NAME = re.compile(r"\.(json|jsonl|ndjson|traj|eval|sqlite|db)(\.(gz|zst|zstd))?$|\.jsonl\.", re.IGNORECASE)
_LOG_NAME = re.compile(r"\.(jsonl|ndjson)\b", re.IGNORECASE)
# Such a file can open with a bracket, and is then reported as damaged JSON.
_DOCUMENTS = frozenset(".md .rst .html .xml .csv .tsv .toml .ini .cfg .yaml .yml .py .sh .png .jpg .svg .pdf".split())
# Whether a run has a verdict is read from its row, since a problem outlives a second analysis.
_NOTHING_LOST = re.compile(
    r"run .* (counted once|not judged): |bytes that are not UTF-8|no run: none of its", re.DOTALL
)
_OF_OUTCOMES = ("outcome ", "ungraded: ")
_OF_ANOTHER_KIND = ("not a trace: a SWE-bench", "not a trace: a SQLite")


def looks_like_a_trace(path: str) -> bool:
    return bool(_TRACE_NAME.search(PurePath(path).name))


def shortfalls(audit: Audit, runs: pl.DataFrame, *, needs_outcomes: bool) -> list[str]:
    """Why a gate on these runs of the audit cannot be trusted to have seen everything."""
    found = []
    if (unjudged := runs.filter(LACKS_A_VERDICT)).height:
        name, cause, passed = unjudged.select("trajectory_id", "rationale", "passed").row(0)
        cause = "It passed, but its trace holds no act." if passed and cause == NEVER_ACTED else cause or ""
        found.append(
            f"{count(unjudged.height, 'run')} not judged, such as {one_line(name, 80)}: {one_line(cause, 200)}"
        )
    if undated := audit.summary.get("n_undated"):
        found.append(f"{count(undated, 'run')} with no time, which --since left out")
    gave_runs = set(audit.trajectories["source_path"])
    of_traces, of_outcomes = [], []
    for path, line, message in audit.problems.iter_rows():
        if message.startswith(_OF_OUTCOMES):
            of_outcomes.append((path, line, message))
        elif not _is_harmless(path, message, gave_runs):
            of_traces.append((path, line, message))
    for problems, what in ((of_traces, "traces"), (of_outcomes if needs_outcomes else [], "outcomes")):
        if problems:
            path, line, message = problems[0]
            place = one_line(path, 200) + (f", line {line}" if line else "")
            found.append(f"{count(len(problems), 'problem')} with {what}, such as {place}: {one_line(message, 200)}")
    return found


def _is_harmless(path: str, message: str, gave_runs: Container[str]) -> bool:
    if _NOTHING_LOST.match(message) or message.startswith(_OF_ANOTHER_KIND):
        return True
    if path in gave_runs:
        return False
    if message.startswith("not a trace: JSON"):  # settings and metadata are whole documents; a log may hold runs
        return not _LOG_NAME.search(PurePath(path).name)
    if message.startswith(("not a trace", "empty file", "skipped: not a regular file")):
        return not looks_like_a_trace(path)
    return PurePath(path).suffix.lower() in _DOCUMENTS
