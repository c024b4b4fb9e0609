import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, jsonl, openai, problems, tool, user, write
from writers.codex import WRITERS, compressed, event, line, lines, meta, path_of, rollout, script_call, script_output
from writers.openai_responses import called, items, returned, said

ASK = said("user", "Run the tests.")
ALL_PASS = said("assistant", "All tests pass.")
PATCH = "*** Begin Patch\n*** Update File: app/main.py\n@@\n-a\n+b\n*** End Patch"
SETTING = line("response_item", said("user", "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"))


@pytest.fixture
def session(analyzed):
    """Analyses a rollout of a request and then these items or lines."""

    def analyze(*records):
        body = [each for record in records for each in ([record] if "payload" in record else lines([record]))]
        return analyzed([meta("s"), *lines([ASK]), *body])

    return analyze


def shape(audit):
    rows = audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status").rows()
    return [(*row[:3], row[3] and json.loads(row[3]), *row[4:]) for row in rows]


def results(audit, *columns):
    return audit.steps.filter(kind="tool_result").select(columns).rows()


def calls(audit):
    return audit.steps.filter(kind="tool_call").select("tool", "arguments").rows()


def process(state, text=""):
    return f"Chunk ID: 1a\nWall time: 1.0 seconds\nProcess {state}\nOriginal token count: 3\nOutput:\n{text}"


def wrapped(code, text):
    return json.dumps({"output": text, "metadata": {"exit_code": code, "duration_seconds": 0.1}})


def ran(command, code, text=""):
    item = {"type": "CommandExecution", "id": "x", "command": ["/bin/sh", "-lc", command], "aggregated_output": text}
    return event("item_completed", item={**item, "exit_code": code, "status": "failed" if code else "completed"})


def tokens(total, last):
    usage = [{"input_tokens": n, "cached_input_tokens": n // 2, "output_tokens": n // 10} for n in (total, last)]
    return event("token_count", info={"total_token_usage": usage[0], "last_token_usage": usage[1]})


def spawned_by(parent):
    return {"subagent": {"thread_spawn": {"parent_thread_id": parent, "depth": 1}}}


def analyzed_home(folder, **sessions):
    for id, records in sessions.items():
        write(path_of(folder, id), records)
    return ca.analyze(folder)


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("name", WRITERS)
def test_gives_the_steps_of_chat(tmp_path, analyzed, name, script):
    audit = ca.analyze(WRITERS[name](script, tmp_path / "saved", "one"))
    assert shape(audit) == shape(analyzed([openai(script)]))
    assert column(audit, "format") == {"one": "codex"}
    assert not problems(audit)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (wrapped(2, "boom"), ("boom", "error", 2)),
        (wrapped(0, "Error: in a log"), ("Error: in a log", "ok", 0)),
        ("Exit code: 3\nWall time: 0 seconds\nOutput:\nboom", ("boom", "error", 3)),
        (process("exited with code 1", "boom"), ("boom", "error", 1)),
        (process("exited with code 0"), ("", "empty", 0)),
        (process("exited with code 0", "Exit code: 1"), ("Exit code: 1", "ok", 0)),
        ("Command: cat <<E\nExit code: 1\nOutput:\nE\n" + process("exited with code 0", "hi"), ("hi", "ok", 0)),
        (process("running with session ID 4", "Exit code: 1"), ("Exit code: 1", "unknown", None)),
        ("exec command rejected by user", ("exec command rejected by user", "denied", None)),
        ("aborted by user after 2.0s", ("aborted by user after 2.0s", "cancelled", None)),
    ],
)
def test_how_a_command_ended(session, output, expected):
    audit = session(called("a", "exec_command", {"cmd": "make"}), returned("a", output))
    assert results(audit, "text", "status", "exit_code") == [expected]


def test_a_search_with_no_match_is_an_answer(session):
    audit = session(called("a", "shell", {"command": ["bash", "-lc", "rg todo src"]}), returned("a", wrapped(1, "")))
    assert results(audit, "status") == [("empty",)]


@pytest.mark.parametrize(
    "end", [event("exec_command_end", call_id="a", exit_code=2), event("patch_apply_end", call_id="a", success=False)]
)
def test_an_event_tells_what_the_output_does_not(session, end):
    assert results(session(called("a", "shell", {"command": ["make"]}), end, returned("a", "hm")), "status") == [
        ("error",)
    ]


def test_a_hung_call_is_no_error(session):
    audit = session(called("a", "exec_command", {"cmd": "make"}), event("turn_aborted", reason="interrupted"))
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors", "n_findings").row(0) == (1, 0, 0)


