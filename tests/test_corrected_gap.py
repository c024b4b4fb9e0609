"""The estimate from reviews, on reports whose truth is known."""

import json
from itertools import islice
from random import Random
from statistics import fmean

import polars as pl
import pytest

import claw_analytics as ca
from claw_analytics.review._estimate import corrected_gap
from claw_analytics.review._review import Review
from claw_analytics.review._reviews import read_reviews, save_reviews
from claw_analytics.review._sampling import random_queue, strata_of
from traces import CLEAN, FALSE_CLAIM, openai, user, write


def population(random, size=600):
    """Half of the flags are false, and a third of the anomalies are missed."""
    truths = [number % 10 == 0 for number in range(size)]
    flags = [number % 30 != 0 if truth else number % 14 == 1 for number, truth in enumerate(truths)]
    scores = [
        0.5 * flag + 0.1 * truth + number % 7 / 50
        for number, (flag, truth) in enumerate(zip(flags, truths, strict=True))
    ]
    keys = [f"{random.getrandbits(60):x}" for _ in truths]
    runs = pl.DataFrame({"key": keys, "passed": True, "is_anomaly": flags, "anomaly_score": scores})
    return runs, dict(zip(keys, truths, strict=True))


def reviewed(runs, truths, n, **fields):
    queue = islice(random_queue(strata_of(runs)), n)
    return {key: Review(id=key, is_anomaly=truths[key], queue="random", **fields) for key in queue}


def test_the_estimate_is_unbiased_and_its_interval_covers_where_the_flagged_rate_is_far_off():
    random = Random(0)
    gaps = [
        corrected_gap(runs, reviewed(runs, truths, 80), ()) for runs, truths in (population(random) for _ in range(400))
    ]
    assert population(random)[0]["is_anomaly"].mean() > 0.135
    assert fmean(each["rate"] for each in gaps) == pytest.approx(0.1, abs=0.004)
    assert fmean(each["low"] <= 0.1 <= each["high"] for each in gaps) >= 0.93


def test_reviewing_every_run_gives_the_truth_and_too_few_give_nothing():
    runs, truths = population(Random(1))
    whole = corrected_gap(runs, reviewed(runs, truths, 600))
    assert [whole[name] for name in ("rate", "low", "high")] == pytest.approx([0.1] * 3)
    few = corrected_gap(runs, reviewed(runs, truths, 19))
    assert (few["rate"], few["basis"], few["n_reviewed"]) == (None, None, 19)


def test_runs_that_a_reviewer_chose_are_no_sample():
    runs, truths = population(Random(2))
    chosen = {key: Review(id=key, is_anomaly=True, queue="doubtful") for key, truth in truths.items() if truth}
    assert corrected_gap(runs, chosen)["n_reviewed"] == 0
    sample = reviewed(runs, truths, 100)
    assert corrected_gap(runs, chosen | sample) == corrected_gap(runs, sample)


def test_cannot_tell_widens_the_interval_and_a_judges_verdicts_are_marked():
    runs, truths = population(Random(3))
    sample = reviewed(runs, truths, 100, model_labelled=True)
    unsure = sample | {key: Review(id=key, is_anomaly=None, queue="random") for key in list(sample)[30:50]}
    sure, vague = corrected_gap(runs, sample), corrected_gap(runs, unsure)
    assert (sure["basis"], vague["basis"], vague["n_unsure"]) == ("judge", "mixed", 20)
    assert vague["low"] <= sure["low"] and vague["high"] > sure["high"] + 0.1


def test_the_planned_number_of_reviews_gives_about_that_precision():
    random = Random(4)
    runs, truths = population(random, 3000)
    [plan] = corrected_gap(runs, reviewed(runs, truths, 150), [0.03])["reviews_needed"]
    gap = corrected_gap(runs, reviewed(runs, truths, plan["n_reviews"]))
    assert gap["high"] - gap["low"] == pytest.approx(0.06, rel=0.25)


def test_a_report_says_flagged_until_it_has_a_sample_and_keeps_its_reviews(tmp_path, cli):
    scripts = [FALSE_CLAIM] * 10 + [CLEAN] * 20
    rows = [
        openai([user(f"{each[0].text} ({n})"), *each[1:]], id=f"run-{n}", passed=True) for n, each in enumerate(scripts)
    ]
    traces, folder = write(tmp_path / "runs.jsonl", rows), tmp_path / "claw-report"
    assert "This is the flagged rate" in " ".join(cli(traces).stdout.split())
    runs = ca.Audit(folder).trajectories
    truths = {key: int(id[4:]) < 3 for key, id in runs.select("key", "trajectory_id").iter_rows()}
    save_reviews(folder, reviewed(runs, truths, 30).values())
    save_reviews(folder, reviewed(runs, dict.fromkeys(truths, True), 30, model_labelled=True).values())
    assert ca.Audit(folder).corrected_gap()["rate"] == pytest.approx(0.1)
    summary = json.loads(cli(traces, "--json").stdout)
    assert (summary["gap"]["rate"], summary["corrected_gap"]["rate"]) == pytest.approx((1 / 3, 0.1))
    assert "Corrected gap: 10.0%" in cli(traces).stdout and len(read_reviews(folder)) == 30

    cli("train", traces, "--labels", folder / "reviews.jsonl", "--out", "mine")
    assert "trained on 30 runs of the sample" in " ".join(cli(traces, "--detector", "mine").stdout.split())

    (folder / "reviews.jsonl").write_text('{"id": "x"}\n')
    assert "reviews.jsonl, line 1: is_anomaly" in cli(traces, status=2).stderr
