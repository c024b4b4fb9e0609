import base64
import csv
import json

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, START, agent, call, column, jsonl, openai, problems, tool, user, write
from writers.otel import (
    WRITERS,
    genai,
    genai_tool,
    indexed,
    jaeger,
    openinference,
    openinference_tool,
    otlp,
    span,
    spans_of,
    tempo,
)

AGENT = {"gen_ai.operation.name": "invoke_agent"}
ASK = {"role": "user", "content": "How much stock is left?"}
SAID_TWICE = [user("yes"), tool("poll", {}, "busy"), tool("poll", {}, "busy"), agent("Again?")] * 3


def says(text):
    return {"role": "assistant", "content": text}


def calls(*made):
    return {"role": "assistant", "content": None, "tool_calls": list(made)}


def returns(call_id, text):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def steps(audit):
    rows = audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status", "call_step").rows()
    return [(*row[:3], row[3] and json.loads(row[3]), *row[4:]) for row in rows]


def results(audit, *names):
    return audit.steps.filter(kind="tool_result").select(names).rows()


@pytest.fixture
def as_chat(analyzed):
    return lambda script: steps(analyzed([openai(script)], "chat.jsonl"))


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM, SAID_TWICE])
@pytest.mark.parametrize("name", WRITERS)
def test_every_dialect_gives_the_steps_of_chat(tmp_path, as_chat, name, script):
    audit = ca.analyze(WRITERS[name](script, tmp_path, "run"))
    assert steps(audit) == as_chat(script)
    assert column(audit, "format") == {"run": "otel"}
    assert audit.trajectories["started_at"][0].date() == START.date()
    assert not audit.steps["incomplete"].any()
    assert not problems(audit)


def test_a_trace_is_gathered_from_several_files_and_copies(tmp_path, as_chat):
    first, second, third = spans_of(CLEAN)
    trace_id, span_id = (base64.b64encode(bytes.fromhex(first[key])).decode() for key in ("trace_id", "span_id"))
    write(tmp_path / "all/a.jsonl", [otlp([third]), {"resourceLogs": []}, otlp([third])])
    write(tmp_path / "all/b.json", tempo([{**first, "trace_id": trace_id, "span_id": span_id}]))
    dumped = {key: value for key, value in second.items() if not key.endswith("_id")}
    write(tmp_path / "all/c.json", {"spans": [{**dumped, "context": {"trace_id": 1, "span_id": 2}}, first]})
    audit = ca.analyze(tmp_path / "all")
    assert steps(audit) == as_chat(CLEAN)
    assert not problems(audit)


@pytest.mark.parametrize("key", ["gen_ai.conversation.id", "session.id"])
@pytest.mark.parametrize("history_is_sent", [True, False])
def test_traces_of_one_conversation_are_one_run(analyzed, as_chat, key, history_is_sent):
    turn = [user("yes"), tool("poll", {}, "busy"), agent("Again?")]
    later = spans_of(turn * 2, trace=2, first=11)[3:] if history_is_sent else spans_of(turn, trace=2, first=11)
    spans = [*later, *spans_of(turn)]
    for each in spans:
        each["attributes"][key] = "talk"
    audit = analyzed(spans, "spans.json")
    assert steps(audit) == as_chat(turn * 2)
    assert column(audit, "n_turns") == {"talk": 2}


def test_indexes_sort_as_numbers(analyzed):
    history = [{"role": "user", "content": f"line {number}"} for number in range(12)]
    attributes = dict(sorted(indexed(history, says("ok")).items()))
    assert analyzed([span(1, attributes)]).steps["text"].to_list() == [*(m["content"] for m in history), "ok"]


def test_parallel_calls_without_ids_find_their_spans_by_arguments(analyzed):
    both = calls(call(None, "count", '{"item": "a"}'), call(None, "count", '{"item": "b"}'))
    audit = analyzed(
        [
            span(1, genai([ASK], both)),
            span(2, openinference_tool("count", None, '{"item":"b"}', "7"), status={"code": "ERROR"}),
            span(3, openinference_tool("count", None, '{"item":"a"}', "5")),
            span(4, genai([ASK, both, returns(None, "5"), returns(None, "7")], says("5"))),
        ]
    )
    assert results(audit, "call_step", "text", "status") == [(1, "5", "ok"), (2, "7", "error")]
    assert audit.steps.filter(kind="tool_call")["message_index"].n_unique() == 1


