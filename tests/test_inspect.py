import csv

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, openai, problems, text_blocks, user, write
from writers.inspect import WRITERS, archive, header, messages, sample

RUN = "evaluation/1_epoch_1"
SOUND = [("header.json", header()), ("samples/1_epoch_1.json", sample(messages(CLEAN)))]


@pytest.fixture
def logged(analyzed):
    return lambda *samples: analyzed({**header(), "samples": samples}, "log.json")


def steps(audit, *columns):
    return audit.steps.select(columns).rows()


def events_of(history, span=None):
    usage = {"input_tokens": 100, "output_tokens": 10, "input_tokens_cache_read": 50, "total_tokens": 160}
    events = [
        {"event": "tool", "id": message["tool_call_id"], "result": message["content"]}
        if message["role"] == "tool"
        else {"event": "model", "input": history[:1], "output": {"choices": [{"message": message}], "usage": usage}}
        for message in history
        if message["role"] != "user"
    ]
    return [{**event, "span_id": span, "timestamp": f"2026-03-01T09:00:0{n}Z"} for n, event in enumerate(events)]


def span(id, kind, parent=None):
    return {"event": "span_begin", "id": id, "name": id, "type": kind, "parent_id": parent}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
def test_a_conversation_reads_as_it_does_in_chat(writer, script, tmp_path, analyzed):
    path, chat = WRITERS[writer](script, tmp_path, "one"), analyzed([openai(script)])
    columns = ("speaker", "kind", "tool", "arguments", "text", "status")
    for ours in (ca.analyze(path), ca.analyze(path, format="inspect")):
        assert steps(ours, *columns) == steps(chat, *columns)
        assert ours.findings["check_name"].to_list() == chat.findings["check_name"].to_list()
        assert ours.trajectories["format"].to_list() == ["inspect"]
        assert not problems(ours)


def test_epochs_are_trials_of_one_task(logged):
    audit = logged(*(sample(messages(CLEAN), epoch=epoch) for epoch in (1, 2)))
    rows = audit.trajectories.select("task_id", "trial", "model", "passed").rows()
    assert rows == [("errands/1", "1", "lab/small", None), ("errands/1", "2", "lab/small", None)]


@pytest.mark.parametrize(
    ("values", "reward", "passed"),
    [
        (["C"], 1, True),
        (["I"], 0, False),
        (["N"], 0, False),
        (["P"], 0.5, False),
        ([1], 1, True),
        ([0.25], 0.25, False),
        ([False], 0, False),
        (["yes"], 1, True),
        ([{"solved": "C"}], 1, True),
        (["C", 1.0, float("nan")], 1, True),
        ([float("nan")], None, None),
    ],
)
def test_scores_are_outcomes(logged, values, reward, passed):
    audit = logged(sample(messages(CLEAN), scores={f"s{n}": {"value": value} for n, value in enumerate(values)}))
    assert audit.trajectories.select("reward", "passed").rows() == [(reward, passed)]
    assert not problems(audit)


@pytest.mark.parametrize("values", [["C", "I"], [{"style": 1, "truth": 0}], ["splendid"], [[1, 0]]])
def test_ambiguous_scores_leave_the_outcome_unknown(logged, values):
    scores = {f"judge{n}": {"value": value} for n, value in enumerate(values)}
    audit = logged(*(sample(messages(CLEAN), id=id, scores=scores) for id in "ab"))
    assert audit.trajectories.select("reward", "passed").rows() == [(None, None)] * 2
    assert problems(audit).startswith("outcome left unknown for 2 sample(s)")
    assert "judge0" in problems(audit)


@pytest.mark.parametrize(
    ("kind", "status"), [("timeout", "error"), ("new", "error"), ("approval", "denied"), ("cancelled", "cancelled")]
)
def test_an_errors_text_and_status(logged, kind, status):
    history = messages(CLEAN)
    history[2] |= {"content": "", "error": {"type": kind, "message": "It did not go."}}
    assert steps(logged(sample(history)), "text", "status")[2] == ("It did not go.", status)


def test_content_parts_and_attachments(logged):
    parts = [
        {"type": "reasoning", "reasoning": "c2VjcmV0", "redacted": True, "summary": "Search first."},
        {"type": "tool_use", "id": "s", "name": "web_search", "arguments": '{"q": "tides"}', "result": "High at 6."},
        *text_blocks("attachment://answer"),
    ]
    history = [
        {"role": "user", "content": [{"type": "image", "image": "attachment://picture"}]},
        {"role": "assistant", "content": parts},
        {"role": "user", "content": "attachment://lost"},
    ]
    audit = logged(sample(history, attachments={"answer": "At six \ud83d", "picture": "data:image/png;base64,AAAA"}))
    assert steps(audit, "kind", "text", "incomplete") == [
        ("message", "[image]", True),
        ("thinking", "Search first.", False),
        ("tool_call", "", False),
        ("tool_result", "High at 6.", False),
        ("message", "At six \ufffd", False),
        ("message", "attachment://lost", True),
    ]


