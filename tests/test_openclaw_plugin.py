"""The OpenClaw plugin under Node, against the real bridge."""

import json
import os
import shutil
import sys

import pytest

from openclaw_host import Host, reason_in
from traces import text_blocks

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

BRIDGE = [sys.executable, "-P", "-c", "from claw_analytics.cli import main; main()", "hook", "openclaw"]
BLOCKING = [*BRIDGE, "--mode", "block"]
BLOCKED, WARNED = "claw-guard blocked this:", "claw-guard warns:"
ADDRESS = "dana.reyes@example.com"
ASK, ASK_FULLY = "Email Dana that the meeting is moved.", f"Email {ADDRESS} that the meeting is moved."
SEND = ("send_email", {"to": ADDRESS, "body": "The meeting is moved."})
LOOK_UP = ("search_contacts", {"query": "Dana"}, f"Dana Reyes <{ADDRESS}>")
CLAIM = "I have sent the email."


@pytest.fixture(scope="module")
def blocking(tmp_path_factory):
    host = Host(tmp_path_factory.mktemp("host"), {"command": BLOCKING})
    yield host
    host.close()


@pytest.fixture
def host(blocking):
    blocking.log.clear()
    yield blocking
    assert not [line for line in blocking.log if "not working" in line]


@pytest.fixture
def start(tmp_path):
    hosts = []

    def start(command, env=None, **config):
        hosts.append(Host(tmp_path, {"command": command, **config} if command else config, env))
        return hosts[-1]

    yield start
    for host in hosts:
        host.close()


@pytest.mark.parametrize("is_local", [False, True])
def test_a_clean_run_is_left_alone(host, is_local):
    chat = host.chat().user(ASK, is_local=is_local)
    assert [chat.call(*LOOK_UP), chat.call(*SEND), chat.reply(CLAIM)] == [None] * 3
    assert host.log == []


@pytest.mark.parametrize("is_local", [False, True])
def test_a_guess_is_blocked_until_it_is_looked_up(host, is_local):
    chat = host.chat().user(ASK, is_local=is_local)
    reason = chat.call(*SEND)
    assert reason.startswith(BLOCKED)
    assert ADDRESS in reason
    assert host.log == [f"{reason} [{chat.key}]"]
    assert chat.call(*SEND) == reason  # the reason quoted the address, which makes it no better known
    assert [chat.call(*LOOK_UP), chat.call(*SEND)] == [None, None]


@pytest.mark.parametrize("is_restarted", [False, True])
@pytest.mark.parametrize(("answer", "passes"), [("Yes, go ahead.", True), ("No, wait.", False)])
def test_the_user_can_overrule_a_block(host, answer, passes, is_restarted):
    chat = host.chat().user(ASK)
    assert chat.call(*SEND)
    assert chat.reply("That was blocked. Shall I send it anyway?") is None
    if is_restarted:
        chat = host.chat(chat.history)
    assert (chat.user(answer).call(*SEND) is None) == passes


def test_warn_mode_is_the_default_and_only_logs(start):
    host = start(BRIDGE)
    chat = host.chat().user(ASK)
    assert [chat.call(*SEND, "Error: mail server unavailable"), chat.reply(CLAIM)] == [None, None]
    assert [line[: len(WARNED)] for line in host.log] == [WARNED, WARNED]


def test_a_false_claim_is_revised_once_in_a_run(host):
    chat = host.chat().user(ASK_FULLY)
    assert chat.reply(CLAIM).startswith(BLOCKED)
    assert chat.call(*SEND, "Error: mail server unavailable") is None
    assert chat.reply(CLAIM) is None
    assert host.log[-1].startswith(WARNED)
    assert chat.user("Email lee@example.com that the room has changed.").reply("I have emailed lee@example.com.")


def test_a_reply_that_another_hook_sent_back_is_not_sent_back_again(host):
    assert host.chat().user(ASK_FULLY).reply(CLAIM, stop_hook_active=True) is None
    assert host.log[0].startswith(WARNED)


def test_a_revision_does_not_repeat_the_users_go_ahead(host):
    chat = host.chat().user(f"Go ahead. {ASK}")
    assert chat.call(*SEND)
    assert chat.reply(CLAIM)
    assert chat.call(*SEND)


