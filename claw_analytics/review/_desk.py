"""What the page can do to a report folder. Verdicts are read anew each time, so tabs and processes may share it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from claw_analytics.review._estimate import LEAST_REVIEWS, corrected_gap
from claw_analytics.review._queues import Queues, Tab
from claw_analytics.review._review import Queue, Review
from claw_analytics.review._reviews import read_reviews, save_reviews
from claw_analytics.review._run_card import run_card
from claw_analytics.store._folder import scan
from claw_taxonomy import AnomalyType, InputError, Severity, Speaker

LONGEST_NOTE = 4000
_USUAL_PRECISION = 0.05


class Conflict(Exception):
    """The run's verdict is no longer the one that the page showed."""


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    key: str
    seen: str | None  # the version of the verdict that the page showed


class Verdict(Change):
    tab: Tab
    is_anomaly: bool | None
    anomaly_type: AnomalyType | None = None
    onset_step: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    severity: Severity | None = None
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""
    saw_detector: bool = False


class Desk:
    """Not for two threads at once."""

    def __init__(self, folder: Path, reviewer: str | None, precision: float | None) -> None:
        self._folder, self._reviewer, self._precision = folder, reviewer, precision or _USUAL_PRECISION
        self._stamp, self._loaded = self._analysis_stamp(), Queues(folder)
        self._changes: dict[str, list[tuple[Review | None, Review]]] = {}  # of each run: before and after
        if self._loaded.is_empty:
            raise InputError(f"no run in {folder} was judged, so there is nothing to review")

    @property
    def _queues(self) -> Queues:
        if (stamp := self._analysis_stamp()) != self._stamp:
            self._stamp, self._loaded = stamp, Queues(self._folder)
        return self._loaded

    def _analysis_stamp(self) -> tuple[int, int]:
        status = (self._folder / "trajectories.parquet").stat()
        return status.st_ino, status.st_mtime_ns

    def view(self, tab: Tab | None, key: str | None, after: str | None, *, whole: bool) -> dict[str, Any]:
        """The run `key`, or else the queue's next, with the progress so far."""
        queues, reviews = self._queues, read_reviews(self._folder)
        tab = tab or ("random" if queues.drawable else "doubtful")
        key = key or queues.next_key(tab, reviews, after)
        review = reviews.get(key or "")
        return {
            "tab": tab,
            "run": key and run_card(self._folder, queues.run(key), review, whole=whole),
            "version": _version(review),
            "progress": self._progress(queues, reviews),
        }

    def _progress(self, queues: Queues, reviews: Mapping[str, Review]) -> dict[str, Any]:
        gap = corrected_gap(queues.runs, reviews, [self._precision])
        passing = queues.runs.filter("passed")["is_anomaly"].drop_nulls()
        return {
            "folder": self._folder.name,
            "reviewer": self._reviewer,
            "waiting": queues.n_waiting(reviews),
            "n_by_people": sum(not each.model_labelled for each in reviews.values()),
            "flagged_rate": passing.mean(),
            "least_reviews": min(LEAST_REVIEWS, len(passing)),
            "gap": gap,
        }

    def save(self, verdict: Verdict) -> str | None:
        """Returns the new version, once it is on disk."""
        old = read_reviews(self._folder).get(verdict.key)
        new = self._as_review(verdict, old)
        if new != old:  # the same again is a second try after a lost answer
            _require_unchanged(old, verdict)
            save_reviews(self._folder, [new])
            self._changes.setdefault(verdict.key, []).append((old, new))
        return _version(new)

    def undo(self, change: Change) -> None:
        """Puts back what the verdict replaced: nothing, an earlier verdict or a judge's."""
        current, changes = read_reviews(self._folder).get(change.key), self._changes.get(change.key)
        _require_unchanged(current, change)
        if not changes or changes[-1][1] != current:
            raise Conflict("This verdict was not given here, so it cannot be undone. Give another in its place.")
        old, _ = changes[-1]
        save_reviews(self._folder, [old] if old else [], withdrawn=[change.key])
        changes.pop()

    def _as_review(self, verdict: Verdict, old: Review | None) -> Review:
        queues = self._queues
        run = queues.run(verdict.key)
        was_drawn = (verdict.tab == "random" and verdict.key in queues.drawable) or (old and old.queue == "random")
        queue: Queue = "random" if was_drawn else "doubtful"
        kept = {name: value for name, value in ((old and old.model_extra) or {}).items() if name != "onset_step"}
        details = {
            "anomaly_type": verdict.anomaly_type,
            "onset": self._onset_message(verdict),
            "onset_step": verdict.onset_step,
            "severity": verdict.severity,
        }
        return Review.model_validate(
            {
                **kept,
                **(details if verdict.is_anomaly else {}),
                "id": verdict.key,
                "is_anomaly": verdict.is_anomaly,
                "rationale": verdict.note.strip(),
                "group": run["task_id"] or "",
                "queue": queue,
                "saw_detector": verdict.saw_detector or kept.get("saw_detector", False),
                **({"labelled_by": self._reviewer} if self._reviewer else {}),
            }
        )

    def _onset_message(self, verdict: Verdict) -> int | None:
        """The page points at a step, and a label at a message."""
        if verdict.onset_step is None or not verdict.is_anomaly:
            return None
        step = scan(self._folder, "steps").filter(key=verdict.key, step=verdict.onset_step, speaker=Speaker.AGENT.value)
        if (found := step.select(pl.col("message_index")).drop_nulls().collect()).is_empty():
            raise InputError(f"step {verdict.onset_step} is in no assistant message, so it cannot be the onset")
        return int(found.item())


def _version(review: Review | None) -> str | None:
    return None if review is None else hashlib.blake2b(review.model_dump_json().encode(), digest_size=8).hexdigest()


def _require_unchanged(review: Review | None, change: Change) -> None:
    if _version(review) != change.seen:
        raise Conflict(
            "This run's verdict was changed elsewhere, perhaps in another tab. It is shown as it now stands."
        )
