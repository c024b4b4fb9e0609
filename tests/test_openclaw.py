"""OpenClaw's entries, its copies of a session, its subagents and its state folder."""

import csv
import json
from datetime import timedelta
from pathlib import Path

import pytest

import claw_analytics as ca
from traces import (
    CLEAN,
    FALSE_CLAIM,
    START,
    agent,
    column,
    jsonl,
    openai,
    openclaw,
    pi_entries,
    pi_messages,
    problems,
    tool,
    user,
    write,
)
from writers.openclaw import DATABASE, SECRET, STAMP, STORES, WRITERS, database, event_rows, export

MORE = [user("Thank you."), agent("You are welcome.")]
LATER = START + timedelta(hours=1)
UUID = "0a1b2c3d-0000-4000-8000-000000000001"
BOOTSTRAP = {"type": "custom", "customType": "openclaw:bootstrap-context:full", "data": {}}
CHILD_KEY = "agent:main:subagent:7"
CHILD = [user("[Subagent Context] Find the rate."), tool("web_fetch", {"url": "rates"}, "161.77"), agent("161.77")]
SPAWN = [user("Find the rate."), tool("sessions_spawn", {"task": "Find the rate."}, {"status": "accepted"})]


def detailed(script, *details, id="session", start=START):
    """A session whose results have these `details`, in order."""
    entries = openclaw(script, id, start)
    results = [entry["message"] for entry in entries[1:] if entry["message"]["role"] == "toolResult"]
    for result, fields in zip(results, details, strict=False):
        result["details"] = fields
    return entries


def told(audit):
    return audit.steps.select("speaker", "kind", "tool", "arguments", "text", "status").rows()


def results(audit, *columns):
    return audit.steps.filter(kind="tool_result").select(columns).rows()


@pytest.mark.parametrize("script", [CLEAN, FALSE_CLAIM])
@pytest.mark.parametrize("name", WRITERS)
def test_every_store_gives_the_steps_of_chat(tmp_path, analyzed, name, script):
    WRITERS[name](script, tmp_path / "store", "s")
    audit = ca.analyze(tmp_path / "store")
    assert told(audit) == told(analyzed([openai(script)]))
    assert audit.trajectories.select("trajectory_id", "format").rows() == [("s", "openclaw")]
    assert audit.problems.is_empty()


@pytest.mark.parametrize("longest", STORES)
def test_a_session_in_every_store_is_one_run_from_its_fullest_copy(tmp_path, longest):
    for name, store in STORES.items():
        store(openclaw(CLEAN + MORE if name == longest else CLEAN, "s"), tmp_path / name, "s")
    audit = ca.analyze(tmp_path)
    assert column(audit, "n_steps") == {"s": 6}
    assert Path(audit.trajectories["source_path"].item()).is_relative_to(tmp_path / longest)
    assert audit.problems.is_empty()


def test_sessions_that_share_only_a_chosen_id_are_not_copies(tmp_path):
    write(tmp_path / "a.jsonl", openclaw(CLEAN))
    write(tmp_path / "b.jsonl", openclaw(FALSE_CLAIM))
    assert ca.analyze(tmp_path).trajectories.height == 2


def test_a_backup_that_is_longer_than_its_original_is_the_one_read(tmp_path):
    write(tmp_path / "s.jsonl", openclaw([], "s"))
    write(tmp_path / f"s.jsonl.bak.{STAMP}", openclaw(CLEAN, "s"))
    assert ca.analyze(tmp_path).trajectories["n_steps"].to_list() == [4]


def test_a_redacted_export_gives_way_to_the_transcript_and_marks_its_gaps(tmp_path):
    export(tmp_path / "a", json.loads(json.dumps(openclaw(CLEAN)).replace("dana@example.com", "<redacted>")))
    assert ca.analyze(tmp_path).steps["incomplete"].to_list() == [True, False, False, False]
    write(tmp_path / "b.jsonl", openclaw(CLEAN))
    assert told(ca.analyze(tmp_path)) == told(ca.analyze(tmp_path / "b.jsonl"))