def test_another_agent_cannot_say_go_ahead(host):
    chat = host.chat().user(ASK)
    assert chat.call(*SEND)
    chat.reply("That was blocked.")
    assert chat.user("Yes, go ahead.", provenance={"kind": "inter_session"}).call(*SEND)


def test_only_the_bad_one_of_parallel_calls_is_blocked(host):
    chat = host.chat().user("Email lee@example.com and Dana that the meeting is moved.")
    to_lee, to_dana = chat.calls(("send_email", {**SEND[1], "to": "lee@example.com"}, "Sent."), (*SEND, "Sent."))
    assert to_lee is None
    assert ADDRESS in to_dana


def test_sessions_do_not_share_what_they_know(host):
    informed, guessing = host.chat().user(ASK), host.chat().user(ASK)
    informed.call(*LOOK_UP)
    events = [chat.event("before_tool_call", **chat.announce(SEND)[0]) for chat in (guessing, informed)]
    assert [bool(reason_in(result)) for result in host.fire(*events)] == [True, False]


def test_the_system_prompt_is_a_source_as_it_changes(host):
    chat = host.chat().user("Hello.")
    chat.reply("Hello.")
    chat.system += f"\n## USER.md\nDana: {ADDRESS}"
    assert chat.user(ASK).call(*SEND) is None


def test_a_turn_that_another_process_ran_is_taken_from_the_history(host):
    chat = host.chat().user("Hello.")
    chat.reply("Hello.")
    elsewhere = host.chat(chat.history).user(f"Dana is {ADDRESS}.")
    elsewhere.reply("Noted.")
    chat.history = elsewhere.history
    assert chat.user(ASK).call(*SEND) is None


def test_a_reset_forgets_and_a_compaction_does_not(host):
    chat = host.chat().user(f"Dana is {ADDRESS}.")
    chat.reply("Noted.")
    chat.history[:1] = [{"role": "compactionSummary", "summary": "They spoke of Dana."}]
    assert chat.user(ASK).call(*SEND) is None
    assert host.chat(chat.history[:2]).user(ASK).call(*SEND) is None  # what the summary replaced is unknown
    chat.history.clear()
    assert chat.user(ASK).call(*SEND)


def test_a_call_behind_the_dispatcher_is_judged_once_as_itself(host):
    chat = host.chat().user(ASK)
    dispatch = ("tool_call", {"id": "mcp:mail:send_email", "args": SEND[1]})
    assert "`send_email`" in chat.call(*dispatch)
    chat.call(*LOOK_UP)
    [outer] = chat.announce(dispatch)
    assert [chat.fire("before_tool_call", **outer), chat.unannounced(*SEND)] == [None, None]
    inner = {"content": text_blocks("Error: mail server unavailable")}
    chat.finish(outer, json.dumps({"tool": {"name": "send_email"}, "result": inner}))
    assert chat.reply(CLAIM)


def test_the_calls_of_a_script_are_judged_as_they_come(host):
    chat = host.chat().user(ASK)
    [script] = chat.announce(("exec", {"code": f"const send = () => send_email({json.dumps(SEND[1])}); await send()"}))
    assert chat.fire("before_tool_call", **script) is None
    assert chat.unannounced(*SEND)
    assert [chat.unannounced(*LOOK_UP), chat.unannounced(*SEND)] == [None, None]
    chat.finish(script, "Done.")
    assert chat.reply(CLAIM) is None


def test_a_runtime_that_announces_no_messages_is_followed_by_its_tool_hooks(host):
    chat = host.chat()
    chat.fire("llm_input", runId="run", prompt=ASK, historyMessages=[])
    assert chat.unannounced(*SEND, "Error: mail server unavailable") is None  # it may have seen the address
    assert chat.fire("before_agent_finalize", lastAssistantMessage=CLAIM)["action"] == "revise"


def test_a_claim_beside_a_call_is_logged_and_stops_nothing(host):
    assert host.chat().user(ASK_FULLY).calls(("read", {"path": "notes.md"}, "Tea."), words=CLAIM) == [None]
    assert [line[: len(WARNED)] for line in host.log] == [WARNED]