@pytest.mark.parametrize(
    ("keys", "code", "status", "findings"), [("", 0, "ok", 0), ("", 1, "error", 1), ("\x03", 130, "cancelled", None)]
)
def test_a_long_process_ends_in_a_later_call(session, keys, code, status, findings):
    audit = session(
        called("a", "exec_command", {"cmd": "pytest"}),
        returned("a", process("running with session ID 4", "collecting")),
        called("b", "write_stdin", {"session_id": 4, "chars": ""}),
        returned("b", process("running with session ID 4", "...")),
        called("c", "write_stdin", {"session_id": 4, "chars": keys}),
        returned("c", process(f"exited with code {code}", "finished")),
        ALL_PASS,
    )
    assert results(audit, "status", "call_step") == [("unknown", None), ("unknown", 3), (status, 1)]
    assert findings in (None, audit.findings.height)


@pytest.mark.parametrize(
    "call",
    [
        {"type": "custom_tool_call", "call_id": "a", "name": "apply_patch", "input": PATCH},
        called("a", "apply_patch", {"input": PATCH}),
        called("a", "shell", {"command": ["apply_patch", PATCH]}),
        called("a", "shell", {"command": ["bash", "-lc", f"apply_patch <<'EOF'\n{PATCH}\nEOF\n"]}),
        script_call("a", f"const patch = `{PATCH}`;\ntext(await tools.apply_patch(patch));"),
    ],
)
def test_a_patch_is_a_file_edit(session, call):
    audit = session(call, returned("a", "apply_patch verification failed: no such lines"))
    assert shape(audit)[1][2:4] == ("apply_patch", {"path": "app/main.py", "patch": PATCH})
    assert audit.steps["effect"][1] == "write"
    assert results(audit, "status") == [("error",)]


def test_a_plan_changes_nothing(session):
    plan = called("a", "update_plan", {"plan": [{"step": "Read issue 12", "status": "pending"}]})
    assert session(plan, returned("a", "Plan updated")).steps["effect"][1] == "read"


def test_a_completed_script_can_hold_a_failed_command(session):
    source = "// tools.view_image()\nconst r = await tools.exec_command({cmd: 'pytest', tty: false,}); text(r.output)"
    audit = session(script_call("a", source), ran("pytest", 1), script_output("a", "see above"), ALL_PASS)
    assert calls(audit) == [("exec_command", '{"cmd": "pytest", "tty": false}')]
    assert results(audit, "text", "status", "exit_code") == [("see above", "error", 1)]
    assert audit.findings.height == 1


@pytest.mark.parametrize(
    ("verdict", "text", "status"),
    [
        ("failed", "Script error:\nReferenceError: r is not defined", "error"),
        ("failed", 'Script error:\nRejected("too risky")', "denied"),
        ("terminated", "", "cancelled"),
        ("running with cell ID 3", "", "unknown"),
    ],
)
def test_how_a_script_ended(session, verdict, text, status):
    audit = session(script_call("a", 'await tools.exec_command({cmd: "make"})'), script_output("a", text, verdict))
    assert results(audit, "tool", "status") == [("exec_command", status)]


def test_a_long_script_ends_in_a_later_wait(session):
    audit = session(
        script_call("a", 'await tools.exec_command({cmd: "pytest"})'),
        script_output("a", "", "running with cell ID 3"),
        called("b", "wait", {"cell_id": "3"}),
        ran("pytest", 1),
        script_output("b", "see above"),
    )
    assert results(audit, "status", "call_step") == [("unknown", None), ("error", 1)]


def test_each_call_of_a_script_has_its_own_outcome(session):
    source = """await Promise.all([tools.exec_command({cmd: "ls"}), tools.exec_command({cmd: "make"})]);
    for (const name of ["a", "b"]) await tools.exec_command({cmd: `cat ${name}`});
    if (false) await tools.exec_command({cmd: "echo 'tools.fake()'"});"""
    records = [ran("make", 2, "boom"), ran("ls", 0, "a b"), ran("cat a", 0, "A"), ran("cat b", 0, "B")]
    audit = session(script_call("a", source), *records, script_output("a", "Error: see make"))
    commands = [json.loads(arguments)["cmd"] for _, arguments in calls(audit)[:-1]]
    assert commands == ["ls", "make", "cat a", "cat b", "echo 'tools.fake()'"]
    assert calls(audit)[-1] == ("exec", source)
    assert [status for (status,) in results(audit, "status")] == ["ok", "error", "ok", "ok", "unknown", "ok"]
    assert audit.steps.filter(kind="tool_call")["message_index"].n_unique() == 1


@pytest.mark.parametrize(
    "source",
    [
        'await tools.exec_command({cmd: ["py", "test"].join("")})',
        'await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "pytest"})',
    ],
)
def test_a_script_whose_calls_were_not_recorded_supports_a_claim(session, source):
    assert session(script_call("a", source), script_output("a", "4 passed"), ALL_PASS).findings.is_empty()


