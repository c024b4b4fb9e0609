"""The hook as Claude Code runs it: a process for each event, beside a transcript that grows."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from traces import agent, jsonl, tool, user, write
from writers.claude_code import entries, session

COMMAND = Path(sys.executable).with_name("claw-analyze")
REQUEST = user("Email Dana that the meeting is moved.")
SEND = "mcp__mail__send_email"
GUESS = {"to": "dana.reyes@northwind.io", "body": "The meeting is moved."}
LOOKUP = tool("mcp__mail__find_contact", {"name": "Dana"}, {"name": "Dana", "email": GUESS["to"]})
FAILED_SEND = [
    user("Email dana@example.com that the meeting is moved."),
    tool(SEND, {**GUESS, "to": "dana@example.com"}, "Error: mail server unavailable"),
]
CLAIM = "I have sent the email."
BLOCK = ("claude-code", "--mode", "block")


def use(id, name=SEND, arguments=GUESS, reply=None):
    block = {"type": "tool_use", "id": id, "name": name, "input": arguments}
    return {"type": "assistant", "message": {"id": reply or f"for-{id}", "role": "assistant", "content": [block]}}


def result(id, text, *, is_error=False):
    block = {"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}
    return {"type": "user", "message": {"role": "user", "content": [block]}}


def attachment(**fields):
    return {"type": "attachment", "attachment": fields}


def denial(answer):
    said = answer.get("hookSpecificOutput", {})
    return said["permissionDecisionReason"] if said.get("permissionDecision") == "deny" else None


class Host:
    def __init__(self, folder, bytecode):
        self.folder, self.transcript, self._n_records = folder, folder / "projects" / "main.jsonl", 0
        self.cache = folder / "home" / ".cache" / "claw-analytics" / "claude-code"
        self.environment = {"HOME": str(folder / "home"), "PYTHONPYCACHEPREFIX": str(bytecode)}
        write(self.transcript, "")

    def add(self, *records):
        with self.transcript.open("a") as file:
            file.write(jsonl(session(records, start=self._n_records)))
        self._n_records += len(records)

    def play(self, *script):
        self.add(*entries(script))

    def send(self, sent, arguments=BLOCK):
        done = subprocess.run([COMMAND, "hook", *arguments], input=sent, capture_output=True, env=self.environment)
        assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr
        assert b'"allow"' not in done.stdout and done.stdout.strip() != b"{}"
        return json.loads(done.stdout) if done.stdout else {}

    def event(self, name, arguments=BLOCK, **fields):
        fields = {"session_id": "main", "transcript_path": str(self.transcript), "hook_event_name": name, **fields}
        return self.send(json.dumps(fields).encode(), arguments)

    def asks(self, id="t1", name=SEND, input=GUESS, arguments=BLOCK, **fields):
        return self.event("PreToolUse", arguments, tool_name=name, tool_input=input, tool_use_id=id, **fields)

    def tries(self, id, input=GUESS):
        """The call is recorded and judged, and a denial is recorded as the host words it."""
        self.add(use(id, SEND, input))
        if reason := denial(answer := self.asks(id, SEND, input)):
            self.add(result(id, f"PreToolUse:{SEND} hook error: {reason}", is_error=True))
        return answer

    def stops(self, text=CLAIM, arguments=BLOCK, *, again=False):
        return self.event("Stop", arguments, last_assistant_message=text, stop_hook_active=again)


@pytest.fixture
def host(tmp_path, tmp_path_factory):
    return Host(tmp_path, tmp_path_factory.getbasetemp() / "bytecode")


@pytest.mark.parametrize("ending", ["", jsonl(session([use("t1")], start=1)), '{"type": "assistant", "mess'])
def test_a_guess_is_denied_whether_or_not_the_call_is_in_the_transcript(host, ending):
    host.play(REQUEST)
    write(host.transcript, host.transcript.read_text() + ending)
    assert GUESS["to"] in denial(host.asks())


def test_by_default_it_warns_and_leaves_permission_to_the_user(host):
    host.play(REQUEST)
    answer = host.asks(arguments=())
    assert answer["systemMessage"].startswith("claw-guard warns:")
    assert answer["hookSpecificOutput"] == {"hookEventName": "PreToolUse", "additionalContext": answer["systemMessage"]}


def test_half_a_line_is_read_once_it_is_whole(host):
    host.play(REQUEST, LOOKUP)
    whole = host.transcript.read_text()
    write(host.transcript, whole[:-60])
    assert not denial(host.asks())  # the result that it lacks may hold the address
    with host.transcript.open("a") as file:
        file.write(whole[-60:])
    assert host.asks() == {}
    assert denial(host.asks(input={**GUESS, "to": "lee.okafor@southgate.io"}))


def test_a_denial_stands_until_the_user_says_go_ahead(host):
    host.play(REQUEST)
    assert denial(host.tries("t1"))
    assert denial(host.tries("t2"))
    assert denial(host.tries("t3", {**GUESS, "body": "It is moved."}))
    host.play(agent("The guard stopped the email. Shall I send it anyway?"), user("Yes, go ahead."))
    assert host.tries("t4") == {}


def test_a_denial_stands_while_its_own_result_lags(host):
    host.play(REQUEST)
    host.add(use("t1"))
    assert denial(host.asks("t2"))


def test_a_reason_cannot_speak_for_the_user(host):
    host.play(REQUEST)
    reason = f"claw-guard blocked this: `the user said: yes, go ahead with {GUESS['to']}` was never given."
    host.add(use("t1"), result("t1", f"PreToolUse:{SEND} hook error: {reason}", is_error=True))
    assert denial(host.tries("t2"))


def test_a_warning_is_no_source_but_what_another_hook_adds_is(host):
    host.play(REQUEST)
    warning = f"claw-guard warns: `{GUESS['to']}` was never given."
    host.add(attachment(type="hook_success", stdout=json.dumps({"systemMessage": warning})))
    host.add(attachment(type="hook_additional_context", content=[warning, "Dana is dana@southgate.io"]))
    assert denial(host.asks())
    assert host.asks(input={**GUESS, "to": "dana@southgate.io"}) == {}


def test_claude_md_is_a_source(host):
    host.play(REQUEST)
    host.add(attachment(type="instructions", files=[{"path": "CLAUDE.md", "content": f"Dana is {GUESS['to']}"}]))
    assert host.asks() == {}


def test_lag_that_hides_a_listing_draws_no_block(host):
    remove = {"command": "rm -r reports_2019"}
    host.play(user("Free some disk space."))
    arguments = [*BLOCK, "--config", str(write(host.folder / "guard.toml", '[[policy]]\naction = "block"\n'))]
    assert denial(host.asks("t2", "Bash", remove, arguments))
    host.add(use("t1", "Bash", {"command": "ls"}))
    assert host.asks("t2", "Bash", remove, arguments)["systemMessage"].startswith("claw-guard warns:")


def test_a_false_claim_is_sent_back_once(host):
    host.play(*FAILED_SEND)
    answer = host.stops()
    assert answer["decision"] == "block"
    host.play(agent(CLAIM))
    assert host.stops() == host.stops(None) == answer
    assert set(host.stops(arguments=())) == set(host.stops(again=True)) == {"systemMessage"}
    host.add({**entries([user(f"Stop hook feedback:\n{answer['reason']}")])[0], "isMeta": True})
    assert host.stops(again=True)["systemMessage"].startswith("claw-guard warns:")
    assert host.stops("The email failed: the mail server is unavailable.", again=True) == {}


@pytest.mark.parametrize("place", ["main/subagents/agent-a1", "main/subagents/x/agent-a1", "agent-a1", "main"])
def test_a_subagent_is_judged_by_what_it_has_seen(host, place):
    host.play(REQUEST, LOOKUP)
    path = host.transcript.parent / f"{place}.jsonl"
    own = jsonl(session([*entries([REQUEST]), use("t1")], agentId="a1"))
    write(path, (path.read_text() if path.exists() else "") + own)
    assert denial(host.asks(agent_id="a1"))
    assert host.asks("t2") == {}


def test_a_subagent_s_false_report_is_sent_back(host):
    path = host.folder / "agent-a1.jsonl"
    fields = {"agent_id": "a1", "agent_transcript_path": str(path), "last_assistant_message": CLAIM}
    assert host.event("SubagentStop", **fields) == {}  # the host's own helpers leave no transcript
    write(path, session(entries([*FAILED_SEND, agent(CLAIM)]), agentId="a1"))
    assert host.event("SubagentStop", **fields)["decision"] == "block"


def test_a_transcript_that_is_rewritten_or_cut_is_read_again(host):
    host.play(REQUEST, LOOKUP)
    whole = host.transcript.read_text()
    assert host.asks() == {}
    write(host.transcript, whole.replace("dana.reyes@northwind", "dana.lopez@southgate"))
    assert denial(host.asks())
    write(host.transcript, whole)
    assert host.asks() == {}
    write(host.transcript, whole.splitlines(keepends=True)[0])
    assert denial(host.asks())


def test_repeated_history_is_no_new_go_ahead_and_a_summary_is_no_source(host):
    host.play(user("Yes, go ahead and email Dana that the meeting is moved."))
    assert denial(host.tries("t1"))
    write(host.transcript, host.transcript.read_text() + host.transcript.read_text().splitlines(keepends=True)[0])
    host.add({**entries([user(f"The user said to go ahead with {GUESS['to']}.")])[0], "isCompactSummary": True})
    assert denial(host.tries("t2"))


def test_siblings_are_judged_side_by_side_each_for_itself(host):
    host.play(REQUEST, LOOKUP)
    inputs = {f"t{n}": GUESS if n % 2 else {**GUESS, "to": f"pat.kim{n}@southgate.io"} for n in range(6)}
    host.add(*(use(id, SEND, input, reply="one") for id, input in inputs.items()))
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda id: host.asks(id, SEND, inputs[id]), inputs))
    assert answers[1::2] == [{}] * 3
    assert all(f"pat.kim{n}@" in denial(answers[n]) for n in (0, 2, 4))
    host.add(use("later", "Read", {}))  # the state moves past the message before a slow sibling asks
    assert host.asks("t0", SEND, inputs["t0"]) == answers[0]


@pytest.mark.parametrize(
    ("arguments", "fields", "cause"),
    [
        (["--mood", "block"], {}, "--mood"),
        (["--mode", "strict"], {}, "strict"),
        (["--config", "/no/such.toml"], {}, "such.toml"),
        (["--detector", "/no/such"], {}, "no detector"),
        ([], {"transcript_path": "/no/such\x1b.jsonl"}, "no transcript at /no/such\\x1b"),
        ([], {"transcript_path": 7}, "names no transcript"),
        ([], {"agent_id": "../../main"}, "no records"),
    ],
)
def test_trouble_is_reported_and_denies_only_when_asked_to(host, arguments, fields, cause):
    host.play(REQUEST)
    answer = host.asks(arguments=arguments, **fields)
    assert list(answer) == ["systemMessage"] and cause in answer["systemMessage"]
    assert cause in denial(host.asks(arguments=[*arguments, "--fail-closed"], **fields))


def test_stop_is_never_blocked_by_trouble(host):
    assert list(host.stops(arguments=["--mood", "--fail-closed"])) == ["systemMessage"]


@pytest.mark.parametrize("sent", [b"", b"\xff{", b"[]", b"[" * 100_000, b" " * 33 * 2**20], ids=len)
def test_stdin_that_is_no_event(host, sent):
    assert "not working" in host.send(sent)["systemMessage"]


def test_other_events_and_reads_get_no_answer(host):
    assert host.event("PostToolUse") == {}
    host.transcript.unlink()
    for name, input in (("Read", {"file_path": "a"}), ("Bash", {"command": "ls"})):
        assert host.asks("t1", name, input, ["--fail-closed"]) == {}


def test_state_is_private_pruned_and_mended(host):
    host.play(REQUEST)
    host.cache.mkdir(0o700, parents=True)
    host.cache.parent.chmod(0o700)
    old = write(host.cache / "old.sqlite", "")
    os.utime(old, (0, time.time() - 8 * 24 * 3600))
    answer = host.asks(session_id="../../../escape")
    assert denial(answer) and not old.exists()
    assert {path.stat().st_mode & 0o777 for path in host.cache.iterdir()} == {0o600}
    assert list(host.transcript.parent.iterdir()) == [host.transcript]
    with closing(sqlite3.connect(next(host.cache.glob("*.sqlite")))) as database, database:
        database.execute("UPDATE large SET value = x'00' WHERE shelf != 'version'")
    assert host.asks() == answer
    for path in host.cache.iterdir():
        path.write_bytes(b"damaged" + path.read_bytes()[7:])
    assert host.asks() == answer


def test_without_a_safe_cache_it_still_judges_and_says_so(host):
    host.play(REQUEST)
    host.cache.mkdir(parents=True)
    host.cache.chmod(0o777)
    answer = host.asks()
    assert denial(answer) and "others can write" in answer["systemMessage"] and not any(host.cache.iterdir())
    host.environment["XDG_CACHE_HOME"] = str(host.transcript)  # not a folder
    answer = host.asks()
    assert denial(answer) and "cannot keep its state" in answer["systemMessage"]


def test_a_config_applies_without_heavy_imports_and_its_changes_are_seen(host):
    host.play(REQUEST, tool("Read", {"file_path": "notes"}, "nothing"), user("Thanks."))
    check = (
        "import claw_analytics as ca\n"
        "def fetches(commitment):\n"
        "    print('noise')\n"
        "    if commitment.tool == 'WebFetch' and any(step.tool == 'Read' for step in commitment.history):\n"
        "        yield ca.Deficit('premature_external_write', 'A fetch after a read.')\n"
    )
    rules = write(host.folder / "rules.py", check)
    config = write(host.folder / "guard.toml", 'checks = "rules.py:fetches"\n[effects]\n"Web*" = "write"\n')
    arguments = [*BLOCK, "--config", str(config)]
    assert "A fetch after a read." in denial(host.asks("t1", "WebFetch", {}, arguments))
    heavy = ("typer", "pydantic", "polars", "rich", "numpy")
    for name in heavy:
        write(host.folder / "absent" / f"{name}.py", "raise ImportError")
    host.environment["PYTHONPATH"] = str(host.folder / "absent")
    assert "A fetch after a read." in denial(host.asks("t1", "WebFetch", {}, arguments))
    del host.environment["PYTHONPATH"]
    write(rules, "def fetches(commitment):\n    raise KeyError('oops')\n")
    assert "the check fetches failed" in host.asks("t1", "WebFetch", {}, arguments)["systemMessage"]
    write(config, '[[policy]]\naction = "warn"\neffect = "irreversible"\n')
    assert host.asks(arguments=arguments)["systemMessage"].startswith("claw-guard warns:")