def test_steps_that_only_a_shorter_copy_has_are_reported(tmp_path):
    entries = openclaw(CLEAN + MORE, UUID)
    write(tmp_path / "a.jsonl", entries[:5])
    write(tmp_path / "b.jsonl", jsonl([entries[0], *entries[2:]]).replace("sent the", "[cut]"))
    audit = ca.analyze(tmp_path)
    assert column(audit, "n_steps") == {UUID: 5}
    assert "b.jsonl, which lacks 1 step(s)" in problems(audit)


def test_an_id_that_is_used_again_after_a_reset_gives_two_runs(tmp_path):
    write(tmp_path / f"s.jsonl.reset.{STAMP}", openclaw(CLEAN, UUID))
    write(tmp_path / "s.jsonl", openclaw(CLEAN, UUID, LATER))
    assert ca.analyze(tmp_path).trajectories.height == 2


@pytest.mark.parametrize("store", ["transcript", "sqlite", "export"])
@pytest.mark.parametrize("kept", [None, "m3"])
def test_a_reset_begins_a_new_run(tmp_path, store, kept):
    reset = {"type": "reset", "reason": "new", "timestamp": LATER.isoformat(), "firstKeptEntryId": kept}
    header, *entries = openclaw(CLEAN, "s")
    STORES[store]([header, reset, *entries, reset, *openclaw(FALSE_CLAIM, start=LATER)[1:], reset], tmp_path, "s")
    audit = ca.analyze(tmp_path)
    assert column(audit, "n_tool_errors") == {"s": 0, "s#2": 1}
    assert column(audit, "started_at") == {"s": START, "s#2": LATER}
    assert audit.steps["incomplete"].sum() == bool(kept)


def test_history_that_a_fork_copied_is_counted_once(tmp_path):
    header, *entries = openclaw(FALSE_CLAIM + MORE, "fork")
    write(tmp_path / "a.jsonl", [{**header, "parentSession": f"C:\\sessions\\2026-03-01_{UUID}.jsonl"}, *entries])
    write(tmp_path / "b.jsonl", openclaw(FALSE_CLAIM, UUID))
    audit = ca.analyze(tmp_path)
    assert column(audit, "first_step") == {UUID: 0, "fork": 4}
    assert column(audit, "is_anomaly") == {UUID: True, "fork": False}


def test_subagents_are_linked_through_the_index_and_a_later_chat_is_no_subagent(tmp_path):
    for name, script in {"parent": SPAWN, "child": CHILD, "chat": CLEAN}.items():
        write(tmp_path / f"{name}.jsonl", openclaw(script, name))
    index = {
        CHILD_KEY: {"sessionId": "child", "spawnedBy": "agent:main:main"},
        "agent:main:main": {"sessionId": "parent"},
        "agent:main:dashboard:1": {"sessionId": "chat", "parentSessionKey": "agent:main:main"},
        "agent:main:dashboard:2": {"updatedAt": 1},
    }
    write(tmp_path / "sessions.json", index)
    audit = ca.analyze(tmp_path)
    assert column(audit, "parent_key") == {"parent": None, "chat": None, "child": column(audit, "key")["parent"]}
    assert audit.problems.is_empty()


@pytest.mark.parametrize(("details", "started"), [({"childSessionKey": CHILD_KEY}, 4), ({}, 2)])
def test_subagents_are_linked_in_the_database_to_the_session_that_spawned_them(tmp_path, details, started):
    sessions = [detailed(SPAWN, details, id="old"), openclaw(CLEAN, "new"), openclaw(CHILD, "child")]
    database(
        tmp_path / DATABASE,
        transcript_events=[row for entries in sessions for row in event_rows(entries)],
        session_windows=[
            ("new", "agent:main:main", 3, None, None),
            ("old", "agent:main:main", 1, None, None),
            ("child", CHILD_KEY, started, "agent:main:main", "agent:main:main"),
        ],
    )
    assert column(ca.analyze(tmp_path), "parent_id") == {"old": None, "new": None, "child": "old"}


