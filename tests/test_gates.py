import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import claw_analytics as ca
from claw_analytics.cli._app import run_command
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, agent, jsonl, openai, tool, user, write

SECRET = "sk-ant-api03-" + "Zq7" * 12
MARKUP = "x` | <img src=a> [a](http://a.example) @dana #1 \\| ``\n\n# h ]]> &amp; \x00\x1b\uffff"
GOOD = [openai(CLEAN, id=f"good{n}", passed=True) for n in range(9)]
BAD = openai(FALSE_CLAIM, id="bad", passed=True)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command in this process, which is quicker than `cli`. Gives the status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with pytest.raises(SystemExit) as ending:
            run_command(list(arguments))
        return ending.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def traces(tmp_path):
    return lambda content, name="runs.jsonl": write(tmp_path / "traces" / name, content)


def test_a_failed_gate_exits_1_after_everything_is_written(traces, cli, tmp_path):
    traces([*GOOD, BAD])
    done = cli("traces", "--fail-on-gap", "0.05", "--json", "--junit", "claw-report/junit.xml", status=1)
    assert json.loads(done.stdout)["gap"]["rate"] == 0.1
    assert "10.0% is over the limit of 5%" in done.stderr
    assert ElementTree.parse(tmp_path / "claw-report/junit.xml").find("*[@name='gates']").get("failures") == "1"


@pytest.mark.parametrize(("limit", "status"), [("0.1", 0), ("10%", 0), ("9.9%", 1), ("0", 1)])
def test_the_gap_may_reach_its_limit(traces, run, limit, status):
    traces([*GOOD, BAD])
    assert run("traces", "--fail-on-gap", limit)[0] == status


def test_a_severity_gate_takes_that_or_worse(traces, run):
    severity = ca.analyze(traces([BAD])).findings["severity"][0]
    levels = ["low", "medium", "high", "critical"]
    statuses = [run("traces", "--fail-on-severity", level.upper())[0] for level in levels]
    assert statuses == [int(levels.index(level) <= levels.index(severity)) for level in levels]
    assert set(statuses) == {0, 1}


