import csv
import json
from datetime import timedelta

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, START, column, openai, problems
from writers.openai_responses import WRITERS, called, items, returned, said

ASK = said("user", "Where is parcel 7?")
ANSWER = said("assistant", "It is in Lyon.")
LOOK, FOUND = called("a", "track", {"parcel": 7}), returned("a", "Lyon")
USAGE = {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 40}, "output_tokens": 5}


def shape(audit):
    rows = audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status").rows()
    return [(*row[:3], row[3] and json.loads(row[3]), *row[4:]) for row in rows]


def response(id, *output, **fields):
    return {"id": id, "object": "response", "output": list(output), **fields}


def totals(audit):
    return audit.trajectories.select("input_tokens", "cached_tokens", "output_tokens", "cost").rows()


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("name", WRITERS)
def test_gives_the_steps_of_chat(tmp_path, analyzed, name, script):
    audit = ca.analyze(WRITERS[name](script, tmp_path / "saved", "one"))
    assert shape(audit) == shape(analyzed([openai(script)]))
    assert column(audit, "format") == {"one": "openai-responses"}
    assert not problems(audit)


@pytest.mark.parametrize(
    "document",
    [
        [ASK, LOOK, FOUND, ANSWER],
        {"runs": [{"messages": [ASK, LOOK, FOUND, ANSWER]}]},
        {"history": json.dumps([ASK, LOOK, FOUND, ANSWER])},
        {"request": {"input": [ASK, LOOK, FOUND]}, "response": response("r", ANSWER)},
        {"input": "Where is parcel 7?", "output": [LOOK, FOUND, ANSWER]},
    ],
)
def test_layouts(analyzed, document):
    assert analyzed(document, "run.json").steps["text"].to_list() == [
        "Where is parcel 7?",
        "",
        "Lyon",
        "It is in Lyon.",
    ]


def test_a_rollout_keeps_its_outcome_and_usage(analyzed):
    record = {
        "responses_create_params": {"input": [ASK], "instructions": "Be brief."},
        "response": response("r1", LOOK, FOUND, ANSWER, model="small", usage=USAGE, created_at=START.timestamp()),
        "verifier_metadata": {"task_id": "parcels"},
        "reward": 0.75,
    }
    audit = analyzed([record])
    described = audit.trajectories.select("trajectory_id", "model", "task_id", "reward", "started_at")
    assert described.rows() == [("r1", "small", "parcels", 0.75, START)]
    assert audit.steps["speaker"][0] == "system"
    assert totals(audit) == [(100, 40, 5, None)]


def test_what_the_model_wrote_in_one_go_is_one_message(analyzed):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Two parcels."}]}
    hidden = {"type": "reasoning", "summary": [], "encrypted_content": "x"}
    turn = [thought, said("assistant", "Looking."), LOOK, called("b", "track", {})]
    steps = analyzed([[ASK, *turn, returned("b", "Nice"), FOUND, hidden, ANSWER]]).steps
    assert steps["message_index"].to_list() == [0, 1, 1, 1, 1, 5, 6, 7]
    assert steps["kind"][1] == "thinking"
    assert steps["call_step"].drop_nulls().to_list() == [4, 3]


def test_reused_ids_pair_in_order_and_a_missing_output_is_no_error(analyzed):
    audit = analyzed([[ASK, LOOK, FOUND, LOOK, returned("a", "Nice"), LOOK]])
    assert audit.steps["call_step"].drop_nulls().to_list() == [1, 3]
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors").row(0) == (3, 0)


def test_a_custom_tool_takes_free_text_and_may_return_an_image(analyzed):
    call = {"type": "custom_tool_call", "call_id": "a", "name": "draw", "input": "a map", "status": "completed"}
    parts = [{"type": "input_text", "text": "drawn"}, {"type": "input_image", "file_id": "f1"}]
    steps = analyzed([[ASK, call, {"type": "custom_tool_call_output", "call_id": "a", "output": parts}]]).steps
    assert steps["arguments"][1] == "a map"
    assert steps.select("text", "incomplete").row(2) == ("drawn\n[image]", True)


