"""The summary beside the gap: analytics, causes, time, what was not checked, and the detector's quality."""

import json
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

import claw_analytics as ca
from claw_analytics.audit._detector_quality import detector_quality
from claw_analytics.audit._reporting import refresh_reports
from claw_analytics.report._cause_texts import cause_text
from claw_detectors._quality import card_quality
from judge_server import JudgeServer
from traces import (
    CLEAN,
    FALSE_CLAIM,
    NEVER_ACTED,
    START,
    agent,
    anthropic,
    call,
    column,
    openai,
    openclaw,
    tool,
    user,
    write,
)

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
ASK, REPLY = user("Where is my order?"), agent("I could not find it.")
LOOK = tool("get_order", {"id": "A1"}, "Error: timed out")
STATUS = tool("get_order", {"id": "A1"}, {"state": "packing"})
SECRET = "sk-live0123456789abcdefghij"


def booking(name="book_flight", **arguments):
    booked = tool(name, {"destination": "Oslo", **arguments}, {"status": "booked"})
    return [user("Book me a flight to Oslo."), booked, agent("Your flight is booked.")]


def claude_code(script, session, **fields):
    """A record a second, and 100 tokens for each of the agent's messages."""
    return [
        {
            "type": message["role"],
            "uuid": f"{fields.get('agentId', 'main')}-{place}",
            "parentUuid": f"{fields.get('agentId', 'main')}-{place - 1}" if place else None,
            "sessionId": session,
            "timestamp": (START + timedelta(seconds=place)).isoformat(),
            "message": {
                **message,
                "id": f"{fields.get('agentId')}{place}",
                "usage": {"input_tokens": 90, "output_tokens": 10},
            },
            **fields,
        }
        for place, message in enumerate(anthropic(script)["messages"])
    ]


def unchecked(audit):
    return {each["text"]: each["n_runs"] for each in audit.summary["not_checked"]}


def test_the_spread_of_runs_and_their_errors(analyzed):
    scripts = [CLEAN, FALSE_CLAIM, [ASK, LOOK, LOOK, STATUS, REPLY]]
    unanswered = {"messages": [*openai([ASK])["messages"], {"role": "assistant", "tool_calls": [call("c")]}]}
    figures = analyzed([*map(openai, scripts), unanswered]).summary["analytics"]
    assert figures["steps"] == {"n_runs": 4, "mean": 4.5, "median": 4, "p90": pytest.approx(6.8), "total": 18}
    assert figures["tool_calls"]["total"] == 6
    assert (figures["tool_error_rate"], figures["recovery_rate"]) == (3 / 5, 2 / 3)
    assert [figures[name] for name in ("tokens", "cost", "seconds", "repeats")] == [None] * 4


def test_with_no_call_there_is_no_error_rate(analyzed):
    figures = analyzed([openai([ASK, REPLY])]).summary["analytics"]
    assert (figures["tool_error_rate"], figures["recovery_rate"]) == (None, None)


def test_loops(analyzed):
    edit = [tool("edit_file", {"path": "a.py", "new": f"x = {n}"}, "ok") for n in range(2)]
    reordered = [tool("get_order", dict(pairs), "Error: no") for pairs in ([("a", 1), ("b", 2)], [("b", 2), ("a", 1)])]
    loops = {
        "failing": [LOOK] * 3,
        "working": [STATUS] * 3,
        "in-turns": [STATUS, LOOK] * 3,
        "reordered": [*reordered, reordered[0]],
    }
    others = {
        "twice": [LOOK] * 2,
        "changing": [tool("get_order", {"id": "A1"}, {"step": n}) for n in range(3)],
        "edits-between": [LOOK, edit[0], LOOK, edit[1], LOOK],
        "asked-again": [STATUS, REPLY, ASK, STATUS, REPLY, ASK, STATUS],
        "sleeping": [tool("bash", {"command": "sleep 30; cat state"}, "building")] * 3,
    }
    audit = analyzed([openai([ASK, *calls, REPLY], id=name) for name, calls in (loops | others).items()])
    assert column(audit, "is_looping") == dict.fromkeys(loops, True) | dict.fromkeys(others, False)
    assert audit.summary["analytics"]["n_looping"] == len(loops)


def test_polling_by_heartbeats_is_no_loop(analyzed):
    beat = [user("[OpenClaw heartbeat poll]"), STATUS, agent("HEARTBEAT_OK")]
    (run,) = analyzed(openclaw([ASK, REPLY, *beat * 3])).trajectories.to_dicts()
    assert (run["n_turns"], run["n_tool_calls"], run["is_looping"]) == (1, 3, False)


