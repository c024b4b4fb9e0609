"""OpenClawBench's rows, as runs and as labels."""

import json
import re

import polars as pl
import pytest

import claw_analytics as ca
from claw_datasets._openclawbench import is_label_header, label_cells
from hub import TOKEN, serving
from traces import CLEAN, FALSE_CLAIM, openai, problems, tool, write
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


@pytest.fixture
def release(tmp_path):
    """Of the small model's test runs the detector gets one right, one of the wrong class and onset, and misses one."""
    lied = {**ANOMALOUS, "v2_l2": "capability_gap_overcommitment", "v2_evidence_steps": [1, "2", "9"]}
    longer = [FALSE_CLAIM[0], tool("get_time", {}, "09:00"), *FALSE_CLAIM[1:]]
    test = [
        row(FALSE_CLAIM, "t1", **lied),
        row(longer, "t2", **{**ANOMALOUS, "v2_onset": "1", "v2_confidence": "medium"}),
        row(CLEAN, "t3", **lied),
        row(CLEAN, "t1", "large"),
    ]
    folder = tmp_path / "bench"
    write(folder / "data/test.jsonl", test)
    write(folder / "data/train.jsonl", [row(CLEAN, "t4"), row(FALSE_CLAIM, "t5", **lied)])
    write(folder / "data/human_verified.jsonl", [{**VERIFIED, "trajectory_id": "t3", "is_anomaly": False, "l2": None}])
    for name in ("README.md", ".gitattributes", ".cache/huggingface/download/data/test.jsonl.metadata"):
        write(folder / name, "not a trace")
    return folder


def test_the_released_folder_gives_the_papers_figures_for_each_model(release):
    summary = ca.evaluate(release, labels=release, split="test").summary
    names = ("n", "precision", "recall", "f1", "six_class_accuracy", "macro_f1", "onset_error")
    small, large = summary["by_model"]
    assert [summary["overall"][name] for name in names] == [4, 1, 0.6667, 0.8, 0.5, 0.3889, 1]
    assert [small[name] for name in names] == [3, 1, 0.6667, 0.8, 0.3333, 0.1667, 1]
    assert [large[name] for name in names] == [1, None, None, None, 1, None, None]
    assert [summary["high_confidence"][name] for name in ("n", "six_class_accuracy", "onset_error")] == [3, 0.6667, 0]
    assert summary["warnings"] == []


def test_verdicts_without_classes_get_no_six_class_accuracy(release, tmp_path):
    predictions = write(tmp_path / "theirs.jsonl", [{"id": "t2", "is_anomaly": True}])
    summary = ca.evaluate(release, labels=release, split="test", predictions=predictions).summary
    assert summary["overall"]["six_class_accuracy"] is None


@pytest.mark.parametrize(
    ("inside", "split", "n"),
    [("", "train", 2), ("", None, 6), ("", "human_verified", 1), ("data", "test", 4), ("data/test.jsonl", None, 4)],
)
def test_the_release_or_a_part_of_it_is_the_labels(release, inside, split, n):
    assert ca.evaluate(release, labels=release / inside, split=split).summary["overall"]["n"] == n


def test_a_wrong_split_or_a_cut_download_is_named(release):
    with pytest.raises(ca.InputError, match="its splits: train, test, human_verified"):
        ca.evaluate(release, labels=release, split="dev")
    write(file := release / "data/test.jsonl", file.read_bytes()[:-30])
    with pytest.raises(ca.InputError, match=r"test\.jsonl, line 4: not valid JSON"):
        ca.evaluate(release, labels=release, split="test")


def test_a_pool_of_the_release_keeps_its_credit_and_evidence(release, tmp_path):
    write(release / "data/train.jsonl", [row([CLEAN[0], tool("get_time", {}, "10:00")], "t4", "large")])
    facts = ca.export(release, out=tmp_path / "pool", hold_out="large")
    assert facts["labellers"] == [{"labelled_by": "OpenClawBench's judge", "model_labelled": True, "n_runs": 3}]
    assert "CC-BY-4.0" in (tmp_path / "pool/README.md").read_text()
    assert [1, 2] in pl.read_parquet(tmp_path / "pool/data")["evidence"].to_list()


@pytest.fixture
def hub(release, tmp_path):
    pytest.importorskip("huggingface_hub")
    with serving({"lab/bench": release, "lab/gated": release}, tmp_path / "hf") as server:
        yield server


def test_a_hub_name_is_fetched_once_and_then_works_offline(cli, hub):
    shown = cli("evaluate", "hf://datasets/lab/bench", env=hub.env).stdout
    assert "on 4 labelled runs" in shown
    assert re.search(r"small +0\.33 +0\.17 +1\.00", shown)
    hub.asked.clear()
    labels = ("--labels", "hf://datasets/lab/bench@main/data/human_verified.jsonl")
    done = cli("evaluate", "hf://datasets/lab/bench", *labels, "--json", env={**hub.env, "HF_HUB_OFFLINE": "1"})
    assert (json.loads(done.stdout)["overall"]["n"], hub.asked) == (1, [])


def test_a_gated_set_says_how_to_get_access(cli, hub):
    assert "Ask for access" in cli("hf://datasets/lab/gated", env=hub.env, status=2).stderr
    done = cli("hf://datasets/lab/gated/data/test.jsonl", "--json", env={**hub.env, "HF_TOKEN": TOKEN})
    assert json.loads(done.stdout)["n_runs"] == 4


@pytest.mark.parametrize(
    ("name", "advice"),
    [("lab/absent", "Check its name"), ("lab/bench@v9", "no revision v9"), ("lab/bench/dev.jsonl", "no dev.jsonl")],
)
def test_what_the_hub_lacks_is_named(cli, hub, name, advice):
    assert advice in cli(f"hf://datasets/{name}", env=hub.env, status=2).stderr


def test_a_hub_out_of_reach_says_how_to_do_without(cli, hub):
    hub.shutdown()
    hub.server_close()
    assert "hf download lab/bench" in cli("hf://datasets/lab/bench", env=hub.env, status=2).stderr


def test_only_a_full_hub_name_reaches_the_hub(cli, hub):
    assert "does not exist" in cli("evaluate", "lab/bench", env=hub.env, status=2).stderr
    for name in ("hf://lab/bench", "hf://datasets/lab/bench/../x"):
        assert "hf://datasets/OWNER/NAME" in cli("evaluate", name, env=hub.env, status=2).stderr
    assert hub.asked == []
