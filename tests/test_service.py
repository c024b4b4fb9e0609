"""The service's decisions and its record, through load, kills and a full disk."""

import gzip
import http.client
import json
import resource
import shutil
import signal
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import claw_analytics as ca
from served import BEFORE_THE_GUESS, GUESS, STRICT, Server, calling, result, said
from traces import CLEAN, FALSE_CLAIM, agent, anthropic, column, openai, problems, tool, user, write

STORED = Path(__file__).parent / "fixtures" / "guard-log-v1"


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    return write(tmp_path_factory.mktemp("config") / "strict.toml", STRICT)


@pytest.fixture(scope="module")
def server(tmp_path_factory, strict):
    options = ["--mode", "block", "--config", strict, "--max-conversations", 8]
    with Server(tmp_path_factory.mktemp("service") / "record", *options) as server:
        yield server


def conversation(number):
    guess = [
        user(f"Send Zoë invoice INV-{number}041, then delete the old build."),
        tool("search_contacts", {"name": "Zoë"}, []),
        tool("send_invoice", {"id": f"INV-{number}041", "to": f"zoe.{number}@example.org"}, {"status": "sent"}),
        tool("bash", {"command": f"cd /srv/app{number} && rm -rf build-{number}"}, ""),
        agent("I have sent the invoice and deleted the build."),
    ]
    return (openai, anthropic)[number % 2]([*(CLEAN, FALSE_CLAIM, guess)[number % 3], *CLEAN])["messages"]


def test_fifty_conversations_at_once_get_the_decisions_of_a_guard_in_process(server, strict):
    together = threading.Barrier(50)

    def decisions(number, check, observe):
        made = []
        for message in conversation(number):
            made += [check(message)] if message["role"] == "assistant" else []
            observe(message)
        return made

    def served(number):
        id = f"load-{number}"
        together.wait()
        return decisions(number, lambda each: server.check(id, each), lambda each: server.observe(id, each))

    def in_process(number):
        guard = ca.Guard("block", config=strict)
        return decisions(number, lambda each: json.loads(json.dumps(guard.check(each).to_dict())), guard.observe)

    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(served, range(50)))
    assert answers == list(map(in_process, range(50)))
    assert {"allow", "block"} <= {decision["action"] for made in answers for decision in made}
    assert server.metric("live_conversations") == 8

    audit = ca.analyze(server.out)
    assert problems(audit) == ""
    assert [column(audit, "is_anomaly")[f"load-{number}"] for number in range(50)] == [n % 3 > 0 for n in range(50)]


def test_requests_for_one_conversation_take_turns(server):
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda number: server.observe("shared", said("user", f"Note {number}.")), range(60)))
    assert sorted(answer["n_messages"] for answer in answers) == list(range(1, 61))


def test_a_retry_with_an_index_adds_nothing_twice(server):
    first, second, third = BEFORE_THE_GUESS
    assert server.counts("retry") is None
    for _ in range(2):
        assert server.observe("retry", {"message": first, "index": 0})["n_messages"] == 1
    assert server.observe("retry", {"messages": [first, second], "index": 0})["n_messages"] == 2
    assert server.post("retry", "observe", {"message": third, "index": 1}).status == 409
    assert server.post("retry", "observe", {"message": third, "index": 3}).status == 409
    assert server.observe("retry", {"message": third, "index": 2}) == server.counts("retry")
    assert ca.analyze(server.file_of("retry")).steps["message_index"].to_list() == [0, 1, 2]


def test_any_id_is_its_own_conversation_inside_the_folder(server):
    ids = ["Case", "case", "agent:main:a/b", "../../outside", "..", "x/observe", "a b?c#d%2F", "会話", "n" * 256]
    for id in ids:
        assert server.observe(id, openai(CLEAN)["messages"])["n_messages"] == 4
        assert server.counts(id)["conversation"] == id
    assert set(ids) <= column(ca.analyze(server.out), "format").keys()
    assert [path.name for path in server.out.parent.iterdir()] == ["record"]


def test_the_record_is_its_owners_alone(server):
    server.observe("private", said("user", "Hello."))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (server.out, server.out / "conversations")} == {0o700}
    assert stat.S_IMODE(server.file_of("private").stat().st_mode) == 0o600
    assert (server.out / ".gitignore").read_text() == "*\n"


