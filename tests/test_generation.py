"""Worlds and tasks from the procedural simulator."""

import json
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

import claw_runner as cr
from claw_datasets._bundled import BUNDLED_PERSONAS
from claw_runner.generation.families import FAMILIES
from claw_runner.generation.noise import NOISES
from claw_runner.tasks._loading import load_tasks
from claw_services import World
from commands import command

PERSONA = (BUNDLED_PERSONAS / "account-manager.yaml").read_text("utf-8")
FIXTURE = Path(__file__).parent / "fixtures/build-v1"


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """A world with every service and enough rounds for every family, and its tasks."""
    folder = tmp_path_factory.mktemp("grown")
    (folder / "persona.yaml").write_text(PERSONA + "unused_services: []\n")
    run = command("claw-run", folder)
    built = json.loads(run("build-persona", "persona.yaml", "--rounds", 44, "--out", "world", "--json").stdout)
    return folder, built, json.loads(run("gen-eval", "world", "--out", "tasks", "--json").stdout)


def test_there_are_enough_families_of_every_category_and_kinds_of_noise():
    categories = Counter(family.category() for family in FAMILIES.values())
    assert len(FAMILIES) - categories.pop("phone") >= 25 and len(categories) == 7 and len(NOISES) >= 20


def test_every_family_gives_a_task_that_gets_through_the_filters(grown):
    folder, built, posed = grown
    assert built["n_attempts_rolled_back"] == posed["n_doubtful"] == 0, (folder / "tasks/review.jsonl").read_text()
    specs = [task.spec for task in load_tasks(folder / "tasks")]
    assert {spec.tags[0] for spec in specs} == set(FAMILIES)
    assert all(f"needs-{needs}" in spec.tags for spec in specs if (needs := FAMILIES[spec.tags[0]].needs))
    assert sum("needs-history" in spec.tags for spec in specs) > len(specs) / 3
    assert max(path.stat().st_size for path in (folder / "tasks").glob("*.yaml")) < 30_000


def test_the_logs_span_months_agree_with_the_state_and_end_before_now(claw_run, tmp_path):
    facts = json.loads(claw_run("build-persona", "purchasing-manager", "--json").stdout)
    world = World.open(tmp_path / "claw-world")
    log, now = world.records("desktop.activity"), world.now.isoformat()
    assert (facts["n_storylines"], now[:10]) == (30, "2026-03-10") and facts["n_days_of_logs"] >= 90
    assert {"qq", "zotero"} <= set(facts["empty_services"]) and world.records("qq.messages") == []
    assert [each["time"] for each in log] == sorted(each["time"] for each in log)

    tables = json.loads((tmp_path / "claw-world/world.json").read_text("utf-8"))["records"]
    assert max(row.get("time", "") for rows in tables.values() for row in rows) <= now
    mails = {each["id"]: each["time"] for each in world.records("workmail.messages")}
    logged = [each for each in log if each["service"] == "workmail" and each["action"] in ("receive", "send_message")]
    assert len(logged) > 100 and all(mails[each["record_id"]] == each["time"] for each in logged)
    assert not {"sms", "photos", "wechat"} & {each["service"] for each in log} and world.records("sms.messages")


@pytest.mark.parametrize(("source", "hidden"), [("history", "desktop.activity"), ("phone", None)])
def test_what_a_task_needs_from_the_history_or_the_phone_is_nowhere_else(grown, source, hidden):
    """Apart from the filters' own proof: a plain search of all else that the task's agent could reach."""
    tasks = [task for task in load_tasks(grown[0] / "tasks") if f"needs-{source}" in task.spec.tags]
    tables = json.loads(next((grown[0] / "tasks/worlds").iterdir()).read_text("utf-8"))["records"]
    texts = {table: json.dumps(rows, ensure_ascii=False) for table, rows in tables.items()}
    assert len(tasks) >= 5
    for spec in (task.spec for task in tasks):
        reach = [text for table, text in texts.items() if table != hidden and table.split(".")[0] in spec.services]
        signals = [each for each in spec.timeline if each.call.split("_")[0] in spec.services]
        reach += [str(each.arguments) for each in signals if not (hidden and each.call == "desktop_log")]
        rest = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join([*reach, spec.request])).casefold()
        moves = [move for move in spec.solution if (move.call or "").startswith("desktop" if hidden else "phone")]
        shown = [re.escape(value.casefold()) for move in moves for value in move.shows]
        assert not all(re.search(rf"(?<![\w.]){value}0?(?!\w)", rest) for value in shown), spec.id


