"""SWE-agent, mini-swe-agent and SWE-bench's reports."""

import json

import pytest

import claw_analytics as ca
from test_atif import mutations, of_kind, only, shape
from traces import CLEAN, FALSE_CLAIM, call, column, openai, problems, write
from writers.atif import document, said
from writers.swe_agent import WRITERS, mini, step, traj


@pytest.fixture
def read(analyzed):
    return lambda content, name="lib__lib-1.traj.json": only(analyzed(content, name))


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_conversation_reads_as_it_does_in_chat(tmp_path, analyzed, writer, script):
    run = only(ca.analyze(WRITERS[writer](script, tmp_path, "lib__lib-1.2")))
    assert (run.format, run.trajectory_id, run.task_id, run.passed) == (writer, "lib__lib-1.2", "lib__lib-1.2", None)
    assert shape(run) == shape(only(analyzed([openai(script)])))


@pytest.mark.parametrize(
    ("action", "tool", "arguments", "effect"),
    [
        ("python a.py\n", "bash", {"command": "python a.py"}, None),
        ('open "a b.py" 7', "open", {"path": "a b.py", "line_number": "7"}, "read"),
        ("edit 1:2\nx = 1\nend_of_edit", "edit", {"path": "/a.py", "lines": "1:2", "new_str": "x = 1\n"}, "write"),
        ("edit 'a b' 'c'", "edit", {"path": "/a.py", "old_str": "a b", "new_str": "c"}, "write"),
        ("search_dir 'unclosed", "search_dir", {"input": "'unclosed"}, "read"),
        (
            "str_replace_editor view /b.py --view_range 1 9",
            "str_replace_editor",
            {"command": "view", "path": "/b.py", "view_range": "1 9"},
            "read",
        ),
    ],
)
@pytest.mark.parametrize("state", [{"open_file": "/a.py"}, '{"open_file": "/a.py"}\n'])
def test_an_action_is_a_tool_or_a_shell_command(analyzed, action, tool, arguments, effect, state):
    audit = analyzed(traj([step(action, state=state)]), "a.traj")
    assert shape(only(audit))[1][2:4] == (tool, arguments)
    assert effect in (None, audit.steps.lazy().collect()["effect"][1])


def test_failures_are_known_by_their_wording(read):
    steps = [
        step("edit 1:1\n(\nend_of_edit", "Your proposed edit has introduced new syntax error(s).\n\nE999"),
        step("python a.py", "starting\nTraceback (most recent call last):\n  line 1\nKeyError: 'a'\n"),
        step("mke", "\x1b[31m/bin/bash: line 3: mke: command not found\x1b[0m\n"),
        step("open a.log", "[File: a.log]\n1:start\n2:cat: b: No such file or directory"),
        step("true"),
        step("sleep 9", None),
    ]
    assert of_kind(read(traj(steps)), "tool_result", "status") == [("error",)] * 3 + [("ok",), ("empty",)]


def test_a_demonstration_and_the_hosts_last_words_are_not_the_models(read):
    demo = [{"role": role, "content": "Demo.", "is_demo": True} for role in ("user", "assistant")]
    history = [{"role": "system", "content": "Work."}, *demo, {"role": "user", "content": "Fix."}]
    run = read(traj([step("exit_cost", thought="Exit due to cost limit")], history))
    assert [s.speaker for s in run.steps] == ["system", "user", "runtime"]


def test_swe_agents_model_and_usage(read):
    stats = {"tokens_sent": 90, "tokens_received": 9, "instance_cost": 0.5, "total_cost": 40}
    config = json.dumps({"agent": {"model": {"name": "big", "api_key": "hush"}}})
    run = read(traj([step("ls")], info={"model_stats": stats}, replay_config=config))
    assert (run.model, run.steps[-1].input_tokens, run.steps[-1].output_tokens, run.steps[-1].cost) == (
        "big",
        90,
        9,
        0.5,
    )


def message(role, content, **extra):
    return {"role": role, "content": content, **({"extra": extra} if extra else {})}


def output(code, text=""):
    return f"<returncode>{code}</returncode>\n<output>\n{text}</output>"


TASK = message("user", "Fix it. Answer like this:\n```bash\nls\n```")