@pytest.mark.parametrize(
    ("item", "result"),
    [
        ({"type": "web_search_call", "status": "completed", "action": {"query": "7"}}, ("web_search", "ok", True)),
        ({"type": "web_search_call", "status": "failed"}, ("web_search", "error", False)),
        ({"type": "file_search_call", "status": "searching"}, ("file_search", "unknown", False)),
        ({"type": "mcp_call", "name": "track", "arguments": "{}", "output": "Lyon"}, ("track", "ok", False)),
        ({"type": "mcp_call", "name": "track", "arguments": "{}", "error": "no route"}, ("track", "error", False)),
    ],
)
def test_a_hosted_call_carries_its_result(analyzed, item, result):
    steps = analyzed([[ASK, {"id": "h", **item}, ANSWER]]).steps
    assert steps.select("tool", "status", "incomplete").row(2) == result
    assert steps["message_index"].to_list() == [0, 1, 1, 2]


def test_the_built_in_shell(analyzed):
    call = {"type": "shell_call", "call_id": "a", "action": {"commands": ["cd app", "rm old.txt"]}}
    output = [{"stdout": "", "stderr": "busy", "outcome": {"type": "exit", "exit_code": 2}}]
    steps = analyzed([[ASK, call, {"type": "shell_call_output", "call_id": "a", "output": output}]]).steps
    assert json.loads(steps["arguments"][1]) == {"command": "cd app\nrm old.txt"}
    assert steps.select("text", "status", "exit_code").row(2) == ("busy", "error", 2)


def test_an_unknown_item_is_reported_and_costs_no_neighbour(analyzed):
    audit = analyzed([[ASK, {"type": "novelty"}, 7, LOOK, FOUND]])
    assert audit.steps.height == 3
    assert "message 1 skipped" in problems(audit)


@pytest.mark.parametrize(
    "second", [{"input": [ASK, LOOK, FOUND]}, {"input": [FOUND], "previous_response_id": "r1"}], ids=["whole", "linked"]
)
def test_a_log_of_requests_is_one_run_that_paid_for_all(analyzed, second):
    log = [
        {"request": {"input": [ASK]}, "response": response("r1", LOOK, usage=USAGE), "cost": 0.25},
        {"request": second, "response": response("r2", ANSWER, usage=USAGE), "cost": 0.5},
    ]
    audit = analyzed(log)
    assert audit.steps["kind"].to_list() == ["message", "tool_call", "tool_result", "message"]
    assert totals(audit) == [(200, 80, 10, 0.75)]


def test_history_that_only_the_provider_holds_is_a_gap(analyzed):
    ask, *_, claim = items(CLEAN)
    record = {"input": [ask], "response": response("r2", claim)}
    assert analyzed([record]).findings.height == 1
    assert analyzed([{**record, "previous_response_id": "r1"}]).findings.is_empty()


def test_chat_keeps_usage_cost_and_its_end(analyzed):
    end = START + timedelta(minutes=2)
    record = openai(CLEAN, usage={"prompt_tokens": 50, "completion_tokens": 7}, cost=0.5, ended_at=end.isoformat())
    for message in record["messages"][1::2]:
        message.update(usage={"prompt_tokens": 20, "completion_tokens": 3}, cost=0.125)
    audit = analyzed([record])
    assert totals(audit) == [(50, None, 7, 0.5)]
    assert audit.trajectories["ended_at"][0] == end
    assert totals(analyzed([{"messages": record["messages"]}])) == [(40, None, 6, 0.25)]


def test_real_samples_agree_with_their_table(shared):
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith("openai-responses/")]
    assert rows
    for row in rows:
        audit = ca.analyze(shared / "samples" / row["file"])
        assert audit.trajectories["n_tool_calls"].sum() == int(row["tool_calls"]), row["file"]
        assert set(audit.trajectories["format"]) == {"openai-responses"}
        assert not problems(audit)