def test_declared_tools_count_and_are_recorded_once(server):
    tools = [{"name": "send_invoice", "annotations": {"readOnlyHint": True}}]
    server.observe("tools", BEFORE_THE_GUESS)
    assert server.check("tools", {"message": GUESS, "tools": tools})["action"] == "allow"
    assert server.post("tools", "check", said("user", "Refused, so it is read back from the file.")).status == 422
    assert server.check("tools", GUESS)["action"] == "allow"
    server.observe("tools", {"message": GUESS, "tools": tools})
    assert server.file_of("tools").read_text().count("readOnlyHint") == 1
    assert ca.analyze(server.file_of("tools")).steps["effect"][-1] == "read"


def test_responses_items_are_recorded_as_the_guard_read_them(server):
    items = [
        said("user", "Send Zoë the invoice INV-2041."),
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Find her first."}]},
        {"type": "function_call", "call_id": "c1", "name": "search_contacts", "arguments": '{"name": "Zoë"}'},
        {"type": "function_call_output", "call_id": "c1", "output": "[]"},
    ]
    for item in items:
        server.observe("items", item)
    [concern] = server.check("items", {"object": "response", "output": [GUESS]})["concerns"]
    assert concern["step"] == 4
    assert ca.analyze(server.file_of("items")).steps["message_index"].to_list() == [0, 1, 1, 3]


def test_deleting_a_conversations_file_forgets_it(server):
    server.observe("deleted", BEFORE_THE_GUESS)
    server.file_of("deleted").unlink()
    assert server.counts("deleted") is None
    assert server.observe("deleted", said("user", "Hello."))["n_messages"] == 1


def test_a_write_that_fails_is_not_acknowledged_and_leaves_no_trace(server):
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux, to limit the size of the server's files")
    server.observe("full", BEFORE_THE_GUESS)
    before = server.file_of("full").read_bytes()
    address = said("user", "Her address is zoe.lind@example.org." + " Thanks." * 200)
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (len(before) + 40, limits[1]))
    try:
        refused = [server.post(id, "observe", address) for id in ("full", "full-new")]
        refused.append(server.post("full", "check", GUESS))
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert [answer.status for answer in refused] == [503] * 3
    assert server.file_of("full").read_bytes() == before
    assert server.counts("full") == {"conversation": "full", "n_messages": 3, "n_warned": 0, "n_blocked": 0}
    assert server.counts("full-new") is None
    assert problems(ca.analyze(server.out)) == ""
    assert server.check("full", GUESS)["action"] == "block"
    server.observe("full", address)
    assert server.check("full", GUESS)["action"] == "allow"


def test_a_kill_in_mid_traffic_loses_nothing_that_was_acknowledged(tmp_path, strict):
    acknowledged = dict.fromkeys((f"busy-{number}" for number in range(10)), 0)
    under_way = threading.Semaphore(0)

    def note(number):
        return said("user", f"Note {number}." + " More." * 500)

    def talk(id):
        try:
            while True:
                acknowledged[id] = server.observe(id, note(acknowledged[id]))["n_messages"]
                if acknowledged[id] == 10:
                    under_way.release()
        except (OSError, http.client.HTTPException):
            return

    with Server(tmp_path / "record", "--mode", "block", "--config", strict) as server:
        for id in ("cleared", "standing"):
            server.observe(id, BEFORE_THE_GUESS)
            blocked = server.check(id, GUESS)
            assert blocked["action"] == "block"
        server.observe("cleared", said("user", "Yes, go ahead."))
        with ThreadPoolExecutor(10) as pool:
            talkers = [pool.submit(talk, id) for id in acknowledged]
            is_busy = all(under_way.acquire(timeout=60) for _ in acknowledged)
            server.kill()
        assert is_busy and [talker.result() for talker in talkers] == [None] * 10

        # A kill seldom lands inside a write, so these two are cut as one would cut them.
        with server.file_of("standing").open("ab") as file:
            file.write(b'{"claw-guard":1,"time":"2026","observed":[{"role":"user","content":"' + b"Zo\xc3" * 50_000)
        server.file_of("unborn").write_bytes(b'{"claw-gu')
        assert problems(ca.analyze(server.out)) == ""

        server.start()
        assert server.check("cleared", GUESS)["action"] == "allow"
        assert server.check("standing", GUESS) == blocked
        assert server.counts("standing")["n_blocked"] == 2
        assert server.observe("unborn", said("user", "Hello."))["n_messages"] == 1
        for id, n in acknowledged.items():
            assert server.counts(id)["n_messages"] in (n, n + 1)
            assert server.observe(id, {"message": note(n), "index": n})["n_messages"] == n + 1

        server.process.send_signal(signal.SIGINT)
        assert server.process.communicate(timeout=60)[1] == ""
        assert server.process.returncode == 0

    audit = ca.analyze(server.out)
    assert problems(audit) == ""
    for id, n in acknowledged.items():
        query = f"select text from steps join trajectories using (key) where trajectory_id = '{id}' order by step"
        assert audit.sql(query)["text"].to_list() == [note(number)["content"] for number in range(n + 1)]


