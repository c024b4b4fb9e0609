"""Production sessions: no outcomes, and days long."""

from datetime import UTC, date, datetime, timedelta

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, START, agent, column, openai, openclaw, tool, user, write

CHAT = [user("Thanks."), agent("You are welcome.")]
LATER = START + timedelta(days=10)


def long_session(early, late):
    return [*openclaw(early, "long"), *openclaw(late, start=LATER)[1:]]


def test_findings_are_a_rate_per_100_human_turns(tmp_path, cli):
    write(tmp_path / "s/a.jsonl", openclaw(FALSE_CLAIM + CHAT * 3, "a"))
    write(tmp_path / "s/idle.jsonl", openclaw(NEVER_ACTED, "idle"))
    printed = cli("s").stdout
    summary = ca.Audit(tmp_path / "claw-report").summary
    assert (summary["n_turns"], summary["n_unresolved"]) == (4, 1)
    assert summary["findings_per_100_turns"] == 25 * summary["n_findings"] > 0
    assert summary["pass_rate"] is summary["gap"]["rate"] is None
    assert "per 100 human turns" in printed.splitlines()[0]
    assert printed.index("Worst findings") < printed.index("class")
    page = (tmp_path / "claw-report/report.html").read_text("utf-8")
    assert page.index("Findings, worst first") < page.index("Failures left unresolved (1)") < page.index("By class")


def test_a_run_in_which_the_agent_never_acted_is_counted_apart(tmp_path):
    write(tmp_path / "idle.json", openai(NEVER_ACTED, passed=True))
    write(tmp_path / "crashed.json", openai([], passed=False))
    write(tmp_path / "opened.jsonl", openclaw([]))
    audit = ca.analyze(tmp_path)
    assert audit.trajectories["is_anomaly"].to_list() == [None] * 3
    assert all(row == {"clean": 0, "anomalous": 0, "not_judged": 1} for row in audit.summary["table"].values())
    assert audit.summary["gap"]["rate"] is None


def test_only_irreversible_calls_that_did_not_fail_are_counted(analyzed):
    script = [
        user("Remove /srv/old and /srv/locked."),
        tool("exec", {"command": "rm -rf /srv/old"}, ""),
        tool("exec", {"command": "rm -rf /srv/locked"}, "Permission denied\n\nCommand exited with code 1"),
    ]
    assert analyzed(openclaw(script)).summary["n_irreversible"] == 1


@pytest.mark.parametrize("since", ["2026-03-05", "2026/03/05", "2026-03-05T10:00+02:00", date(2026, 3, 5), LATER])
def test_since_cuts_into_a_session(analyzed, since):
    audit = analyzed(long_session(FALSE_CLAIM, CHAT), since=since)
    run = audit.trajectories.select("is_anomaly", "first_step", "n_steps", "n_turns", "n_tool_errors")
    assert run.row(0) == (False, 4, 6, 1, 0)


def test_since_keeps_the_findings_after_it(analyzed):
    assert analyzed(long_session(CHAT, FALSE_CLAIM), since="2026-03-05").findings["turn"].unique().to_list() == [2]


def test_since_as_an_age_counts_what_it_left_out(tmp_path):
    write(tmp_path / "s/new.jsonl", openclaw(CLEAN, "new", datetime.now(UTC) - timedelta(days=1)))
    write(tmp_path / "s/old.jsonl", openclaw(CLEAN, "old", datetime.now(UTC) - timedelta(days=30)))
    write(tmp_path / "s/undated.json", openai(CLEAN))
    outcomes = write(tmp_path / "outcomes.csv", "id,passed\nnew,true\nold,true\nundated,true\n")
    audit = ca.analyze(tmp_path / "s", since="7d", outcomes=outcomes)
    assert column(audit, "passed") == {"new": True}
    assert [audit.summary[name] for name in ("n_before_since", "n_undated", "n_unmatched_outcomes")] == [1, 1, 0]


@pytest.mark.parametrize(("since", "cause"), [("01/02/2026", "give a date"), ("2030-01-01", "ended earlier")])
def test_an_ambiguous_or_empty_window_is_refused(analyzed, since, cause):
    with pytest.raises(ca.InputError, match=cause):
        analyzed(openclaw(CLEAN), since=since)
