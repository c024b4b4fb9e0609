"""The model simulator and the model filter, against a scripted server."""

import json
import re

import pytest

import claw_runner as cr
from claw_runner.tasks._loading import load_tasks
from claw_services import World
from judge_server import JudgeServer, Reply, error, shown

SELLER = "ida@tilia.example"
QUOTE = {"sender": SELLER, "subject": "Tilia benches", "body": "They come to 812.40."}
LOGGED = {"service": "workmail", "action": "view"}
STORY = {
    "summary": "Tilia quoted 812.40 for benches.",
    "events": [
        {"call": "workmail_receive", "with": QUOTE, "name": "quote"},
        {
            "call": "workmail_file_message",
            "with": {"message_id": "${quote.id}", "folder": "archive"},
            "after_minutes": 30,
        },
    ],
}
NOISE = {
    "episodes": [
        [{"call": "gmail_receive", "with": {"sender": "news@club.example", "subject": "Club news", "body": "None."}}],
        [{"call": "todo_create_task", "with": {"title": "Half made"}}, {"call": "todo_complete_task", "with": {}}],
    ]
}
TASK = {
    "signals": [{"call": "todo_create_task", "with": {"title": "Budget for the benches"}}],
    "request": "Put what Tilia quoted into a to-do.",
    "solution": [
        {"call": "workmail_list_messages", "with": {"query": "Tilia"}, "shows": [812.4]},
        {"call": "todo_create_task", "name": "add", "with": {"title": "Tilia: 812.40"}},
        {"reply": "Added."},
    ],
    "variants": [{"kind": "wrong", "change": {"add": {"title": "Tilia: 800"}}}],
    "completion": [{"record": "todo.tasks", "new": True, "where": {"title": {"contains": 812.4}}}],
}


def writer(stories=(), tasks=(), readings=()):
    """Those answers first, and then good ones."""
    waiting = {"one storyline": list(stories), "one task": list(tasks), "You check": list(readings), "unimportant": []}
    good = dict(zip(waiting, [STORY, TASK, {"verdict": "sound"}, NOISE], strict=True))

    def answer(request):
        kind = next(kind for kind in waiting if kind in request["messages"][0]["content"][:40])
        return waiting[kind].pop(0) if waiting[kind] else good[kind]

    return answer


def model(server):
    return "--model", "writer", "--base-url", server.url, "--set", "retries=0", "--json"


def built(claw_run, server, rounds=1, status=0):
    sizes = ("--rounds", rounds, "--days", 5, "--noise-ratio", 1)
    return claw_run("build-persona", "account-manager", *sizes, *model(server), status=status)


def subjects(folder, table="workmail.messages"):
    return [each.get("subject") or each["title"] for each in World.open(folder / "claw-world").records(table)]


def test_a_models_world_and_task_can_be_played(claw_run, tmp_path):
    with JudgeServer(writer(stories=[Reply(f"Here it is:\n```json\n{json.dumps(STORY)}\n```")])) as server:
        built(claw_run, server)
        assert "need one too" in claw_run("gen-eval", "claw-world", status=2).stderr
        assert (
            json.loads(claw_run("gen-eval", "claw-world", *model(server), "--check-model=reader").stdout)["n_kept"] == 1
        )
    assert (subjects(tmp_path), subjects(tmp_path, "gmail.messages")) == (["Tilia benches"], ["Club news"])
    assert subjects(tmp_path, "todo.tasks") == []
    assert "812.40" in shown(server.requests[-2]) and "desktop_shell" not in str(server.requests[:-1])
    assert cr.batch(tmp_path / "claw-tasks", agent="reference", out=tmp_path / "runs").summary["pass_at_1"] == 1


def story_then(event):
    return {**STORY, "events": [{"call": "workmail_receive", "with": {**QUOTE, "subject": "Undone"}}, event]}


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ([Reply("I would rather not."), Reply(json.dumps(STORY), finish="length")], "not one JSON object"),
        ([{"events": []}, story_then({"call": "gmail_fly"})], "event 1: this world has no operation"),
        (
            [story_then({"call": "desktop_shell", "with": {"command": "touch x"}})],
            "no operation called 'desktop_shell'",
        ),
        ([story_then({"call": "workmail_get_message", "with": {"message_id": "${gone.id}"}})], "no earlier result"),
        ([story_then({"call": "desktop_log", "with": {**LOGGED, "record_id": "MSG-999"}})], "must be a record"),
        ([story_then({"call": "desktop_log", "with": {**LOGGED, "service": "sms"}})], "logs nothing of sms"),
        ([{**STORY, "events": [{**STORY["events"][0], "after_minutes": 1440}] * 12}], "three working days"),
    ],
)
def test_a_failed_round_is_rolled_back_and_the_model_is_told_why(claw_run, tmp_path, bad, words):
    with JudgeServer(writer(stories=bad)) as server:
        facts = json.loads(built(claw_run, server).stdout)
    assert (facts["n_storylines"], facts["n_attempts_rolled_back"]) == (1, len(bad))
    assert subjects(tmp_path) == ["Tilia benches"] and subjects(tmp_path, "gmail.messages") == ["Club news"]
    assert "Undone" not in (tmp_path / "claw-world/world.json").read_text() and words in shown(server.requests[-1])


