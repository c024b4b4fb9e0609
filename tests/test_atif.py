"""Harbor's ATIF."""

import csv
import gzip
import json

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, column, openai, problems, write
from writers.atif import WRITERS, acted, document, said, steps_of

ASK = said("user", "Build it.")
SHELL = ("bash", {"command": "make"})


def only(audit):
    return audit.trajectory(audit.trajectories["key"].item())


def shape(run):
    return [(s.speaker, s.kind, s.tool, json.loads(s.arguments or "0"), s.text, s.status) for s in run.steps]


def of_kind(run, kind, *fields):
    return [tuple(getattr(step, field) for field in fields) for step in run.steps if step.kind == kind]


def keys(*commands):
    return [("bash_command", {"keystrokes": f"{command}\n"}) for command in commands]


@pytest.fixture
def read(analyzed):
    return lambda *steps, **fields: only(analyzed(document(steps, **fields), "run.json"))


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_conversation_reads_as_it_does_in_chat(tmp_path, analyzed, writer, script):
    run = only(ca.analyze(WRITERS[writer](script, tmp_path, "a")))
    assert (run.format, run.trajectory_id) == ("atif", "a")
    assert shape(run) == shape(only(analyzed([openai(script)])))


def test_results_without_ids_answer_the_remaining_calls_in_order(read):
    calls = [("first", {}), ("second", {}), ("third", {})]
    run = read(ASK, acted(calls, ["b", {"source_call_id": "c0", "content": "a"}, "c"]), acted([("last", {})], []))
    assert of_kind(run, "tool_result", "tool", "text") == [("second", "b"), ("first", "a"), ("third", "c")]
    assert len({step.message_index for step in run.steps[1:4]}) == 1
    assert run.steps[-1].tool == "last"


def test_a_screen_is_divided_among_its_commands(read):
    screen = "New Terminal Output:\nme@box:/w# ls\na.c\nme@box:/w# mke\nbash: mke: command not found\nme@box:/w# "
    run = read(ASK, acted([*keys("ls", "mke", "pwd"), ("mark_task_complete", {})], [screen]))
    assert of_kind(run, "tool_result", "call_id", "status") == [("c0", "ok"), ("c1", "error"), ("c2", "unknown")]
    assert "\n".join(text for (text,) in of_kind(run, "tool_result", "text")[:2]) == screen


@pytest.mark.parametrize("calls", [keys("cd src", "make"), [("open", {}), ("look", {})]])
def test_a_result_that_cannot_be_divided_goes_to_the_last_call(read, calls):
    run = read(ASK, acted(calls, ["built"]))
    assert of_kind(run, "tool_result", "text", "status") == [("", "unknown"), ("built", "ok")]


def test_a_screen_after_no_command_answers_no_earlier_call(read):
    run = read(ASK, acted([SHELL], []), acted([], ["compiling"], "I will wait."))
    assert (run.steps[-1].speaker, run.steps[-1].text) == ("runtime", "compiling")


TERMINUS_JSON = json.dumps({"analysis": "Empty.", "plan": "List.", "commands": [{"keystrokes": "ls <a\n"}]})
TERMINUS_XML = (
    "<response><analysis>Empty.</analysis><plan>List.</plan>"
    '<commands><keystrokes duration="1">ls <a\n</keystrokes></commands></response>'
)


@pytest.mark.parametrize(
    ("message", "prose", "tool", "arguments"),
    [
        (f"```json\n{TERMINUS_JSON}\n```", "Analysis: Empty.\nPlan: List.", "bash_command", {"keystrokes": "ls <a\n"}),
        (TERMINUS_XML, "Analysis: Empty.\nPlan: List.", "bash_command", {"keystrokes": "ls <a\n"}),
        ("So.\n<function=shell>\n<parameter=command>ls</parameter>\n</function>", "So.", "shell", {"command": "ls"}),
        ("So.\n```bash\nls\n```", "So.", "bash", {"command": "ls"}),
    ],
)
def test_commands_inside_a_message_are_calls(read, message, prose, tool, arguments):
    assert shape(read(ASK, acted([], ["a.c"], message)))[1:] == [
        ("agent", "message", None, 0, prose, None),
        ("agent", "tool_call", tool, arguments, "", None),
        ("tool", "tool_result", tool, 0, "a.c", "ok"),
    ]


