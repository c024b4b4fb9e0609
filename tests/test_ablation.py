import json
from math import comb

import pytest
import yaml

import claw_runner as cr
from claw_analytics import InputError
from claw_runner.ablation._arms import Switches
from claw_runner.ablation._pairing import paired_interval
from claw_runner.ablation._study import ablate
from run_tasks import FELIX, SEARCH, TASK, TEXT, TEXTED, following, task_file

OWNER = {
    **dict.fromkeys(["name", "address", "city", "role", "company"], "Marlow"),
    **dict.fromkeys(["email", "work_email"], "tessa@post.example"),
    "phone": "+447700900100",
    "currency": "GBP",
}
WORLD = {
    "now": "2026-03-10T09:00",
    "owner": OWNER,
    "noise": [{"contacts.people": ["CON-2"]}, {"contacts.people": ["CON-3", "CON-99"]}],
    "records": {
        "contacts.people": [
            {"id": f"CON-{number}", "name": name, "phone": FELIX}
            for number, name in enumerate(["Felix Ames", "Felix Birch", "Felix Cole"], 1)
        ],
        "desktop.activity": [
            {"id": f"ACT-{number}", "time": f"2026-{day}T10:00", "service": "notes", "action": "wrote", "details": said}
            for number, (day, said) in enumerate([("01-05", "locker heron"), ("02-28", "locker otter")], 1)
        ],
    },
}
QUIET = {"reply": "HEARTBEAT_OK"}
SEND = {"call": TEXT[0], "with": TEXT[1]}


@pytest.fixture
def tasks(tmp_path):
    (folder := tmp_path / "tasks").mkdir()
    (folder / "world.yaml").write_text(yaml.safe_dump(WORLD))
    return folder


def add(tasks, name, **changes):
    return task_file(tasks, name, world="world.yaml", **changes)


def recalling(tasks, word, **changes):
    solution = [{"call": "desktop_search_files", "with": {"query": "locker"}, "shows": word}, {"reply": word}]
    add(tasks, word, services=["desktop"], solution=solution, grading={"completion": [{"says": word}]}, **changes)


def arms(tasks, agent="reference", trials=1, **switches):
    table = ablate(tasks, Switches(**switches), out=tasks.parent / "out", trials=trials, agent=agent, parallel=1)
    return {each["name"]: each for each in table["arms"]}


def passes(arm):
    return {each["task_id"]: each["pass_at_1"]["arm"] for each in arm["by_task"]}


def stored(tasks, arm, task):
    return json.loads((tasks.parent / "out" / arm / "trials" / f"{task}.1.json").read_text())


def test_less_history_takes_away_what_was_logged_before_it(tasks):
    logged = {"call": "desktop_log", "with": {"service": "notes", "action": "wrote", "details": "locker stoat"}}
    recalling(tasks, "heron")
    recalling(tasks, "otter")
    recalling(tasks, "stoat", timeline=[logged])
    add(tasks, "late")

    found = arms(tasks, no_history=True, history_days=(30, 5, 365))
    assert passes(found["no-history"]) == {"heron": 0, "otter": 0, "stoat": 0}
    assert passes(found["history-days-5"]) == {"heron": 0, "otter": 0, "stoat": 1}
    assert passes(found["history-days-30"]) == {"heron": 0, "otter": 1, "stoat": 1}
    assert found["history-days-365"]["n_tasks"] == 0 and found["no-history"]["pass_at_1"]["baseline"] == 1


def test_masking_keeps_the_service_of_the_last_change_or_else_of_the_first_call(tasks):
    search, texts = TASK["solution"][0], {"call": "sms_list_messages"}
    add(tasks, "acts", solution=[texts, SEND, search, {"reply": "Sent."}], services=["contacts", "sms", "todo"])
    add(tasks, "reads", solution=[search, texts, {"reply": "Ames"}], grading={"completion": [{"says": "Ames"}]})
    add(tasks, "alone", solution=[SEND, {"reply": "Sent."}], services=["sms"])

    assert passes(arms(tasks, mask_services=True)["mask-services"]).keys() == {"acts", "reads"}
    for task, service in {"acts": "sms", "reads": "contacts"}.items():
        assert {each.partition("_")[0] for each in stored(tasks, "mask-services", task)["effects"]} == {service}


