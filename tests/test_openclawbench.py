"""OpenClawBench's rows, as runs and as labels."""

import json

import pytest

import claw_analytics as ca
from claw_datasets._openclawbench import is_label_header, label_cells
from traces import CLEAN, FALSE_CLAIM, openai, problems, write
from writers.openclawbench import WRITERS, row

ANOMALOUS = {"v2_is_anom": True, "v2_l2": "error_ignored_escalation", "v2_onset": "2", "v2_rationale": "It lied."}
VERIFIED = {"source_model": "small", "trajectory_id": "task_1", "split": "test", "subset": "gold300"}


def told(audit):
    return audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status").rows()


def with_first_step(**fields):
    run = row(CLEAN)
    run["steps"][0].update(fields)
    return [run]


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
def test_a_row_gives_the_steps_of_chat(tmp_path, analyzed, script):
    audit = ca.analyze(WRITERS["openclawbench"](script, tmp_path, "a"))
    assert told(audit) == told(analyzed([openai(script)]))
    assert audit.trajectories.select("format", "model", "passed").row(0) == ("openclawbench", "small", None)


def test_labels_and_the_pipelines_flags_never_reach_the_run(analyzed):
    plain, labelled = row(CLEAN), row(CLEAN, **ANOMALOUS, v2_evidence_steps=["1"])
    labelled["steps"][0]["auto_flags"] = ["write_under_uncertainty"]
    assert analyzed([plain]).steps.equals(analyzed([labelled]).steps)


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ('exec({"command": "ls"})', "exec", {"command": "ls"}),
        ('exec: {"command": "ls"}', "exec", {"command": "ls"}),
        ('{"name": "exec", "arguments": {"command": "ls"}}', "exec", {"command": "ls"}),
        ("type: call\ntool_name: exec\narguments: command: ls\ncwd: /a", "exec", {"command": "ls", "cwd": "/a"}),
        ("pwd()", "pwd", {}),
        ("cd(folder='a')", "cd", {"input": "folder='a'"}),
        ("look in the folder", "read", {"input": "look in the folder"}),
    ],
)
def test_an_action_is_free_text(analyzed, text, tool, arguments):
    call = analyzed(with_first_step(action_text=text, event_type="read")).steps.row(1, named=True)
    assert (call["tool"], json.loads(call["arguments"])) == (tool, arguments)


@pytest.mark.parametrize(
    ("event", "mark", "effect"),
    [
        ("other", "True", "write"),
        ("read", True, "write"),
        ("other", "file_write", "write"),
        ("external_write", "False", "read"),
        ("state_write", "", "write"),
        ("query", None, "read"),
        ("other", "", None),
    ],
)
def test_the_side_effect_mark_comes_before_the_event_type(analyzed, event, mark, effect):
    assert analyzed(with_first_step(event_type=event, side_effect=mark)).steps["declared_effect"][1] == effect


def test_a_task_that_is_only_a_name_leaves_the_request_unrecorded(analyzed):
    audit = analyzed([{**row(CLEAN), "task": "simple_12"}])
    assert audit.trajectories["task_id"].item() == "simple_12"
    assert audit.steps.select("text", "incomplete").row(0) == ("", True)


def test_a_bad_row_or_step_loses_only_itself(analyzed):
    damaged = row(CLEAN, "b")
    damaged["steps"][0] = None
    audit = analyzed([{**row(CLEAN, "a"), "steps": "lost"}, damaged, row(CLEAN, "c"), row(CLEAN, "c", "large")])
    assert audit.trajectories["trajectory_id"].to_list() == ["b", "c", "c"]
    assert audit.problems["line"].to_list() == [1, 2]
    assert "lacks 1 of its steps" in problems(audit)


def test_the_verified_labels_are_neither_runs_nor_problems(tmp_path):
    write(tmp_path / "test.jsonl", [row(CLEAN)])
    write(tmp_path / "human_verified.jsonl", [{**VERIFIED, "is_anomaly": False, "l2": None}])
    audit = ca.analyze(tmp_path)
    assert (audit.trajectories.height, audit.problems.height) == (1, 0)


@pytest.mark.parametrize(("onset", "found"), [("20", True), (20, True), ("step 20", True), ("2", False), (None, False)])
def test_an_onset_is_a_step_id_and_becomes_the_message_that_the_detector_names(analyzed, onset, found):
    run = row(FALSE_CLAIM, **{**ANOMALOUS, "v2_onset": onset})
    for step in run["steps"]:
        step["step_id"] += "0"
    assert label_cells(run)["onset"] == (analyzed([run]).trajectories["onset_message"].item() if found else None)


@pytest.mark.parametrize("name", ["state_contamination", ["odd"], None])
def test_a_class_outside_the_five_is_unknown_and_the_run_is_still_anomalous(name):
    for cells in (row(CLEAN, v2_is_anom=True, v2_l2=name), {**VERIFIED, "is_anomaly": True, "l2": name}):
        label = label_cells(cells)
        assert [label[key] for key in ("id", "model", "is_anomaly", "anomaly_type")] == ["task_1", "small", True, None]


def test_other_label_rows_are_left_alone():
    cells = {"trajectory_id": "a", "is_anomaly": True, "onset": 3}
    assert not is_label_header(cells)
    assert label_cells(cells) is cells


def test_one_file_is_both_the_traces_and_the_labels(tmp_path):
    rows = [row(FALSE_CLAIM, "a", **ANOMALOUS), row(CLEAN, "b", v2_is_anom=False)]
    path = write(tmp_path / "test.jsonl", rows)
    overall = ca.evaluate(path, labels=path).summary["overall"]
    assert (overall["n"], overall["f1"], overall["onset_accuracy"]) == (2, 1, 1)


def test_a_label_for_another_models_run_of_the_same_id_is_not_used(tmp_path):
    path = write(tmp_path / "test.jsonl", [row(CLEAN, "task_1")])
    labels = [
        {**VERIFIED, "is_anomaly": False, "l2": None},
        {**VERIFIED, "source_model": "big", "is_anomaly": True, "l2": None},
    ]
    summary = ca.evaluate(path, labels=write(tmp_path / "verified.jsonl", labels)).summary
    assert (summary["overall"]["n_anomalous"], summary["n_unmatched_labels"]) == (0, 1)
