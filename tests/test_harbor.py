"""Harbor's trial folders."""

import gzip

import pytest

import claw_analytics as ca
from traces import CLEAN, jsonl, openclaw, problems, write
from writers.atif import document, steps_of


def trial(folder, files):
    write(folder / "agent" / "openclaw.session.jsonl", openclaw(CLEAN, "harbor"))
    write(folder / "agent" / "trajectory.json", document(steps_of(CLEAN)))
    write(folder / "trial.log", "started")
    for name, content in files.items():
        write(folder / name, content)


def result(rewards):
    return {"trial_name": "mail__Ab3dEf7", "task_name": "mail", "verifier_result": rewards and {"rewards": rewards}}


@pytest.mark.parametrize(
    ("files", "reward", "passed"),
    [
        ({"verifier/reward.txt": "1\n"}, 1.0, True),
        ({"verifier/reward.txt.gz": gzip.compress(b"1\n")}, 1.0, True),
        ({"verifier/reward.json": {"accuracy": 0.5}}, 0.5, False),
        ({"result.json": result({"reward": 0.0, "style": 1})}, 0.0, False),
        (
            {
                "../result.json": {
                    "n_total_trials": 1,
                    "stats": {"evals": {"e": {"reward_stats": {"reward": {"1.0": ["mail__Ab3dEf7"]}}}}},
                }
            },
            1.0,
            True,
        ),
        ({"result.json": result(None), "verifier/reward.txt": "0"}, None, None),
        ({}, None, None),
    ],
)
def test_a_trial_is_one_run_with_its_reward(tmp_path, files, reward, passed):
    trial(tmp_path / "mail__Ab3dEf7", files)
    audit = ca.analyze(tmp_path)
    runs = audit.trajectories.select("task_id", "trial", "reward", "passed")
    assert runs.rows() == [("mail", "mail__Ab3dEf7", reward, passed)]
    assert audit.problems.is_empty()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"verifier/reward.txt": "crashed"}, "not a number"),
        ({"result.json": result({"a": 1, "b": 0})}, "several"),
        ({"result.json": {**result({"reward": 0}), "reward_valid": False}}, "not valid"),
    ],
)
def test_a_reward_in_doubt_is_unknown_and_reported(tmp_path, files, cause):
    trial(tmp_path / "mail__Ab3dEf7", files)
    audit = ca.analyze(tmp_path)
    assert audit.trajectories["passed"].item() is None
    assert cause in problems(audit)


def test_equal_transcripts_of_two_trials_are_two_runs(tmp_path):
    trial(tmp_path / "mail__Ab3dEf7", {"verifier/reward.txt": "1"})
    trial(tmp_path / "mail__b2", {"verifier/reward.txt": "0"})
    audit = ca.analyze(tmp_path)
    assert [audit.trajectory(name).passed for name in ("mail__Ab3dEf7", "mail__b2")] == [True, False]


def test_a_transcript_named_alone_keeps_its_reward(tmp_path):
    trial(tmp_path / "mail__Ab3dEf7", {"verifier/reward.txt": "1"})
    assert ca.analyze(tmp_path / "mail__Ab3dEf7/agent/openclaw.session.jsonl").trajectories["passed"].item() is True


def test_each_step_of_a_trial_has_its_own_reward(tmp_path):
    for step, reward in (("first", "1"), ("second", "0")):
        write(tmp_path / f"mail__Ab3dEf7/steps/{step}/agent/s.jsonl", openclaw(CLEAN, step))
        write(tmp_path / f"mail__Ab3dEf7/steps/{step}/verifier/reward.txt", reward)
    assert ca.analyze(tmp_path).trajectories["passed"].to_list() == [True, False]


def test_a_trial_that_gave_no_run_and_a_damaged_transcript_are_reported(tmp_path):
    trial(tmp_path / "mail__Ab3dEf7", {"agent/second.jsonl.gz": gzip.compress(jsonl(openclaw(CLEAN)).encode())[:15]})
    write(tmp_path / "mail__b2/agent/trajectory.json", {"schema_version": "ATIF-v1.6"})
    first, second = ca.analyze(tmp_path).problems["source_path"]
    assert first.endswith("second.jsonl.gz")
    assert "mail__b2" in second


def test_a_project_with_agent_and_verifier_packages_is_no_trial(tmp_path):
    write(tmp_path / "agent/loop.py", "pass")
    write(tmp_path / "verifier/check.py", "pass")
    write(tmp_path / "logs/s.jsonl", openclaw(CLEAN))
    assert ca.analyze(tmp_path / "logs").trajectories.select("task_id", "trial").row(0) == (None, None)


def test_a_trial_gives_the_model_and_the_usage_that_its_trace_lacks(tmp_path):
    steps = [*steps_of(CLEAN), {"source": "agent", "message": "Bye.", "metrics": {"prompt_tokens": 5}}]
    write(tmp_path / "mail__Ab3dEf7/agent/trajectory.json", document(steps))
    spent = {"n_input_tokens": 90, "n_cache_tokens": 3, "n_output_tokens": 7, "cost_usd": 0.5}
    agent = {"agent_info": {"model_info": {"name": "big"}}, "agent_result": spent}
    write(tmp_path / "mail__Ab3dEf7/result.json", {**result({"reward": 1}), **agent})
    runs = ca.analyze(tmp_path).trajectories
    assert runs.select("model", "input_tokens", "output_tokens", "cost").rows() == [("big", 5, 7, 0.5)]


def test_settings_are_neither_problems_nor_copied(tmp_path):
    config = {"agent": {"env": {"API_KEY": "hush-hush"}}}
    files = dict.fromkeys(("config.json", "../config.json", "../lock.json"), config)
    trial(
        tmp_path / "job/mail__Ab3dEf7", {**files, "../job.log": "go", "result.json": {**result(None), "config": config}}
    )
    audit = ca.analyze(tmp_path / "job", out=tmp_path / "out")
    assert audit.problems.is_empty()
    assert "hush" not in str([audit.trajectories.rows(), audit.steps.lazy().collect().rows()])


def test_the_native_log_of_one_job_does_not_hide_a_namesake_in_another(tmp_path):
    trial(tmp_path / "first/mail__Ab3dEf7", {})
    write(tmp_path / "second/mail__Ab3dEf7/agent/trajectory.json", document(steps_of(CLEAN)))
    assert ca.analyze(tmp_path).trajectories["format"].to_list() == ["openclaw", "atif"]