@pytest.mark.parametrize("id_in_history", ["c", "rewritten"])
def test_ids_that_restart_or_are_rewritten(analyzed, id_in_history):
    history, spans = [ASK], []
    for number in (1, 2, 3):
        spans.append(span(number, genai(history, calls(call("c", arguments=f'{{"n":{number}}}')))))
        history += [calls(call(id_in_history, arguments=f'{{"n": {number}}}')), returns("c", "same")]
    audit = analyzed([*spans, span(4, genai(history, says("ok")))])
    assert results(audit, "call_step") == [(1,), (3,), (5,)]
    assert audit.steps.height == 8


def test_a_lost_model_span_is_made_up_for_by_the_next(analyzed, as_chat):
    assert steps(analyzed(spans_of(CLEAN)[1:])) == as_chat(CLEAN)


def test_a_call_that_never_ran_has_no_result(analyzed):
    audit = analyzed([span(1, genai([ASK], calls(call("c"))))])
    assert audit.steps["kind"].to_list() == ["message", "tool_call"]


def test_a_trimmed_history_loses_and_repeats_nothing(analyzed):
    yes = {"role": "user", "content": "yes"}
    summary = {"role": "user", "content": "Earlier: stock was asked for."}
    audit = analyzed([span(1, genai([yes], says("Sure?"))), span(2, genai([summary, says("Sure?"), yes], says("ok")))])
    assert audit.steps["speaker"].to_list() == ["user", "agent", "runtime", "user", "agent"]


def test_a_retried_model_call_repeats_nothing(analyzed, as_chat):
    first, ran, last = spans_of(CLEAN)
    attempt = {key: value for key, value in last["attributes"].items() if "output" not in key}
    failed = span(9, attempt, start=2.6, end=2.8, status={"code": "ERROR", "description": "overloaded"})
    found = steps(analyzed([first, ran, failed, last]))
    assert found.pop(3)[0::4] == ("runtime", "overloaded")
    assert found == as_chat(CLEAN)


def test_nested_spans_of_one_call_count_once(analyzed, as_chat):
    usage = {"gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": 60, "operation.cost": "0.5"}
    spans = spans_of(CLEAN, parent=50)
    for each in spans[::2]:
        each["attributes"] |= {**usage, "gen_ai.response.model": "small"}
    inner = [span(11 + n, each["attributes"], parent=n + 1, start=n + 1.1, end=n + 1.4) for n, each in enumerate(spans)]
    audit = analyzed(otlp([*inner, *spans, span(50, {**AGENT, **usage}, start=0, end=9)]), "spans.json")
    assert steps(audit) == as_chat(CLEAN)
    assert audit.trajectories.select("model", "input_tokens", "cached_tokens", "cost").row(0) == ("small", 200, 120, 1)


def test_two_instrumentations_side_by_side_count_once(analyzed):
    attributes = {**genai([ASK], says("5")), "gen_ai.response.id": "r1"}
    assert analyzed([span(1, attributes), span(2, attributes, start=1.1)]).steps.height == 2


def test_a_model_span_round_a_whole_loop_is_a_wrapper(analyzed, as_chat):
    wrapper = span(50, genai([ASK], says("I have sent the email.")), start=0, end=9)
    assert steps(analyzed([wrapper, *spans_of(CLEAN, parent=50)])) == as_chat(CLEAN)


@pytest.mark.parametrize(
    ("container", "attributes", "fields"),
    [
        (otlp, {}, {"status": {"code": 2}}),
        (tempo, {}, {"status": {"code": "STATUS_CODE_ERROR"}}),
        (jaeger, {"error": True}, {}),
        (list, {}, {"status": {"status_code": "error"}}),
        (list, {"error.type": "tool_error"}, {"status": {"code": "OK"}}),
        (list, {}, {"events": [{"name": "exception", "attributes": {"exception.message": "boom"}}]}),
        (list, {"gen_ai.tool.call.result": '{"content": [{"type": "text", "text": "Hm."}], "isError": true}'}, {}),
    ],
)
def test_signs_of_failure(analyzed, container, attributes, fields):
    first, ran, last = spans_of([user("Count."), tool("count", {}, "Hm."), agent("No.")])
    ran = span(2, {**ran["attributes"], **attributes}, **fields)
    assert results(analyzed(container([first, ran, last]), "spans.json"), "text", "status") == [("Hm.", "error")]