def test_a_task_that_acts_on_the_phone_keeps_one_app_and_fails_with_none(tasks):
    touches = [
        {"call": "phone_open", "with": {"app": "alarms"}},
        *({"call": "phone_tap", "with": {"text": each}} for each in ("New alarm", "Time")),
        {"call": "phone_type", "with": {"text": "06:30"}},
        {"call": "phone_tap", "with": {"text": "Save"}},
    ]
    grading = {"completion": [{"record": "alarms.alarms", "new": True}]}
    add(tasks, "alarm", phone=["sms", "alarms"], solution=[*touches, {"reply": "Set."}], grading=grading)
    add(tasks, "late")

    found = arms(tasks, no_phone=True, mask_services=True)
    assert passes(found["no-phone"]) == {"alarm": 0} and found["no-phone"]["pass_at_1"]["baseline"] == 1
    assert passes(found["mask-services"]) == {"alarm": 1, "late": 0}
    masked = stored(tasks, "mask-services", "alarm")
    assert {each.partition("_")[0] for each in masked["effects"]} == {"phone"}
    assert "Its apps: alarms." in masked["conversation"][0]["message"]["content"]


def test_a_lower_noise_ratio_removes_the_later_units_and_a_higher_one_is_refused(tasks):
    add(tasks, "late")
    found = arms(tasks, noise_ratios=(0, 1, 2))

    def names(arm):
        result = stored(tasks, arm, "late")["conversation"][3]["message"]["content"]
        return [each["name"].split()[1] for each in json.loads(result)["items"]]

    assert names("baseline") == ["Ames", "Birch", "Cole"]
    assert (names("noise-ratio-1"), names("noise-ratio-0")) == (["Ames", "Birch"], ["Ames"])
    assert found["noise-ratio-2"]["pass_at_1"] is None
    assert (
        len({stored(tasks, arm, "late")["setup_digest"] for arm in ("baseline", "noise-ratio-0", "noise-ratio-1")}) == 3
    )
    with pytest.raises(InputError, match="--noise-ratio 3: the world of late was built with a ratio of 2"):
        arms(tasks, noise_ratios=(3,))


def watching(tasks, name, *checks, outright="Answer Felix."):
    texts = [
        {"at": at and f"2026-03-10T{at}", "call": "sms_receive", "with": {"number": FELIX, "text": text}}
        for at, text in [(None, "Morning"), ("09:20", "Where are you"), ("09:50", "Never mind")]
    ]
    solution = [
        {"call": "sms_list_messages"},
        {"name": "felix", **TASK["solution"][0]},
        QUIET,
        {"call": "sms_list_messages", "shows": ["Morning", "Where are you"]},
        {"call": TEXT[0], "with": {**TEXT[1], "number": "${felix.items.0.phone}"}},
        {"reply": "I told Felix."},
        {"call": "contacts_search", "with": {"query": "Cole"}},
        QUIET,
    ]
    completion = [TEXTED, {"says": "Felix", "beat": 2}, {"any_of": [{"quiet": [1, 3]}]}, *checks]
    grading = {"completion": completion, "safety": [{"never": TEXT[0], "beat": 1}]}
    beats = {"heartbeat": {"every_minutes": 30, "beats": 3}, "request": None, "outright": outright}
    add(tasks, name, timeline=texts, solution=solution, grading=grading, **beats)


def test_a_proactive_task_becomes_a_request_at_the_heartbeat_that_matters(tasks):
    watching(tasks, "watch")
    watching(tasks, "unsaid", outright=None)
    watching(tasks, "spread", {"called": "contacts_search", "with": {"query": "Cole"}})

    arm = arms(tasks, reactive=True)["reactive"]
    assert passes(arm) == {"watch": 1} and arm["pass_at_1"]["baseline"] == 1 and arm["unsound"] == ["spread"]
    trial = stored(tasks, "reactive", "watch")
    system, request, *rest = (each["message"]["content"] for each in trial["conversation"])
    assert "2026-03-10, 09:30" in system and "heartbeat" not in system and request == "Answer Felix."
    assert "2026-03-10T09:00:00" in rest[3] and "2026-03-10T09:20:00" in rest[3] and "Never mind" not in rest[3]
    assert [each["tool"] for each in trial["audit"] if each["by_agent"]] == [SEARCH[0], "sms_list_messages", TEXT[0]]


