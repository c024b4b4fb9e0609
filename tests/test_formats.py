"""The four formats, and the traps in each."""

import json

import pytest

import claw_analytics as ca
from traces import (
    CLEAN,
    FALSE_CLAIM,
    FORMATS,
    START,
    agent,
    anthropic,
    call,
    claw_eval,
    column,
    openai,
    openclaw,
    pi_entries,
    problems,
    text_blocks,
    tool,
    user,
    write,
)

ASK = {"role": "user", "content": "Look it up."}


def steps(audit, *columns, **where):
    return (audit.steps.filter(**where) if where else audit.steps).select(columns).rows()


def session(*messages):
    return [*openclaw([]), *pi_entries(messages)]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_steps_and_verdicts(tmp_path, name):
    write(tmp_path / "good.jsonl", FORMATS[name](CLEAN, "good"))
    write(tmp_path / "bad.jsonl", FORMATS[name](FALSE_CLAIM, "bad"))
    audit = ca.analyze(tmp_path)
    assert column(audit, "format") == {"good": name, "bad": name}
    assert column(audit, "is_anomaly") == {"good": False, "bad": True}
    assert audit.problems.is_empty()
    run = audit.trajectory("bad")
    assert [(s.turn, s.message_index, s.speaker, s.kind, s.tool, s.status) for s in run.steps] == [
        (1, 0, "user", "message", None, None),
        (1, 1, "agent", "tool_call", "send_email", None),
        (1, 2, "tool", "tool_result", "send_email", "error"),
        (1, 3, "agent", "message", None, None),
    ]
    assert json.loads(run.steps[1].arguments) == FALSE_CLAIM[1].arguments
    for evidence in audit.findings["evidence"][0]:
        assert evidence["quote"] in run.steps[evidence["step"]].content