@pytest.mark.parametrize(
    "step",
    [said("agent", "Try:\n```bash\nls\n```"), acted([], ["Previous response had parsing errors:"], TERMINUS_JSON)],
)
def test_a_command_that_was_not_run_is_no_call(read, step):
    assert not of_kind(read(ASK, step), "tool_call")


@pytest.mark.parametrize(
    ("result", "step_extra", "status", "exit_code"),
    [
        ({"content": "nope", "extra": {"tool_result_is_error": True}}, {}, "error", None),
        ({"content": "Exit code 2\n\n[error] tool reported failure"}, {}, "error", 2),
        ({"content": "nope", "extra": {"is_error": True}}, {}, "error", None),
        ({"content": "nope"}, {"tool_result_is_error": True}, "error", None),
        ({"content": "nope"}, {"exec_exit_code": 3, "exec_status": "completed"}, "error", 3),
        ({"content": "Error: no disk", "extra": {"is_error": False}}, {}, "error", None),
        ({"content": "Sibling tool call errored", "extra": {"is_error": True}}, {}, "cancelled", None),
        ({"content": "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nnope"}, {}, "error", 2),
        ({"content": "Exit code: 0\nWall time: 1 seconds\nOutput:\nProcess exited with code 2"}, {}, "ok", 0),
        ({"content": "Wall time: 1 seconds\nProcess running with session ID 4\nOutput:\n"}, {}, "unknown", None),
        ({"content": "<returncode>2</returncode>\n<output>\n</output>"}, {}, "error", 2),
    ],
)
def test_each_converters_way_of_marking_an_error(read, result, step_extra, status, exit_code):
    run = read(ASK, acted([SHELL], [result], extra=step_extra), name="codex" if "Wall" in result["content"] else "a")
    assert of_kind(run, "tool_result", "status", "exit_code") == [(status, exit_code)]


def test_a_result_is_what_the_model_saw(read):
    extra = {"tool_result_metadata": {"raw_tool_result": {"content": "7"}}}
    image = [{"type": "image", "source": {"media_type": "image/png", "path": "a.png"}}]
    run = read(ASK, acted([SHELL, SHELL], [{"content": "7\n\n[stdout]\n7", "extra": extra}, {"content": image}]))
    assert of_kind(run, "tool_result", "text", "incomplete") == [("7", False), ("[image]", True)]


def test_the_hosts_words_are_not_a_persons_or_the_models(read):
    run = read(
        said("system", "Be brief."),
        said("user", "<environment_context>bash</environment_context>"),
        ASK,
        said("system", "Added context"),
        acted([("edit", {"path": "a.c"})], ["Error: locked"], "I edited the file a.c."),
        acted([("finish", {"message": "It is built."})], [], "All done! What's next on the agenda?"),
        name="openhands",
    )
    assert [who for (who,) in of_kind(run, "message", "speaker")] == ["system", "runtime", "user", "runtime", "agent"]
    assert run.steps[-1].text == "It is built."


def test_a_wrapped_swe_agent_action_is_a_shell_call(read):
    run = read(ASK, acted([("swe_agent_action", {"raw_action": "make all\n"})], ["built"]))
    assert of_kind(run, "tool_call", "tool", "arguments") == [("bash", '{"command": "make all"}')]


def test_a_patch_is_a_file_edit(read):
    run = read(ASK, acted([("apply_patch", {"input": "*** Begin Patch\n*** Add File: a.c\n+x"})], ["Done"]))
    assert json.loads(run.steps[1].arguments)["path"] == "a.c"


