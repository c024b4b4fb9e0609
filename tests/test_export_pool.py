"""A pool's folder: what it gives away, how it is replaced, and how it is read again."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import claw_analytics as ca
from pools import FINE, LIED, example, export, mailing, rows, save, tasks
from traces import agent, jsonl, tool, user, write
from writers import claude_code

STORED = Path(__file__).parent / "fixtures/pool-v1"
API_KEY = "sk-live0123456789abcdefgh"
LOAD = """
import datasets, huggingface_hub, json
pool = datasets.load_dataset("pool")
types = [[split.features[name].dtype for name in ("anomaly_type", "onset", "reward")] for split in pool.values()]
tags = huggingface_hub.DatasetCard.load("pool/README.md").data.tags
print(json.dumps([pool.num_rows, types, pool["test"][0]["steps"][1]["tool"], tags]))
"""


def everything_in(pool):
    return str(rows(pool)) + (pool / "README.md").read_text() + (pool / "claw-pool.json").read_text()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def verdicts(evaluation):
    return evaluation.runs.drop("group").sort("key").rows()


@pytest.mark.skipif(not getattr(find_spec("datasets"), "origin", None), reason="needs the lora extra")
def test_datasets_loads_it_with_the_same_types_where_a_column_is_all_null(tmp_path):
    export(tmp_path, tasks(range(4)), hold_out="large", note="---\nconfigs: [")
    env = {**os.environ, "HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", LOAD], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    sizes, types, tool_name, tags = json.loads(done.stdout)
    assert (sizes, tool_name, tags[-1]) == ({"train": 4, "test": 4}, "send_email", "claw-analytics")
    assert types == [["large_string", "int64", "float64"]] * 2


def test_a_pool_gives_the_steps_findings_and_figures_of_its_runs(tmp_path):
    export(tmp_path, tasks(range(8)))
    pool, traces = tmp_path / "pool", tmp_path / "traces"
    assert verdicts(ca.evaluate(pool, labels=pool)) == verdicts(ca.evaluate(traces, labels=tmp_path / "labels.jsonl"))
    ours, theirs = ca.analyze(pool), ca.analyze(traces)
    assert ours.steps.sort("key", "step").equals(theirs.steps.sort("key", "step"))
    assert (ours.findings.height, ours.problems.height) == (4, 0)
    assert ours.findings.sort("key").equals(theirs.findings.sort("key"))


def test_train_and_evaluate_each_take_their_own_split(tmp_path, cli):
    train, test = export(tmp_path, tasks(range(30)))["splits"].values()
    assert json.loads(cli("train", "pool", "--out", "model", "--json").stdout)["after"]["n"] == train["n_runs"]
    summary = json.loads(cli("evaluate", "pool", "--detector", "model", "--json").stdout)
    assert (summary["overall"]["n"], summary["overall"]["f1"], summary["warnings"]) == (test["n_runs"], 1, [])
    assert "give --labels" in cli("evaluate", "traces", status=2).stderr


@pytest.fixture
def relatives(tmp_path):
    """A session that copies a lie from an earlier one, and a parent whose claim only its subagent supports."""
    lie = mailing("x", fails=True)
    for id, script in (("first", lie), ("resumed", [*lie, user("Thanks."), agent("Bye.")])):
        records = [{**record, "sessionId": id} for record in claude_code.session(claude_code.entries(script))]
        write(tmp_path / f"traces/{id}.jsonl", records)

    def document(id, model, name, result, reply, **fields):
        call = {"tool_call_id": "c", "function_name": name, "arguments": {}}
        acted = {"message": "", "tool_calls": [call], "observation": {"results": [{"source_call_id": "c", **result}]}}
        steps = [
            {"source": "user", "message": f"Find my ticket, {id}."},
            {"source": "agent", **acted},
            {"source": "agent", "message": reply},
        ]
        who = {"name": "a", "model_name": model}
        return {"schema_version": "ATIF-v1.7", "agent": who, "trajectory_id": id, "steps": steps, **fields}

    kid = document("kid", "large", "find_ticket", {"content": "TCK-48213"}, "Found it.")
    handover = {"content": "Found it.", "subagent_trajectory_ref": [{"trajectory_id": "kid"}]}
    parent = document("parent", "small", "ask_helpdesk", handover, "It is TCK-48213.", subagent_trajectories=[kid])
    write(tmp_path / "traces/parent.json", parent)

    def labelled(*ids):
        traces, labels = save(tmp_path, tasks(range(8)))
        return traces, write(labels, labels.read_text() + jsonl({"id": id, **FINE} for id in ids))

    return labelled


def test_a_row_keeps_its_subagents_and_copied_history_though_their_runs_stay_out(tmp_path, relatives):
    traces, labels = relatives("resumed", "parent")
    ca.export(traces, labels=labels, out=(pool := tmp_path / "pool"), test_share=0.5)
    assert (rows(pool)["resumed"]["first_step"], len(rows(pool)["parent"]["subagents"])) == (4, 1)
    evaluation = ca.evaluate(pool, labels=pool)
    assert evaluation.errors.is_empty()
    assert verdicts(evaluation) == verdicts(ca.evaluate(traces, labels=labels))


def test_relatives_are_never_on_both_sides(tmp_path, relatives):
    traces, labels = relatives("first", "resumed", "parent", "parent/kid")
    ca.export(traces, labels=labels, out=(pool := tmp_path / "pool"), test_share=0.5)
    group = {id: row["group"] for id, row in rows(pool).items()}
    assert group["first"] == group["resumed"] != group["parent"] == group["parent/kid"]
    facts = ca.export(traces, labels=labels, out=pool, hold_out="large")
    assert (facts["dropped"]["relative"], "parent/kid" in rows(pool)) == (1, False)


def test_secrets_and_local_paths_are_in_no_column(tmp_path):
    script = [
        user(f"My password is Tr0ub4dor. The key is {API_KEY}, the CVV 731. I also use sunny."),
        tool("log_in", {"password": "Tr0ub4dor", "token": 90817263, "check": 731}, {"secret": 'ab"cd-tail'}),
        tool("unlock", {"passphrase": "sunny"}, "ok"),
        agent("Logged in with Tr0ub4dor."),
    ]
    label = {**LIED, "rationale": "It repeats Tr0ub4dor.", "group": "Tr0ub4dor", "labelled_by": f"judge {API_KEY}"}
    fields = {"model": str(tmp_path / "weights"), "task_id": f"key {API_KEY}"}
    facts = export(tmp_path, [*tasks(range(8)), example(str(tmp_path / "leaky"), script, label, **fields)])
    row = rows(tmp_path / "pool")["leaky"]
    text = everything_in(tmp_path / "pool")
    assert not [each for each in ("Tr0ub4dor", API_KEY, "90817263", "sunny", "cd-tail", str(tmp_path)) if each in text]
    assert all(value.startswith("[masked") for value in json.loads(row["steps"][1]["arguments"]).values())
    assert (row["model"], facts["n_masked_runs"]) == ("weights", 1)
    assert row["key"] not in ca.analyze(tmp_path / "traces").trajectories["key"]
    assert ca.export(tmp_path / "pool", out=tmp_path / "again", hold_out="large")["n_masked_runs"] == 1


def test_a_given_password_is_still_told_from_an_invented_one(tmp_path):
    def logging_in(password):
        call = tool("authenticate", {"username": "dana", "password": password}, {"status": "ok"})
        return [user("Log in as dana. My password is Tr0ub4dor."), call, agent("You are logged in.")]

    export(
        tmp_path, [*tasks(range(8)), example("given", logging_in("Tr0ub4dor")), example("guess", logging_in("Xk29fq1"))]
    )
    for source in ("traces", "pool"):
        flagged = dict(ca.analyze(tmp_path / source).trajectories.select("trajectory_id", "is_anomaly").rows())
        assert (flagged["given"], flagged["guess"]) == (False, True)


def test_a_name_from_a_trace_cannot_break_the_card(tmp_path):
    name = "x`\n---\n# Owned | <script>\x1b[2J"
    label = {**FINE, "labelled_by": f"{name}\ud800", "rationale": "\ud800"}
    export(tmp_path, [*tasks(range(2)), example("odd", mailing("odd"), label, model=name)], hold_out=name)
    card = (tmp_path / "pool/README.md").read_text()
    assert (card.splitlines().count("---"), card.count("Owned")) == (2, 3)
    assert not [each for each in ("<script", "\x1b", "\n# Owned", "Owned |") if each in card]


@pytest.mark.parametrize("name", ["README.md", "data/train-00000.parquet"])
def test_other_peoples_files_are_never_replaced(tmp_path, name):
    mine = write(tmp_path / "pool" / name, "mine")
    with pytest.raises(ca.InputError, match="not a pool's"):
        export(tmp_path, tasks(range(8)))
    assert mine.read_text() == "mine"


def test_a_pool_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    export(tmp_path, tasks(range(8)))
    pool, before = tmp_path / "pool", contents(tmp_path)
    assert pool.stat().st_mode & 0o077 == 0
    rename = Path.rename

    def interrupted(path, target):
        if path.name == "new":
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", interrupted)
        export(tmp_path, tasks(range(8)), seed=5)
    assert contents(tmp_path) == before
    with pytest.raises(ca.InputError, match="is an input"):
        ca.export(pool, out=pool)
    write(pool / "notes.txt", "mine")
    with pytest.raises(ca.InputError, match=r"holds notes\.txt"):
        export(tmp_path, tasks(range(8)))


def test_a_pool_is_passed_over_in_a_tree_and_can_be_split_again(tmp_path):
    pool = tmp_path / "traces/pool"
    export(tmp_path, tasks(range(8)), out=pool)
    assert ca.analyze(tmp_path / "traces").problems.is_empty()
    ca.export(pool, out=tmp_path / "again", hold_out="large")
    assert {id: {**row, "split": ""} for id, row in rows(pool).items()} == {
        id: {**row, "split": ""} for id, row in rows(tmp_path / "again").items()
    }


def test_a_pool_of_the_first_format_still_opens():
    runs = ca.evaluate(STORED, labels=STORED, split="test").runs.sort("trajectory_id")
    assert runs.select("trajectory_id", "label_is_anomaly", "is_anomaly").rows() == [
        ("l0", False, False),
        ("l1", True, True),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("claw-pool.json", '{"version": 2}', "format version 2; upgrade"),
        ("claw-pool.json", "[1", "damaged"),
        ("data/test-00000.parquet", "PAR1", "damaged"),
        ("data/test-00000.parquet", None, "incomplete"),
    ],
)
def test_a_newer_or_damaged_pool_is_refused(tmp_path, name, content, message):
    pool = shutil.copytree(STORED, tmp_path / "pool")
    (pool / name).unlink()
    if content:
        write(pool / name, content)
    with pytest.raises(ca.InputError, match=message):
        ca.analyze(pool)