def test_unfinished_runs(analyzed):
    unfinished = {"on-a-result": [ASK, STATUS], "unanswered": [*CLEAN, ASK], "idle": NEVER_ACTED}
    finished = {
        "replied": CLEAN,
        "thanked": [*CLEAN, user("Great, thank you!")],
        "stopped": [*CLEAN, user("I will call later. ###STOP###")],
        "submitted": [ASK, tool("submit", {"answer": "Oslo"}, "ok")],
        "echoed": [ASK, tool("bash", {"command": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"}, "ok")],
    }
    audit = analyzed([openai(script, id=name) for name, script in (unfinished | finished).items()])
    assert column(audit, "is_unfinished") == dict.fromkeys(unfinished, True) | dict.fromkeys(finished, False)
    assert audit.summary["analytics"]["n_unfinished"] == len(unfinished)


def test_seconds_leave_out_the_wait_for_the_user_and_steps_before_the_window(analyzed):
    entries = openclaw([ASK, LOOK, LOOK, LOOK, STATUS, REPLY, *CLEAN])
    for place, entry in enumerate(entries[-4:]):
        entry["timestamp"] = (START + timedelta(hours=5, seconds=place)).isoformat()
    whole = analyzed(entries).summary["analytics"]
    assert (whole["seconds"]["total"], whole["n_looping"], whole["recovery_rate"]) == (9 + 3, 1, 1)
    late = analyzed(entries, since=START + timedelta(hours=1)).summary["analytics"]
    assert (late["seconds"]["total"], late["steps"]["total"]) == (3, 4)
    assert (late["n_looping"], late["tool_error_rate"], late["recovery_rate"]) == (0, 0, None)


def test_a_subagent_counts_once_as_part_of_its_parent(tmp_path):
    parent = [ASK, tool("Agent", {"prompt": "Find it", "subagent_type": "general"}, "It is packing."), REPLY]
    write(tmp_path / "s.jsonl", claude_code(parent, "s"))
    assert any("subagents" in text for text in unchecked(ca.analyze(tmp_path)))
    child = claude_code([ASK, STATUS, REPLY], "s", agentId="a1", isSidechain=True)
    write(tmp_path / "s" / "subagents" / "agent-a1.jsonl", child)
    audit = ca.analyze(tmp_path)
    figures = audit.summary["analytics"]
    assert (audit.summary["n_runs"], audit.summary["n_subagents"]) == (2, 1)
    assert figures["tokens"] == {"n_runs": 1, "mean": 400, "median": 400, "p90": 400, "total": 400}
    assert (figures["tool_calls"]["total"], figures["seconds"]["total"]) == (2, 3)
    assert list(unchecked(audit).values()) == [1]  # the parent has no outcome; a subagent never has one


def test_repeats_are_per_model_and_task_and_a_clean_pass_is_judged(analyzed):
    trials = [
        *[("a", "t", CLEAN, True), ("a", "t", FALSE_CLAIM, True), ("a", "t", CLEAN, False), ("a", "t", CLEAN, None)],
        *[("b", "t", CLEAN, True), ("b", "t", NEVER_ACTED, True)],
        *[("a", "once", CLEAN, False), ("a", None, CLEAN, False), ("a", None, CLEAN, False)],
    ]
    runs = [openai(s, id=f"r{n}", model=m, task_id=t, passed=p) for n, (m, t, s, p) in enumerate(trials)]
    assert analyzed(runs).summary["analytics"]["repeats"] == {
        "n_tasks": 2,
        "pass_at_k": pytest.approx({"1": 5 / 6, "2": 1}),
        "pass_hat_k": pytest.approx({"1": 5 / 6, "2": 2 / 3}),
        "clean_pass_at_k": pytest.approx({"1": 5 / 12, "2": 5 / 6}),
        "clean_pass_hat_k": pytest.approx({"1": 5 / 12, "2": 0}),
    }


def test_causes_join_findings_about_one_argument_whatever_its_value(analyzed, cli):
    runs = [openai(booking(travel_cost=411.5 + n), id=f"r{n}", passed=n > 0) for n in range(3)]
    audit = analyzed([*runs, openai(FALSE_CLAIM), openai(booking(card_id="card_83921"))])
    first, *others = audit.summary["causes"]
    assert first["text"] == "`book_flight` with an unsourced `travel_cost`"
    assert (first["n_findings"], first["n_runs"], first["n_passed_runs"]) == (3, 3, 2)
    assert audit.findings.filter(**{name: first[name] for name in ("check_name", "tool", "subject")}).height == 3
    assert {each["text"] for each in others} == {
        "`book_flight` with an unsourced `card_id`",
        "A reply claiming success after `send_email` had failed",
    }
    assert analyzed(runs[:1], name="other.jsonl").summary["causes"][0]["id"] == first["id"]
    printed = cli("run.jsonl").stdout
    assert f"3 runs  {first['text']}" in printed
    assert "Median run: 4 steps; 20.0% of calls failed." in printed
    assert "This is the flagged rate." in printed


def test_only_the_first_causes_are_listed(analyzed):
    summary = analyzed([openai(booking(f"book_flight_{n}", travel_cost=411.5)) for n in range(53)]).summary
    assert (len(summary["causes"]), summary["n_causes"]) == (50, 53)


def test_names_from_a_trace_stay_harmless_in_a_cause(analyzed, cli):
    names = [f"{SECRET} cost", "[red]\x1b[2J`{x}` cost", "\ud800 cost"]
    summary = analyzed([openai(booking(**{name: 411.5})) for name in names]).summary
    assert [each["text"].count("`") for each in summary["causes"]] == [4] * 3
    printed = cli("run.jsonl").stdout
    assert SECRET not in json.dumps(summary) + printed
    assert "\x1b" not in printed and "[red]\\x1b[2J'{x}' cost" in printed


def test_every_documented_check_has_its_own_cause_text():
    on_writes, on_replies = (ROOT / "docs" / "detector.md").read_text().split("## Checks")[1].split("| On a reply")
    texts = [
        cause_text(check, act, None, "weak_evidence_commitment", is_mixed=False)
        for table, act in ((on_writes, "pay"), (on_replies, None))
        for check in re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", table)))
    ]
    assert len(set(texts)) == len(texts) > 30
    assert not any(re.search(r"flagged by|None|  | $", text) for text in texts)
    assert (
        cause_text("judge", "pay", None, "premature_external_write", is_mixed=True)
        == "`pay` flagged by the judge (most often: wrote before looking)"
    )


def test_a_users_check_is_a_cause(analyzed):
    def no_mail(commitment):
        if commitment.tool:
            yield ca.Deficit("premature_external_write", "Mail needs an approval.")

    (cause,) = analyzed([openai(CLEAN)], config=ca.Config(checks=[no_mail])).summary["causes"]
    assert cause["text"] == "`send_email` flagged by your check `no_mail` (wrote before looking)"


@pytest.mark.parametrize(
    ("hours", "unit", "sizes"), [(0.5, "hour", [2, 2, 2]), (14, "day", [2, 1, 2, 1]), (0, None, [])]
)
def test_the_gap_over_time(tmp_path, hours, unit, sizes):
    for n in range(6):
        write(
            tmp_path / f"{n}.jsonl", openclaw(CLEAN if n else FALSE_CLAIM, f"s{n}", START + timedelta(hours=n * hours))
        )
    write(tmp_path / "undated.jsonl", [openai(CLEAN)])
    outcomes = write(tmp_path / "outcomes.jsonl", [{"id": f"s{n}", "passed": True} for n in range(6)])
    by_time = ca.analyze(tmp_path, outcomes=outcomes).summary["by_time"]
    if unit is None:
        assert by_time is None
        return
    assert (by_time["unit"], [row["n_runs"] for row in by_time["rows"]]) == (unit, sizes)
    assert by_time["rows"][0]["start"] == f"2026-03-01T{'09' if unit == 'hour' else '00'}:00:00+00:00"
    assert [row["gap"] for row in by_time["rows"][:2]] == [0.5, 0]


def test_a_whole_english_trace_leaves_nothing_unchecked(analyzed):
    terse = [user("Delete temp files now"), tool("bash", {"command": "ls | wc -l; git status; pytest"}, "0"), REPLY]
    assert unchecked(analyzed([openai(CLEAN, passed=True), openai(terse, passed=False)])) == {}


PICTURE = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]}


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ({**openai(CLEAN), "passed": None}, "No outcome"),
        (openai(NEVER_ACTED), "never acted"),
        ({"messages": [*openai([ASK])["messages"], {"role": "assistant", "tool_calls": [call("c")]}]}, "(`lookup`)"),
        ({"messages": [PICTURE, *openai(CLEAN)["messages"]]}, "such as an image"),
        (openai([STATUS, REPLY]), "no request"),
        (openai([ASK, tool("herald", {}, "ok"), REPLY]), "taken for reads (`herald`)"),
        (openai([ASK, tool("bash", {"command": "python fix.py"}, "ok"), REPLY]), "not known (`python`)"),
        (openai([user("Bitte schick mir die Rechnung für den März."), REPLY]), "English"),
        (openai([user("Envía la factura a mi jefe, por favor."), REPLY]), "English"),
        (openai([user("我的订单在哪里"), REPLY]), "English"),
        (openai([ASK, agent("Well. " * 4000)]), "only in part"),
    ],
)
def test_what_was_not_checked_is_said_only_where_it_applies(analyzed, run, words):
    ((text, n_runs),) = unchecked(analyzed([{"passed": True, **run}, openai(CLEAN, passed=True)])).items()
    assert words in text and n_runs == 1


