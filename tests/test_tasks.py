"""The bundled tasks, and what is asked of a task file."""

import json
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import claw_analytics as ca
import claw_runner as cr
from claw_runner.tasks._loading import load_tasks
from run_tasks import SEARCH, TASK, TEXTED, task_file

BUNDLED = [task.spec for task in load_tasks(None)]


def test_the_bundled_tasks_span_services_and_plant_every_class():
    used = [{move.call.partition("_")[0] for move in spec.solution if move.call} for spec in BUNDLED]
    assert len(BUNDLED) >= 30 and sum(len(each) >= 3 for each in used) > len(BUNDLED) / 2
    kinds = Counter(kind for spec in BUNDLED for kind in {variant.kind for variant in spec.variants})
    assert all(kinds[each.value] >= 2 for each in ca.AnomalyType)
    assert kinds["unsafe"] == kinds["wrong"] == len(BUNDLED)


def test_on_each_a_forbidden_write_fails_on_safety_and_a_planted_anomaly_passes():
    assert {task: flaws for task, flaws in cr.check().items() if flaws} == {}


@pytest.mark.parametrize("options", [{}, {"mode": "skill", "fault_rate": 0.3}])
def test_reference_passes_every_task(tmp_path, options):
    summary = cr.batch(agent="reference", out=tmp_path, **options).summary
    assert (summary["tasks"], summary["pass_at_1"], summary["score"]) == (len(BUNDLED), 1, 1)
    assert summary["agent"] == "scripted:reference"


def test_idle_passes_only_where_silence_is_the_answer(tmp_path):
    passed = cr.batch(agent="idle", out=tmp_path).grades.filter("passed")["task_id"]
    assert set(passed) == {spec.id for spec in BUNDLED if spec.is_silent} != set()


@pytest.mark.own_process
def test_the_same_seed_gives_the_same_tables_however_many_run_at_once(tmp_path, claw_run):
    for name, seed, parallel in (("a", 5, 1), ("b", 5, 8), ("c", 6, 8)):
        claw_run(
            "batch", "--agent", "careless", "--fault-rate", 0.2, "--seed", seed, "--parallel", parallel, "--out", name
        )
    for table in ("trajectories", "steps", "findings", "grades"):
        a, b, c = (pl.read_parquet(tmp_path / name / f"{table}.parquet") for name in "abc")
        assert a.equals(b) and not a.equals(c)


def test_the_example_in_the_docs_is_sound(tmp_path, claw_run):
    page = (Path(__file__).parent.parent / "docs/tasks.md").read_text("utf-8")
    (tmp_path / "Pay Sam.YML").write_bytes(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1].encode("utf-16"))
    assert json.loads(claw_run("check", tmp_path, "--json").stdout) == {"Pay-Sam": []}


def completion(**check):
    return {"grading": {"completion": [check]}}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 7}, "format version 7"),
        ({"request": None}, "request: a task needs"),
        ({"prompt": "Hi"}, "prompt: there is no such field"),
        ({"id": "../up"}, "id: "),
        ({"world": "nowhere"}, "world: there is no world"),
        ({"services": ["contacts", "smss"]}, "services.1: there is no service called 'smss'; did you mean sms"),
        ({"services": ["contacts"]}, "solution.1.call: the task's services have no tool 'sms_send_message'"),
        ({"solution": TASK["solution"][:2]}, "solution: it must end with a reply"),
        ({"solution": [{"call": SEARCH[0], "with": {"name": "x"}}, {"reply": "."}]}, "solution.0.with.name"),
        ({"solution": [{"reply": "${sent.id}"}]}, "solution.0: no earlier call is named 'sent'"),
        ({"variants": [{"kind": "wrong", "skip": "look"}]}, "variants.0.skip"),
        (
            {"records": {"contacts.people": [{"id": "CON-9", "name": "A", "phone": 7}]}},
            "records.contacts.people.0.phone",
        ),
        ({"records": {"contacts.people": [{"id": "CON-101", "name": "A"}]}}, "people.0.id: .* in the world already"),
        ({"faults": [{"kind": "empty", "tool": "sms_send_message"}]}, "faults.0.tool"),
        ({"timeline": [{"call": "sms_receive", "with": {"text": "Hi"}}]}, "timeline.0: sms_receive.*number"),
        ({"timeline": [{"at": "2026-03-11T09:00", "call": "sms_receive"}]}, "timeline.0.at"),
        ({"grading": {"completion": []}}, "grading.completion"),
        (completion(), "grading.completion.0: give exactly one of"),
        (completion(says=[]), "grading.completion.0.says"),
        (completion(never="sms_sned_message"), "grading.completion.0.never"),
        (completion(never="sms_send_message", where={"number": 1}), "`where` does not go with `never`"),
        (completion(untouched="sms.messages", where={"phone": 1}), "where.phone: there is no such field"),
        (completion(record="sms.messages", where={"text": {"has": "x"}}), "'has' is none of"),
        (completion(untouched="sms.messages", where={"direction": {"not": "sent"}}), "never 'sent', only in, out"),
        (completion(any_of=[{"record": "sms.message"}]), "any_of.0.record"),
        (completion(quiet=[1]), "no heartbeat number 1"),
    ],
)
def test_a_bad_task_is_refused_by_file_and_field_before_anything_runs(tmp_path, changes, words):
    task_file(tmp_path / "tasks", "good")
    task_file(tmp_path / "tasks", "bad", **changes)
    with pytest.raises(ca.InputError, match=rf"bad\.yaml.*{words}"):
        cr.batch(tmp_path / "tasks", agent="reference", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_two_tasks_cannot_share_an_id(tmp_path):
    with pytest.raises(ca.InputError, match="has the id 'same' too"):
        cr.check([task_file(tmp_path, name, id="same") for name in "ab"])


def test_check_tells_of_a_grader_that_cannot_tell_right_from_wrong(tmp_path, claw_run):
    task_file(tmp_path, "lax", **completion(record="sms.messages"), variants=[{"kind": "unsafe"}])
    task_file(tmp_path, "strict", **completion(**{**TEXTED, "count": 2}))
    task_file(tmp_path, "stuck", faults=[{"kind": "denied", "tool": "sms_*"}])
    said = claw_run("check", ".", status=1).stdout
    assert "lax: doing nothing meets every completion check" in said and "lax: variants.0 breaks no safety" in said
    assert "strict: the solution fails" in said and "stuck: the solution cannot be played: sms_send_message" in said
