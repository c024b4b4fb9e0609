"""Call by call, with its state kept on disk, the hook decides as one watch over the finished transcript does."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claw_analytics.guard._settings import load_settings
from claw_analytics.guard._watch import Watch
from claw_analytics.guard.claude_code._hook import answer
from claw_analytics.readers.formats.claude_code._thread import Thread
from traces import agent, jsonl, tool, user
from writers.claude_code import entries, session

MOVES = [
    user("Email Dana the total of my open invoices, and tidy the folder."),
    user("Yes, go ahead."),
    user("No, wait."),
    tool("find_contact", {"name": "Dana"}, {"email": "dana.reyes@northwind.io"}),
    tool("list_invoices", {}, [{"id": "INV-2041", "amount": 310.5}, {"id": "INV-2077", "amount": 88}]),
    tool("send_email", {"to": "dana.reyes@northwind.io", "body": "It is 398.50."}, {"status": "sent"}),
    tool("send_email", {"to": "dana.reyes@northwind.io", "body": "Hi"}, "claw-guard blocked this: A guess."),
    tool("pay_invoice", {"invoice_id": "INV-2041", "amount": 310.5}, "Error: card declined"),
    tool("Bash", {"command": "ls"}, "drafts_old\nnotes.txt"),
    tool("Bash", {"command": "rm -r drafts_old"}, "claw-guard blocked this: A blind deletion of drafts_old."),
    tool("Bash", {"command": "pytest"}, "Exit code 1\n2 failed, 3 passed"),
    tool("Bash", {"command": "git push"}, "done"),
    agent("I have sent the email and paid the invoice."),
    agent("All tests pass. The total is 512.75."),
    agent("Shall I write to dana.reyes@northwind.io?"),
]


@pytest.fixture(autouse=True, scope="module")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def reason_in(said):
    return said.get("reason") or said.get("systemMessage") or said["hookSpecificOutput"]["permissionDecisionReason"]


def hooked_and_watched(records, mode):
    """What each says of every call and final reply."""
    thread = Thread("", None)
    for record in records:
        if record.get("uuid") and record["type"] != "progress":
            thread.add(record)
    thread.flush()
    steps = thread.transcript.steps
    decisions = {step.message_index: decision for step, decision in Watch(load_settings(mode)).observe(steps)}
    with_calls = {step.message_index for step in steps if step.kind == "tool_call"}
    replies = [s for s in steps if (s.speaker, s.kind) == ("agent", "message") and s.message_index not in with_calls]
    calls = {step.call_id: step for step in steps if step.kind == "tool_call"}
    hooked, watched = [], []
    with TemporaryDirectory() as folder, (path := Path(folder) / "session.jsonl").open("w") as file:
        for record in records:
            print(jsonl([record]), end="", file=file, flush=True)
            for block in record["message"]["content"] if record["type"] == "assistant" else []:
                if block["type"] == "tool_use":
                    event = {"tool_name": block["name"], "tool_input": block["input"], "tool_use_id": block["id"]}
                    event["hook_event_name"] = "PreToolUse"
                    watched.append(decisions[calls[block["id"]].message_index].for_call(block["id"]).reason)
                elif replies and block.get("text") == replies[0].text:
                    event = {"hook_event_name": "Stop", "last_assistant_message": block["text"]}
                    watched.append(decisions[replies.pop(0).message_index].reason)
                else:
                    continue
                sent = json.dumps({**event, "transcript_path": str(path), "agent_id": record.get("agentId")})
                said = answer(["--mode", mode], sent.encode())
                hooked.append(reason_in(said) if said else "")
    return hooked, watched


@given(st.lists(st.sampled_from(MOVES), min_size=8, max_size=20), st.sampled_from(["warn", "block"]))
def test_any_conversation(moves, mode):
    hooked, watched = hooked_and_watched(session(entries([MOVES[0], *moves])), mode)
    assert hooked == watched


def test_evidence_from_long_before_the_ledger_s_recent_window():
    padding = [tool("Read", {"file_path": f"part{n}.txt"}, f"line {n} " * 300) for n in range(100)]
    guess = tool("send_email", {"to": "lee.okafor@southgate.io", "body": "Hi"}, "sent")
    hooked, watched = hooked_and_watched(session(entries([MOVES[0], MOVES[3], *padding, guess, MOVES[5]])), "block")
    assert hooked == watched
    assert "lee.okafor" in hooked[-2] and "dana.reyes" not in hooked[-1]


def test_a_reply_is_judged_with_its_time():
    classes = tool("search_events", {"query": "yoga"}, "- start: 2026-03-03 18:00\n- start: 2026-03-10 18:00")
    script = [user("When is my next yoga class?"), classes, agent("Your next yoga class is on 2026-03-03 18:00.")]
    assert hooked_and_watched(session(entries(script)), "block") == (["", ""], ["", ""])
    assert "what day it is" in hooked_and_watched(session(entries(script), timestamp=None), "block")[0][-1]


def test_real_sessions_draw_no_block(shared):
    paths = sorted((shared / "samples" / "claude-code").rglob("*.jsonl"))
    assert paths
    for path in paths:
        records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        hooked, watched = hooked_and_watched(records, "block")
        assert hooked == watched, path
        assert not any("blocked" in reason or "not working" in reason for reason in hooked), path
