import json

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, call, column, openai, problems, write
from writers.langfuse import WRITERS, download, observation, observations_of

ASK = {"role": "user", "content": "How much stock is left?"}
ANSWER = {"role": "assistant", "content": "5"}
COUNTED = [("user", ASK["content"]), ("agent", ""), ("tool", "5"), ("agent", "5")]


def steps(audit):
    rows = audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status").rows()
    return [(*row[:3], row[3] and json.loads(row[3]), *row[4:]) for row in rows]


def said(audit):
    return audit.steps.select("speaker", "text").rows()


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("name", WRITERS)
def test_gives_the_steps_of_chat(tmp_path, analyzed, name, script):
    audit = ca.analyze(WRITERS[name](script, tmp_path, "trace"))
    assert steps(audit) == steps(analyzed([openai(script)]))
    assert column(audit, "format") == {"trace": "langfuse"}
    assert not problems(audit)


@pytest.mark.parametrize("layout", [lambda rows: {"id": "t1", "observations": rows}, lambda rows: {"data": rows}, list])
def test_what_the_api_returns(analyzed, layout):
    assert column(analyzed(layout(observations_of(CLEAN)), "api.json"), "n_steps") == {"t1": 4}


def test_scores_are_not_outcomes(analyzed):
    scores = [{"name": name, "value": 1} for name in ("passed", "reward", "correctness")]
    audit = analyzed([download(observations_of(CLEAN), scores=scores)])
    assert audit.trajectories.select("passed", "reward").rows() == [(None, None)]


def test_a_session_is_one_run(tmp_path):
    write(tmp_path / "a.json", download(observations_of(FALSE_CLAIM, "t2", first=10), sessionId="s"))
    write(tmp_path / "b.json", download(observations_of(CLEAN), sessionId="s"))
    audit = ca.analyze(tmp_path)
    assert column(audit, "n_turns") == {"s": 2}
    assert audit.steps["status"].drop_nulls().to_list() == ["ok", "error"]


def test_content_that_is_encoded_twice(analyzed):
    twice = observation(1, "GENERATION", json.dumps(json.dumps([ASK])), json.dumps(json.dumps(ANSWER)))
    assert said(analyzed([download([twice])])) == [COUNTED[0], COUNTED[-1]]


def test_the_error_level_is_a_failure(analyzed):
    failed = observation(1, "TOOL", {}, name="count", level="ERROR", statusMessage="disk full")
    assert analyzed([download([failed])]).steps.select("text", "status").row(-1) == ("disk full", "error")


@pytest.mark.parametrize("returned", ["5", {"type": "tool", "content": "5", "tool_call_id": "c"}])
def test_langchain_with_a_tool_as_a_plain_span(analyzed, returned):
    offered = {"role": "tool", "content": {"type": "function", "function": {"name": "count"}}}
    chosen = {"role": "assistant", "content": "", "additional_kwargs": {"tool_calls": [call("c", "count")]}}
    rows = [
        observation(1, "GENERATION", [ASK, offered], chosen),
        observation(2, "SPAN", "{}", returned, name="count"),
        observation(3, "SPAN", {"messages": [ASK]}, "continue", name="route"),
        observation(4, "GENERATION", None, ANSWER),
    ]
    assert said(analyzed([download(rows)])) == COUNTED


def test_responses_items(analyzed):
    chosen = {"type": "function_call", "id": "item", "call_id": "c", "name": "count", "arguments": "{}"}
    returned = {"type": "function_call_output", "call_id": "c", "output": "5"}
    answer = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "5"}]}
    rows = [
        observation(1, "GENERATION", [ASK], {"output": [chosen]}),
        observation(2, "GENERATION", [ASK, chosen, returned], {"output": [answer]}),
    ]
    assert said(analyzed([download(rows)])) == COUNTED


def test_one_answer_in_several_generations(analyzed):
    def uses(item):
        block = {"type": "tool_use", "id": item, "name": "count", "input": {"item": item}}
        return {"role": "assistant", "content": [block]}

    rows = [
        observation(1, "GENERATION", ASK, uses("a")),
        observation(2, "GENERATION", None, uses("b")),
        *(observation(n, "TOOL", {"input": {"item": item}}, item, name="count") for n, item in ((3, "b"), (4, "a"))),
    ]
    audit = analyzed([download(rows)])
    assert audit.steps.filter(kind="tool_call")["message_index"].to_list() == [1, 1]
    assert audit.steps.filter(kind="tool_result").select("text", "call_step").rows() == [("b", 2), ("a", 1)]


@pytest.mark.parametrize("fresh", [40, 100], ids=["apart from the cache", "with the cache"])
def test_input_tokens_include_the_cache(analyzed, fresh):
    usage = {"input": fresh, "input_cache_read": 60, "output": 7, "total": 107}
    row = observation(1, "GENERATION", [ASK], ANSWER, usageDetails=usage, costDetails={"total": 0.25})
    totals = analyzed([download([row])]).trajectories.select("input_tokens", "cached_tokens", "output_tokens", "cost")
    assert totals.row(0) == (100, 60, 7, 0.25)


def test_cut_content_is_incomplete(analyzed):
    audit = analyzed([download([observation(1, "GENERATION", json.dumps([ASK, ASK])[:-9], ANSWER)])])
    assert audit.steps["incomplete"].to_list() == [False, True, False]


def test_a_file_with_no_agent_is_one_problem(tmp_path):
    write(tmp_path / "web.json", download([observation(1, "SPAN", "GET /", "200", trace="web")]))
    write(tmp_path / "agent.json", download(observations_of(CLEAN)))
    audit = ca.analyze(tmp_path)
    assert (audit.trajectories.height, audit.problems.height) == (1, 1)


@pytest.mark.parametrize("odd", [None, True, 10**400, "\ud800", [[1]], {"total": {}, "type": []}])
def test_any_field_may_have_any_type(analyzed, odd):
    rows = observations_of(CLEAN, "odd")
    keys = [*rows[1], "parentObservationId", "usageDetails", "costDetails", "model", "sessionId"]
    damaged = [{**row, "id": f"{row['id']}{key}", key: odd} for row in rows for key in keys]
    audit = analyzed([*damaged, *observations_of(CLEAN)])
    assert column(audit, "n_steps")["t1"] == 4


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("claude-agent-2025-12-22", 2),
        ("openai-agents-2025-09-30", 1),
        ("langgraph-python-2025-08-22", 1),  # the table counts TOOL observations, and this tool ran as a SPAN
    ],
)
def test_the_samples(shared, name, calls):
    audit = ca.analyze(shared / f"samples/langfuse/{name}.trace.json")
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors").rows() == [(calls, 0)]
    assert audit.steps["status"].drop_nulls().to_list() == ["ok"] * calls
    assert not problems(audit)
