import csv
import json

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, jsonl, openai, problems, tool, user, write
from writers.claude_code import WRITERS, entries, session

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"


def said(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def reply(id, block, **message):
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    return {"type": "assistant", "message": {"id": id, "role": "assistant", "content": [block], **message}}


def use(id, name="Bash", **arguments):
    return {"type": "tool_use", "id": id, "name": name, "input": arguments}


def result(id, text, flagged=False, **outcome):
    block = {"type": "tool_result", "tool_use_id": id, "content": text, "is_error": flagged}
    return said([block], toolUseResult=outcome)


def attached(**attachment):
    return {"type": "attachment", "attachment": attachment}


def steps(audit, *columns):
    return audit.steps.select(columns).rows()


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
def test_a_conversation_reads_as_it_does_in_chat(script, tmp_path, analyzed):
    ours, chat = ca.analyze(WRITERS["claude-code"](script, tmp_path, "one")), analyzed([openai(script)])
    columns = ("speaker", "kind", "tool", "arguments", "text", "status")
    assert steps(ours, *columns) == steps(chat, *columns)
    assert ours.findings["check_name"].to_list() == chat.findings["check_name"].to_list()
    assert column(ours, "format") == {"one": "claude-code"}


def test_a_reply_is_merged_across_results_and_charged_once(analyzed):
    def line(block, output):
        usage = {"input_tokens": 5, "cache_read_input_tokens": 90, "output_tokens": output}
        return reply("m1", block, usage=usage, model="big")

    first, second = use("a", command="ls"), use("b", command="pwd")
    lines = [line("Looking.", 1), line(first, 40), result("a", "x.py"), line(first, 40), line(second, 7)]
    audit = analyzed(session([said("Look."), *lines, result("b", "/srv")]))
    assert steps(audit, "message_index", "call_id") == [(0, None), (1, None), (1, "a"), (1, "b"), (2, "a"), (3, "b")]
    totals = audit.trajectories.select("model", "input_tokens", "cached_tokens", "output_tokens")
    assert totals.row(0) == ("big", 95, 90, 40)


def test_a_proxy_that_reuses_ids_loses_nothing(tmp_path):
    turn = [said("List it."), reply("1", use("1", command="ls")), result("1", "x.py")]
    for name in ("one", "two"):
        write(tmp_path / f"{name}.jsonl", session(turn * 2, name))
    assert column(ca.analyze(tmp_path), "n_tool_calls") == {"one": 2, "two": 2}


def test_file_order_counts_whatever_the_parents_say(analyzed):
    records = session(entries(FALSE_CLAIM), parentUuid="never-written")
    bookkeeping = [{"type": "summary", "summary": "A title", "leafUuid": str(n)} for n in range(40)]
    audit = analyzed([*bookkeeping, *records, *records, {"type": "new-kind", "uuid": "z"}])
    assert audit.trajectories.select("n_steps", "n_findings").rows() == [(4, 1)]
    assert not problems(audit)


@pytest.mark.parametrize(
    ("text", "flagged", "outcome", "status"),
    [
        ("Exit code 2\ngrep: notes: No such file or directory", True, {}, "error"),
        ("Exit code 1", True, {}, "empty"),
        ("<tool_use_error>Read the file first.</tool_use_error>", True, {}, "error"),
        ("The user doesn't want to proceed with this.", True, {}, "denied"),
        ("Permission to use Bash with command grep has been denied.", True, {}, "denied"),
        ("PreToolUse:Bash hook error: not here", True, {}, "denied"),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", True, {}, "cancelled"),
        ("Cancelled: parallel tool call Bash(make) errored", True, {}, "cancelled"),
        ("Exit code 137\n[Request interrupted by user for tool use]", True, {}, "cancelled"),
        ("half", False, {"stdout": "half", "interrupted": True}, "cancelled"),
        ("Started.", False, {"stdout": "", "backgroundTaskId": "b1"}, "unknown"),
        ("Launched.", False, {"status": "async_launched"}, "unknown"),
        ("Error: a line of the log", False, {"stdout": "Error: a line of the log"}, "ok"),
    ],
)
def test_statuses(analyzed, text, flagged, outcome, status):
    call = reply("m", use("a", command="grep Error notes"))
    assert steps(analyzed(session([said("Go."), call, result("a", text, flagged, **outcome)])), "status")[2] == (
        status,
    )


def test_the_reason_for_a_refusal_is_the_persons(analyzed):
    text = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nKeep the cache."
    audit = analyzed(session([said("Tidy."), reply("m", use("a", command="rm -r cache")), result("a", text, True)]))
    assert steps(audit, "speaker", "text")[-1] == ("user", "Keep the cache.")


@pytest.mark.parametrize(
    ("entry", "speakers"),
    [
        (said("Skill text", isMeta=True), ["runtime"]),
        (said("<command-name>/model</command-name>"), ["runtime"]),
        (said("<local-command-stdout>Set</local-command-stdout>"), ["runtime"]),
        (said("<task-notification>done</task-notification>"), ["runtime"]),
        (said("[Request interrupted by user]"), ["runtime"]),
        (said("<system-reminder>Be brief.</system-reminder>"), ["runtime"]),
        (said("<system-reminder>Be brief.</system-reminder>\nAnd the logs?"), ["runtime", "user"]),
        (said("<div> is not closed"), ["user"]),
        (attached(type="queued_command", prompt="Also the logs."), ["user"]),
        (attached(type="queued_command", prompt=[{"type": "text", "text": "Also the logs."}]), ["user"]),
        (attached(type="queued_command", prompt="Job 7 ended", commandMode="task-notification"), ["runtime"]),
        (attached(type="file", filename="a.txt", content={"type": "text", "file": {"content": "hi"}}), ["runtime"]),
        (attached(type="skill_listing", content="many"), []),
        ({"type": "queue-operation", "operation": "enqueue", "content": "Also the logs."}, []),
        (reply("x", "No response requested.", model="<synthetic>"), []),
        ({**reply("x", "API Error: 529"), "isApiErrorMessage": True}, []),
    ],
)
def test_who_speaks(analyzed, entry, speakers):
    assert analyzed(session([said("Hello."), reply("m", "Hello."), entry])).steps["speaker"].to_list()[2:] == speakers


def test_compaction_keeps_what_came_before(analyzed):
    before = session(entries(CLEAN[:2]))
    boundary = {"type": "system", "subtype": "compact_boundary", "parentUuid": None}
    after = [boundary, said("So far: an email.", isCompactSummary=True), *entries(CLEAN[2:])]
    audit = analyzed(before + session(after, start=len(before)))
    assert steps(audit, "speaker", "kind")[3] == ("runtime", "summary")
    assert audit.trajectories.select("n_turns", "n_findings").rows() == [(1, 0)]


def test_gaps_are_marked(analyzed):
    saved = result("b", "<persisted-output>\nToo large. Saved to tool-results/b.txt\n</persisted-output>")
    lines = [result("lost", "ok"), reply("m", use("b", command="cat big")), saved]
    assert steps(analyzed(session(lines)), "incomplete") == [(True,), (False,), (True,)]


def delegation(agent_id):
    call = use(agent_id, "Agent", subagent_type="Explore", prompt="Find the ticket.")
    return [said("Find the ticket."), reply("m", call), result(agent_id, "Found it.", agentId=agent_id)]


SEARCH = [user("Find the ticket."), tool("Grep", {"pattern": "ticket"}, "TCK-48213"), agent("Found it.")]


@pytest.mark.parametrize(
    "place", ["agent-a1.jsonl", "main/subagents/agent-a1.jsonl", "main/subagents/flows/7/agent-a1.jsonl", None]
)
def test_a_subagent_is_linked_wherever_it_lies(tmp_path, place):
    parent = session([*delegation("a1"), reply("n", "The ticket is TCK-48213.")])
    child = session(entries(SEARCH), agentId="a1")
    write(tmp_path / "main.jsonl", parent if place else [*parent[:2], *child, *parent[2:]])
    if place:
        write(tmp_path / place, child)
    audit = ca.analyze(tmp_path)
    assert column(audit, "parent_key") == {"main": None, "main/agent-a1": column(audit, "key")["main"]}
    assert column(audit, "n_turns") == {"main": 1, "main/agent-a1": 0}
    assert audit.findings.is_empty()


def test_unnamed_sidechains_are_told_apart_by_their_chains(analyzed):
    chains = [session(entries(SEARCH), name, sessionId="main", isSidechain=True) for name in "ab"]
    audit = analyzed([*session(delegation("x")), *(record for pair in zip(*chains, strict=True) for record in pair)])
    assert audit.trajectories.select("parent_id", "n_steps").rows() == [(None, 3), ("main", 4), ("main", 4)]


def test_a_subagents_subagent_and_the_hosts_own_chores(analyzed):
    lines = {"a2": entries(SEARCH), "a1": delegation("a2"), "acompact-9": entries(SEARCH), "w": [said("Warmup")]}
    children = [record for name, each in lines.items() for record in session(each, agentId=name)]
    audit = analyzed([*session(delegation("a1")), *children])
    assert column(audit, "parent_id") == {"main": None, "main/agent-a1": "main", "main/agent-a2": "main/agent-a1"}


def test_history_that_a_subagent_inherits_stays_with_the_parent(tmp_path):
    parent = session(entries(FALSE_CLAIM))
    inherited = [{**record, "isSidechain": True, "agentId": "a1"} for record in parent]
    write(tmp_path / "main.jsonl", parent)
    write(tmp_path / "main/subagents/agent-a1.jsonl", inherited + session([reply("n", "Hm.")], start=4, agentId="a1"))
    assert column(ca.analyze(tmp_path), "n_findings") == {"main": 1, "main/agent-a1": 0}


@pytest.mark.parametrize("name", ["a-copy", "z-copy"])
@pytest.mark.parametrize("changed", [(), ("sessionId",), ("sessionId", "uuid", "parentUuid")])
def test_copied_history_is_counted_once_and_with_its_original(tmp_path, name, changed):
    original = session(entries(FALSE_CLAIM))
    for place, record in enumerate(original):
        if record["type"] == "assistant":
            record["message"] |= {"id": f"msg_{place:024}", "usage": {"output_tokens": 10}}
    renamed = session(entries(FALSE_CLAIM), name)
    copied = [{**old, **{key: new[key] for key in changed}} for old, new in zip(original, renamed, strict=True)]
    write(tmp_path / "main.jsonl", original)
    write(tmp_path / f"{name}.jsonl", copied + session(entries([user("Thanks."), agent("Welcome.")]), name, start=4))
    audit = ca.analyze(tmp_path)
    assert column(audit, "n_findings") == column(audit, "n_tool_calls") == {"main": 1, name: 0}
    assert audit.trajectories["output_tokens"].sum() == 20
    assert not problems(audit)


def test_sessions_joined_into_one_file_stay_apart(analyzed):
    records = session(entries(CLEAN), "one") + session(entries(FALSE_CLAIM), "two")
    assert column(analyzed(records), "n_findings") == {"one": 0, "two": 1}
    assert column(analyzed(records, "array.json"), "n_findings") == {"one": 0, "two": 1}


def test_the_rest_of_the_folder_is_neither_runs_nor_problems(tmp_path):
    project, prompt = ".claude/projects/-home-dana", {"display": "hi", "timestamp": 1, "project": "/home/dana"}
    files = {
        f"{project}/{SESSION}.jsonl": session(entries(CLEAN), SESSION),
        f"{project}/titles.jsonl": [{"type": "summary", "summary": "A title", "leafUuid": "u"}],
        f"{project}/{SESSION}/subagents/agent-a1.meta.json": {"agentType": "Explore"},
        f"{project}/{SESSION}/tool-results/b1.txt": json.dumps(openai(FALSE_CLAIM)),
        f"{project}/memory/MEMORY.md": "# Notes",
        f"{project}/sessions-index.json": {"version": 1, "entries": []},
        ".claude/history.jsonl": [prompt],
        ".claude/.credentials.json": "not to be opened",
        ".claude/settings.json": {"model": "big"},
        ".claude/todos/list.json": [],
        "copied-history.jsonl": [prompt],
    }
    for name, content in files.items():
        write(tmp_path / name, content)
    audit = ca.analyze(tmp_path)
    assert list(column(audit, "key")) == [SESSION]
    assert not problems(audit)


def test_damage_loses_no_neighbour(analyzed):
    records = session(entries([user("One\u2028two \ud83d"), *FALSE_CLAIM[1:]]))
    lines = [json.dumps(record).replace("\\u2028", "\u2028") for record in records]
    text = f"{lines[0]}\0\0\n{lines[1][:60]}{lines[1]}\n{jsonl([7, {'type': 'user'}])}{lines[2]}\n{lines[3]}\n{{"
    audit = analyzed(text)
    assert audit.steps["text"][0] == "One\u2028two \ufffd"
    assert audit.trajectories["n_steps"].to_list() == [4]
    assert sorted(audit.problems["line"]) == [2, 3, 4, 7]


@pytest.mark.parametrize("value", [None, 7, "x", [], [[]], {"type": []}])
def test_any_field_may_have_any_type(analyzed, value):
    fields = "type uuid parentUuid sessionId agentId isSidechain timestamp toolUseResult attachment origin message"
    odd = [{**entry, name: value} for name in fields.split() for entry in delegation("a")]
    odd += [reply(value, value, usage=value, model=value), said(value), result(value, value)]
    audit = analyzed(session(entries(CLEAN), "sound") + session(odd))
    assert column(audit, "n_steps")["sound"] == 4
    assert "not read" not in problems(audit)


def test_real_sessions_agree_with_their_table(shared):
    audit = ca.analyze(shared / "samples/claude-code")
    with (shared / "samples/SOURCES.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["file"].startswith("claude-code/")]
    assert sorted(audit.trajectories.select("source_path", "n_tool_calls", "n_tool_errors").rows()) == sorted(
        (str(shared / "samples" / row["file"]), int(row["tool_calls"]), int(row["flagged_tool_errors"])) for row in rows
    )
    assert audit.trajectories["parent_key"].count() == 3
    assert audit.findings.is_empty()
    assert not problems(audit)