def test_a_failure_with_no_result_shows_its_message(analyzed):
    audit = analyzed([span(1, genai_tool("count", "c", "{}"), status={"code": 2, "message": "disk full"})])
    assert results(audit, "text", "status") == [("disk full", "error")]


def test_a_cut_history_is_kept_raw_and_spares_the_claims_on_it(analyzed):
    script = [user("Find the invoice."), tool("search", {}, "x" * 300 + " INV-77120"), agent("It is INV-77120.")]
    first, _, last = spans_of(script)
    last["attributes"]["gen_ai.input.messages"] = last["attributes"]["gen_ai.input.messages"][:-100]
    audit = analyzed([first, last])
    (cut,) = audit.steps.filter(incomplete=True).iter_rows(named=True)
    assert cut["speaker"] == "runtime"
    assert cut["text"].startswith('{"role": "tool"')
    assert audit.steps["kind"].to_list().count("tool_call") == 1
    assert audit.findings.is_empty()


def test_cut_arguments_results_and_answers_are_incomplete(analyzed):
    answer = genai([ASK], calls(call("c", "count")))
    answer["gen_ai.output.messages"] = answer["gen_ai.output.messages"][:-20]
    audit = analyzed([span(1, answer), span(2, genai_tool("count", "c", '{"item": "bol', '{"left": [1, 2,'))])
    assert audit.steps["incomplete"].to_list() == [False, True, True, True]
    assert results(audit, "text") == [('{"left": [1, 2,',)]


def test_a_trace_without_content_keeps_its_calls(analyzed):
    chat = {"gen_ai.operation.name": "chat", "gen_ai.usage.output_tokens": 5}
    audit = analyzed([span(n, chat if n % 2 else genai_tool("send_email", f"c{n}")) for n in range(1, 14)])
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors", "output_tokens").row(0) == (6, 0, 35)
    assert audit.steps["incomplete"].all()
    assert set(results(audit, "status")) == {("unknown",)}
    assert audit.findings.is_empty()


def test_hidden_content_is_a_gap(analyzed):
    audit = analyzed([span(1, {**openinference([{**ASK, "content": "__REDACTED__"}], says("5"))})])
    assert audit.steps.select("text", "incomplete").rows() == [("", True), ("5", False)]


def test_an_agents_span_stands_in_for_missing_model_spans(analyzed):
    root = span(9, {"openinference.span.kind": "AGENT", "input.value": "Count.", "output.value": "5"}, start=0, end=9)
    audit = analyzed([root, span(1, genai_tool("count", "c", "{}", "5"), parent=9)])
    assert audit.steps["speaker"].to_list() == ["user", "agent", "tool", "agent"]


def test_traces_with_no_agent_are_no_runs(tmp_path):
    health = [span(1, {"http.method": "GET"}, trace=number, status={"code": 2}) for number in (7, 8)]
    write(tmp_path / "mixed.json", otlp([health[0], *spans_of(CLEAN)]))
    write(tmp_path / "web.jsonl", [otlp([each]) for each in health])
    audit = ca.analyze(tmp_path)
    assert audit.trajectories.height == 1
    ((path, message),) = audit.problems.select("source_path", "message").rows()
    assert path.endswith("web.jsonl")
    assert message.startswith("no run")


def delegation(parent_of_agent):
    outer = spans_of([user("Ask."), tool("ask_clerk", {"task": "Count."}, "5"), agent("5")], parent=90)
    outer[1:] = [span(2, outer[1]["attributes"], parent=90, end=30), span(31, outer[2]["attributes"], parent=90)]
    inner = spans_of([user("Count."), tool("count", {}, "5"), agent("5")], parent=10, first=11)
    return [*inner, span(10, AGENT, parent=parent_of_agent, end=20), *outer, span(90, AGENT, start=0, end=40)]


