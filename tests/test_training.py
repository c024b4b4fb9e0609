import json
import subprocess
import sys
from pathlib import Path

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, openai, tool, user, write

RELEASED_MODEL = Path(__file__).parent / "fixtures" / "model-v1"


def own_reference(number):
    """A team whose agent is meant to make up the reference of a new record, which the default calls a guess."""
    return [user("Open a new file for this visit."), tool("create_visit", {"ref": f"VX-{9000 + number}"}, {"ok": True})]


@pytest.fixture
def team(tmp_path):
    scripts = [*map(own_reference, range(20)), *[FALSE_CLAIM] * 8, *[CLEAN] * 8]
    runs = [openai(script, id=f"r{number}") for number, script in enumerate(scripts)]
    labels = [{"id": f"r{number}", "is_anomaly": script is FALSE_CLAIM} for number, script in enumerate(scripts)]
    return write(tmp_path / "runs.jsonl", runs), write(tmp_path / "labels.jsonl", labels)


def flags(tmp_path, detector):
    guess = [user("Email Dana that the meeting is moved."), *CLEAN[1:]]
    runs = [openai(own_reference(77), id="a"), openai(FALSE_CLAIM, id="b"), openai(guess, id="c")]
    audit = ca.analyze(write(tmp_path / "new.jsonl", runs), detector=detector)
    return audit.trajectories["is_anomaly"].to_list()


def test_a_few_dozen_labels_adapt_the_default_and_it_keeps_what_it_knew(cli, tmp_path, team):
    facts = json.loads(cli("train", team[0], "--labels", team[1], "--out", "model", "--json").stdout)
    assert (facts["before"]["n_false_alarms"], facts["after"]["n_false_alarms"]) == (20, 0)
    assert flags(tmp_path, "default") == [True, True, True]
    assert flags(tmp_path, tmp_path / "model") == [False, True, True]


def guard_actions(tmp_path, detector):
    runs = write(tmp_path / "new.jsonl", [openai(own_reference(77), id="a"), openai(FALSE_CLAIM, id="b")])
    return ca.replay(runs, detector=detector).runs["action"].to_list()


def test_the_guard_learns_from_the_same_labels(tmp_path, team):
    ca.train(team[0], labels=team[1], out=tmp_path / "model")
    assert guard_actions(tmp_path, "default")[0] != "allow"
    assert guard_actions(tmp_path, tmp_path / "model") == ["allow", "block"]


def test_the_guard_learns_nothing_from_hindsight(tmp_path):
    rejected = [own_reference(0)[0], own_reference(0)[1]._replace(text="Error: bad ref"), user("No, that is wrong.")]
    scripts = [rejected] * 15 + [own_reference(0)] * 15
    runs = write(tmp_path / "runs.jsonl", [openai(script, id=n) for n, script in enumerate(scripts)])
    labels = write(tmp_path / "labels.jsonl", [{"id": n, "is_anomaly": n < 15} for n in range(30)])
    ca.train(runs, labels=labels, out=tmp_path / "model", base=None)
    weights = [json.loads((tmp_path / "model" / name).read_text())["weights"] for name in ("model.json", "guard.json")]
    assert [{"rejected", "user_objected"} & each.keys() for each in weights] == [{"rejected", "user_objected"}, set()]


def test_a_released_guard_still_opens(tmp_path):
    assert guard_actions(tmp_path, RELEASED_MODEL) == ["allow", "warn"]


def test_a_model_folder_is_data_and_a_card_and_is_made_the_same_way_twice(tmp_path, team):
    def trained():
        ca.train(team[0], labels=team[1], out=tmp_path / "model", base=None)
        return {path.name: path.read_text() for path in (tmp_path / "model").iterdir()}

    files = trained()
    assert files.keys() == {"model.json", "guard.json", "README.md"}
    assert json.loads(files["model.json"])["version"] == 1
    assert "| labelled runs | 36, in 36 groups |" in files["README.md"]
    assert "VX-" not in "".join(files.values())
    assert trained() == files


def test_a_score_on_training_runs_is_called_too_good(tmp_path, team):
    ca.train(team[0], labels=team[1], out=tmp_path / "model")
    assert ca.evaluate(team[0], labels=team[1]).summary["warnings"] == []
    [warning] = ca.evaluate(team[0], labels=team[1], detector=tmp_path / "model").summary["warnings"]
    assert "trained on 36 of these runs" in warning


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[15:25], "too few labels (5 anomalous, 5 clean)"),
        (lambda rows: rows[:20], "one class only"),
        (lambda rows: [{**row, "group": "g"} for row in rows], "too few groups"),
        (lambda rows: [{**row, "id": f"x{row['id']}"} for row in rows], "none of the 36 labels"),
    ],
)
def test_labels_that_cannot_train_get_a_clear_error(cli, tmp_path, team, change, cause):
    labels = write(team[1], change([json.loads(line) for line in team[1].read_text().splitlines()]))
    assert cause in cli("train", team[0], "--labels", labels, "--out", "model", status=2).stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("name", ["README.md", "model.json"])
def test_someone_elses_folder_is_left_alone(tmp_path, team, name):
    theirs = write(tmp_path / "model" / name, "{}")
    with pytest.raises(ca.InputError, match="not a model"):
        ca.train(team[0], labels=team[1], out=theirs.parent)
    assert theirs.read_text() == "{}"


def test_a_stored_model_opens_and_checks_that_it_has_no_weight_for_still_work(tmp_path):
    assert flags(tmp_path, RELEASED_MODEL) == [False, True, True]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "upgrade"), ({"bias": float("nan")}, "finite"), ({"weights": []}, "not a model")],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, change, cause):
    model = json.loads((RELEASED_MODEL / "model.json").read_text())
    with pytest.raises(ca.InputError, match=cause):
        flags(tmp_path, write(tmp_path / "model" / "model.json", {**model, **change}).parent)


def test_analysing_does_not_import_scikit_learn(team):
    program = "import sys, claw_analytics as ca; ca.analyze(sys.argv[1]); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, team[0]], text=True) == "False\n"


def test_a_model_that_learnt_nothing_is_not_recommended(cli, tmp_path, team):
    labels = write(team[1], [{"id": f"r{number}", "is_anomaly": number % 2 == 0} for number in range(36)])
    printed = " ".join(cli("train", team[0], "--labels", labels, "--out", "model").stdout.split())
    assert "little better than chance" in printed and "Use it" not in printed


def test_a_model_among_the_traces_is_no_problem(tmp_path, team):
    ca.train(tmp_path, labels=team[1], out=tmp_path / "model", note="Labelled by the support team.")
    team[1].unlink()
    assert ca.analyze(tmp_path).problems.is_empty()
    assert "Labelled by the support team." in (tmp_path / "model" / "README.md").read_text()