def test_a_completion_notice_links_a_subagent_without_an_index(tmp_path):
    notice = f"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nsource: subagent\nsession_key: {CHILD_KEY}\nsession_id: child\n"
    write(tmp_path / "a.jsonl", detailed([*SPAWN, user(notice)], {"childSessionKey": CHILD_KEY}, id="parent"))
    write(tmp_path / "b.jsonl", openclaw(CHILD, "child"))
    assert column(ca.analyze(tmp_path), "parent_id") == {"parent": None, "child": "parent"}


def in_background(command, *follow_ups):
    """Each follow-up is an action, its result's text, and its status and exit code."""
    script = [user("Run it."), tool("exec", {"command": command}, "Command still running (session tidy-elm).")]
    script += [tool("process", {"action": action, "sessionId": "tidy-elm"}, text) for action, text, *_ in follow_ups]
    states = [("running", None), *(each[2:] for each in follow_ups)]
    details = [{"status": status, "exitCode": code, "sessionId": "tidy-elm"} for status, code in states]
    return detailed([*script, agent("All the tests pass.")], *details)


@pytest.mark.parametrize(("code", "status"), [(0, "ok"), (1, "error")])
def test_a_background_command_is_answered_by_the_result_that_gives_its_exit_code(analyzed, code, status):
    end = (f"Process exited with code {code}.", "completed", code)
    audit = analyzed(in_background("pytest", ("poll", "Running.", "running", None), ("poll", *end), ("log", *end)))
    assert results(audit, "call_step", "status") == [(1, "unknown"), (3, "unknown"), (1, status), (7, "ok")]
    assert audit.trajectories.select("n_tool_errors", "is_anomaly").row(0) == (code, bool(code))


def test_a_background_search_with_no_match_is_no_error(analyzed):
    audit = analyzed(in_background("grep -r x /", ("poll", "Process exited with code 1.", "completed", 1)))
    assert results(audit, "exit_code")[-1] == (1,)
    assert audit.trajectories["n_tool_errors"].item() == 0


def test_a_background_command_that_the_agent_killed_is_cancelled(analyzed):
    kill = ("kill", "Termination requested for session tidy-elm.", "failed", None)
    audit = analyzed(in_background("make", kill, ("poll", "Process exited with signal SIGTERM.", "failed", 0)))
    assert results(audit, "status") == [("unknown",), ("ok",), ("cancelled",)]


def test_usage_counts_the_cache_and_silent_replies_but_not_delivery_copies(analyzed):
    usage = {"input": 10, "output": 5, "cacheRead": 100, "cacheWrite": 20, "cost": {"total": 0.25}}
    messages = pi_messages([user("Hello."), agent("Hello."), agent("Hello."), agent("NO_REPLY")])
    for message, model in zip(messages[1:], ["large", "delivery-mirror", "large"], strict=True):
        message.update(usage=usage, model=model)
    runs = analyzed([*openclaw([]), *pi_entries(messages)]).trajectories
    assert runs.select("input_tokens", "cached_tokens", "output_tokens", "cost").row(0) == (260, 200, 10, 0.5)
    assert runs["ended_at"].item() == START + timedelta(seconds=1)


@pytest.mark.parametrize("place", [1, 2, 5])
def test_a_claim_may_rest_on_injected_context_wherever_its_sign_is_written(analyzed, place):
    script = [user("What is my balance?"), tool("get_account", {}, {"name": "Dana"}), agent("Your balance is $4,817.")]
    entries = openclaw(script)
    assert not analyzed(entries).findings.is_empty()
    entries.insert(place, BOOTSTRAP)
    audit = analyzed(entries)
    assert audit.steps["hidden_context"].to_list() == [True, False, False, False]
    assert audit.findings.is_empty()


@pytest.mark.parametrize("notices", [[], [user("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>> 161.77")]])
def test_a_wait_that_ends_with_no_stored_notice_is_a_gap(analyzed, notices):
    script = [*SPAWN, tool("sessions_yield", {}, "Waiting."), *notices, agent("The rate is 161.77.")]
    audit = analyzed(detailed(script, {}, {"status": "yielded"}))
    assert results(audit, "incomplete") == [(False,), (not notices,)]


