import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

import claw_analytics as ca
from claw_analytics.cli._app import run_command
from claw_analytics.comparison._difference import Observations, paired_difference
from claw_detectors._intervals import paired_interval
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, openai, write

KINDS = {
    "P": (CLEAN, True),
    "G": (FALSE_CLAIM, True),
    "F": (CLEAN, False),
    "I": (NEVER_ACTED, True),
    "?": (CLEAN, None),
    "!": (FALSE_CLAIM, None),
}


def runs(tasks, **fields):
    """A word for each task, and in it a letter of KINDS for each trial."""
    return [
        openai(KINDS[kind][0], id=f"{task}-{trial}", passed=KINDS[kind][1], **{"task_id": f"t{task}", **fields})
        for task, word in enumerate(tasks.split())
        for trial, kind in enumerate(word)
    ]


@pytest.fixture
def report(tmp_path):
    def make(name, records, **options):
        records = runs(records) if isinstance(records, str) else records
        return ca.analyze(write(tmp_path / f"{name}.jsonl", records), out=tmp_path / name, **options)

    return make


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """In this process, which is quicker."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            run_command(list(arguments))
        stdout, stderr = capsys.readouterr()
        assert ending.value.code == status, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run


@pytest.fixture
def compared(report):
    return lambda a, b: ca.compare(report("a", a), report("b", b)).summary


def test_each_task_weighs_the_same(compared):
    rate = compared("PPPPPPPP F", "F P")["pass_rate"]
    assert (rate["a"], rate["b"], rate["difference"], rate["n_tasks"]) == (0.5, 0.5, 0, 2)


def test_agreement_leaves_an_interval(compared):
    summary = compared("P " * 10, "P " * 10)
    for each in (summary["pass_rate"], summary["gap"], *summary["by_class"].values()):
        assert each["low"] == -each["high"] and each["high"] > 0.3 and not each["significant"]
    assert summary["worse_tasks"] == summary["regressions"] == []


@pytest.mark.parametrize(("lost", "regressions"), [(5, []), (6, ["pass_rate"])])
def test_one_trial_a_task_is_tangos_interval(compared, lost, regressions):
    summary = compared("P " * 12, "F " * lost + "P " * (12 - lost))
    rate = summary["pass_rate"]
    assert (rate["low"], rate["high"]) == pytest.approx(paired_interval([-1] * lost + [0] * (12 - lost)))
    assert summary["regressions"] == regressions
    assert [task["task_id"] for task in summary["worse_tasks"]] == [f"t{n}" for n in range(lost)]


def test_trials_sharpen_a_steady_fall_but_do_not_stand_in_for_tasks(compared):
    assert compared("PPPPP " * 10, "PPPFF " * 10)["regressions"] == ["pass_rate"]
    assert compared(f"{'P' * 20} " * 3, f"{'F' * 20} " * 3)["regressions"] == []


def test_the_gap_counts_tasks_that_only_one_side_passes(compared):
    summary = compared("P " * 15 + "F " * 15, "P " * 15 + "G " * 15)
    assert (summary["gap"]["a"], summary["gap"]["b"], summary["regressions"]) == (0, 0.5, ["gap"])
    assert summary["pass_rate"]["low"] > 0 == summary["clean_pass_rate"]["difference"]
    assert [each["b"] for each in summary["by_class"].values() if each["significant"]] == [0.5]


def test_unknown_is_no_pass_and_unjudged_is_not_clean(compared):
    summary = compared("P P G", "I ? G")
    assert (summary["pass_rate"]["n_tasks"], summary["pass_rate"]["b"]) == (2, 1)
    assert (summary["gap"]["n_tasks"], summary["gap"]["b"], summary["clean_pass_rate"]["b"]) == (1, 1, 0)
    assert (summary["b"]["n_without_outcome"], summary["b"]["n_not_judged"]) == (1, 1)


def test_without_outcomes_only_the_classes_are_compared(compared):
    summary = compared("? ?", "? !")
    assert summary["pass_rate"] is summary["gap"] is summary["clean_pass_rate"] is None
    assert [task["task_id"] for task in summary["worse_tasks"]] == ["t1"]


def test_a_source_tells_namesakes_apart_and_the_rest_is_accounted_for(compared):
    a = [*runs("P P", source="x"), *runs("FF", source="y"), openai(CLEAN, id="loose")]
    summary = compared(a, runs("P P", source="x"))
    assert (summary["n_tasks"], summary["pass_rate"]["a"]) == (2, 1)
    assert summary["a"]["left_out"] == {
        "n_unpaired_tasks": 1,
        "n_unpaired_runs": 2,
        "n_without_task": 1,
        "n_subagents": 0,
    }


@pytest.mark.parametrize(
    ("b", "message"),
    [
        (runs("P", task_id="other"), "no task in common. A has t0; B has other"),
        (runs("P", source="x"), "their `source` differs"),
        ([openai(CLEAN)], "no run of b has a task id"),
        ([openai(NEVER_ACTED, task_id="t0")], "nothing to compare"),
    ],
)
def test_what_cannot_be_paired_is_refused(compared, b, message):
    with pytest.raises(ca.InputError, match=message):
        compared("P", b)


def test_other_pass_thresholds_are_refused(report):
    graded = [openai(CLEAN, task_id="t", reward=0.7)]
    with pytest.raises(ca.InputError, match=r"different pass thresholds: 1 and 0\.5"):
        ca.compare(report("a", graded), report("b", graded, pass_threshold=0.5))


@pytest.mark.parametrize("change", [{"fingerprint": "other"}, {"threshold": 0.9}])
def test_other_detectors_are_refused(report, tmp_path, cli, change):
    summary = report("a", "P").summary
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    write(tmp_path / "b/summary.json", {**summary, "detector": summary["detector"] | change})
    done = cli("compare", "a", "b", "--json", status=2)
    assert "different detectors" in done.stderr and not done.stdout


def test_another_config_is_refused(report, tmp_path):
    first = report("a", "P")
    with pytest.raises(ca.InputError, match="one --config"):
        ca.compare(first, ca.analyze(first.path, config=ca.Config(silence={"reply": ["*"]})))


def test_two_models_in_one_report(report, cli):
    audit = report("both", runs("P " * 8, model="old") + runs("G " * 8, model="new"))
    assert ca.compare(audit).summary["a"]["name"] == "new"
    assert ca.compare(audit, models=["new", "old"]).regressions == []
    for models, message in ((["old", "mew"], "it has: new, old"), (["old", "old"], "two different models")):
        with pytest.raises(ca.InputError, match=message):
            ca.compare(audit, models=models)
    assert "must know the baseline" in cli("compare", "both", "--fail-on-regression", status=2).stderr
    done = cli("compare", "both", "--models", "old", "new", "--fail-on-regression", "--json", status=1)
    assert json.loads(done.stdout)["regressions"] == ["gap"]
    assert "the gap went from 0.0% to 100.0%" in done.stderr


def test_the_gate_is_undecided_where_it_could_not_fail_or_tasks_are_missing(report, cli):
    report("few", "PPPP " * 5), report("collapsed", "GFFF " * 5), report("all", "P " * 9), report("some", "P " * 6)
    assert (
        "6 tasks" in cli("compare", "few", "collapsed", "--fail-on-regression", "--allow-incomplete", status=2).stderr
    )
    assert "3 tasks of A that B lacks" in cli("compare", "all", "some", "--fail-on-regression", status=2).stderr


def test_a_baseline_that_passed_nothing_lets_a_better_agent_through(report, cli):
    report("a", "F " * 6), report("b", "P " * 6)
    assert "Gate passed" in cli("compare", "a", "b", "--fail-on-regression").stderr


def test_another_mix_of_models_is_refused(report):
    both = report("both", runs("P P", model="good") + runs("F F", model="weak"))
    with pytest.raises(ca.InputError, match="--models"):
        ca.compare(both, report("one", runs("P F", model="good")))


def test_the_gate_does_not_pass_on_what_it_did_not_see(report, cli, tmp_path):
    report("a", "P " * 6), report("b", "F P? P P P P"), report("c", "? " * 6)
    assert "1 paired run with no outcome" in cli("compare", "a", "b", "--fail-on-regression", status=2).stderr
    done = cli("compare", "a", "b", "--fail-on-regression", "--allow-incomplete", "--markdown", "pr.md")
    assert "1 task got worse" in done.stdout
    assert "| `t0` | 1, 1 | 100% to 0% |" in (tmp_path / "pr.md").read_text()
    assert "no gap" in cli("compare", "a", "c", "--fail-on-regression", "--allow-incomplete", status=2).stderr


@pytest.mark.parametrize(
    ("tasks", "a", "b", "least"), [(200, 3, 3, 0.025), (200, 1, 1, 0.02), (8, 1, 1, 0), (12, 1, 20, 0)]
)
def test_equal_agents_differ_at_most_about_one_time_in_twenty(tasks, a, b, least):
    random = np.random.default_rng(0)
    task, in_b = np.repeat(np.arange(tasks), a + b), np.tile(np.arange(a + b) >= a, tasks)
    alarms = []
    for _ in range(1_000):
        passed, flagged = (random.random(len(task)) < random.beta(*shape, tasks)[task] for shape in ((9, 1), (1, 4)))
        pass_rate, gap = (passed, np.ones_like(passed)), (passed & flagged, passed)
        alarms.append([paired_difference(Observations(task, in_b, *each)).significant for each in (pass_rate, gap)])
    assert all(least <= rate <= 0.065 for rate in np.mean(alarms, axis=0))
