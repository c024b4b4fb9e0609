"""`demo`, `sql` and `show`, and what the command prints."""

import json
import re

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, openai, openclaw, user, write

pytestmark = pytest.mark.own_process


@pytest.fixture
def report(tmp_path, analyzed):
    long = [user("Read this."), agent("word " * 200 + "THE-END")]
    runs = [openai(FALSE_CLAIM, id="bad", passed=True), openai(CLEAN, id="twin"), openai(long, id="twin", model="m")]
    return analyzed(runs, out=tmp_path / "report")


def test_the_demo_fits_one_screen_and_its_hint_works(tmp_path, cli):
    done = cli("demo")
    lines = done.stdout.splitlines()
    assert lines[0].startswith("Outcome-process gap")
    assert len(lines) <= 24
    assert not done.stderr
    assert "Finding 1" in cli(*lines[-1].partition("claw-analyze ")[2].split()).stdout
    summary = ca.Audit(tmp_path / "claw-report").summary
    assert len(summary["formats"]) == 4
    assert summary["n_problems"] == 0


def test_the_page_ranks_runs_by_their_worst_finding(tmp_path, cli):
    cli("demo")
    page = (tmp_path / "claw-report/report.html").read_text("utf-8").partition('id="worst"')[2]
    runs = page.partition("</section>")[0].split('class="run"')[1:]
    leads = [re.search(r"(?s)badge (\w+).*? · score ([\d.]+)", run) for run in runs]
    ranks = [(["low", "medium", "high", "critical"].index(lead[1]), float(lead[2])) for lead in leads]
    assert ranks
    assert ranks == sorted(ranks, reverse=True)


def test_json_prints_the_summary_alone(tmp_path, cli):
    write(tmp_path / "a.json", openai(CLEAN))
    printed = cli("analyze", "a.json", "--json", "--out", "new/report").stdout
    assert json.loads(printed) == json.loads((tmp_path / "new/report/summary.json").read_text())


def test_sql_prints_a_table_or_an_array(report, cli):
    query = "select trajectory_id as id, sum(n_tool_errors) as errors from trajectories group by 1 order by 1"
    assert json.loads(cli("sql", "report", query, "--json").stdout) == [
        {"id": "bad", "errors": 1},
        {"id": "twin", "errors": 0},
    ]
    assert cli("sql", "report", query).stdout.split()[-4:] == ["bad", "1", "twin", "0"]


def test_sql_gives_json_for_times_intervals_and_repeated_names(tmp_path, analyzed, cli):
    analyzed(openclaw(CLEAN), out=tmp_path / "report")
    query = "select min(time) a, max(time) - min(time) a, [interval 1 day] b, '101'::bit c, 'nan'::double d from steps"
    [row] = json.loads(cli("sql", "report", query, "--json").stdout)
    assert row == {"a": "2026-03-01T09:00:00+00:00", "a_2": "00:00:03", "b": "[1 day]", "c": "101", "d": None}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select * from runs", "The tables are: trajectories"),
        ("selct 1", "syntax error"),
        ("drop view steps", "one query that reads"),
        ("select 1; select 2", "one query that reads"),
    ],
)
def test_a_bad_query_says_why(report, query, cause):
    with pytest.raises(ca.InputError, match=cause):
        report.sql(query)


def test_show_marks_the_onset_and_the_evidence(report, cli):
    printed = cli("show", "report", "bad").stdout
    assert "passed · anomalous" in printed
    assert "send_email returns (error)  [evidence for finding 1" in printed
    assert ">> 3 agent" in printed


def test_show_takes_the_start_of_a_key_and_shortens_unless_told(report, cli):
    start = column(report, "key")["twin"][:6]
    assert "THE-END" not in cli("show", "report", start).stdout
    assert "THE-END" in cli("show", "report", start, "--full").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["report", "twin"], "names 2 runs"), (["report", "ghost"], "no run"), ([".", "bad"], "not a report folder")],
)
def test_show_exits_2_unless_it_finds_one_run(report, cli, arguments, cause):
    assert cause in cli("show", *arguments, status=2).stderr


def test_a_terminal_that_is_not_utf8(tmp_path, cli):
    script = [user("Grüße, 世界"), *FALSE_CLAIM]
    write(tmp_path / "a.json", openai(script, id="café", passed=True))
    for arguments in (["a.json"], ["show", "claw-report", "café"], ["sql", "claw-report", "select text from steps"]):
        assert cli(*arguments, env={"PYTHONIOENCODING": "ascii"}).stdout.isascii()
