"""Label files as `label` and `review` first wrote them, and as a later release might."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import claw_analytics as ca

FIXTURES = Path(__file__).parent / "fixtures"
STORED = FIXTURES / "labels-v1"


@pytest.fixture
def report(tmp_path):
    return shutil.copytree(FIXTURES / "report-v1", tmp_path / "report")


def newer(name):
    return (STORED / name).read_text().replace('version": 1', 'version": 2').replace('version":1', 'version":2')


@pytest.mark.parametrize(("name", "precision"), [("labels.jsonl", 0.5), ("reviews.jsonl", 1)])
def test_stored_labels_open_with_or_without_their_version(report, tmp_path, name, precision):
    rows = pl.read_ndjson(STORED / name)
    rows.drop("format_version").write_ndjson(tmp_path / "bare.jsonl")
    rows.select("id", "is_anomaly", pl.col("format_version").cast(float)).write_csv(tmp_path / "sheet.csv")
    for labels in (STORED / name, tmp_path / "bare.jsonl", tmp_path / "sheet.csv"):
        overall = ca.evaluate(report, labels=labels).summary["overall"]
        assert (overall["precision"], overall["recall"]) == (precision, 1)


def test_stored_reviews_still_correct_the_gap(report):
    shutil.copy(STORED / "reviews.jsonl", report)
    corrected = ca.analyze(FIXTURES / "report-v1", out=report).summary["corrected_gap"]
    assert (corrected["n_reviewed"], corrected["rate"]) == (2, 0.5)


@pytest.mark.parametrize("name", ["labels.jsonl", "reviews.jsonl"])
def test_newer_labels_are_refused_by_name(report, tmp_path, name):
    (tmp_path / name).write_text(newer(name))
    with pytest.raises(ca.InputError, match=f"{name}, line 1: the label has format version 2; upgrade"):
        ca.evaluate(report, labels=tmp_path / name)


def test_newer_reviews_are_neither_read_nor_overwritten(report):
    (report / "reviews.jsonl").write_text(newer("reviews.jsonl"))
    with pytest.raises(ca.InputError, match=r"reviews\.jsonl, line 1: the label has format version 2; upgrade"):
        ca.analyze(FIXTURES / "report-v1", out=report)
    assert (report / "reviews.jsonl").read_text() == newer("reviews.jsonl")
