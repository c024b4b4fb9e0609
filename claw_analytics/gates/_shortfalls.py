"""What an analysis failed to read or judge. A problem counts unless it is known to be harmless."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePath

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.report._phrases import count
from claw_analytics.report._safe_text import one_line
from claw_analytics.store._folder import scan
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


def shortfalls(audit: Audit, runs: pl.LazyFrame, *, needs_outcomes: bool) -> list[str]:
    """Why a gate on these runs of the audit cannot be trusted to have seen everything."""
    found = []
    unjudged = runs.filter(LACKS_A_VERDICT).select(pl.len(), pl.col("trajectory_id", "rationale", "passed").first())
    n_unjudged, name, cause, passed = unjudged.collect(engine="streaming").row(0)
    if n_unjudged:
        cause = "It passed, but its trace holds no act." if passed and cause == NEVER_ACTED else cause or ""
        found.append(f"{count(n_unjudged, 'run')} not judged, such as {one_line(name, 80)}: {one_line(cause, 200)}")
    if undated := audit.summary.get("n_undated"):
        found.append(f"{count(undated, 'run')} with no time, which --since left out")
    counts: Counter[str] = Counter()
    firsts: dict[str, tuple[str, int | None, str]] = {}
    for path, line, message, gave_runs in _problems(audit.path):
        what = "outcomes" if message.startswith(_OF_OUTCOMES) else "traces"
        if needs_outcomes if what == "outcomes" else not _is_harmless(path, message, gave_runs):
            counts[what] += 1
            firsts.setdefault(what, (path, line, message))
    for what in filter(counts.__contains__, ("traces", "outcomes")):
        path, line, message = firsts[what]
        place = one_line(path, 200) + (f", line {line}" if line else "")
        found.append(f"{count(counts[what], 'problem')} with {what}, such as {place}: {one_line(message, 200)}")
    return found


def _problems(folder: Path) -> Iterator[tuple[str, int | None, str, bool]]:
    """Each with whether its file gave any run."""
    problems, path = scan(folder, "problems"), pl.col("source_path")
    troubled = problems.select(path.unique()).collect(engine="streaming").to_series()
    sources = scan(folder, "trajectories").select(path).filter(path.is_in(troubled.implode())).unique()
    gave_runs = path.is_in(sources.collect(engine="streaming").to_series().implode())
    for batch in problems.select(path, "line", "message", gave_runs=gave_runs).collect_batches():
        yield from batch.iter_rows()


def _is_harmless(path: str, message: str, gave_runs: bool) -> bool:
    if _NOTHING_LOST.match(message) or message.startswith(_OF_ANOTHER_KIND):
        return True
    if gave_runs:
        return False
    if message.startswith("not a trace: JSON"):  # settings and metadata are whole documents; a log may hold runs
        return not _LOG_NAME.search(PurePath(path).name)
    if message.startswith(("not a trace", "empty file", "skipped: not a regular file")):
        return not looks_like_a_trace(path)
    return PurePath(path).suffix.lower() in _DOCUMENTS