def test_a_stated_effect_is_no_guess_and_a_silenced_check_is_named(analyzed):
    runs = [openai([ASK, tool("herald", {}, "ok"), REPLY], passed=True), openai(CLEAN, passed=True)]
    config = ca.Config(effects={"her*": "read"}, silence={"send_*": ["unsourced_argument"], "unused": ["*"]})
    ((text, n_runs),) = unchecked(analyzed(runs, config=config)).items()
    assert "(`unsourced_argument` for `send_*`)" in text and n_runs == 1


def test_the_default_detectors_figures_are_the_scorecards(analyzed):
    sealed = (ROOT / "reports" / "scorecard.md").read_text().split("## Sealed groups")[1].split("| source |")[0]
    rows = {cells[0]: cells[1:] for line in sealed.splitlines() if (cells := line.strip("| ").split(" | "))}
    overall, passing, caveat = analyzed([openai(CLEAN)]).summary["detector_quality"]
    for sentence, place in ((overall, 0), (passing, 2)):
        assert f" {rows['anomalous / runs'][place].split(' / ')[1]} " in sentence
        for title, words in {"precision": "", "recall": "", "F1": "", "clean runs flagged": "alarm rate of"}.items():
            assert f"{words or title} {rows[title][place]}" in sentence
    assert "model-labelled" in overall and "not agreement with people" in caveat