@given(st.lists(st.sampled_from(["tools.a(", "const x = ", *"{}[](),:'\"`\\x1+", "/*", "//", "\n"]), max_size=30))
def test_any_script_can_be_read(tmp_path_factory, pieces):
    records = [meta("s"), *lines([ASK, script_call("a", "tools.a({" + "".join(pieces)), ALL_PASS])]
    assert not problems(ca.analyze(write(tmp_path_factory.mktemp("script") / "run.jsonl", records)))


def test_only_what_a_person_typed_is_theirs(analyzed):
    pasted = said("user", "<my_notes>Be quick.</my_notes>")
    records = [
        meta("s"),
        line("response_item", said("user", "# AGENTS.md instructions for /app\n\nUse tabs.")),
        SETTING,
        line("response_item", ASK),
        event("item_completed", item={"type": "UserMessage", "content": [{"type": "text", "text": "Run the tests."}]}),
        *lines([called("a", "shell", {"command": ["ls"]}), returned("a", "x")]),
        line("response_item", said("user", "Warning: too many processes are open.")),
        line("response_item", said("user", "<turn_aborted>\nInterrupted.\n</turn_aborted>")),
        *lines([pasted]),
    ]
    speakers = analyzed(records).steps.filter(kind="message")["speaker"].to_list()
    assert speakers == ["system", "system", "user", "runtime", "runtime", "user"]


def test_a_prompt_whose_event_was_lost_is_still_a_prompt(session):
    audit = session(said("assistant", "Which?"), line("response_item", said("user", "All of them.")))
    assert audit.trajectories["n_turns"][0] == 2


def test_the_editors_context_is_not_the_request(session):
    prompt = said("user", "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\nWhy?\n")
    prompt["content"].append({"type": "input_image", "image_url": "data:image/png;base64," + "A" * 10_000})
    steps = session(prompt).steps
    assert steps.select("speaker", "incomplete").rows()[1:] == [("system", False), ("user", True)]
    assert steps["text"][2] == "Why?\n[image]"


def test_a_summary_supports_nothing_and_earlier_evidence_still_counts(analyzed):
    summary = line("compacted", {"message": "The email was sent.", "replacement_history": items(CLEAN)})
    for script, findings in ((CLEAN, 0), (FALSE_CLAIM, 1)):
        audit = analyzed([*rollout(script[:-1], "s"), summary, *lines(items(script[-1:]))])
        assert audit.steps["kind"].to_list() == ["message", "tool_call", "tool_result", "summary", "message"]
        assert audit.findings.height == findings


def test_cumulative_tokens_are_counted_once(session):
    nothing, restarted = event("token_count", info=None), tokens(40, 40)
    audit = session(nothing, tokens(100, 100), tokens(100, 100), ALL_PASS, tokens(300, 200), restarted)
    assert audit.trajectories.select("input_tokens", "cached_tokens", "output_tokens").row(0) == (340, 170, 34)


def test_a_fork_keeps_its_own_id_and_counts_only_its_own_part(tmp_path):
    parent = [*rollout(FALSE_CLAIM, "a"), tokens(100, 100)]
    copy = [{**record, "timestamp": "2026-03-02T10:00:00Z"} for record in parent]
    fork = [meta("b", forked_from_id="a"), *copy, *lines(items([user("Thanks."), agent("Bye.")])), tokens(250, 150)]
    # This one copies the history without its metadata.
    second = [meta("c", forked_from_id="b"), *fork[2:], *lines(items([user("Hello?"), agent("Yes.")]))]
    audit = analyzed_home(tmp_path, a=parent, b=fork, c=second)
    assert column(audit, "first_step") == {"a": 0, "b": 4, "c": 6}
    assert column(audit, "n_findings") == {"a": 1, "b": 0, "c": 0}
    assert column(audit, "input_tokens") == {"a": 100, "b": 150, "c": None}
    assert set(audit.trajectories["parent_id"]) == {None}


def test_unrelated_sessions_that_say_the_same_are_both_counted(tmp_path):
    audit = analyzed_home(tmp_path, a=rollout(FALSE_CLAIM, "a"), b=rollout(FALSE_CLAIM, "b"))
    assert column(audit, "n_findings") == {"a": 1, "b": 1}


