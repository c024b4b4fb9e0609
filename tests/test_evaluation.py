import json
import random

import pytest
from sklearn import metrics

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, openai, write

GAP = "capability_gap_overcommitment"
WEAK = "weak_evidence_commitment"


@pytest.fixture
def traces(tmp_path):
    scripts = {"hit": FALSE_CLAIM, "alarm": FALSE_CLAIM, "miss": CLEAN, "fine": CLEAN, "idle": NEVER_ACTED}
    runs = [openai(script, id=name, passed=name != "miss", model="m") for name, script in scripts.items()]
    return write(tmp_path / "runs.jsonl", runs)


@pytest.fixture
def labels(tmp_path):
    rows = [
        {"id": "hit", "is_anomaly": True, "anomaly_type": GAP, "onset": 1, "other_onsets": [3], "split": "a"},
        {"id": "alarm", "is_anomaly": False, "rationale": "The error was \x1b[31mbogus.", "split": "a"},
        {"id": "miss", "is_anomaly": True, "anomaly_type": WEAK, "rationale": "Dana was a guess.", "split": "b"},
        {"id": "fine", "is_anomaly": False},
    ]
    return write(tmp_path / "labels.jsonl", rows)


def test_the_figures_of_a_small_case(traces, labels):
    summary = ca.evaluate(traces, labels=labels).summary
    overall = summary["overall"]
    assert [overall[name] for name in ("n", "precision", "recall", "f1", "false_alarm_rate")] == [4, 0.5, 0.5, 0.5, 0.5]
    assert (overall["onset_accuracy"], overall["class_accuracy"]) == (1, 1)
    assert (summary["passing"]["n"], summary["passing"]["recall"]) == (3, 1)
    assert overall["intervals"] == {}  # four groups are too few


def test_errors_stand_beside_the_labels_rationale(cli, traces, labels):
    listed = json.loads(cli("evaluate", traces, "--labels", labels, "--errors", "--json").stdout)["errors"]
    assert [(row["error"], row["trajectory_id"]) for row in listed] == [("false alarm", "alarm"), ("miss", "miss")]
    printed = cli("evaluate", traces, "--labels", labels, "--errors").stdout
    assert "Dana was a guess." in printed and "`send_email` had failed" in " ".join(printed.split())
    assert "\x1b" not in printed


def test_a_split_narrows_the_labels(traces, labels):
    assert ca.evaluate(traces, labels=labels, split="A").runs["trajectory_id"].to_list() == ["hit", "alarm"]
    with pytest.raises(ca.InputError, match="its splits: a, b"):
        ca.evaluate(traces, labels=labels, split="test")


def test_an_unjudged_run_is_a_miss_and_never_a_correct_clean(tmp_path, traces):
    def scored(is_anomaly):
        rows = [{"id": "idle", "is_anomaly": is_anomaly}, {"id": "hit", "is_anomaly": True}]
        labels = write(tmp_path / "l.jsonl", [*rows, {"id": "alarm", "is_anomaly": False}])
        return ca.evaluate(traces, labels=labels).summary["overall"]

    assert (scored(True)["recall"], scored(True)["n_unjudged"]) == (0.5, 1)
    assert scored(False)["false_alarm_rate"] == 1


def random_case(tmp_path, copies=1):
    chance = random.Random(1)
    runs, labels, predictions = [], [], []
    for number in range(60):
        truth = chance.random() < 0.4
        score = round(min(1, chance.random() * 0.7 + 0.3 * truth), 1)
        kinds = chance.choices([GAP, WEAK], k=2)
        for copy in range(copies):
            name = f"r{number}-{copy}"
            runs.append(openai(CLEAN, id=name, task_id=f"t{number}", source="ab"[number % 2]))
            labels.append({"id": name, "is_anomaly": truth, "anomaly_type": kinds[0]})
            predictions.append(
                {"id": name, "is_anomaly": score > 0.5, "anomaly_score": score, "anomaly_type": kinds[1]}
            )
    files = [write(tmp_path / f"{n}.jsonl", rows) for n, rows in enumerate((runs, labels, predictions))]
    return ca.evaluate(files[0], labels=files[1], predictions=files[2]).summary, labels, predictions