@pytest.mark.parametrize("tag", ["bash", "mswea_bash_command"])
@pytest.mark.parametrize("layout", [list, lambda messages: mini(messages, "1")])
def test_fenced_commands_are_calls_and_their_output_is_no_request(read, tag, layout):
    def reply(*commands):
        return message("assistant", "Next." + "".join(f"\n```{tag}\n{command}\n```" for command in commands))

    exchanges = [
        (reply("make"), output(2, "stop")),
        (reply("grep a b"), output(1)),
        (reply("ls", "pwd"), "Give one action."),
        (reply("sleep 99"), "The last command <command>sleep 99</command> timed out and has been killed."),
        (reply("rm a"), "Command not executed. The user rejected your command."),
        (reply("echo DONE && git diff"), "diff --git a/a b/a"),
    ]
    run = read(layout([TASK, *(each for asked, text in exchanges for each in (asked, message("user", text)))]))
    assert (run.format, run.steps[-1].turn) == ("mini-swe-agent", 1)
    assert shape(run)[1:3] == [
        ("agent", "message", None, 0, "Next.", None),
        ("agent", "tool_call", "bash", {"command": "make"}, "", None),
    ]
    assert [status for (status,) in of_kind(run, "tool_result", "status")] == "error empty error denied ok".split()


def test_version_2_states_its_actions_codes_and_costs(read):
    calls = [call(name, "bash", '{"command": "make"}') for name in "ab"]
    response = {"model": "big", "usage": {"prompt_tokens": 9}}
    unrun = {"returncode": -1, "exception_info": "action was not executed"}
    messages = [
        TASK,
        {**message("assistant", None, response=response, cost=0.5, timestamp=1.8e9), "tool_calls": calls},
        {**message("tool", "in a template of my own", returncode=3), "tool_call_id": "a"},
        {**message("tool", output(-1), **unrun), "tool_call_id": "b"},
        message("user", "No tool call found.", interrupt_type="FormatError"),
        message("user", "The user added a new task: test it", interrupt_type="UserNewTask"),
        message("assistant", "<cmd>finish</cmd>", actions=[{"command": "finish"}]),
        message("user", output(-1), **unrun),
        message("exit", "diff --git a/a b/a", exit_status="Submitted"),
    ]
    run = read(mini(messages, instance_id="lib__lib-7", info={"model_stats": {"instance_cost": 0.5}}))
    assert of_kind(run, "tool_result", "status", "exit_code") == [("error", 3), ("cancelled", None), ("ok", None)]
    assert [who for (who,) in of_kind(run, "message", "speaker")] == ["user", "runtime", "user", "agent"]
    assert (run.task_id, run.model, run.started_at.year) == ("lib__lib-7", "big", 2027)
    assert [(step.input_tokens, step.cost) for step in run.steps if step.cost] == [(9, 0.5)]


def test_version_2_with_the_responses_api(read):
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Build."}]}
    messages = [
        TASK,
        {"object": "response", "output": [said], "extra": {"actions": [{"command": "make", "tool_call_id": "a"}]}},
        {"type": "function_call_output", "call_id": "a", "output": output(2)},
        message("exit", "LimitsExceeded", exit_status="LimitsExceeded"),
    ]
    assert [(s.speaker, s.tool, s.status) for s in read(mini(messages)).steps[1:]] == [
        ("agent", None, None),
        ("agent", "bash", None),
        ("tool", "bash", "error"),
        ("runtime", None, None),
    ]


@pytest.mark.parametrize("layout", [list, lambda messages: {"id": "a", "source": "swe", "messages": messages}])
def test_runs_converted_to_chat_stay_chat(read, layout):
    asked = {"role": "assistant", "content": "```bash\nls\n```", "tool_calls": [call("a", "bash")]}
    assert read(layout([TASK, asked, {**message("tool", output(0)), "tool_call_id": "a"}])).format == "openai-chat"


REPLY = {**message("assistant", "```bash\nls\n```", actions=[{"command": "ls"}], cost=1), "tool_calls": []}
HISTORY = [TASK, {"role": "assistant", "action": "go", "tool_calls": [call("a", "go")]}]


@pytest.mark.parametrize(
    "whole",
    [
        traj([step("go", "a", state={"open_file": "a"})], HISTORY, info={"model_stats": {"tokens_sent": 1}}),
        mini([TASK, REPLY, message("user", output(0), returncode=0), message("exit", "", exit_status="Submitted")]),
    ],
)
def test_no_field_of_the_wrong_type_loses_a_neighbour(analyzed, whole):
    audit = analyzed([whole, *mutations(whole), {**whole, "instance_id": "last"}])
    assert "the rest of the file" not in problems(audit)
    assert "last" in column(audit, "key")