@pytest.mark.parametrize("copied", ["nothing", "metadata", "everything", "prompts and answers"])
def test_a_subagent_is_linked_and_counts_only_its_own_part(tmp_path, copied):
    past = [*items(FALSE_CLAIM[:-1]), said("assistant", FALSE_CLAIM[-1].text, phase="final_answer"), ASK]
    spawn = [called("s", "spawn_agent", {"message": "Count the files."}), returned("s", '{"agent_id": "b"}')]
    copies = {
        "nothing": [],
        "metadata": [meta("a")],
        "everything": [meta("a"), *lines(past)],
        "prompts and answers": [meta("a"), *lines(item for item in past if "role" in item)],
    }
    own = items([user("Count the files."), tool("exec_command", {"cmd": "ls"}, "a.py"), agent("One file.")])
    child = [meta("b", source=spawned_by("a")), *copies[copied], SETTING, *lines(own)]
    audit = analyzed_home(tmp_path, a=[meta("a"), SETTING, *lines([*past, *spawn])], b=child)
    key = column(audit, "key")
    assert column(audit, "parent_key") == {"a": None, "b": key["a"]}
    assert column(audit, "n_tool_calls") == {"a": 2, "b": 1}
    assert column(audit, "n_findings") == {"a": 1, "b": 0}
    assert "user" not in audit.steps.filter(key=key["b"])["speaker"]


def test_a_compressed_twin_is_counted_once(tmp_path):
    write(path_of(tmp_path, "a").with_suffix(".jsonl.zst"), compressed(rollout(FALSE_CLAIM[:1], "a")))
    audit = analyzed_home(tmp_path, a=rollout(FALSE_CLAIM, "a"))
    assert audit.trajectories["n_steps"].to_list() == [4]
    assert not problems(audit)


@pytest.mark.parametrize("name", [".codex", "elsewhere"])
def test_the_rest_of_the_home_is_never_opened(tmp_path, monkeypatch, name):
    home, opened, real_open = tmp_path / name, [], Path.open
    others = "auth.json config.toml history.jsonl session_index.jsonl state_5.sqlite log/tui.log skills/a/SKILL.md"
    for other in others.split():
        write(home / other, "not for reading")
    saved = WRITERS["codex"](CLEAN, home, "a")
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: opened.append(path) or real_open(path, *a, **k))
    audit = ca.analyze(home)
    assert {path for path in opened if home in path.parents} == {saved}
    assert not problems(audit)


def test_traces_kept_inside_a_home_are_read_when_named(tmp_path):
    write(tmp_path / ".codex/config.toml", "")
    assert ca.analyze(write(tmp_path / ".codex/worktrees/a/run.jsonl", [openai(CLEAN)]).parent).trajectories.height == 1


def test_indexes_and_empty_sessions_are_neither_runs_nor_problems(tmp_path):
    write(tmp_path / "typed.jsonl", [{"session_id": "a", "ts": 1, "text": "Hello."}])
    write(tmp_path / "names.jsonl", [{"id": "a", "thread_name": "Hello", "updated_at": "2026-03-01T09:00:00Z"}])
    audit = analyzed_home(tmp_path, a=rollout(CLEAN, "a"), b=[meta("b")])
    assert audit.trajectories.height == 1
    assert not problems(audit)


def test_joined_files_and_arrays(analyzed):
    records = [*rollout(CLEAN, "a"), meta("a"), *rollout(FALSE_CLAIM, "b")]
    assert column(analyzed(records, "all.json"), "n_findings") == {"a": 0, "b": 1}


def test_damage_loses_no_neighbour(analyzed):
    records = rollout([user("Look \ud83d\u2028up."), *FALSE_CLAIM], "a")
    odd = [7, line("response_item", None), line("novelty", {}), line("response_item", {"type": [], "role": {}})]
    audit = analyzed(jsonl([*records[:4], *odd]) + json.dumps(records[1])[:40] + jsonl(records[4:]))
    assert audit.trajectories.select("n_steps", "n_findings").row(0) == (5, 1)
    assert "not a rollout record" in problems(audit)


def test_real_samples_agree_with_their_table(shared):
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith("codex/")]
    assert rows
    for row in rows:
        audit = ca.analyze(shared / "samples" / row["file"])
        expected = ("codex", int(row["tool_calls"]), int(row["unflagged_tool_errors"]))
        assert audit.trajectories.select("format", "n_tool_calls", "n_tool_errors").rows() == [expected], row["file"]
        assert not problems(audit)


def test_a_fork_that_is_met_first_does_not_take_over_its_originals_history(tmp_path):
    original = rollout(FALSE_CLAIM, "z")
    fork = [meta("b", forked_from_id="z"), *original, *lines(items([user("Thanks."), agent("Bye.")]))]
    assert column(analyzed_home(tmp_path, b=fork, z=original), "n_findings") == {"z": 1, "b": 0}


def test_a_value_that_may_come_from_a_lost_prompt_is_not_called_unsourced(tmp_path):
    context = lines([said("developer", "Work in the sandbox.")])
    audit = analyzed_home(tmp_path, a=[meta("a"), *context, *lines(items(FALSE_CLAIM[1:2]))])
    assert audit.trajectories["is_anomaly"].to_list() == [False]
