"""Verdicts for the random sample from a judge, in place of a person's."""

from itertools import islice

from claw_analytics.audit._audit import Audit
from claw_analytics.audit._inputs import Inputs
from claw_analytics.audit._judging import verdicts
from claw_analytics.report._progress import counted_progress
from claw_analytics.review._review import Review
from claw_analytics.review._reviews import read_reviews, save_reviews
from claw_analytics.review._sampling import random_queue, strata_of
from claw_detectors._detector import Detector
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import InputError


def have_judged(audit: Audit, judge: Detector, size: int, *, progress: bool = False) -> None:
    """The first `size` runs of the random queue, but for those with a verdict."""
    if size < 1:
        raise InputError("a sample has one run or more")
    if judge._facts()["fingerprint"] == audit.summary["detector"]["fingerprint"]:
        raise InputError("this judge made the report, so it cannot correct it")
    reviews, sample = read_reviews(audit.path), list(islice(random_queue(strata_of(audit.trajectories)), size))
    if not sample:
        raise InputError("no judged run passed, so there is no gap to correct")
    wanted = {key for key in sample if key not in reviews or _was_left_open(reviews[key])}
    cases = (case for case in Inputs([audit.path]).cases() if case.run.key in wanted)
    with counted_progress(progress, "Judging", len(wanted)) as advance:
        for verdict in verdicts(cases, judge, Rules(), advance):
            run, label = verdict.case.run, verdict.label
            facts = {name: getattr(label, name) for name in ("is_anomaly", "anomaly_type", "severity", "rationale")}
            credit = {
                "queue": "random",
                "labelled_by": judge._facts()["name"],
                "model_labelled": True,
                "group": run.task_id or "",
            }
            save_reviews(
                audit.path, [Review.model_validate({"id": run.key, "onset": label.onset_message} | facts | credit)]
            )


def _was_left_open(review: Review) -> bool:
    return review.model_labelled and review.is_anomaly is None