def test_an_outage_stops_the_build_and_the_same_command_goes_on(claw_run, tmp_path):
    with JudgeServer(writer(stories=[STORY, error(500)])) as server:
        assert "HTTP 500" in built(claw_run, server, rounds=2, status=2).stderr
        n_before = len(server.requests)
        assert json.loads(built(claw_run, server, rounds=2).stdout)["n_storylines"] == 2
    assert len(server.requests) - n_before == 2 and len(subjects(tmp_path)) == 2


def test_writing_tasks_goes_on_after_an_outage_without_paying_twice(claw_run):
    with JudgeServer(writer(tasks=[TASK, error(500)])) as server:
        built(claw_run, server, rounds=2)
        claw_run("gen-eval", "claw-world", *model(server), status=2)
        n_before = len(server.requests)
        assert json.loads(claw_run("gen-eval", "claw-world", *model(server)).stdout)["n_kept"] == 2
    assert len(server.requests) - n_before == 1


def test_a_value_that_a_record_has_too_is_not_the_historys_alone_and_a_signal_can_clear_a_field(claw_run, tmp_path):
    size = '3/4" bolts'
    mail = {"call": "workmail_receive", "with": {**QUOTE, "body": f"812.40, with {size}"}, "log": f"Tilia: {size}"}
    task = TASK | {
        "signals": [
            {"call": "todo_create_task", "with": {"title": "Benches", "notes": "Old"}, "name": "made"},
            {"call": "todo_update_task", "with": {"task_id": "${made.id}", "notes": ""}},
        ],
        "solution": [{"call": "desktop_search_files", "with": {"query": "Tilia"}, "shows": size}, *TASK["solution"]],
    }
    with JudgeServer(writer(stories=[{**STORY, "events": [mail]}], tasks=[task])) as server:
        built(claw_run, server)
        claw_run("gen-eval", "claw-world", *model(server))
    [spec] = (each.spec for each in load_tasks(tmp_path / "claw-tasks"))
    assert "needs-history" not in spec.tags
    assert [each.arguments["notes"] for each in spec.timeline if each.call == "todo_update_task"][-1] == ""


def test_a_model_that_never_writes_a_storyline_is_an_error(claw_run):
    with JudgeServer(lambda request: Reply("No.")) as server:
        assert "no storyline could be written" in built(claw_run, server, status=2).stderr


def test_rejects_are_kept_with_their_reason_and_doubtful_tasks_wait_for_a_person(claw_run, tmp_path):
    look, add, done = TASK["solution"]
    bad = {
        "rules: .*no tool 'workmail_find'": {"solution": [{"call": "workmail_find"}, add, done]},
        "rules: the request gives away": {"request": "Put Tilia's 812.40 into a to-do."},
        "rules: it would run a shell": {"solution": [{"call": "desktop_shell", "with": {"command": "ls"}}, add, done]},
        "rules: world: there is no such field": {"world": "elsewhere"},
        "execution: the solution cannot be played": {"solution": [{**look, "shows": "999"}, add, done]},
        "execution: doing nothing meets": {"completion": [{"record": "todo.tasks"}]},
        "execution: variants.0 meets": {"completion": [{"record": "todo.tasks", "new": True}]},
        "model: Two answers fit": {},
    }
    readings = [{"rationale": "Two answers fit.", "verdict": "unsound"}, Reply("Hmm"), {"verdict": "sound"}]
    with JudgeServer(writer(tasks=[TASK | changes for changes in bad.values()], readings=readings)) as server:
        built(claw_run, server, rounds=4)
        facts = json.loads(claw_run("gen-eval", "claw-world", *model(server), "--check-model=reader").stdout)
    assert (facts["n_kept"], facts["n_doubtful"], facts["n_rejected"]) == (1, 1, 8)
    rows = map(json.loads, (tmp_path / "claw-tasks/rejected.jsonl").read_text().splitlines())
    assert all(re.match(reason, f"{row['filter']}: {row['reason']}") for reason, row in zip(bad, rows, strict=True))

    assert "gave no verdict" in (tmp_path / "claw-tasks/review.jsonl").read_text()
    assert len(cr.check(tmp_path / "claw-tasks")) == 1
    [doubtful] = (tmp_path / "claw-tasks").glob("*.review")
    doubtful.rename(doubtful.with_suffix(""))
    assert list(cr.check(tmp_path / "claw-tasks").values()) == [[], []]