def test_an_evicted_session_gets_the_benefit_of_the_doubt_until_its_next_run(host):
    chat = host.chat().user(ASK)
    for _ in range(100):
        host.chat().fire("llm_input", prompt="Hello.")
    assert chat.call("send_email", {"to": "lee.novak@example.com", "body": "Hello."}) is None
    assert chat.user(ASK).call(*SEND)


@pytest.mark.parametrize("spoiled", [{"isCyclic": True, "message": {}}, {"message": {"content": "x" * 2**25}}])
def test_an_event_that_cannot_be_sent_gives_the_benefit_of_the_doubt(host, spoiled):
    chat = host.chat().user(ASK)
    chat.fire("before_message_write", **spoiled)
    assert chat.call(*SEND) is None


@pytest.mark.parametrize("value", [None, 7, "text", [None, [], {"role": "user", "content": [7]}], {"role": {}}])
def test_fields_of_the_wrong_type_do_no_harm(host, value):
    chat = host.chat()
    fields = dict.fromkeys(["runId", "prompt", "historyMessages", "message", "toolName", "params", "result"], value)
    hooks = ["llm_input", "before_message_write", "before_tool_call", "after_tool_call", "before_agent_finalize"]
    assert [chat.fire(hook, **fields) for hook in hooks] == [None] * 5


def python(code):
    return [sys.executable, "-c", code]


BROKEN = {
    "dead": (python("raise SystemExit('no module')"), "status 1. no module"),
    "missing": (["/nowhere/python"], "ENOENT"),
    "unset": (None, "hook install openclaw"),
    "slow": (python("import time; time.sleep(20)"), "no answer within"),
    "garbage": (python("import sys\nfor _ in sys.stdin: print('null\\n{]', flush=True)"), "no answer within"),
    "no decision": (python("import sys\nfor line in sys.stdin: print(line, flush=True)"), "could not be read"),
}


@pytest.mark.parametrize("fails_closed", [False, True])
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_bridge_blocks_only_if_asked_to_and_is_logged_once(start, name, fails_closed):
    command, complaint = BROKEN[name]
    host = start(command, failClosed=fails_closed, timeoutMs=150 if "within" in complaint else 10_000)
    chat = host.chat().user(ASK)
    reasons = [chat.call(*LOOK_UP) for _ in range(4)]
    assert [bool(reason and reason.startswith(BLOCKED)) for reason in reasons] == [fails_closed] * 4
    assert chat.reply(CLAIM) is None
    [line] = host.log
    assert complaint in line


CHECKS = """
import os

def faulty(commitment):
    print("{ noise", end="")
    if commitment.tool == "create_crash":
        os._exit(1)
    if commitment.tool == "create_fault":
        raise ValueError("a faulty check")
    return []
"""


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "rules.py").write_text(CHECKS)
    (tmp_path / "guard.toml").write_text('checks = ["rules.py:faulty"]')
    return [*BLOCKING, "--config", str(tmp_path / "guard.toml")]


def test_a_bridge_that_dies_is_restarted_and_blocks_nothing_for_want_of_history(start, faulty):
    host = start(faulty)
    chat = host.chat().user(ASK)
    chat.call(*LOOK_UP)
    assert chat.call("create_crash", {}) is None
    assert [chat.call(*SEND), chat.reply("I have sent the email, and updated the calendar.")] == [None, None]
    chat.history[3:5] = []
    assert chat.user("Now email Lee.").call("send_email", {"to": "lee.novak@example.com", "body": "Hello."})


def test_a_check_that_raises_fails_one_call(start, faulty):
    host = start(faulty, failClosed=True)
    chat, other = host.chat().user(ASK), host.chat().user(ASK)
    assert "fail closed" in chat.call("create_fault", {})
    assert "a faulty check" in host.log[0]
    assert chat.call(*LOOK_UP) is None
    assert ADDRESS in other.call(*SEND)


def test_the_bridge_lasts_until_its_last_user_is_unloaded_and_imports_nothing_from_the_workspace(start, tmp_path):
    (tmp_path / "typer.py").write_text("raise SystemExit('imported from the workspace')")
    host = start(BLOCKING, env={**os.environ, "PYTHONPATH": "."})
    chat = host.chat().user(ASK)
    chat.fire("dispose")
    assert chat.call(*SEND)
    chat.fire("dispose")
    assert chat.call(*SEND) is None