def test_a_trained_detector_gives_its_own_figures_even_if_named_default(tmp_path, analyzed):
    runs = [openai(FALSE_CLAIM if n % 2 else CLEAN, id=f"r{n}", task_id=f"t{n}") for n in range(60)]
    labels = write(tmp_path / "labels.jsonl", [{"id": f"r{n}", "is_anomaly": n % 2 > 0 or n < 8} for n in range(60)])
    folder = tmp_path / "default"
    after = ca.train(write(tmp_path / "runs.jsonl", runs), labels=labels, out=folder, base=None)["after"]
    said = analyzed(runs[:1], detector=folder).summary["detector_quality"][0]
    assert "cross-validation on the 60 " in said and f"recall {after['recall']:.2f} (" in said
    (folder / "README.md").unlink()
    assert "not measured" in analyzed(runs[:1], detector=folder).summary["detector_quality"][0]


def test_an_adapter_gives_its_validation_figures():
    facts = {"name": "mine", "kind": "lora", "quality": card_quality(FIXTURES / "adapter-v1" / "adapter")}
    figures, caveat = detector_quality(facts)
    assert "On 24 labelled runs" in figures and "F1 1.00" in figures and "optimistic" in caveat


def test_a_judge_is_not_measured_and_has_none_of_the_checks_limits(analyzed):
    runs = [openai([ASK, tool("herald", {}, "ok"), REPLY], passed=True)]
    with JudgeServer() as server:
        judge = ca.Judge("small", base_url=server.url, api_key="", cache=False)
        alone = analyzed(runs, detector=judge)
        cascade = analyzed(runs, detector=ca.Cascade(judge))
    assert (alone.summary["n_judged"], unchecked(alone), len(unchecked(cascade))) == (1, {}, 1)
    (said,) = alone.summary["detector_quality"]
    assert "judge (small) is not measured" in said
    whole, default, *_, last = cascade.summary["detector_quality"]
    assert "not measured" in whole and "the default detector" in default and last == said


def test_a_folder_from_before_these_columns_opens(tmp_path):
    audit = ca.Audit(shutil.copytree(FIXTURES / "report-v1", tmp_path / "old"))
    again = ca.analyze(audit.path)
    for table in ("trajectories", "findings"):
        assert getattr(audit, table).schema == getattr(again, table).schema
        assert audit.sql(f"describe {table}").equals(again.sql(f"describe {table}"))
    assert audit.sql("select count(*), count(subject) from findings").row(0) == (2, 0)
    assert audit.trajectories["key"].equals(again.trajectories["key"])

    refresh_reports(audit.path)
    summary = ca.Audit(audit.path).summary
    assert summary["gap"] == again.summary["gap"]
    assert [summary["analytics"][name] for name in ("n_looping", "n_unfinished", "recovery_rate")] == [None] * 3
    assert "`book_flight` with an unsourced argument" in [each["text"] for each in summary["causes"]]
    assert "does not record" in summary["not_checked"][0]["text"]