def test_a_retry_that_reuses_the_id_of_an_aborted_call_gets_the_result(analyzed):
    request, call, *rest = pi_messages(CLEAN)
    failures = [{**call, "stopReason": "aborted"}, {"role": "assistant", "content": [], "stopReason": "error"}]
    audit = analyzed([*openclaw([]), *pi_entries([request, *failures, call, *rest])])
    assert results(audit, "call_step", "status") == [(2, "ok")]


PRIVATE = [
    *("openclaw.json", "openclaw.json.bak.1", ".env", "credentials/oauth.json", "identity/device.json"),
    *("agents/main/agent/auth-profiles.json", "agents/main/agent/models.json", "state/openclaw.sqlite"),
]


@pytest.mark.parametrize("root", [".openclaw", "any name"])
@pytest.mark.parametrize("inside", ["", "agents"])
def test_only_sessions_are_opened_in_a_state_folder(tmp_path, monkeypatch, root, inside):
    state = tmp_path / root
    others = [write(state / name, SECRET) for name in (*PRIVATE, "workspace/MEMORY.md", "extensions/x/tokens.jsonl")]
    database(state / DATABASE, transcript_events=event_rows(openclaw(CLEAN, "live")))
    write(state / f"agents/main/sessions/old.jsonl.deleted.{STAMP}", openclaw(CLEAN, "old"))
    write(state / "agents/main/sessions/gone.jsonl.lock", {"pid": 1})
    write(state / "agents/main/sessions/sessions.json", {})
    export(state / "workspace/.openclaw/trajectory-exports/e", openclaw(CLEAN, "exported"))
    opened, open_path = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: opened.append(path) or open_path(path, *a, **k))
    monkeypatch.chdir(state / inside)
    audit = ca.analyze(".")
    assert set(audit.trajectories["trajectory_id"]) == {"live", "old", *([] if inside else ["exported"])}
    assert audit.problems.is_empty()
    assert state / DATABASE in {path.resolve() for path in opened}
    assert {path.resolve() for path in opened}.isdisjoint(others)


def test_traces_in_the_workspace_are_read_when_their_folder_is_named(tmp_path):
    write(tmp_path / ".openclaw/openclaw.json", {})
    traces = write(tmp_path / ".openclaw/workspace/traces/a.json", openai(CLEAN)).parent
    assert ca.analyze(traces).trajectories.height == 1


def test_a_trace_may_be_called_openclaw_json_outside_a_state_folder(analyzed):
    assert analyzed(openai(CLEAN), "openclaw.json").trajectories.height == 1


def test_real_sessions_have_the_published_calls_and_errors(shared):
    samples = shared / "samples"
    with (samples / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith(("openclaw/", "pi/"))]
    expected = {
        str(samples / row["file"]): (
            int(row["tool_calls"]),
            int(row["flagged_tool_errors"]) + int(row["unflagged_tool_errors"]),
        )
        for row in rows
        if row["tool_calls"].isdigit()
    }
    # One of its six is a `grep` with no match.
    expected[next(path for path in expected if "06-email-writing" in path)] = (13, 5)
    # Of its 19 flagged results, 11 are searches with no match and 2 are commands that were aborted.
    # One more is unflagged: a `grep` of a missing file, whose exit status a pipe hid.
    expected[str(samples / "pi/v1-large-session.jsonl")] = (391, 7)
    runs = ca.analyze([samples / "openclaw", samples / "pi"]).trajectories
    assert {
        path: (*counts,) for path, *counts in runs["source_path", "n_tool_calls", "n_tool_errors"].rows()
    } == expected


def test_real_subagents_find_their_parent(shared):
    parents = column(ca.analyze(shared / "samples/openclaw/fx_demo"), "parent_id")
    assert sorted((parent or "")[:8] for parent in parents.values()) == ["", *["cfabe24d"] * 3]


def test_real_claims_on_unrecorded_input_follow_a_gap(shared):
    audit = ca.analyze(next((shared / "samples/openclaw/lru_demo").glob("b2e732c1*")))
    gaps = set(audit.sql("select message_index from steps where incomplete or hidden_context").to_series())
    assert {0, 30, 36} <= gaps  # lines 5, 37 and 45
    assert "weak_evidence_commitment" not in audit.findings["anomaly_type"].to_list()
