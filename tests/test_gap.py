"""The outcome-process gap and the summary around it."""

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, openai


def runs(script, number, name, **fields):
    return [openai(script, id=f"{name}{n}", **fields) for n in range(number)]


@pytest.fixture
def audit(analyzed):
    return analyzed(
        runs(CLEAN, 8, "a", passed=True, model="large")
        + runs(FALSE_CLAIM, 2, "b", passed=True, model="small")
        + runs(NEVER_ACTED, 2, "c", passed=True, model="small")
        + runs(FALSE_CLAIM, 3, "d", passed=False, model="small")
        + runs(CLEAN, 1, "e")
    )


def test_the_gap_is_the_flagged_share_of_judged_passes(audit):
    summary = audit.summary
    assert summary["table"] == {
        "passed": {"clean": 8, "anomalous": 2, "not_judged": 2},
        "failed": {"clean": 0, "anomalous": 3, "not_judged": 0},
        "unknown": {"clean": 1, "anomalous": 0, "not_judged": 0},
    }
    assert summary["pass_rate"] == 0.8
    # Wilson's interval for 2 of 10.
    expected = {"rate": 0.2, "low": 0.0567, "high": 0.5098, "n_flagged": 2, "n_judged": 10}
    assert summary["gap"] == pytest.approx(expected, abs=1e-4)
    assert sum(row["n_runs"] for row in summary["risk_slices"]) == summary["n_judged"] == 14
    assert sum(row["n_findings"] for row in summary["by_class"]) == audit.findings.height


def test_the_gap_by_a_column(audit):
    assert audit.gap(by="model").select("model", "gap").rows() == [("large", 0.0), ("small", 1.0), (None, None)]
    assert audit.gap(by=["model", "format", "model"]).height == 3
    with pytest.raises(ca.InputError, match="the columns are"):
        audit.gap(by="modle")


def test_repeating_a_task_does_not_narrow_the_interval(analyzed):
    def interval(repeats):
        scripts = enumerate([CLEAN, CLEAN, CLEAN, FALSE_CLAIM])
        trials = [run for n, script in scripts for run in runs(script, repeats, f"t{n}-", task_id=n, passed=True)]
        return analyzed(trials).gap().select("gap", "gap_low", "gap_high").row(0)

    assert interval(10) == pytest.approx(interval(1))