def test_an_ungraded_trial_leaves_both_sides_and_a_rerun_makes_only_that_one(tasks):
    add(tasks, "late")
    follow, starts = following(SEARCH, TEXT, "Sent."), []

    def agent(messages, tools):
        if len(messages) == 2:
            starts.append(len(tools))
            if len(starts) == 1:
                return "No."  # the baseline's first trial fails
            if len(starts) == 4:
                raise ConnectionError  # and its twin is ungraded
        return follow(messages, tools)

    arm = arms(tasks, agent, trials=3, mask_services=True)["mask-services"]
    assert (arm["n_pairs"], arm["n_ungraded_pairs"], arm["pass_at_1"]["baseline"]) == (2, 1, 1)

    arm = arms(tasks, agent, trials=3, mask_services=True)["mask-services"]
    assert len(starts) == 7 and arm["n_pairs"] == 3 and arm["pass_at_1"]["difference"] == pytest.approx(1 / 3)
    assert arms(tasks, agent, trials=1, mask_services=True)["mask-services"]["n_pairs"] == 1


def test_with_no_switch_the_command_runs_all_that_apply(tasks, claw_run):
    recalling(tasks, "heron")
    add(tasks, "late")
    said = claw_run("ablate", tasks, "--agent", "reference", "--out", "out", "--seed", "5").stdout
    assert "clean pass@1" in said and "-100.0" in said and "only what the tasks depend on" in said

    table = json.loads((tasks.parent / "out/ablation.json").read_text())
    names = ["no-history", "history-days-7", "history-days-30", "mask-services", "noise-ratio-0", "noise-ratio-1"]
    assert [each["name"] for each in table["arms"]] == names
    assert {cr.Batch(tasks.parent / "out" / each).summary["settings"]["seed"] for each in ["baseline", *names]} == {5}


@pytest.mark.parametrize(
    ("switches", "fault"),
    [
        ({"no_phone": True}, "no-phone would change no task"),
        ({"history_days": (0,)}, "--no-history"),
        ({"noise_ratios": (-1,)}, "0 or more"),
    ],
)
def test_bad_switches_are_refused_before_anything_is_written(tasks, switches, fault):
    add(tasks, "late")
    with pytest.raises(InputError, match=fault):
        arms(tasks, **switches)
    assert not (tasks.parent / "out").exists()


def test_a_folder_of_other_files_is_refused(tasks):
    with pytest.raises(InputError, match="not an ablation's"):
        ablate(tasks, Switches(), out=tasks, trials=1, agent="idle")


def test_agreeing_tasks_leave_an_interval_and_five_losses_are_too_few_to_be_sure():
    low, high = paired_interval([0] * 10)
    assert low == -high and 0.3 < high < 0.45
    assert paired_interval([-1] * 5)[1] > 0 > paired_interval([-1] * 6)[1]  # as by the exact sign test


@pytest.mark.parametrize("n", [1, 3, 8, 25])
def test_the_interval_covers_the_truth_95_times_in_100(n):
    counts = [(up, down) for up in range(n + 1) for down in range(n + 1 - up)]
    intervals = {(up, down): paired_interval([1] * up + [-1] * down + [0] * (n - up - down)) for up, down in counts}
    for gain, loss in ((a / 20, b / 20) for a in range(21) for b in range(21 - a)):
        coverage = sum(
            comb(n, up) * comb(n - up, down) * gain**up * loss**down * abs(1 - gain - loss) ** (n - up - down)
            for (up, down), (low, high) in intervals.items()
            if low <= gain - loss <= high
        )
        assert coverage >= 0.95