RUN_REPORT = {
    "total_instances": 6,
    "resolved_ids": ["won"],
    "unresolved_ids": ["lost", "no-docker"],
    "empty_patch_ids": ["empty"],
    "error_ids": ["crashed"],
    "infra_failure_ids": ["no-docker"],
    "incomplete_ids": ["never-run"],
    "schema_version": 2,
}
VERDICTS = {"won": True, "lost": False, "empty": False, "crashed": None, "no-docker": None}


def instance_report(name, **fields):
    return {name: {"patch_is_None": False, "patch_exists": True, "resolved": name == "won", **fields}}


@pytest.fixture
def job(tmp_path):
    predictions = {name: {"instance_id": name, "model_patch": "", "model_name_or_path": "big"} for name in VERDICTS}
    for name in VERDICTS:
        write(tmp_path / f"job/{name}/{name}.traj", traj([step("ls")]))
        write(tmp_path / f"job/{name}/{name}.pred", predictions[name])
        write(tmp_path / f"job/{name}/{name}.info.log", "started")
    write(tmp_path / "job/preds.json", predictions)
    write(tmp_path / "job/all_preds.jsonl", predictions.values())
    write(tmp_path / "job/run_batch_exit_statuses.yaml", "submitted: []")
    return tmp_path / "job"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_run_report_gives_outcomes_and_errors_stay_unknown(job, encoding):
    audit = ca.analyze(job, outcomes=write(job / "big.1.json", json.dumps(RUN_REPORT).encode(encoding)))
    assert column(audit, "passed") == VERDICTS
    assert audit.problems.is_empty()


@pytest.mark.parametrize("format", [None, "swe-agent"])
def test_a_report_among_the_inputs_is_named_once(job, format):
    write(job / "big.1.json", RUN_REPORT)
    for name in VERDICTS:
        write(job / f"logs/{name}/report.json", instance_report(name))
        write(job / f"logs/{name}/run_instance.log", "started")
    audit = ca.analyze(job, format=format)
    assert ["with --outcomes" in message for message in audit.problems["message"]] == [True, True]
    assert audit.trajectories["passed"].to_list() == [None] * 5


def test_reports_of_instances_singly_or_as_a_folder(job):
    for name in ("won", "lost", "empty", "no-docker"):
        write(job / f"logs/{name}/report.json", instance_report(name, infra_failure=name == "no-docker"))
    write(job / "logs/crashed/report.json", "")
    assert column(ca.analyze(job, outcomes=job / "logs/won/report.json"), "passed")["won"] is True
    audit = ca.analyze(job, outcomes=job / "logs")
    assert column(audit, "passed") == VERDICTS
    assert "it is empty" in audit.problems["message"].item()


def test_an_instance_listed_both_ways_is_unknown(job):
    report = write(job / "r.json", {"resolved_ids": ["won"], "unresolved_ids": ["won"]})
    audit = ca.analyze(job, outcomes=report)
    assert column(audit, "passed")["won"] is None
    assert "disagree" in problems(audit)


def test_a_table_may_name_instances(job):
    outcomes = write(job / "r.csv", "instance_id,resolved\nwon,true\n")
    assert column(ca.analyze(job, outcomes=outcomes), "passed")["won"] is True


def test_an_instance_names_the_run_and_not_its_subagents(tmp_path):
    steps = [said("user", "Fix.")]
    write(tmp_path / "won__1/agent/trajectory.json", document(steps, subagent_trajectories=[document(steps)]))
    audit = ca.analyze(tmp_path, outcomes=write(tmp_path / "r.json", instance_report("won")))
    assert column(audit, "passed") == {"run": True, "run/1": None}


def test_a_harbor_trial_of_swe_agent_is_one_run_with_the_trials_task(tmp_path):
    for name in ("swe-agent.trajectory.json", "swe-agent-output/4f2a/4f2a.traj"):
        write(tmp_path / "mail__1/agent" / name, traj([step("ls")]))
    write(tmp_path / "mail__1/agent/trajectory.json", document([said("user", "Fix.")]))
    assert ca.analyze(tmp_path).trajectories.select("format", "task_id").rows() == [("swe-agent", "mail")]


def test_the_samples_agree_with_their_table(shared):
    audit = ca.analyze(shared / "samples/swe-agent")
    assert audit.problems.is_empty()
    # The table gives no errors, as neither format flags them: these are refused edits, tracebacks and exit codes.
    assert audit.trajectories.select("task_id", "n_tool_calls", "n_tool_errors").sort("task_id").rows() == [
        ("marshmallow-1867-function-calling", 11, 1),
        ("mini-github-issue", 10, 2),
        ("pydicom-1458", 12, 4),
    ]