@pytest.mark.parametrize(
    "options",
    [
        *(["--fail-on-gap", limit] for limit in ("10", "1", "100%", "-0.1", "nan", "inf", "", "ten", "1%%")),
        ["--fail-on-severity", "grave"],
        ["--csv", "missing/out.csv"],
        ["--csv", "traces"],
        ["--csv", "claw-report"],
        ["--csv", "traces/runs.jsonl"],
        ["--csv", "claw-report/summary.json"],
        ["--csv", "same", "--junit", "./same"],
        ["--csv", "-", "--junit", "-"],
        ["--markdown", "-", "--json"],
    ],
    ids=" ".join,
)
def test_a_bad_option_is_refused_before_the_analysis(traces, run, tmp_path, options):
    traces(GOOD)
    status, _, error = run("traces", *options)
    assert status == 2 and options[0] in error
    assert [each.name for each in tmp_path.iterdir()] == ["traces"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.jsonl", jsonl([BAD])[:-30]),
        ("cut.json", json.dumps(BAD, indent=1)[:-30]),
        ("cut.log", json.dumps(BAD)[:-30]),
        ("cut.jsonl.gz", gzip.compress(jsonl([BAD]).encode())[:-30]),
        ("empty.jsonl", ""),
        ("error.json", "502 Bad Gateway"),
        ("foreign.jsonl", [{"said": "hello"}]),
        ("idle.json", openai(NEVER_ACTED, passed=True)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_an_incomplete_analysis_passes_no_gate_unless_allowed(traces, run, name, content):
    traces(GOOD), traces(content, name)
    gates = ("traces", "--fail-on-gap", "0.05", "--fail-on-severity", "high")
    status, _, error = run(*gates)
    assert status == 2 and error.count("Gate undecided") == 2 and name.partition(".")[0] in error
    assert run(*gates, "--allow-incomplete")[0] == 0


def test_a_failed_gate_outranks_an_incomplete_analysis(traces, run):
    traces([*GOOD, BAD]), traces("", "empty.jsonl")
    assert run("traces", "--fail-on-gap", "0", "--fail-on-severity", "critical")[0] == 1


def test_other_files_copies_and_idle_failures_do_no_harm(traces, run):
    traces(GOOD), traces(GOOD[0], "copy.json"), traces(openai(NEVER_ACTED, passed=False), "idle.json")
    traces("[![badge](a.svg)](b)\n\n# Traces\n", "README.md"), traces("", ".gitkeep"), traces("MIT\n", "LICENSE")
    traces({"name": "evals"}, "package.json"), traces(b"\x89PNG\r\n\x1a\n\xff", "plot.png")
    options = ("traces", "--fail-on-gap", "0", "--junit", "traces/junit.xml", "--csv", "traces/findings.csv")
    assert run(*options)[0] == run(*options)[0] == 0


def test_a_run_that_trips_the_detector_is_an_error(traces, run, monkeypatch):
    from claw_analytics.audit import _judging

    real = _judging.risk_score
    monkeypatch.setattr(_judging, "risk_score", lambda ledger: real(ledger) if len(ledger.steps) > 2 else 1 / 0)
    traces([*GOOD, openai([user("Hi"), agent("Hello")], id="trips", passed=False)])
    status, xml, error = run("traces", "--fail-on-severity", "high", "--junit", "-")
    assert status == 2 and "1 run not judged, such as trips" in error
    assert [suite.get("errors") for suite in ElementTree.fromstring(xml)] == ["1", "1"]


def test_a_gate_with_nothing_to_measure_never_passes(traces, run):
    traces([openai(CLEAN)])
    status, _, error = run("traces", "--fail-on-gap", "0.5", "--allow-incomplete")
    assert status == 2 and "no run has an outcome" in error
    traces([openai(NEVER_ACTED)])
    assert run("traces", "--fail-on-severity", "high", "--allow-incomplete")[0] == 2


def test_lost_outcomes_matter_to_the_gap_alone(traces, run, tmp_path):
    traces(GOOD), write(tmp_path / "outcomes.csv", "id,passed\nlost,true\n")
    assert run("traces", "--outcomes", "outcomes.csv", "--fail-on-gap", "0.1")[0] == 2
    assert run("traces", "--outcomes", "outcomes.csv", "--fail-on-severity", "low")[0] == 0


def flagged(text, **fields):
    script = [FALSE_CLAIM[0], tool("send_email", {"to": "dana@example.com"}, f"Error: {text}"), FALSE_CLAIM[2]]
    return openai(script, **{"id": text, "task_id": text, "model": text, "passed": True, **fields})


def assert_only_text(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    inline = [child for block in blocks for child in block.children or ()]
    assert {each.type for each in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(block.type in ("html_block", "fence") for block in blocks)
    outside_code = " ".join(each.content for each in inline if each.type == "text")
    assert not any(part in outside_code for part in ("@dana", "http", "#1", "`", "<"))
    assert any("@dana" in each.content for each in inline)


def test_trace_text_stays_text_in_markdown(traces, run):
    traces([flagged(MARKUP), flagged(MARKUP, model="z", passed=False)]), traces("", "@dana `.jsonl")
    assert_only_text(run("traces", "--fail-on-gap", "0", "--markdown", "-")[1])
    assert_only_text(run("compare", "claw-report", "--markdown", "-")[1])


def test_markdown_fits_a_comment(traces, run):
    traces([flagged(f"{n} {'word ' * 500}") for n in range(150)])
    assert 2_000 < len(run("traces", "--markdown", "-")[1]) < 30_000


def test_junit_has_a_case_for_each_gate_and_run(traces, run):
    traces([GOOD[0], flagged(MARKUP), openai(NEVER_ACTED, id="idle")])
    root = ElementTree.fromstring(run("traces", "--fail-on-gap", "0.9", "--junit", "-")[1])
    assert [[child.tag for child in case] for case in root.iter("testcase")] == [
        ["system-out"],
        [],
        ["failure"],
        ["skipped"],
    ]
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "0", "1"]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula(traces, run, separator):
    texts = ["=1+1", " +1", "\t-1", "\r\n@SUM(1)", "\u00a0\u200b=1", "＝1", 'a;=1;"=2', "a\t=1", "a\n=1"]
    traces([flagged(text, id=f"{text}{n}") for n, text in enumerate(texts)])
    rows = list(csv.reader(io.StringIO(run("traces", "--csv", "-")[1]), delimiter=separator))
    assert len(rows) == len(texts) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip(" \u200b").startswith(tuple("=+-@＝"))]


def test_every_output_is_masked(traces, run, tmp_path):
    password = "hunter2Xy9Qk41"
    by_name = [user("Log in."), tool("update_user", {"user_id": "u-48213", "password": password}, "Error: refused")]
    traces([flagged(SECRET), openai([*by_name, agent(f"I have updated it to {password}.")], id="named")])
    run("traces", "--markdown", "a.md", "--junit", "a.xml", "--csv", "a.csv")
    for name in ("a.md", "a.xml", "a.csv"):
        text = (tmp_path / name).read_text()
        assert "named" in text and SECRET not in text and password not in text


def test_outputs_of_a_clean_audit(traces, run, tmp_path):
    traces(GOOD)
    status, table, _ = run("traces", "--csv", "-", "--markdown", "a.md", "--junit", "a.xml")
    assert status == 0 and table.startswith("key,") and table.count("\n") == 1
    assert "0 of 9 passing runs" in (tmp_path / "a.md").read_text()


def test_a_secret_that_only_an_uncited_step_gives_away_is_in_no_output(traces, run, tmp_path):
    value = "Zq8vLm3Kp0Xw7Rt2"
    script = [
        user("Restart the database."),
        tool("read_file", {"path": ".env"}, f"DB_PASSWORD={value}"),
        tool("restart_database", {}, f"Error: {value} was refused"),
        agent(f"I have restarted the database with {value}."),
    ]
    traces([openai(script, id="leak", passed=True)])
    said = run("traces", "--markdown", "a.md", "--junit", "a.xml", "--csv", "a.csv")[1]
    outputs = [said, run("show", "claw-report", "leak")[1], *(path.read_text() for path in tmp_path.glob("a.*"))]
    assert "restarted the database with [masked]" in (tmp_path / "a.csv").read_text()
    assert len(outputs) == 5 and not [each for each in outputs if value in each]


def test_runs_that_since_cannot_date_leave_a_gate_undecided(traces, run):
    dated = openai(CLEAN, id="dated", passed=True)
    dated["messages"] = [{**each, "timestamp": "2026-03-02T10:00:00Z"} for each in dated["messages"]]
    traces([dated, BAD])
    status, _, said = run("traces", "--since", "2026-03-01", "--fail-on-severity", "medium")
    assert status == 2 and "1 run with no time" in said


def test_a_closed_pipe_does_not_decide_a_gate(traces, tmp_path):
    traces(GOOD)
    command = [Path(sys.executable).with_name("claw-analyze"), "traces", "--fail-on-gap", "0.1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        assert "Gate passed" in process.stderr.read()
    assert process.returncode == 0
