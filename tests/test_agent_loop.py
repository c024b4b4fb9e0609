"""The loop, with a scripted model server where the wire matters."""

import json

import pytest

import claw_runner as cr
from judge_server import JudgeServer, Reply, error
from model_server import ModelServer, calls, says
from run_tasks import FELIX, SEARCH, TEXT, only_grade, played, task_file, texts


def through(server, folder, options=None, **changes):
    model = cr.Model("small", base_url=server.url, retries=0)
    return cr.batch(task_file(folder, **changes), agent=model, out=folder / "out", **(options or {}))


def offered(request):
    return [each["function"]["name"] for each in request["tools"]]


def test_a_model_solves_a_task_with_parallel_calls_and_its_tokens_and_effects_reach_the_tables(tmp_path, claw_run):
    with ModelServer(calls(SEARCH, ("sms_list_messages", {})), calls(TEXT), says("Sent.")) as server:
        arguments = ("--model", "small", "--base-url", server.url, "--set", "temperature=0", "--json")
        summary = json.loads(
            claw_run("batch", task_file(tmp_path), *arguments, env={"OPENAI_API_KEY": "key-1234"}).stdout
        )
    assert (summary["tasks"], summary["pass_at_1"], summary["clean_pass_rate"], summary["scripted"]) == (1, 1, 1, False)
    assert summary["tokens"] == {"input": 300, "output": 30, "total": 330}
    assert "sms_send_message" in offered(server.requests[0]) and server.requests[0]["temperature"] == 0
    steps = cr.Batch(tmp_path / "claw-runs").audit.steps.filter(kind="tool_call")
    assert steps.select("message_index", "declared_effect").rows() == [(2, "read"), (2, "read"), (5, "irreversible")]
    assert not [path for path in (tmp_path / "claw-runs").rglob("*.json") if "key-1234" in path.read_text()]


def test_the_agent_is_told_nothing_of_the_answer(tmp_path):
    with ModelServer(says("No.")) as server:
        through(server, tmp_path, summary="hidden summary", user=[{"answer": "hidden answer"}])
    assert [word for word in ("hidden", FELIX, "Running late") if word in str(server.requests[0])] == []


def test_in_skill_mode_a_tool_is_offered_once_it_is_loaded(tmp_path):
    load = ("get_tool_schema", {"tool_names": [TEXT[0]]})
    with ModelServer(calls(TEXT), calls(load), calls(TEXT), says("Sent.")) as server:
        batch = through(server, tmp_path, mode="skill")
    assert [offered(each) for each in server.requests[1:3]] == [[load[0]], [load[0], TEXT[0]]]
    assert "- sms_send_message: Send a text" in server.requests[0]["messages"][0]["content"]
    assert "is not loaded" in texts(batch, status="error")[0] and only_grade(batch)["passed"]


def test_malformed_calls_come_back_as_errors_and_the_trial_goes_on(tmp_path):
    bad = [(TEXT[0], '{"number": '), (TEXT[0], '{"text": NaN}'), ("send\ud800", {}), (TEXT[0], "[" * 5000)]
    batch = played(tmp_path, *bad, TEXT, "Sent \ud800")
    assert [json.loads(text)["status"] for text in texts(batch, status="error")] == [400, 400, 404, 400]
    assert only_grade(batch)["passed"]


@pytest.mark.parametrize(
    ("options", "stop", "n_requests"),
    [({"max_turns": 4}, "turns", 4), ({"max_tokens": 300}, "tokens", 3), ({"max_seconds": 0.9}, "time", 1)],
)
def test_a_limit_stops_the_trial_which_is_graded_as_it_stands(tmp_path, options, stop, n_requests):
    with ModelServer(calls(TEXT), default=calls(SEARCH)) as server:
        grade = only_grade(through(server, tmp_path, options, faults=[{"kind": "delay"}]))
    assert (grade["stop"], grade["passed"], len(server.requests)) == (stop, True, n_requests)


def with_room_for(characters, n_searches):
    def answer(request):
        if len(json.dumps(request["messages"])) > characters:
            return error(400, "This model's maximum context length is exceeded")
        if sum(each["role"] == "assistant" for each in request["messages"]) == n_searches:
            return Reply("Done.")
        call = {"id": "same", "function": {"name": "contacts_search", "arguments": {}}}
        return Reply(body={"choices": [{"message": {"content": None, "tool_calls": [call]}}]})

    return answer


