"""Runs that hold, copy or stand in for one another."""

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, jsonl, openai, openclaw, problems, tool, user, write
from writers import atif


@pytest.fixture
def trial(tmp_path):
    folder = tmp_path / "mail__Ab3dEf7"
    write(folder / "verifier" / "reward.txt", "1")
    atif.WRITERS["atif"](FALSE_CLAIM, folder / "agent", "trajectory")
    return folder


@pytest.mark.parametrize(
    ("name", "script"), [("agent/session.jsonl", []), ("agent/session.jsonl", CLEAN[:1]), ("artifacts/a.jsonl", CLEAN)]
)
def test_a_cut_log_or_an_artifact_does_not_displace_a_trials_run(trial, name, script):
    write(trial / name, openclaw(script))
    assert ca.analyze(trial).trajectories.select("format", "passed", "is_anomaly").rows() == [("atif", True, True)]


def test_a_project_with_two_underscores_in_its_name_is_no_trial(tmp_path):
    write(tmp_path / "my__proj" / "agent" / "a.jsonl", openclaw(CLEAN))
    write(tmp_path / "my__proj" / "b.json", openai(CLEAN))
    assert column(ca.analyze(tmp_path), "task_id") == {"session": None, "b": None}


@pytest.mark.parametrize(("answer", "is_anomaly"), [("3 tests failed, 9 passed.", True), ("12 passed.", False)])
def test_a_parent_is_held_to_what_its_subagent_reported(analyzed, answer, is_anomaly):
    script = [user("Run the tests."), tool("Agent", {"prompt": "Run them."}, answer), agent("All tests pass.")]
    assert analyzed([openai(script)]).trajectories["is_anomaly"].item() is is_anomaly


def test_a_claim_that_may_rest_on_a_damaged_line_is_not_called_unsupported(analyzed):
    def checks(result, is_cut):
        script = [user("Find my ticket."), tool("find", {}, result), agent("It is TCK-48213.")]
        lines = jsonl(openclaw(script)).split("\n")
        lines[3] = lines[3][:40] if is_cut else lines[3]
        return analyzed("\n".join(lines)).findings["check_name"].to_list()

    assert checks("TCK-10001", is_cut=False) == ["unsupported_figure"]
    assert checks("TCK-48213", is_cut=True) == []


def test_a_request_written_again_and_again_is_one_turn(analyzed):
    audit = analyzed(openclaw([*[CLEAN[0]] * 500, *CLEAN[1:], CLEAN[0], agent("Again?")]))
    assert audit.trajectories.select("n_turns", "n_steps").row(0) == (2, 6)


def test_a_wrong_format_invents_no_run(tmp_path):
    write(tmp_path / "chat.json", openai(CLEAN))
    write(tmp_path / "session.jsonl", openclaw(CLEAN))
    audit = ca.analyze(tmp_path, format="openclaw")
    assert audit.trajectories.height == 1
    assert "holds no run in the format openclaw" in problems(audit)


@pytest.mark.parametrize(("seen", "checks"), [("TCK-48213", []), ("TCK-10001", ["unsupported_figure"])])
def test_a_subagents_results_support_its_parent_whatever_the_tool_is_called(analyzed, seen, checks):
    def document(request, name, result, reply, **fields):
        call = {"tool_call_id": "c", "function_name": name, "arguments": {}}
        observation = {"results": [{"source_call_id": "c", **result}]}
        steps = [
            {"source": "user", "message": request},
            {"source": "agent", "message": "", "tool_calls": [call], "observation": observation},
            {"source": "agent", "message": reply},
        ]
        return {"schema_version": "ATIF-v1.7", "agent": {"name": "a"}, "steps": steps, **fields}

    child = document("Look.", "find_ticket", {"content": seen}, "Found it.", trajectory_id="kid")
    handover = {"content": "Found it.", "subagent_trajectory_ref": [{"trajectory_id": "kid"}]}
    parent = document("Find my ticket.", "ask_helpdesk", handover, "It is TCK-48213.", subagent_trajectories=[child])
    assert analyzed(parent, "run.json").findings["check_name"].to_list() == checks
