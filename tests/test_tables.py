"""The report folder and its tables."""

import gc
import json
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, FORMATS, START, agent, column, openai, openclaw, tool, user, write

TEXT = st.text(min_size=1, max_size=30).filter(str.strip)
MOVES = st.one_of(
    st.builds(user, TEXT),
    st.builds(agent, TEXT),
    st.builds(tool, TEXT, st.dictionaries(TEXT, TEXT | st.integers(), max_size=2), st.text(max_size=30)),
)
PROMISED_COLUMNS = {
    "trajectories": "key trajectory_id parent_key source_path format model task_id trial started_at reward passed "
    "n_turns n_tool_calls n_tool_errors anomaly_score is_anomaly anomaly_type onset_step onset_message severity "
    "recoverability",
    "steps": "key step turn message_index speaker kind time tool call_id arguments effect status text",
    "findings": "key turn anomaly_type anomaly_score onset_step span_start span_end evidence severity recoverability "
    "explanation",
    "problems": "source_path line message",
}


@pytest.fixture
def report(tmp_path, analyzed):
    runs = [openai(CLEAN, id="a", reward=0.6), openai([], id="b"), openai(FALSE_CLAIM, id="c", passed=True), "junk"]
    return analyzed(runs, out=tmp_path / "report")


@given(runs=st.lists(st.tuples(st.sampled_from(list(FORMATS)), st.lists(MOVES, max_size=5)), min_size=1, max_size=4))
def test_a_run_read_back_equals_the_one_written(tmp_path_factory, runs):
    folder = tmp_path_factory.mktemp("runs")
    for place, (name, script) in enumerate(runs):
        write(folder / f"{place}.jsonl", FORMATS[name](script, f"run{place}"))
    first = ca.analyze(folder)
    second = ca.analyze(first.path)
    for table in PROMISED_COLUMNS:
        assert getattr(second, table).equals(getattr(first, table))
    for place, (_, script) in enumerate(runs):
        run = second.trajectory(f"run{place}")
        assert run == first.trajectory(f"run{place}")
        assert [step.text for step in run.steps if step.kind != "tool_call"] == [move.text for move in script]
        calls = [(step.tool, json.loads(step.arguments)) for step in run.steps if step.kind == "tool_call"]
        assert calls == [(move.tool, move.arguments) for move in script if move.who == "tool"]


def test_every_field_of_a_step_comes_back(analyzed):
    entries = openclaw([tool("exec", {"command": "make"}, "oops")])
    entries[-1]["timestamp"] = "2026-03-01T10:00:00.123456+01:00"
    entries[-1]["message"]["details"] = {"exitCode": 2}
    assert analyzed(entries).trajectory("session").steps[1] == ca.Step(
        step=1,
        turn=0,
        message_index=1,
        speaker="tool",
        kind="tool_result",
        text="oops",
        time=START.replace(microsecond=123456),
        tool="exec",
        call_id="c0",
        status="error",
        exit_code=2,
        call_step=0,
    )


def test_a_table_written_in_several_parts_keeps_its_order(analyzed):
    runs = [openai([user(f"{n}")] * 300, id=f"run{n}") for n in range(100)]
    first = analyzed(runs)
    assert first.steps["text"].to_list() == [f"{n}" for n in range(100) for _ in range(300)]
    assert ca.analyze(first.path).steps.equals(first.steps)


def test_the_promised_columns_exist(report):
    for table, names in PROMISED_COLUMNS.items():
        assert set(names.split()) <= set(getattr(report, table).columns)


def test_the_folder_is_private_and_ignored_by_git(report):
    assert stat.S_IMODE(report.path.stat().st_mode) == 0o700
    assert (report.path / ".gitignore").read_text() == "*\n"
    assert {path.name for path in report.path.iterdir()} == {
        *(f"{table}.parquet" for table in PROMISED_COLUMNS),
        *("summary.json", "report.html", "claw-format.json", ".gitignore", ".shards", ".lock", ".made-from"),
    }


def test_a_report_can_be_analysed_again_with_another_threshold(report):
    assert column(ca.analyze(report.path, pass_threshold=0.5), "passed") == {"a": True, "b": None, "c": True}


def test_a_later_format_version_is_neither_read_nor_overwritten(report, cli):
    write(report.path / "claw-format.json", {"format": "claw-report", "version": 99})
    for arguments in (["sql", "report", "select 1"], ["report"], ["run.jsonl", "--out", "report"]):
        assert "format version 99" in cli(*arguments, status=2).stderr


@pytest.mark.parametrize("name", ["claw-format.json", "steps.parquet", "summary.json"])
def test_a_damaged_report_is_refused(report, name):
    write(report.path / name, "damaged")
    with pytest.raises(ca.InputError, match="damaged"):
        getattr(ca.Audit(report.path), "summary" if name == "summary.json" else "steps")
    (report.path / name).unlink()
    with pytest.raises(ca.InputError, match=r"incomplete|not a report"):
        ca.Audit(report.path)


def test_without_out_the_folder_lasts_as_long_as_the_audit(analyzed):
    audit = analyzed([openai(CLEAN)])
    folder = audit.path
    assert folder.is_dir()
    del audit
    gc.collect()
    assert not folder.exists()