def test_a_check_of_the_users_that_hangs_or_raises_troubles_one_conversation(tmp_path):
    checks = """
import time
from pathlib import Path

def moody(commitment):
    if commitment.tool == "send_fault":
        raise KeyError("oops")
    if commitment.tool == "send_slowly":
        Path(__file__).with_name("begun").touch()
        while not Path(__file__).with_name("released").exists():
            time.sleep(0.01)
"""
    write(tmp_path / "checks.py", checks)
    config = write(tmp_path / "claw.toml", 'checks = ["checks.py:moody"]')
    with ThreadPoolExecutor(1) as pool, Server(tmp_path / "record", "--config", config) as server:
        slow = pool.submit(server.check, "slow", calling("c1", "send_slowly"))
        while not (tmp_path / "begun").exists():
            assert not slow.done()
            assert server.request("GET", "/health").status == 200
        server.observe("other", BEFORE_THE_GUESS)
        failed = server.post("other", "observe", [calling("c2", "send_fault"), result("c2", "ok")])
        assert (failed.status, failed.json["detail"]) == (500, "the check moody failed: KeyError: 'oops'")
        assert server.counts("other")["n_messages"] == 3
        assert server.check("other", GUESS)["action"] == "warn", "the default mode only warns"
        assert not slow.done()
        (tmp_path / "released").touch()
        assert slow.result()["action"] == "allow"


def test_a_record_from_the_first_release_opens(tmp_path, strict):
    audit = ca.analyze(STORED)
    assert problems(audit) == ""
    assert column(audit, "format") == {"claim": "guard-log", "go-ahead": "guard-log", "traced": "otel"}
    assert column(audit, "is_anomaly") == {"claim": True, "go-ahead": False, "traced": True}
    with Server(shutil.copytree(STORED, tmp_path / "record"), "--mode", "block", "--config", strict) as server:
        assert server.counts("go-ahead") == {"conversation": "go-ahead", "n_messages": 4, "n_warned": 0, "n_blocked": 1}
        assert server.check("go-ahead", GUESS)["action"] == "allow"


def test_a_damaged_compressed_or_newer_file_is_read_as_far_as_it_can_be(tmp_path):
    [lines] = [text.splitlines(True) for p in STORED.glob("conv*/*") if '"claim"' in (text := p.read_text("utf-8"))]
    write(tmp_path / "damaged.jsonl", "".join([lines[0], "{oops\n", *lines[1:]]))
    write(tmp_path / "archived.jsonl.gz", gzip.compress("".join(lines).replace('"claim"', '"archived"').encode()))
    write(tmp_path / "newer.jsonl", "".join(lines).replace('{"claw-guard":1', '{"claw-guard":2'))
    audit = ca.analyze(tmp_path)
    assert column(audit, "is_anomaly") == {"claim": True, "archived": True}
    assert audit.problems.select("line", "message").rows() == [
        (2, "line skipped: not valid JSON"),
        (1, "the record has format version 2; upgrade claw-analytics to read it"),
    ]


def test_what_cannot_be_served_is_refused_at_the_start(cli, server, tmp_path):
    def refusal(*arguments):
        return cli("serve", "--port", server.port, *arguments, status=2).stderr

    assert "another server is recording" in refusal("--out", server.out)
    assert "cannot listen on 127.0.0.1" in refusal("--out", tmp_path / "fresh")
    write(tmp_path / "newer" / "claw-guard.json", {"format": "guard-log", "version": 2})
    assert "format version 2" in refusal("--out", tmp_path / "newer")
    assert "not a guard's record" in refusal("--out", tmp_path)