@pytest.mark.parametrize("parent_of_agent", [2, 90, None], ids=["in the call", "in the agent", "beside the agent"])
def test_a_nested_agent_is_a_subagent(analyzed, parent_of_agent):
    audit = analyzed(delegation(parent_of_agent))
    parent, child = audit.trajectories.sort("trajectory_id").iter_rows(named=True)
    assert (parent["n_tool_calls"], child["n_tool_calls"], child["parent_key"]) == (1, 1, parent["key"])
    assert audit.steps.filter(key=child["key"])["speaker"][0] == "runtime"
    assert audit.steps.filter("starts_subagent")["key"].to_list() == [parent["key"]]


def test_a_handoff_stays_in_the_run(analyzed, as_chat):
    first, ran, last = spans_of(CLEAN, parent=90)
    handed = [span(10, AGENT, parent=90, start=2.9, end=4), {**last, "parent_span_id": f"{10:016x}"}]
    assert steps(analyzed([span(90, AGENT, start=0, end=9), first, ran, *handed])) == as_chat(CLEAN)


def test_model_calls_of_tools_and_guardrails_only_cost_tokens(analyzed, as_chat):
    aside = {**genai([ASK], says("Safe.")), "gen_ai.usage.output_tokens": 3}
    guard = span(20, {"openinference.span.kind": "GUARDRAIL"})
    audit = analyzed([*spans_of(CLEAN), span(10, aside, parent=2, start=2.1), guard, span(21, aside, parent=20)])
    assert steps(audit) == as_chat(CLEAN)
    assert audit.trajectories["output_tokens"].to_list() == [6]


def test_damage_loses_no_neighbour(analyzed):
    first, ran, last = spans_of([user("a\u2028b \ud83d"), *CLEAN[1:]])
    loop = [span(7, {}, parent=8), span(8, {}, parent=7)]
    lines = [jsonl([otlp([first])]), '{"resourceSpans": [{"sco\n', jsonl([otlp([ran, *loop]), [3], otlp([last])])]
    audit = analyzed("".join(lines) + "\0\0")
    assert audit.steps["text"][0] == "a\u2028b \ufffd"
    assert audit.steps.height == 4
    assert audit.problems["line"].to_list() == [2, 4]


def test_a_long_chain_of_parents(analyzed):
    assert analyzed([*(span(n, AGENT, parent=n - 1) for n in range(10, 5000)), *spans_of(CLEAN)]).steps.height == 4


def test_a_chat_record_with_trace_ids_is_not_taken(analyzed):
    record = openai(CLEAN, trace_id="t", span_id="s", name="run", start_time=1)
    assert analyzed([record]).trajectories["format"].to_list() == ["openai-chat"]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize(
    "odd",
    [None, True, 10**400, "\ud800", [[1]], {"type": [], "role": {}, "parts": [1]}],
    ids=lambda odd: type(odd).__name__,
)
def test_any_field_may_have_any_type(analyzed, odd):
    def sample(trace):
        spans = spans_of(CLEAN, trace=trace, status={"code": 1})
        for attributes in (each["attributes"] for each in spans):
            attributes |= {key: json.loads(value) for key, value in attributes.items() if key.endswith("messages")}
        return spans

    records = [sample(trace) for trace in range(2, 2 + len(list(places(sample(1)))))]
    for number, spans in enumerate(records):
        holder, key = list(places(spans))[number]
        holder[key] = odd
    audit = analyzed([*records, sample(1)])
    assert column(audit, "n_steps")[f"{1:032x}"] == 4
    assert "rest of the file" not in problems(audit)


def test_the_samples(shared):
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith("otel/")]
    assert rows
    for row in rows:
        audit = ca.analyze(shared / "samples" / row["file"])
        errors = int(row["flagged_tool_errors"]) + int(row["unflagged_tool_errors"].replace("-", "0"))
        counts = audit.trajectories.select("n_tool_calls", "n_tool_errors").sum().row(0)
        assert counts == (int(row["tool_calls"]), errors), row["file"]
        assert len(results(audit, "call_step")) == counts[0]
        assert not problems(audit)