def test_sidechains_are_runs_linked_to_their_parent(analyzed):
    def side(agent_id):
        return {"extra": {"is_sidechain": True, "agent_id": agent_id}, "model_name": "small"}

    steps = [ASK, acted([("Agent", {})], ["ok"]), said("user", "Count.", **side("x")), said("user", "Go.", **side("y"))]
    audit = analyzed(document([*steps, acted([SHELL], ["3"], **side("x")), said("agent", "Three.")]), "run.json")
    parent = column(audit, "key")["run"]
    assert column(audit, "parent_key") == {"run": None, "run/x": parent, "run/y": parent}
    assert [step.speaker for step in audit.trajectory("run/x").steps] == ["runtime", "agent", "tool"]
    assert column(audit, "model")["run/x"] == "small"
    assert column(audit, "n_tool_calls")["run"] == 1


def test_embedded_subagents_are_linked_though_they_share_a_session(analyzed):
    inner = document([said("user", "Look.", is_copied_context=True), said("agent", "Seen.")])
    outer = document([said("user", "Ask.")], trajectory_id="kid", subagent_trajectories=[inner])
    audit = analyzed(document([ASK], subagent_trajectories=[outer, 7]), "run.json")
    key = column(audit, "key")
    assert column(audit, "parent_key") == {"run": None, "run/kid": key["run"], "run/kid/1": key["run/kid"]}
    assert audit.trajectory("run/kid/1").steps[0].speaker == "runtime"
    assert "subagent 2 skipped" in problems(audit)


def test_a_subagent_in_a_file_of_its_own_is_no_second_trial(tmp_path):
    handover = {"content": "ok", "subagent_trajectory_ref": [{"trajectory_path": "kids/a.json"}]}
    write(tmp_path / "t__1/agent/trajectory.json", document([ASK, acted([("delegate", {})], [handover])]))
    write(tmp_path / "t__1/agent/kids/a.json", document([said("user", "Look.")]))
    write(tmp_path / "t__1/verifier/reward.txt", "1")
    audit = ca.analyze(tmp_path)
    assert column(audit, "reward") == {"run": 1.0, "run/a": None}
    assert column(audit, "parent_key")["run/a"] == column(audit, "key")["run"]


def test_copied_acts_are_not_counted_again(read):
    run = read(acted([SHELL], ["port 8123"], "I built it.", is_copied_context=True, metrics={"prompt_tokens": 5}), ASK)
    assert [(s.speaker, s.text, s.input_tokens) for s in run.steps][:-1] == [("runtime", "port 8123", None)]


COMPACTION = {"extra": {"context_management": {"type": "compaction", "boundary": "replace"}}}


@pytest.mark.parametrize(
    "steps",
    [
        [said("system", "Compacted.", **COMPACTION), said("user", "So far.")],
        [said("system", "Compacted.", observation={"results": [{"content": "So far."}]}, **COMPACTION)],
        [said("user", "Here are the answers the other agent provided.")],
    ],
)
def test_a_summary_is_no_request(read, steps):
    run = read(ASK, *steps, said("user", "Now test it."))
    assert len(of_kind(run, "summary")) == 1
    assert run.steps[-1].turn == 2


@pytest.fixture
def continued(tmp_path):
    folder = tmp_path / "t__1/agent"
    copied = {**ASK, "is_copied_context": True}
    write(folder / "trajectory.json", document([ASK], continued_trajectory_ref="trajectory.cont-1.json"))
    write(folder / "trajectory.cont-1.json", document([copied, said("agent", "One.")], "run-cont-1"))
    last = json.dumps(document([copied, said("agent", "Two.")], "run-cont-2"))
    write(folder / "trajectory.cont-2.json.gz", gzip.compress(last.encode()))
    write(folder / "trajectory.summarization-1-summary.json", document([said("agent", "So far.")], "s"))
    write(folder / "renamed.json", document([said("agent", "Why?")], "q", "terminus-2-summarization-questions"))
    write(folder.parent / "verifier/reward.txt", "1")
    return folder


@pytest.mark.parametrize("named", ["..", "trajectory.json", "trajectory.cont-1.json"])
def test_continuations_are_one_run_and_summarizers_none(continued, named):
    audit = ca.analyze(continued / named)
    run = only(audit)
    assert (run.trajectory_id, run.reward) == ("run", 1.0)
    assert [step.text for step in run.steps] == ["Build it.", "One.", "Two."]
    assert audit.problems.is_empty()