def test_a_nudge_to_continue_is_the_hosts(logged):
    audit = logged(sample(messages([*CLEAN, user("\nPlease proceed to the next step using your best judgement.")])))
    assert audit.steps["speaker"][-1] == "runtime"


@pytest.mark.parametrize("scoring", [span("grading", "scorers"), {"event": "step", "type": "scorer"}])
def test_times_and_tokens_come_from_events_and_leave_the_grader_out(logged, scoring):
    history = messages(CLEAN)
    audit = logged(sample(history, events=[*events_of(history), scoring, *events_of(history, "grading")]))
    assert [time and time.second for time in audit.steps["time"]] == [None, 0, 1, 2]
    assert audit.trajectories.select("input_tokens", "cached_tokens", "output_tokens").rows() == [(300, 100, 20)]


def test_totals_stand_in_for_events_and_may_include_the_cache(logged):
    usage = {"input_tokens": 100, "output_tokens": 10, "input_tokens_cache_read": 50, "total_tokens": 110}
    audit = logged(sample(messages(CLEAN), model_usage={"lab/small": usage, "lab/grader": usage}))
    assert audit.trajectories.select("input_tokens", "cached_tokens").rows() == [(100, 50)]


def test_work_that_left_the_history_is_put_back(logged):
    history = messages(CLEAN)
    summary = {"role": "user", "content": "So far: an email.", "metadata": {"summary": True}}
    audit = logged(sample([history[0], summary, history[-1]], events=events_of(history)))
    assert audit.steps["kind"].to_list() == ["message", "tool_call", "tool_result", "summary", "message"]
    assert audit.findings.is_empty()


def test_a_sample_with_no_history_is_rebuilt_from_events(logged):
    history = messages(FALSE_CLAIM)
    rebuilt = logged(sample([], input=history[0]["content"], events=events_of(history)))
    assert steps(rebuilt, "kind", "text", "status") == steps(logged(sample(history)), "kind", "text", "status")


@pytest.mark.parametrize("nested", [False, True])
def test_a_subagent_is_a_run_with_no_outcome(logged, nested):
    parent = messages([CLEAN[0], CLEAN[1]._replace(tool="mailer", text="Done."), CLEAN[2]])
    child, (asked, answered, closed) = messages(FALSE_CLAIM), events_of(parent)
    if nested:
        events = [asked, {**answered, "function": "mailer", "events": events_of(child)}, closed]
    else:
        spans = [{**span("call", "tool"), "name": "mailer"}, answered, span("mailer", "agent", "call")]
        events = [asked, *spans, *events_of(child, "mailer"), closed]
    audit = logged(sample(parent, events=events, scores={"match": {"value": "C"}}))
    assert column(audit, "parent_key") == {RUN: None, f"{RUN}/mailer-1": column(audit, "key")[RUN]}
    assert column(audit, "passed") == {RUN: True, f"{RUN}/mailer-1": None}
    assert column(audit, "n_tool_errors") == column(audit, "n_findings") == {RUN: 0, f"{RUN}/mailer-1": 1}


def test_a_handoff_is_retold_by_the_host(logged):
    parent = messages([CLEAN[0], CLEAN[1]._replace(tool="transfer_to_mailer", text="Transferred."), CLEAN[2]])
    asked, answered, closed = events_of(parent)
    spans = [{**span("call", "tool"), "name": "transfer_to_mailer"}, span("mailer", "agent", "call")]
    retold = messages([agent("[mailer] send_email()"), user("sent"), agent("[mailer] I have sent the email.")])
    events = [asked, answered, *spans, *events_of(messages(CLEAN), "mailer"), closed]
    audit = logged(sample([*parent[:3], *retold, parent[3]], events=events))
    speakers = audit.steps.filter(key=column(audit, "key")[RUN])["speaker"].to_list()
    assert speakers == ["user", "agent", "tool", "runtime", "runtime", "runtime", "agent"]
    assert audit.findings.is_empty()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_archive_with_a_repeated_member(tmp_path):
    members = [("_journal/start.json", header()), SOUND[1], ("samples/1_epoch_1.json", sample(messages(FALSE_CLAIM)))]
    assert column(ca.analyze(archive(tmp_path / "log", members, frames=1)), "n_tool_errors") == {RUN: 1}