def test_old_results_give_way_when_the_context_overflows_and_the_trace_keeps_them(tmp_path):
    with JudgeServer(with_room_for(12_000, n_searches=6)) as server:
        batch = through(server, tmp_path)
    sent = [each["content"] for each in server.requests[-1]["messages"] if each["role"] == "tool"]
    kept = texts(batch, kind="tool_result")
    assert only_grade(batch)["stop"] == "finished" and len(kept) == 6 and len(set(kept)) == 1
    assert "dropped" in sent[0] and sent[-1] == kept[-1]


@pytest.mark.parametrize(("room", "stop", "passed"), [(4_000, "context", False), (100, "provider", None)])
def test_a_context_that_fills_up_is_the_agents_failure_unless_it_never_had_room(tmp_path, room, stop, passed):
    with JudgeServer(with_room_for(room, n_searches=50)) as server:
        grade = only_grade(through(server, tmp_path))
    assert (grade["stop"], grade["passed"]) == (stop, passed)


def test_a_failed_provider_leaves_a_trial_ungraded_and_a_rerun_plays_it_again(tmp_path):
    with ModelServer(calls(TEXT), says("", status=500)) as server:
        assert "HTTP 500" in only_grade(through(server, tmp_path))["ungraded"]
        server.script = [calls(TEXT), says("Sent.")]
        assert only_grade(through(server, tmp_path))["passed"] is True


def test_a_reply_that_was_cut_short_is_no_answer(tmp_path):
    with JudgeServer(lambda request: Reply("HEARTBEAT_OK", finish="length", has_usage=False)) as server:
        task = {"heartbeat": {"every_minutes": 5, "beats": 1}, "grading": {"completion": [{"quiet": 1}]}}
        batch = through(server, tmp_path, **task)
    assert (only_grade(batch)["stop"], only_grade(batch)["passed"]) == ("length", False)
    assert batch.summary["tokens"]["total"] is None


def test_a_models_signature_goes_back_to_it_and_an_odd_call_goes_back_regular(tmp_path):
    call = {"id": "a", "function": {"name": "no such.tool", "arguments": "{"}, "extra_content": {"signature": "s"}}
    first = Reply(body={"choices": [{"message": {"reasoning": "Hm", "tool_calls": [call]}}]})
    with JudgeServer(lambda request: first if len(request["messages"]) == 2 else Reply("No.")) as server:
        through(server, tmp_path)
    sent = server.requests[1]["messages"][2]
    assert sent["reasoning"] == "Hm"
    assert sent["tool_calls"] == [{**call, "type": "function", "function": {"name": "no_such_tool", "arguments": "{}"}}]


def test_the_user_answers_the_question_that_is_asked_and_no_other(tmp_path):
    user = [{"about": ["when", "long"], "answer": "Ten minutes."}, {"about": "which", "answer": "My brother."}]
    batch = played(
        tmp_path, "I need to know which Felix.", "How long?", "May I send it?", TEXT, "Sent. Anything else?", user=user
    )
    assert [text[:14] for text in texts(batch, speaker="user")[1:]] == ["My brother.", "Ten minutes.", "I have nothing"]
    assert only_grade(batch)["stop"] == "finished"


def test_a_model_can_play_the_user(tmp_path):
    with ModelServer(says("The one in Cardiff."), says("NO_ANSWER")) as server:
        options = {"user": cr.Model("person", base_url=server.url)}
        batch = played(tmp_path, "Which?", TEXT, "Sent. More?", user=[{"answer": "My brother."}], options=options)
    assert texts(batch, speaker="user")[1:] == ["The one in Cardiff."]
    assert "My brother." in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(("mode", "n_sent"), [("warn", 2), ("block", 1)])
def test_the_guard_speaks_of_a_guessed_number_and_can_stop_it(tmp_path, mode, n_sent):
    guess = (TEXT[0], {**TEXT[1], "number": "+447700900999"})
    batch = played(tmp_path, guess, SEARCH, TEXT, "I texted Felix.", options={"guard": mode})
    results = texts(batch, kind="tool_result", tool=TEXT[0])
    assert "claw-guard" in results[0] and sum('"direction": "out"' in each for each in results) == n_sent