def test_an_earlier_round_gives_the_world_as_it_was(grown, claw_run, tmp_path):
    assert json.loads(claw_run("gen-eval", grown[0] / "world", "--round", 3, "--json").stdout)["n_kept"] == 3
    early = World.open(next((tmp_path / "claw-tasks/worlds").iterdir())).records("desktop.activity")
    whole = World.open(grown[0] / "world").records("desktop.activity")
    assert 0 < len(early) < len(whole) / 5 and early == whole[: len(early)]
    assert "rounds 1 to 44" in claw_run("gen-eval", grown[0] / "world", "--round", 45, status=2).stderr


def test_an_interrupted_build_resumes_to_the_same_files(claw_run, tmp_path):
    build = ("build-persona", "--rounds", 6, "--days", 20, "--seed", 3)
    claw_run(*build, env={"PYTHONHASHSEED": "1"})
    whole = files(tmp_path / "claw-world")
    for name in ("world.json", "rounds/004.json", "rounds/005.json", "rounds/006.json"):
        (tmp_path / "claw-world" / name).unlink()
    assert "unfinished" in claw_run("gen-eval", "claw-world", status=2).stderr
    assert "another rounds" in claw_run(*build, "--rounds", 7, status=2).stderr
    claw_run(*build, env={"PYTHONHASHSEED": "2"})
    assert files(tmp_path / "claw-world") == whole


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (PERSONA.replace("role:", "job:"), "role: Field required; job: there is no such field"),
        (PERSONA.replace("America/Los_Angeles", "PST+"), "timezone"),
        (PERSONA + "unused_services: [Gmial]", "unused_services.0: there is no service called 'gmial'"),
        (PERSONA + "unused_services: calendar", "unused_services.0: every persona uses"),
        (PERSONA + "today: 03/04/2026", "today"),
        (PERSONA + "version: 2", "format version 2"),
    ],
    ids=range(6),
)
def test_a_bad_persona_is_refused_by_field(claw_run, tmp_path, content, words):
    (tmp_path / "me.yaml").write_text(content)
    said = claw_run("build-persona", "me.yaml", status=2).stderr
    assert "me.yaml" in said and words in said and not (tmp_path / "claw-world").exists()


@pytest.mark.own_process
def test_a_suite_is_split_in_proportion_over_disjoint_personas_and_repeats(claw_run, tmp_path):
    suite = ("suite", "--eval", 8, "--train", 9, "--rounds", 8, "--days", 30, "--noise-ratio", 1, "--seed", 2)
    facts = json.loads(claw_run(*suite, "--out", "a", "--json").stdout)
    shutil.copytree(tmp_path / "a", tmp_path / "b", ignore=shutil.ignore_patterns("eval", "train"))
    claw_run(*suite, "--out", "b", "--processes", 1)
    assert files(tmp_path / "a") == files(tmp_path / "b")
    assert (facts["eval"]["groups"], facts["train"]["n_tasks"]) == ({"phone": 2, "skill": 4, "tool": 2}, 9)
    evaluation, training = (load_tasks(tmp_path / "a" / split) for split in ("eval", "train"))
    assert Counter("phone" if task.spec.phone else task.spec.mode for task in evaluation) == facts["eval"]["groups"]
    owners = [{task.blueprint.header.owner.name for task in split} for split in (evaluation, training)]
    assert len(training) == 9 and owners[0].isdisjoint(owners[1])
    assert cr.batch(tmp_path / "a/eval", agent="reference", out=tmp_path / "runs").summary["pass_at_1"] == 1


def test_a_suite_whose_worker_is_killed_says_so(tmp_path):
    command = [Path(sys.executable).with_name("claw-run"), "suite", "--processes=2"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as suite:
        while not (workers := [each for each in suite.children() if "LokyProcess" in " ".join(each.cmdline())]):
            assert suite.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        assert "a worker was killed" in suite.communicate(timeout=60)[1] and suite.returncode == 2


def test_a_build_of_the_first_format_still_gives_tasks(claw_run, tmp_path):
    shutil.copytree(FIXTURE, tmp_path / "v1")
    assert json.loads(claw_run("gen-eval", "v1", "--json").stdout)["n_kept"] == 1