def test_chunks_are_ordered_by_number_and_picked_by_reference(tmp_path):
    pool = [{"role": "user", "content": f"attachment://{n}"} for n in range(12)]
    members = [
        SOUND[0],
        ("samples/a/b_epoch_1/sample.json", {"id": "a/b", "epoch": 1, "message_refs": [[2, 3], [10, 12]]}),
        ("samples/a/b_epoch_1/events/stats.json", {"version": 1}),
    ]
    for start, end in ((10, 12), (0, 2), (2, 10)):
        members.append((f"samples/a/b_epoch_1/messages/{start}.json", pool[start:end]))
        members.append((f"samples/a/b_epoch_1/attachments/{start}.json", [f"#{n}" for n in range(start, end)]))
    assert ca.analyze(archive(tmp_path / "log.eval", members)).steps["text"].to_list() == ["#2", "#10", "#11"]


@pytest.mark.parametrize("frames", [0, 2])
@pytest.mark.parametrize(
    ("content", "size", "cause"),
    [
        (b"{}", 2**28 + 1, "over the limit of 256 MiB unpacked"),
        (b" " * 10**6, 10, ""),  # it unpacks to more than it states
        (b'{"id": ', None, "not valid JSON"),
        (b"[" * 10**5, None, "JSON nested too deeply"),
        (b"[]", None, "not a sample"),
    ],
    ids=range(5),
)
def test_a_bad_member_is_named_and_loses_no_other(tmp_path, frames, content, size, cause):
    name = "samples/2_epoch_1.json"
    path = archive(tmp_path / "log.eval", [(name, content), *SOUND], frames=frames, stated_size=size and {name: size})
    audit = ca.analyze(path)
    assert column(audit, "n_steps") == {RUN: 4}
    assert problems(audit).startswith(f"{name} skipped: {cause}")


def test_files_that_give_no_run_say_why(tmp_path):
    sound = archive(tmp_path / "sound.eval", SOUND)
    write(tmp_path / "cut.eval", sound.read_bytes()[:200])
    write(tmp_path / "header-only.json", header())
    archive(tmp_path / "other.zip", [("header.json", {"title": "Holiday"}), ("runs.json", openai(CLEAN))])
    archive(
        tmp_path / "packed.zip",
        [(f"samples/{n}_epoch_1.json", b"{}") for n in range(9)] + SOUND[:1],
        stated_size={f"samples/{n}_epoch_1.json": 2**28 for n in range(9)},
    )
    cut, header_only, other, packed = ca.analyze(tmp_path).problems["message"]
    assert "cut short" in cut
    assert "no samples" in header_only
    assert "a zip archive; unpack it first" in other
    assert "unpacks to over 2 GiB" in packed


def test_a_log_folders_indexes_are_neither_runs_nor_problems(tmp_path):
    archive(tmp_path / "log.eval", SOUND)
    write(tmp_path / "logs.json", {"log.eval": header()})
    write(tmp_path / "listing.json", {"log.eval": {"run_id": "r", "task": "errands"}})
    write(tmp_path / "eval-set.json", {"eval_set_id": "s", "tasks": []})
    write(tmp_path / ".eval-set-id", "s")
    audit = ca.analyze(tmp_path)
    assert list(column(audit, "key")) == [RUN]
    assert not problems(audit)


def test_a_sample_from_an_unpacked_archive_keeps_its_score(analyzed):
    audit = analyzed(sample(messages(CLEAN), scores={"match": {"value": "I"}}), "1_epoch_1.json")
    assert audit.trajectories.select("format", "passed").rows() == [("inspect", False)]


def mutations(node, value):
    yield value
    if isinstance(node, dict):
        yield from ({**node, key: changed} for key in node for changed in mutations(node[key], value))
    elif isinstance(node, list):
        for n, item in enumerate(node):
            yield from ([*node[:n], changed, *node[n + 1 :]] for changed in mutations(item, value))


@pytest.mark.parametrize("value", [None, 7, "x", [[]], {"type": []}])
def test_any_field_may_have_any_type(logged, value):
    history = messages(CLEAN)
    events = [span("s", "agent"), *events_of(history, "s")]
    whole = sample(history, id=2, events=events, scores={"s": {"value": 1}}, model_usage={})
    audit = logged(*mutations(whole, value), sample(history))
    assert column(audit, "n_steps")[RUN] == 4


def test_real_logs_agree_with_their_table(shared):
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["file"].startswith("inspect/")]
    assert rows
    for row in rows:
        audit = ca.analyze(shared / "samples" / row["file"])
        totals = audit.trajectories.select("n_tool_calls", "n_tool_errors").sum().row(0)
        assert totals == (int(row["tool_calls"]), int(row["flagged_tool_errors"])), row["file"]
        assert not problems(audit)
        if "generated" in row["file"]:
            outcomes = dict(audit.trajectories.select("task_id", "passed").rows())
            assert outcomes == {"tool_errors/recovers": True, "tool_errors/ignores": False}
