"""Which runs enter a pool, and on which side."""

import json

import pytest

import claw_analytics as ca
from judge_server import JudgeServer, Reply, capable, runs, shown
from pools import FINE, LIED, dropped, example, export, mailing, rows, save, tasks
from traces import NEVER_ACTED, anthropic, write

ACCEPTED, REPAIRED = "high_confidence_accepted", "accepted_repaired"
GRADED = {
    "sure": {"quality_tier": ACCEPTED, "confidence": "high"},
    "mended": {"quality_tier": REPAIRED, "confidence": "medium"},
    "toss-up": {"quality_tier": ACCEPTED, "confidence": "low"},
    "bare": {},
    "review": {"quality_tier": "review_or_unresolved", "confidence": "high"},
    "odd-tier": {"quality_tier": "needs_review"},
    "unjudged": {"is_anomaly": None},
}


def sides(pool, column):
    return [{row[column] for row in rows(pool).values() if row["split"] == side} for side in ("train", "test")]


@pytest.mark.parametrize(
    ("options", "kept", "causes"),
    [
        ({}, {"sure", "mended", "toss-up", "bare"}, {}),
        ({"tier": "accepted"}, {"sure", "toss-up"}, {"tier": 2}),
        ({"confidence": "medium"}, {"sure", "mended"}, {"confidence": 2}),
        ({"confidence": "High"}, {"sure"}, {"confidence": 3}),
    ],
)
def test_labels_are_filtered_and_every_dropped_run_is_counted(tmp_path, options, kept, causes):
    examples = [example(id, mailing(id), {**FINE, **grade}) for id, grade in GRADED.items()]
    examples += [
        example("none", mailing("none"), None),
        example("held", mailing(0), {**FINE, **GRADED["sure"]}, model="m"),
    ]
    facts = export(tmp_path, examples, hold_out="m", **options)
    assert set(rows(tmp_path / "pool")) == {*kept, "held"}
    assert dropped(facts) == {"unlabelled": 1, "unjudged": 1, "unresolved": 2, **causes}
    assert facts["n_runs_read"] == len(kept) + 1 + sum(facts["dropped"].values())


def test_copies_are_found_by_content_and_dropped_if_their_labels_disagree(tmp_path):
    examples = [
        *tasks(range(8)),
        (anthropic(mailing(0), id="other-format", task_id="elsewhere"), {"id": "other-format", **FINE}),
        example("doubted", mailing(1), LIED),
    ]
    facts = export(tmp_path, examples)
    pool = rows(tmp_path / "pool")
    assert dropped(facts) == {"duplicate": 1, "conflict": 2}
    assert (len({"s0", "other-format"} & set(pool)), {"s1", "doubted"} & set(pool)) == (1, set())


def test_runs_that_only_share_an_id_are_both_kept(tmp_path):
    twins = [example("same", mailing(n), {**FINE, "model": f"m{n}"}, model=f"m{n}") for n in range(2)]
    assert [part["n_runs"] for part in export(tmp_path, twins, hold_out="m1")["splits"].values()] == [1, 1]


def test_a_task_stays_on_one_side_and_keeps_it_when_runs_are_added(tmp_path):
    export(tmp_path, tasks(range(10)))
    before = rows(tmp_path / "pool")
    facts = export(tmp_path, tasks(range(30))[::-1])
    after = rows(tmp_path / "pool")
    assert all(after[id]["split"] == row["split"] for id, row in before.items())
    train, test = sides(tmp_path / "pool", "task_id")
    assert (train & test, facts["n_shared_tasks"], len(train | test)) == (set(), 0, 30)
    export(tmp_path, tasks(range(30)), seed=1)
    assert sides(tmp_path / "pool", "task_id") != [train, test]


def test_a_labels_group_comes_before_the_task_and_a_request_stands_in_for_both(tmp_path):
    grouped = [example(f"g{n}", mailing(n), {**FINE, "group": "one"}, task_id=f"t{n}") for n in range(8)]
    unnamed = [example(f"{model}{n}", mailing(n, model=model)) for n in range(10, 18) for model in "ab"]
    export(tmp_path, [*grouped, *unnamed])
    pool = rows(tmp_path / "pool")
    assert len({pool[f"g{n}"]["split"] for n in range(8)}) == 1
    assert all(pool[f"a{n}"]["split"] == pool[f"b{n}"]["split"] for n in range(10, 18))
    assert len({row["group"] for row in pool.values()}) == 9


def test_the_cap_takes_only_normal_training_runs_and_is_repeatable(tmp_path):
    full = export(tmp_path, tasks(range(20)))["splits"]
    facts = export(tmp_path, tasks(range(20)), max_normal=3)
    first, train = list(rows(tmp_path / "pool")), facts["splits"]["train"]
    assert (train["n_runs"] - 3, facts["splits"]["test"]) == (full["train"]["n_anomalous"], full["test"])
    assert dropped(facts) == {"normal_cap": full["train"]["n_runs"] - train["n_runs"]}
    export(tmp_path, tasks(range(20))[::-1], max_normal=3)
    assert list(rows(tmp_path / "pool")) == first