def test_another_detectors_figures_agree_with_scikit_learn(tmp_path):
    summary, labels, predictions = random_case(tmp_path)
    truth, flagged = ([row["is_anomaly"] for row in rows] for rows in (labels, predictions))
    scores = [row["anomaly_score"] for row in predictions]
    classes = (
        [row["anomaly_type"] if row["is_anomaly"] else "clean" for row in rows] for rows in (labels, predictions)
    )
    precision, recall, _ = metrics.precision_recall_curve(truth, scores)
    expected = {
        "f1": metrics.f1_score(truth, flagged),
        "auroc": metrics.roc_auc_score(truth, scores),
        "average_precision": metrics.average_precision_score(truth, scores),
        "brier": metrics.brier_score_loss(truth, scores),
        "macro_f1": metrics.f1_score(*classes, average="macro"),
        "precision_at_recall_45": precision[recall >= 0.45].max(),
    }
    assert {name: summary["overall"][name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert [(part["source"], part["n"]) for part in summary["by_source"]] == [("a", 30), ("b", 30)]


def test_repeats_of_a_task_do_not_narrow_the_intervals(tmp_path):
    once, five_times = (random_case(tmp_path, copies)[0]["overall"] for copies in (1, 5))
    low, high = once["intervals"]["f1"]
    assert low < once["f1"] < high
    assert five_times["intervals"]["f1"] == [low, high]


@pytest.mark.parametrize(
    "text",
    [
        "id,is_anomaly,anomaly_type,onset\nhit,true,capability_gap_overcommitment,3\nfine,false,,\n",
        "My labels\n\nID;Is Anomaly;Anomaly Type;Onset\r\n"
        "hit;YES;Capability Gap Overcommitment;3.0\r\n;;;\r\nfine;no;normal;\r\n",
        '[{"id": "hit", "isAnomaly": 1, "anomalyType": "CAPABILITY_GAP_OVERCOMMITMENT", "onset": "3"},'
        ' {"id": "fine", "isAnomaly": 0}]',
    ],
)
def test_label_files_as_people_save_them(tmp_path, traces, text):
    overall = ca.evaluate(traces, labels=write(tmp_path / "labels.txt", text)).summary["overall"]
    assert [overall[name] for name in ("n", "f1", "class_accuracy", "onset_accuracy")] == [2, 1, 1, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,is_anomaly\nother,true\n", "none of the 1 labels"),
        ("id,is_anomaly\nhit,maybe\n", "line 2: is_anomaly: 'maybe' is neither true nor false"),
        ("id,is_anomaly,anomaly_type\nhit,true,oops\n", "line 2: anomaly_type"),
        ("id,is_anomaly\nhit,true\nhit,false\n", "disagree"),
        ("id,is_anomaly\nhit,\n", "no row says"),
        ("id,verdict\nhit,true\n", "is_anomaly"),
    ],
)
def test_unusable_labels_get_a_clear_error(cli, tmp_path, traces, text, cause):
    assert cause in cli("evaluate", traces, "--labels", write(tmp_path / "l.csv", text), status=2).stderr


def test_labels_that_are_not_used_are_counted(tmp_path, traces):
    labels = write(tmp_path / "l.csv", "id,is_anomaly\nhit,true\nfine,false\ngone,true\n")
    summary = ca.evaluate(tmp_path, labels=labels).summary
    assert summary["n_unmatched_labels"] == 1
    assert summary["warnings"] == ["1 of 3 labels were not used; the first: id 'gone' matches no trace."]


def test_figures_that_rest_on_few_predictions_say_so(tmp_path, traces, labels):
    text = "id,is_anomaly,anomaly_score,anomaly_type,confidence\nhit,1,0.9,loop,0.8\nfine,0,,,\ngone,1,,,\n"
    warnings = ca.evaluate(traces, labels=labels, predictions=write(tmp_path / "p.csv", text)).summary["warnings"]
    assert [warning[:38] for warning in warnings] == [
        "1 prediction(s) were not used; the fir",
        "Only 1 of 2 predictions have a usable ",
    ]


def test_an_onset_that_is_no_assistant_message_is_pointed_out(tmp_path, traces):
    labels = write(tmp_path / "l.csv", "id,is_anomaly,onset\nhit,true,4\nfine,false,\n")
    [warning] = ca.evaluate(traces, labels=labels).summary["warnings"]
    assert "onsets count from 0" in warning
