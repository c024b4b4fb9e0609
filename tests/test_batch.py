import json
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path
from threading import Event

import pytest

import claw_analytics as ca
import claw_runner as cr
from judge_server import JudgeServer, Reply
from run_tasks import SEARCH, TEXT, following, task_file

FIXTURE = Path(__file__).parent / "fixtures/batch-v1"


def in_turn(*agents):
    """With one trial at a time, each trial gets the next of these."""
    trials, current = iter(agents), []

    def agent(messages, tools):
        if len(messages) == 2:
            current.append(next(trials))
        return current[-1](messages, tools)

    return agent


def test_the_summary_counts_clean_passes_apart_and_leaves_out_a_crashed_trial(tmp_path):
    clean, lucky, failing = following(SEARCH, TEXT, "Sent."), following(TEXT, "Sent."), following("No.")
    agent = in_turn(clean, lucky, lambda messages, tools: 1 / 0, failing, failing)
    batch = cr.batch(task_file(tmp_path), agent=agent, trials=5, parallel=1, out=tmp_path / "out")
    summary = batch.summary
    assert [summary[name] for name in ("n_graded", "n_ungraded", "pass_at_1", "clean_pass_rate")] == [4, 1, 0.5, 0.25]
    assert summary["pass_at_k"] == pytest.approx({"1": 0.5, "2": 5 / 6, "3": 1, "4": 1})
    assert summary["pass_hat_k"] == pytest.approx({"1": 0.5, "2": 1 / 6, "3": 0, "4": 0})
    assert batch.audit.sql("select trial, ungraded from grades where passed is null").rows() == [
        ("3", "ZeroDivisionError: division by zero")
    ]


def test_a_rerun_plays_only_what_is_missing_damaged_or_changed(tmp_path):
    n_trials = count()

    def agent(messages, tools):
        return f"Trial {next(n_trials)}"

    def run(trials):
        batch = cr.batch(tmp_path / "tasks", agent=agent, trials=trials, parallel=1, out=tmp_path / "out")
        return [text[6:] for text in batch.audit.steps.filter(speaker="agent")["text"]]

    for name in "ab":
        task_file(tmp_path / "tasks", name)
    assert run(1) == run(1) == ["0", "1"]
    assert run(2) == ["0", "2", "1", "3"]
    (tmp_path / "out/trials/a.2.json").write_text("{")
    task_file(tmp_path / "tasks", "b", request="Something else.")
    assert run(1) == ["0", "5", "4", "6"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_batch_that_is_stopped_goes_on_from_its_finished_trials(tmp_path, claw_run, how):
    is_stuck = Event()

    def answer(request):
        if len(server.requests) == 3:
            is_stuck.set()
            server.never(request)
        return Reply("No.")

    with JudgeServer(answer) as server:
        arguments = ["batch", task_file(tmp_path), "--model=m", "--base-url", server.url, "--trials=5", "--parallel=1"]
        with subprocess.Popen([Path(sys.executable).with_name("claw-run"), *arguments], cwd=tmp_path) as process:
            assert is_stuck.wait(60)
            assert "another command is writing" in claw_run(*arguments, status=2).stderr
            process.send_signal(how)
        assert json.loads(claw_run(*arguments, "--json").stdout)["n_graded"] == 5
    assert len(server.requests) == 6


def test_a_folder_is_not_mixed_with_other_runs(tmp_path, claw_run, cli):
    claw_run("batch", "pay-back-sam", "--agent", "idle")
    assert "agent was 'scripted:idle'" in claw_run("batch", "--agent", "careless", status=2).stderr
    cli("claw-runs")
    assert "other runs" in claw_run("batch", "--agent", "idle", "--out", "claw-report", status=2).stderr
    assert "holds no trials" in claw_run("grade", "claw-report", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--model"),
        (["--agent", "refrence"], "no agent called"),
        (["pay-sam", "--agent", "idle"], "did you mean pay-back-sam"),
        (["--agent", "idle", "--trials", "0"], "1 or more"),
        (["--agent", "idle", "--max-turns", "0"], "turns"),
        (["--agent", "idle", "--fault-rate", "10"], "fraction"),
        (["--model", "m", "--set", "heat=1"], "no setting"),
    ],
)
def test_bad_options_are_refused(claw_run, tmp_path, arguments, words):
    assert words in claw_run("batch", *arguments, status=2).stderr
    assert not (tmp_path / "claw-runs").exists()


def test_run_shows_one_trial_as_text_and_leaves_nothing(tmp_path, claw_run):
    task = task_file(tmp_path, request="Text Felix [red]now\x1b[2J")
    said = claw_run("run", task, "--agent", "reference").stdout
    assert "[red]now\\x1b[2J" in said and "agent calls sms_send_message" in said and "late.1 passed" in said
    assert json.loads(claw_run("run", task, "--agent", "idle", "--json").stdout)["passed"] is False
    assert list(tmp_path.iterdir()) == [task]


def test_scripted_runs_are_called_no_evidence_wherever_they_are_scored(tmp_path, claw_run, cli):
    assert "no evidence" in claw_run("batch", "pay-back-sam", "--agent", "careless", "--trials", 4).stdout
    assert "no evidence" in cli("claw-runs").stdout
    warnings = ca.evaluate(tmp_path / "claw-runs", labels=tmp_path / "claw-report").summary["warnings"]
    assert any("scripted agents" in each for each in warnings)


def test_a_task_a_world_and_a_batch_of_the_first_format_still_open(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "v1")
    assert cr.check(folder / "late.yaml") == {"late": []}
    assert cr.grade(folder / "runs", tasks=folder / "late.yaml").summary["pass_at_1"] == 1