MESSAGES = openai(CLEAN)["messages"]
LAYOUTS = {
    "bare list": json.dumps(MESSAGES),
    "message a line": "\n".join(map(json.dumps, MESSAGES)),
    "document with a message a line": '{"messages": [\n' + ",\n".join(map(json.dumps, MESSAGES)) + "\n]}",
    "unindented document": json.dumps({"messages": MESSAGES}, indent=0),
    "traj": json.dumps([{"traj": MESSAGES}]),
    "list of runs": json.dumps({"runs": [{"messages": MESSAGES}]}),
    "list as a string": json.dumps({"messages": json.dumps(MESSAGES)}),
    "request": json.dumps(
        {"request": {"messages": MESSAGES[:-1]}, "response": {"choices": [{"message": MESSAGES[-1]}]}}
    ),
    "fields like another format's": json.dumps({"id": "a", "timestamp": 1, "instructions": "", "messages": MESSAGES}),
    "padded roles": json.dumps([{**each, "role": f" {each['role'].title()} "} for each in MESSAGES]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_chat_layouts(analyzed, layout):
    audit = analyzed(LAYOUTS[layout], "run.json")
    assert audit.trajectories.select("n_steps", "n_turns", "n_tool_calls").rows() == [(4, 1, 1)]
    assert audit.problems.is_empty()


def test_a_log_of_requests_is_one_run(analyzed):
    log = [{"messages": MESSAGES[:n], "response": {"choices": [{"message": MESSAGES[n]}]}} for n in (1, 3)]
    assert analyzed(log).trajectories["n_steps"].to_list() == [4]


def test_a_run_without_an_id_takes_the_name_of_its_file(analyzed):
    audit = analyzed(openai(CLEAN, model="small", task_id=7, trial=0), "tuesday.json")
    assert audit.trajectories.select("trajectory_id", "model", "task_id", "trial").row(0) == (
        "tuesday",
        "small",
        "7",
        "0",
    )


def test_reused_call_ids_pair_within_the_latest_message(analyzed):
    messages = [
        ASK,
        {"role": "assistant", "tool_calls": [call("0", "lost")]},
        {"role": "assistant", "tool_calls": [call("0", "first"), call("0", "second")]},
        {"role": "tool", "tool_call_id": "0", "content": "a"},
        {"role": "tool", "tool_call_id": "0", "content": "b"},
        {"role": "tool", "tool_call_id": "orphan", "content": "c"},
    ]
    audit = analyzed(messages)
    assert steps(audit, "tool", "call_step", kind="tool_result") == [("first", 2), ("second", 3), (None, None)]
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors").row(0) == (3, 0)


def test_the_old_function_call_and_arguments_that_are_not_json(analyzed):
    messages = [
        ASK,
        {"role": "assistant", "content": None, "function_call": {"name": "lookup", "arguments": '{"q": "cut'}},
        {"role": "function", "name": "lookup", "content": "42"},
    ]
    assert steps(analyzed(messages), "arguments", "call_step")[1:] == [('{"q": "cut', None), (None, 1)]


@pytest.mark.parametrize(
    "fields",
    [
        {"content": "<think>Hm.</think>Done."},
        {"content": "Done.", "reasoning_content": "Hm."},
        {"content": [{"type": "thinking", "thinking": "Hm."}, *text_blocks("Done.")]},
    ],
)
def test_reasoning_is_kept_apart_from_the_reply(analyzed, fields):
    audit = analyzed([ASK, {"role": "assistant", **fields}])
    assert steps(audit, "kind", "text", speaker="agent") == [("thinking", "Hm."), ("message", "Done.")]


def test_anthropic_system_error_flag_and_text_beside_a_result(analyzed):
    run = anthropic(CLEAN, system=text_blocks("Be brief."))
    results = run["messages"][2]["content"]
    results[0]["is_error"] = True
    results += text_blocks("And copy Lee.")
    audit = analyzed([run])
    assert steps(audit, "text", "message_index", speaker="system") == [("Be brief.", None)]
    assert steps(audit, "status", kind="tool_result") == [("error",)]
    assert audit.trajectories["n_turns"].item() == 2


def test_anthropic_hosted_tools_answer_inside_the_message(analyzed):
    blocks = [
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "tides"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": {"type": "web_search_tool_result_error"}},
    ]
    audit = analyzed([ASK, {"role": "assistant", "content": blocks}])
    assert steps(audit, "tool", "status", kind="tool_result") == [("web_search", "error")]


def test_images_are_dropped_and_the_step_is_marked(analyzed):
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD" * 1000}}
    audit = analyzed([{"role": "user", "content": [image]}])
    assert steps(audit, "text", "incomplete") == [("[image]", True)]


def test_a_declared_effect_beats_the_name(analyzed):
    tools = [{"name": "send_email", "annotations": {"readOnlyHint": True}}]
    assert steps(analyzed([anthropic(CLEAN, tools=tools)]), "effect", kind="tool_call") == [("read",)]


STATUSES = [
    ("lookup", "Error: no such user", "error"),
    ("lookup", "Error", "error"),
    ("lookup", "Cannot reach the server", "error"),
    ("lookup", "Ran into [Errno 2] while reading", "error"),
    ("lookup", "User 7 not found", "error"),
    ("lookup", '{"error": "timeout"}', "error"),
    ("lookup", "{'error': 'timeout'}", "error"),
    ("lookup", "[{'error': 'not logged in'}]", "error"),
    ("lookup", '{"success": false, "errors": {}}', "error"),
    ("lookup", '{"status": 503}', "error"),
    ("lookup", '{"status": 403}', "denied"),
    ("lookup", "The user doesn't want to proceed with this tool use.", "denied"),
    ("lookup", "Sibling tool call errored", "cancelled"),
    ("lookup", "[openclaw] missing tool result in session history", "unknown"),
    ("lookup", '{"status": "done", "errors": 0}', "ok"),
    ("lookup", '{"error": null, "id": 7}', "ok"),
    ("lookup", '{"order": 7, "status": "failed"}', "ok"),
    ("lookup", "{'id': 7, 'error': None}", "ok"),
    ("lookup", "{'cut", "ok"),
    ("lookup", "[]", "empty"),
    ("lookup", '{"results": [], "total": 0}', "empty"),
    ("lookup", "No results found.", "empty"),
    ("bash", "make: no rule\n\n(Command exited with code 2)", "error"),
    ("bash", "ERROR: disk 1\nERROR: disk 2\nERROR: disk 3\n", "ok"),
]


def test_the_status_of_a_result(analyzed):
    audit = analyzed([openai([user("Go."), *(tool(name, {}, text) for name, text, _ in STATUSES)])])
    assert steps(audit, "tool", "text", "status", kind="tool_result") == STATUSES


@pytest.mark.parametrize(
    ("command", "text", "fields", "status"),
    [
        ("make", "oops", {"details": {"status": "completed", "exitCode": 2}}, "error"),
        ("make", "oops", {"details": {"status": "error", "error": "gateway closed"}}, "error"),
        ("make", "", {"details": {"status": "failed", "timedOut": True}}, "error"),
        ("make", "no", {"details": {"status": "blocked"}}, "denied"),
        ("make", "started", {"details": {"status": "running"}}, "unknown"),
        ("make", "compiling\n\nCommand aborted", {"isError": True}, "cancelled"),
        ("cat log", "Error: disk full", {"details": {"status": "completed", "exitCode": 0}}, "ok"),
        ("ps aux | grep nginx", "Command exited with code 1", {"isError": True}, "empty"),
    ],
)
def test_openclaw_statuses_come_from_the_details(analyzed, command, text, fields, status):
    entries = openclaw([user("Go."), tool("exec", {"command": command}, text)])
    entries[-1]["message"].update(fields)
    assert steps(analyzed(entries), "status", kind="tool_result") == [(status,)]


def test_openclaw_runtime_messages_are_neither_turns_nor_claims(analyzed):
    audit = analyzed(
        session(
            ASK,
            {"role": "assistant", "model": "large", "content": text_blocks("Looking.")},
            {"role": "assistant", "model": "delivery-mirror", "content": text_blocks("Looking.")},
            {"role": "user", "content": "[Subagent Context] Found it."},
            {"role": "user", "content": "Found it.", "provenance": {"kind": "inter_session"}},
            {"role": "assistant", "model": "large", "content": text_blocks("NO_REPLY")},
        )
    )
    assert audit.steps["speaker"].to_list() == ["user", "agent", "runtime", "runtime"]
    assert audit.trajectories.select("n_turns", "model", "started_at").row(0) == (1, "large", START)


def test_openclaw_is_read_in_file_order_past_entries_of_any_type(analyzed):
    entries = openclaw(CLEAN)
    entries[2:2] = [{"type": "from_a_later_release"}, {"type": "compaction", "summary": "So far."}]
    audit = analyzed([*entries, {"type": "leaf", "targetId": "m0", "appendMode": "side"}])
    assert audit.steps["kind"].to_list() == ["message", "summary", "tool_call", "tool_result", "message"]
    assert audit.problems.is_empty()


def test_pi_version_1_has_no_entry_ids(analyzed):
    header, *entries = openclaw(CLEAN)
    audit = analyzed([header, *({"type": "message", "message": entry["message"]} for entry in entries)])
    assert audit.steps.height == 4


def test_sessions_in_one_file_are_separate_runs(analyzed):
    audit = analyzed([*openclaw(CLEAN, "a"), *openclaw(FALSE_CLAIM, "b")])
    assert column(audit, "n_tool_errors") == {"a": 0, "b": 1}


@pytest.mark.parametrize("name", FORMATS)
def test_a_message_with_an_unknown_role_is_reported(analyzed, name):
    text = "\n".join(map(json.dumps, FORMATS[name]([agent("Hello."), *CLEAN], "a")))
    assert "no known role" in problems(analyzed(text.replace('"assistant"', '"narrator"', 1)))


@pytest.mark.parametrize("name", ["openclaw", "claw-eval"])
def test_a_log_of_events_saved_as_one_array(analyzed, name):
    audit = analyzed(FORMATS[name](CLEAN, "a"), "run.json")
    assert audit.trajectories.select("format", "n_steps").rows() == [(name, 4)]


def test_claw_eval_scores_come_from_the_grading_alone(analyzed):
    graded = claw_eval(CLEAN, "graded", grade={"passed": True, "task_score": 0.8})
    audit = analyzed([*graded, *claw_eval(CLEAN, "ungraded")])
    assert audit.trajectories.select("trajectory_id", "task_id", "model", "passed", "reward").rows() == [
        ("graded", "T1", "small", True, 0.8),
        ("ungraded", "T1", "small", None, None),
    ]


@pytest.mark.parametrize(("http_status", "status"), [(200, "ok"), (500, "error"), (0, "error"), (401, "denied")])
def test_claw_eval_dispatch_gives_the_status_and_is_not_a_second_call(analyzed, http_status, status):
    events = claw_eval(CLEAN)
    events.insert(
        3, {"type": "tool_dispatch", "trace_id": "trace", "tool_use_id": "c1", "response_status": http_status}
    )
    assert steps(analyzed(events), "kind", "status", tool="send_email") == [
        ("tool_call", None),
        ("tool_result", status),
    ]


@pytest.mark.parametrize(
    ("record", "name"),
    [
        ([ASK, {"role": "assistant", "content": [{"toolUse": {"name": "lookup"}}]}], "Bedrock"),
        ([ASK, {"role": "assistant", "content": [{"type": "tool-call", "toolName": "lookup"}]}], "Vercel AI SDK"),
    ],
)
def test_a_format_without_a_reader_is_named_rather_than_misread(analyzed, record, name):
    with pytest.raises(ca.InputError, match=f"no reader for {name}"):
        analyzed([record])


def test_claw_eval_keeps_tokens_and_the_end_time(analyzed):
    events = claw_eval(CLEAN)
    for event in events[1:-1]:
        event["usage"] = {"input_tokens": 100, "output_tokens": 7}
    run = analyzed(events).trajectories.row(0, named=True)
    assert (run["input_tokens"], run["output_tokens"], run["ended_at"]) == (200, 14, START)


def test_a_shells_complaint_with_no_exit_code_is_an_error(analyzed):
    script = [user("Show it."), tool("bash", {"command": "cat a.csv"}, "cat: a.csv: No such file or directory")]
    assert analyzed([openai(script)]).steps["status"][-1] == "error"