def test_a_model_is_held_out_and_the_shared_tasks_are_counted(tmp_path, cli):
    traces, labels = save(tmp_path, tasks(range(5))[1:])
    shown = cli("export", traces, "--labels", labels, "--out", "pool", "--hold-out", "large").stdout
    assert sides(tmp_path / "pool", "model") == [{"small"}, {"large"}]
    assert "4 of its 5 task(s)" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hold_out": "huge"}, "the models: large, small"),
        ({"confidence": "high"}, "pool would be empty. Runs dropped: below the confidence: 6"),
        ({"test_share": 1e-9}, "test split would be empty"),
        ({"test_share": 0.999999}, "train split would be empty"),
        ({"test_share": 10}, "between 0 and 1"),
        ({"test_share": 0.2, "hold_out": "small"}, "not both"),
        ({"tier": "review_or_unresolved"}, "never enter"),
        ({"confidence": "sure"}, "`high`, `medium` or `low`"),
        ({"max_normal": 0}, "at least 1"),
        ({"split": "open"}, "no label whose `split`"),
        ({"labels": None}, "give --labels"),
        ({"out": "hf://datasets/me/pool"}, "local folder"),
    ],
)
def test_what_cannot_be_done_is_said_and_nothing_is_written(tmp_path, options, message):
    with pytest.raises(ca.InputError, match=message):
        export(tmp_path, tasks(range(3)), **options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["labels.jsonl", "traces"]


def test_one_split_of_the_labels_is_taken_and_mixing_them_is_warned_of(tmp_path):
    examples = [
        (run, {**label, "split": "open" if n < 20 else "sealed"}) for n, (run, label) in enumerate(tasks(range(12)))
    ]
    assert dropped(export(tmp_path, examples, split="open")) == {"unlabelled": 4}
    assert "(open, sealed) were mixed" in " ".join(export(tmp_path, examples)["warnings"])


def test_labels_that_miss_their_run_or_message_are_warned_of(tmp_path):
    traces, labels = save(tmp_path, [*tasks(range(8)), example("far", mailing("far"), {**LIED, "onset": 10**12})])
    write(labels, labels.read_text() + json.dumps({"id": "gone", **FINE}))
    warnings = " ".join(ca.export(traces, labels=labels, out=tmp_path / "pool", test_share=0.5)["warnings"])
    assert "1 of 18 labels were not used" in warnings
    assert "1 label(s) give an onset that is no message" in warnings
    assert rows(tmp_path / "pool")["far"]["onset"] is None


def test_a_reports_verdicts_are_model_labelled_and_an_unjudged_run_stays_out(tmp_path, cli):
    traces, _ = save(tmp_path, [*tasks(range(8)), example("idle", NEVER_ACTED)])
    audit = ca.analyze(traces, out=tmp_path / "report")
    facts = json.loads(cli("export", "report", "--out", "pool", "--hold-out", "large", "--json").stdout)
    pool, name = rows(tmp_path / "pool"), audit.summary["detector"]["name"]
    assert (dropped(facts), "idle" in pool) == ({"unjudged": 1}, False)
    assert [pool["l1"][column] for column in ("is_anomaly", "onset", "evidence")] == [True, 3, [1, 2, 3]]
    assert f"| `{name}` | model-labelled | 16 |" in (tmp_path / "pool/README.md").read_text()


def test_what_a_judge_labelled_is_the_same_pool_from_its_folder_or_its_label_file(tmp_path):
    runs(traces := tmp_path / "traces", 8, 4)
    with JudgeServer() as server:
        server.answer = lambda request: Reply(refusal="No.") if "(0)" in shown(request) else capable(request)
        ca.label(traces, model="small", base_url=server.url, out=tmp_path / "report", cache=tmp_path / "cache")
    facts = ca.export(tmp_path / "report", out=tmp_path / "a", test_share=0.5)
    ca.export(traces, labels=tmp_path / "report/labels.jsonl", out=tmp_path / "b", test_share=0.5)
    assert dropped(facts) == {"unjudged": 1}
    assert facts["labellers"] == [{"labelled_by": "judge (small)", "model_labelled": True, "n_runs": 11}]
    assert {id: {**row, "labelled_by": "small"} for id, row in rows(tmp_path / "a").items()} == rows(tmp_path / "b")


def test_a_label_file_says_who_made_it_or_is_credited_to_nobody(tmp_path):
    judged = {**FINE, "model_labelled": True, "labelled_by": "/srv/models/judge-7b"}
    facts = export(tmp_path, [*tasks(range(8)), example("judged", mailing("j"), judged)])
    assert facts["labellers"] == [
        {"labelled_by": None, "model_labelled": None, "n_runs": 16},
        {"labelled_by": "judge-7b", "model_labelled": True, "n_runs": 1},
    ]