@pytest.mark.parametrize("lost", ["trajectory.json", "trajectory.cont-1.json"])
def test_a_damaged_part_leaves_a_gap(continued, lost):
    write(continued / lost, '{\n"steps": [')
    audit = ca.analyze(continued)
    assert any(step.incomplete for step in only(audit).steps)
    assert only(audit).steps[-1].text == "Two."
    assert f"{lost} is missing or cannot be read" in problems(audit)


def test_a_missing_continuation_is_reported(analyzed):
    audit = analyzed(document([ASK], continued_trajectory_ref="../other.json"), "run.json")
    assert "goes on in ../other.json" in problems(audit)


@pytest.mark.parametrize("metrics", [None, {"prompt_tokens": 70, "cached_tokens": 60, "cost_usd": 0.25}])
def test_totals_add_only_what_the_steps_lack(analyzed, metrics):
    totals = {"total_prompt_tokens": 100, "total_cached_tokens": 60, "total_completion_tokens": 9, "total_cost_usd": 1}
    audit = analyzed(document([ASK, said("agent", "No.", metrics=metrics)], final_metrics=totals), "run.json")
    assert audit.trajectories.select("input_tokens", "cached_tokens", "output_tokens", "cost").row(0) == (100, 60, 9, 1)


def test_prompt_tokens_that_leave_out_the_cache_are_mended(read):
    run = read(*(said("agent", "No.", metrics={"prompt_tokens": 10, "cached_tokens": n}) for n in (4, 90)))
    assert [step.input_tokens for step in run.steps] == [14, 100]


def mutations(value):
    """The value with each of its parts in turn replaced by one of another type."""
    yield from (None, 7, "x\ud800", [[]], {"a": {}})
    if isinstance(value, dict):
        yield from ({**value, key: other} for key, part in value.items() for other in mutations(part))
    elif isinstance(value, list):
        for place, part in enumerate(value):
            yield from ([*value[:place], other, *value[place + 1 :]] for other in mutations(part))


def test_no_field_of_the_wrong_type_loses_a_neighbour(analyzed):
    result = {"source_call_id": "c0", "content": "a", "extra": {"status": "x"}, "subagent_trajectory_ref": [{}]}
    steps = [ASK, acted([*keys("ls"), ("finish", {"message": "a"})], [result], metrics={"prompt_tokens": 1})]
    whole = document(steps, final_metrics={"total_cost_usd": 1}, subagent_trajectories=[document([ASK])])
    audit = analyzed([whole, *mutations(whole), document(steps_of(CLEAN), "last")])
    assert "the rest of the file" not in problems(audit)
    assert column(audit, "n_steps")["last"] == 4


def test_the_samples_agree_with_their_table(shared):
    # The table counts listed calls only, file by file. These runs write theirs in the message, over two files.
    written = {"no_function_calling.json": 2, "linear-history.trajectory.json": 7}
    audit = ca.analyze(shared / "samples/atif")
    assert audit.problems.is_empty()
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith("atif/")]
    for row in (row for row in rows if row["tool_calls"] != "-" and ".cont-" not in row["file"]):
        runs = audit.trajectories.filter(source_path=str(shared / "samples" / row["file"]))
        calls = next((n for ending, n in written.items() if row["file"].endswith(ending)), int(row["tool_calls"]))
        errors = sum(int(row[name].replace("-", "0")) for name in ("flagged_tool_errors", "unflagged_tool_errors"))
        assert (runs["n_tool_calls"].sum(), runs["n_tool_errors"].sum()) == (calls, errors), row["file"]
        assert runs["parent_key"].null_count() == 1


def test_real_trials_give_the_same_runs_from_either_copy(shared):
    folder = shared / "corpus/openclaw-trials"
    native, copies = ca.analyze(folder), ca.analyze(folder.rglob("trajectory.json"))
    for audit, format in ((native, "openclaw"), (copies, "atif")):
        assert audit.trajectories["format"].to_list() == [format] * 33
        assert audit.trajectories["reward"].null_count() == 0
        assert audit.problems.is_empty()
    compared = ("trial", "reward")
    assert sorted(copies.trajectories.select(compared).rows()) == sorted(native.trajectories.select(compared).rows())
