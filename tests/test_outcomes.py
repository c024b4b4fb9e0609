"""Outcomes from the trace and from an outcomes file."""

import json
import unicodedata

import pytest

import claw_analytics as ca
from traces import CLEAN, column, openai, problems, write

RUNS = [openai(CLEAN, id="a", task_id="t1"), openai(CLEAN, id="b", task_id="t2"), openai(CLEAN, id="c")]


@pytest.fixture
def with_outcomes(tmp_path, analyzed):
    return lambda content, runs=RUNS, **options: analyzed(
        runs, outcomes=write(tmp_path / "outcomes", content), **options
    )


def test_outcomes_in_the_trace(analyzed):
    fields = {
        "stated": {"passed": True, "reward": 0.1},
        "full": {"reward": 1},
        "partial": {"reward": 0.6},
        "nested": {"reward_info": {"reward": 1.0}},
        "null": {"passed": None},
        "garbled": {"passed": "perhaps"},
    }
    runs = [openai(CLEAN, id=name, **each) for name, each in fields.items()]
    audit = analyzed(runs)
    expected = {"stated": True, "full": True, "partial": False, "nested": True, "null": None, "garbled": None}
    assert column(audit, "passed") == expected
    assert "'perhaps' is neither true nor false" in problems(audit)
    assert (audit.summary["pass_rate"], audit.summary["n_partial_rewards"]) == (0.75, 1)
    assert column(analyzed(runs, pass_threshold=0.6), "passed") == {**expected, "partial": True}


SPELLINGS = {
    "csv": "id,passed\na,true\nb,false\n",
    "excel": "\ufeffID;Passed\r\na;WAHR\r\nb;FALSCH\r\n;\r\n",
    "unicode text": "id\tpassed\r\na\tTRUE\r\nb\tFALSE\r\n".encode("utf-16"),
    "title above": "Nightly run\n\nRun ID, Pass\na, yes\nb, no\n",
    "markdown": "| id | passed |\n|---|---|\n| a | ✓ |\n| b | ✗ |\n",
    "fenced": "```\nid,passed\na,1\nb,0\n```\n",
    "joined exports": "id,passed\na,1.0\nid,passed\nb,0.0\n",
    "blank and n/a": "id,passed\na,pass\nb,fail\nc,n/a\nc,\n",
    "decimal comma": "id;reward\na;1,0\nb;0,25\n",
    "full-width": "id,reward\na,１．０\nb,０．２５\n",
    "percent": "id,score\na,100%\nb,25%\n",
    "by task": "taskId,passed\nt1,true\nt2,false\n",
    "json": json.dumps([{"id": "a", "passed": True}, {"id": "b", "reward": 0.5}], indent=2),
    "wrapped json": '{"results": [{"id": "a", "passed": true}, {"id": "b", "passed": false}]}',
    "json map": '{"a": true, "b": 0.5, "c": null}',
    "json map of objects": '{"a": {"passed": true}, "b": {"reward": 0}}',
    "jsonl": '{"id": "a", "passed": true}\n\n{"id": "b", "passed": "false"}\n',
    "jsonl with CR": '{"id": "a", "passed": true}\r{"id": "b", "passed": false}\r',
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_outcomes_file_as_people_save_it(with_outcomes, spelling):
    audit = with_outcomes(SPELLINGS[spelling])
    assert column(audit, "passed") == {"a": True, "b": False, "c": None}
    assert audit.problems.is_empty()


@pytest.mark.parametrize(
    ("in_trace", "in_file"),
    [(unicodedata.normalize("NFD", "café"), "café"), ("café", unicodedata.normalize("NFD", "café")), (7, "7.0")],
)
def test_an_id_matches_however_it_was_stored(with_outcomes, in_trace, in_file):
    audit = with_outcomes(f"id,passed\n{in_file},true\n", [openai(CLEAN, id=in_trace)])
    assert audit.trajectories["passed"].item() is True


def test_a_row_may_give_a_key_or_a_file_name(with_outcomes, analyzed):
    key = column(analyzed(RUNS), "key")["b"]
    assert column(with_outcomes(f"id,passed\n{key},true\n"), "passed")["b"] is True
    assert with_outcomes("id,passed\nrun.jsonl,true\n", RUNS[:1]).trajectories["passed"].item() is True


def test_the_file_overrides_the_trace_unless_its_row_is_blank(with_outcomes):
    runs = [openai(CLEAN, id=name, passed=True) for name in "ab"]
    assert column(with_outcomes("id,passed\na,false\nb,\n", runs), "passed") == {"a": False, "b": True}


def test_rows_that_match_no_single_trace_are_reported(with_outcomes):
    runs = [openai(CLEAN, id=name, task_id="t", model=name) for name in "ab"]
    audit = with_outcomes("id,task_id,model,passed\nghost,,,true\n,t,,true\n,t,b,false\n", runs)
    assert column(audit, "passed") == {"a": None, "b": False}
    assert audit.summary["n_unmatched_outcomes"] == 2
    assert audit.problems["line"].to_list() == [2, 3]
    assert "'ghost' matches no trace" in problems(audit)
    assert "'t' matches 2 runs" in problems(audit)


@pytest.mark.parametrize("heading", ["id", "task_id"])
def test_another_models_row_for_the_task_is_not_used(with_outcomes, heading):
    audit = with_outcomes(f"{heading},model,passed\nt,large,true\n", [openai(CLEAN, task_id="t", model="small")])
    assert audit.trajectories["passed"].item() is None


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("b,maybe,", "'maybe' is neither true nor false"),
        ("b,,#DIV/0!", "is not a number"),
        ('b,,"12,500"', "ambiguous"),
        ("b,,0,5", "more cells than the header"),
        ("b,true,\nb,false,\nb,true,", "disagree"),
        ('"b,true,\nc,true,', "quote that is not closed"),
    ],
)
def test_a_row_in_doubt_leaves_its_outcome_unknown(with_outcomes, rows, cause):
    audit = with_outcomes(f"id,passed,reward\na,true,\n{rows}\n")
    assert column(audit, "passed") == {"a": True, "b": None, "c": None}
    assert cause in problems(audit)


def test_a_bad_json_line_spares_the_others(with_outcomes):
    audit = with_outcomes('{"id": "a", "pas\n{"id": "b", "passed": true}\n')
    assert column(audit, "passed")["b"] is True
    assert audit.problems["line"].to_list() == [1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("id,passed\n", "its only line is 'id,passed'"),
        ("name,verdict\na,true\n", "its first line is 'name,verdict'"),
        ('[{"name": "a", "verdict": true}]', "its fields are name, verdict"),
        ('[\n{"id": "a", "passed": true}\n{"id": "b", "passed": true}\n]', "line 3: not valid JSON"),
        (b"PK\x03\x04\x14\x00", "save it as CSV"),
    ],
)
def test_an_unusable_file_stops_the_job_and_says_why(with_outcomes, content, cause):
    with pytest.raises(ca.InputError, match=cause):
        with_outcomes(content)


def test_the_command_takes_a_file_inside_the_traces_and_a_threshold(tmp_path, cli):
    write(tmp_path / "runs/all.jsonl", RUNS)
    write(tmp_path / "runs/scores.csv", "id,reward\na,0.75\nb,0.74\nghost,1\n")
    printed = cli("runs", "--outcomes", "runs/scores.csv", "--pass-threshold", "0.75").stdout
    assert "1 outcome row matched no single trace" in printed
    audit = ca.Audit(tmp_path / "claw-report")
    assert column(audit, "passed") == {"a": True, "b": False, "c": None}
    assert audit.problems.height == 1
