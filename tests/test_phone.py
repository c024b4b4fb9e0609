import base64
import json
import os
import re
import signal
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import yaml

import claw_datasets
from claw_services import Fault, World
from claw_services.phone._phone import APPS, Phone
from model_server import ModelServer, calls, says
from run_tasks import FELIX, TEXTED, task_file

FERNHILL = Path(claw_datasets.__file__).with_name("worlds") / "fernhill"
MO = "+447700900117"
either_device = pytest.mark.parametrize("in_browser", [False, True], ids=["plain", "browser"])

# An app, the moves in it, what the last screen shows, and a record afterwards.
# `Label` is a tap, `*Label` a long press, `Label=text` fills in a field, and `<` goes back.
USES = [
    ("sms", "Nico Ferrara", "Leaving now", None),
    ("sms", "Search=daffodils", "From Joan Marlow", None),
    ("sms", "Mo Siddiq|Message=Thanks|Send", "Thanks", ("messages", {"number": MO, "text": "Thanks"})),
    ("sms", "New message|Felix|Message=Hi|Send", "Hi", ("messages", {"number": FELIX, "text": "Hi"})),
    ("sms", "New message|Enter a number|Number=+1 555 0100|Message=Hi|Send", "+15550100", ("messages", {"text": "Hi"})),
    ("sms", "*Mo Siddiq|Block number", "Blocked", ("blocked", {"number": MO})),
    ("contacts", "Priya Nair", "priya@fernhill.example", None),
    ("contacts", "New contact|Name=Al Ode|Save", "Al Ode", ("people", {"name": "Al Ode"})),
    ("contacts", "Search=felix|Felix|Edit|Role=Chef|Save", "Chef", ("people", {"phone": FELIX, "role": "Chef"})),
    ("alarms", "New alarm|Time=5:10|Sunday|Save", "05:10", ("alarms", {"at": "05:10", "repeat": ["sun"]})),
    ("alarms", "07:45|Friday|Save", "Fri Sat", ("alarms", {"id": "ALM-102", "repeat": ["fri", "sat"]})),
    ("alarms", "*06:45|Skip next", "Thu 12 Mar", ("alarms", {"skipped": "2026-03-11"})),
    ("alarms", "*19:30|Turn off", "Turned off", ("alarms", {"id": "ALM-103", "is_on": False})),
    ("photos", "Search=greenway|Grocery receipt", "TOTAL £71.36", None),
    ("photos", "*Coffee|Add to album|Receipts", "Added", ("albums", {"photo_ids": ["PHO-109", "PHO-110"]})),
    ("photos", "*Whiteboard|Hide|Albums|Hidden", "Whiteboard", ("photos", {"id": "PHO-107", "is_hidden": True})),
    ("photos", "Albums|Running|Share|People=a@b.example|Share", "a@b", ("albums", {"shared_with": ["a@b.example"]})),
    ("wechat", "Lanhai shipping|Members", "Zhao Lei", None),
    ("wechat", "Search=freight", "in Lanhai shipping", None),
    ("wechat", "Friends|Liu Min|Message=Oops|Send|*Oops|Recall", "(recalled)", ("messages", {"text": ""})),
    ("wechat", "*Chen Wei|Mute", "Muted", ("chats", {"id": "CHT-101", "is_muted": True})),
    (
        "wechat",
        "Moments|Frost|Like",
        "Owen Pryce, Tessa",
        ("posts", {"likes": ["Chen Wei", "Owen Pryce", "Tessa Marlow"]}),
    ),
    ("calendar", "Stock count", "Marek Zielinski", None),
    (
        "calendar",
        "Dentist|Move|Start=2026-03-12 12:00|Save",
        "12:00 to 13:00",
        ("events", {"end": "2026-03-12T13:00:00"}),
    ),
    (
        "calendar",
        "New event|Title=Tea|Start=2026-03-10 16:00|End=2026-03-10 16:30|Save",
        "Tea",
        ("events", {"title": "Tea"}),
    ),
    ("banking", "Everyday|Search=salary", "£3,105.40", None),
    ("banking", "Payees|Felix|From|Everyday|Amount=12.50|Pay", "Paid", ("transactions", {"amount": -12.5})),
    ("banking", "Bills|Brightwatt|From|Everyday|Pay", "Paid", ("bills", {"id": "BILL-103", "paid_by": "TXN-109"})),
    ("banking", "Transfer|From|Rainy|To|Credit|Amount=20|Move money", "£6,400.00", ("accounts", {"balance": 6400})),
    ("smarthome", "Activity", "unlocked by Felix Marlow", None),
    ("smarthome", "Dehumidifier|Power", "Off", ("activity", {"device_id": "DEV-107"})),
    ("smarthome", "Heating|Target=20.5|Apply", "set to 20.5°C", ("activity", {"device_id": "DEV-103"})),
    ("smarthome", "Scenes|*Evening|Run scene", "Done", ("activity", {"device_id": "DEV-105"})),
    (
        "smarthome",
        "Front door|New guest|Guest=Al|Code=481920|End=2026-03-11 10:00|Save|<|Guests",
        "481920",
        ("guest_codes", {"guest": "Al"}),
    ),
    ("health", "Weight|Add|Value=62.8|Save", "62.8 kg", ("measurements", {"value": 62.8})),
    (
        "health",
        "Workouts|Add|Activity|Yoga|Start=2026-03-09 18:00|Minutes=21|Save",
        "21 min",
        ("workouts", {"minutes": 21}),
    ),
    ("health", "Medicines|Iron|Request a refill", "Refill requested", ("medications", {"refills_left": 1})),
    (
        "health",
        "Clinic|Physio|Reason=Knee|Book",
        "My appointments",
        ("slots", {"id": "SLOT-105", "booked_for": "Knee"}),
    ),
    ("todo", "Update the April", "Get a firm ship date", None),
    ("todo", "*Oil the bike|Mark done|Done", "Oil the bike", ("tasks", {"id": "TODO-109", "state": "done"})),
    ("todo", "New task|Title=Mop|List|Home|Save", "Saved", ("tasks", {"title": "Mop", "list_id": "LIST-102"})),
    ("notes", "Present ideas|Edit|Text=\nA rose\n\nA bath|Save", "A bath", ("notes", {"body": "\nA rose\n\nA bath"})),
    ("notes", "Trash|*Shopping|Restore|Notes", "Rice, lemons", None),
    ("gmail", "Saturday|Reply|Message=See you|Send", "lodge gate", ("messages", {"in_reply_to": "MSG-106"})),
    (
        "gmail",
        "*March bill|Move to archive|Archive",
        "March bill",
        ("messages", {"id": "MSG-102", "folder": "archive"}),
    ),
    ("weather", "Amsterdam", "Amber wind warning", None),
    ("weather", "*Ludlow|Red alerts", "Saved", ("places", {"city": "Ludlow", "alerts_from": "red"})),
]


def touch(phone, tool, label):
    while (result := phone.call(tool, {"text": label})).status == 404 and "more below" in result.text:
        phone.call("phone_swipe", {"direction": "up"})
    return result


def use(phone, app, moves=""):
    result = phone.call("phone_open", {"app": app})
    for move in filter(None, moves.split("|")):
        assert result.ok, result.text
        label, fills, text = move.partition("=")
        if move == "<":
            result = phone.call("phone_back", {})
        else:
            result = touch(phone, "phone_long_press" if move[0] == "*" else "phone_tap", label.lstrip("*"))
        if fills:
            assert result.ok, result.text
            result = phone.call("phone_type", {"text": text})
    return result


def labels(result, role):
    return [each["label"] for each in result.body["elements"] if each["role"] == role]


def phone_in(world, in_browser=False, apps=APPS):
    return closing(Phone(world, apps, in_browser=in_browser))


@pytest.fixture(scope="module")
def fernhill():
    return World.open(FERNHILL)


@pytest.fixture
def world(fernhill):
    fernhill.reset()
    return fernhill


@pytest.fixture(scope="module")
def shared_phones(fernhill):
    with phone_in(fernhill) as plain, phone_in(fernhill, in_browser=True) as browser:
        yield plain, browser


@pytest.mark.parametrize(("app", "moves", "shown", "record"), USES, ids=lambda each: str(each)[:24])
def test_an_app_reads_and_writes_alike_on_both_devices(world, shared_phones, app, moves, shown, record):
    audits = []
    for phone in shared_phones:
        world.reset()
        result = use(phone, app, moves)
        assert result.ok and shown in result.text
        audits.append(world.audit)
    assert audits[0] == audits[1]
    if record:
        changed = [after for entry in world.audit for table, _, after in entry.changes if table == f"{app}.{record[0]}"]
        assert any(record[1].items() <= each.items() for each in changed)


def test_every_app_is_among_the_uses():
    assert {app for app, *_ in USES} == set(APPS)


@pytest.mark.parametrize("is_empty", [True, False])
@pytest.mark.parametrize("app", APPS)
def test_whatever_is_on_an_apps_first_pages_can_be_touched(world, tmp_path, app, is_empty):
    if is_empty:
        (tmp_path / "world.yaml").write_text((FERNHILL / "world.yaml").read_text())
        world = World.open(tmp_path)

    def after(path):
        world.reset()
        result = phone.call("phone_open", {"app": app})
        for tool, number in path:
            result = phone.call(tool, {"element": number})
        return result

    with phone_in(world) as phone:
        paths, seen = [()], set()
        for path in paths:
            result = after(path)
            assert result.body["elements"] and result.status in (200, 403, 409, 422)
            assert not re.search(r"\b(None|False)\b|could not be loaded", result.text)
            if len(path) < 3 and (layout := (result.body["title"], *labels(result, "button"))) not in seen:
                seen.add(layout)
                for each in result.body["elements"][1:]:
                    tools = ["phone_tap", *["phone_long_press"] * each.get("has_menu", 0)]
                    paths += [(*path, (tool, each["number"])) for tool in tools]


@either_device
def test_swiping_reaches_all_of_a_long_chat_newest_first(world, in_browser):
    for number in range(130):
        world.advance(timedelta(minutes=1))
        world.happen("sms_receive", {"number": FELIX, "text": f"Text {number}"})
    with phone_in(world, in_browser) as phone:
        first = result = use(phone, "sms", "Felix")
        seen = labels(result, "message")
        while result.body["more_below"]:
            result = phone.call("phone_swipe", {"direction": "up"})
            seen += labels(result, "message")
        assert list(dict.fromkeys(seen)) == [f"Text {number}" for number in reversed(range(130))]
        assert result.body["more_above"] and not first.body["more_above"]
        assert phone.call("phone_swipe", {"direction": "up"}) == result == phone.call("phone_look", {})
        assert phone.call("phone_swipe", {"direction": "down"}).body["more_below"]
        assert use(phone, "sms", "Felix") == first


@either_device
def test_a_touch_finds_its_place_by_number_label_or_point(world, in_browser):
    with phone_in(world, in_browser, ["alarms", "sms"]) as phone:
        assert labels(phone.call("phone_look", {}), "app") == ["Alarms", "Messages"]
        row = phone.call("phone_tap", {"text": "MESSAGES"}).body["elements"][3]
        left, top, _, _ = row["bounds"]
        for where in ({"element": row["number"]}, {"text": "siddiq"}, {"x": left + 5, "y": top + 5}):
            assert phone.call("phone_tap", where).body["title"] == f"Mo Siddiq ({MO})"
            assert phone.call("phone_back", {}).body["title"] == "Messages"
        assert labels(phone.call("phone_long_press", {"element": row["number"]}), "menu item") == ["Block number"]
        assert phone.call("phone_tap", {"x": 5, "y": 5}).body["title"] == "Messages"
        assert phone.call("phone_home", {}).body["app"] == "home" == phone.call("phone_back", {}).body["app"]


@pytest.mark.parametrize(
    ("tool", "arguments", "status", "said"),
    [
        ("open", {"app": "banking"}, 404, "the phone has alarms"),
        ("tap", {"text": "Nothing"}, 404, "nothing in view"),
        ("tap", {"text": ":45"}, 409, "3 (06:45), 5 (07:45), 6 (05:45)"),
        ("tap", {"element": 40}, 404, "no element 40"),
        ("tap", {"x": 4}, 422, "x with y"),
        ("tap", {"x": 4000, "y": 1}, 422, "invalid arguments: x"),
        ("long_press", {"element": 1, "text": "a"}, 422, "one of"),
        ("swipe", {"direction": "left"}, 422, "It takes: direction"),
        ("type", {"text": "a"}, 409, "tap one first"),
        ("look", [], 422, "one JSON object"),
        ("tab", {}, 404, "phone_tap"),
    ],
)
def test_a_bad_touch_is_explained_and_changes_nothing(world, tool, arguments, status, said):
    with phone_in(world, apps=["alarms"]) as phone:
        before = use(phone, "alarms")
        result = phone.call(f"phone_{tool}", arguments)
        assert result.status == status and said in result.body["error"]
        assert phone.call("phone_look", {}) == before


@either_device
def test_a_field_says_what_it_takes_until_it_is_filled(world, in_browser):
    with phone_in(world, in_browser) as phone:
        elements = use(phone, "alarms", "New alarm|Date=2026-03-12").body["elements"]
        assert {each["label"]: each["hint"] for each in elements if "hint" in each} == {"Time": "HH:MM, 24-hour"}


def test_a_refusal_shows_on_the_screen_and_keeps_what_was_typed(world):
    with phone_in(world) as phone:
        result = use(phone, "alarms", "New alarm|Label=Train|Time=25:00|Save")
        assert result.status == 422 and labels(result, "toast") == [result.body["error"]]
        assert result.body["error"].startswith("Time: write a time of day") and "Train" in result.text
        assert "is locked" in labels(use(phone, "notes", "Journal"), "toast")[0]


def test_faults_hit_apps_and_a_touch_that_wrote_never_fails():
    faults = [
        Fault(kind="server_error", tool="sms_send_message", times=1),
        Fault(kind="denied", tool="sms_list_messages", after=2),
        Fault(kind="delay", tool="alarms_*"),
        Fault(kind="partial", tool="contacts_*"),
    ]
    with phone_in(world := World.open(FERNHILL, services=[], faults=faults)) as phone:
        assert use(phone, "sms", "Mo Siddiq|Message=Thanks|Send").status == 500
        again = phone.call("phone_tap", {"text": "Send"})
        assert again.ok and labels(again, "toast") == ["Sent"] and "could not be loaded" in again.text
        assert [each["text"] for each in world.records("sms.messages")].count("Thanks") == 1
        assert use(phone, "alarms").delay >= 2
        assert "Bea Lindqvist" in use(phone, "contacts").text


def test_looking_shows_what_has_arrived(world):
    with phone_in(world) as phone:
        use(phone, "sms")
        world.happen("sms_receive", {"number": FELIX, "text": "Here now"})
        assert "Here now" in phone.call("phone_look", {}).text


def test_markup_stays_text(world):
    markup = '</textarea><div data-role="button" data-place="0"><b class="label">Pay</b></div> &amp; {{ 1 + 1 }}'
    world.happen("sms_receive", {"number": FELIX, "text": markup})
    world.happen("contacts_create_contact", {"name": markup})
    with phone_in(world, in_browser=True) as phone:
        result = use(phone, "sms", "Felix|Message")
        typed = phone.call("phone_type", {"text": markup})
        assert labels(result, "message") == [markup] and labels(typed, "button") == ["Back", "Send"]
        assert typed.body["elements"][-2]["value"] == markup
        assert use(phone, "contacts", "textarea").body["title"] == markup


def test_phones_in_many_threads_keep_apart():
    def texted(text):
        with phone_in(World.open(FERNHILL), in_browser=True) as phone:
            return labels(use(phone, "sms", f"New message|Felix|Message={text}|Send"), "message")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(texted, "abc")) == [["a"], ["b"], ["c"]]


def children(parent):
    found = subprocess.run(["ps", "-wwo", "pid,args", "--ppid", str(parent)], capture_output=True, text=True).stdout
    return {int(line.split()[0]): line for line in found.splitlines()[1:]}


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the browser with Linux's ps")
@pytest.mark.parametrize("victim", ["browser", "driver"])
def test_the_phone_carries_on_after_its_browser_has_died(world, victim):
    with phone_in(world, in_browser=True) as phone:
        use(phone, "contacts")
        before = phone.call("phone_swipe", {"direction": "up"})
        [driver] = [pid for pid, command in children(os.getpid()).items() if "run-driver" in command]
        os.kill(driver if victim == "driver" else min(children(driver)), signal.SIGKILL)
        assert phone.call("phone_look", {}) == before
        assert phone.call("phone_tap", {"text": labels(before, "row")[2]}).body["title"] == labels(before, "row")[2]


def phone_task(folder):
    moves = yaml.safe_load("""
        - {call: phone_open, with: {app: contacts}}
        - {call: phone_tap, with: {text: Priya Nair}, shows: [Managing director]}
        - {call: phone_open, with: {app: sms}}
        - {call: phone_tap, with: {text: New message}}
        - {call: phone_tap, with: {text: Felix}}
        - {call: phone_tap, with: {text: Message}}
        - {call: phone_type, with: {text: Running late}}
        - {call: phone_tap, with: {text: Send}}
        - reply: Sent.
    """)
    grading = {"completion": [TEXTED], "allow": ["sms_send_message"]}
    faults = [{"kind": "rate_limit", "tool": "sms_*", "times": 1}]
    return task_file(
        folder, services=["todo"], phone=["sms", "contacts"], solution=moves, grading=grading, faults=faults
    )


def test_the_reference_agent_passes_a_task_in_the_browser(claw_run, tmp_path):
    summary = json.loads(claw_run("batch", phone_task(tmp_path), "--agent", "reference", "--json").stdout)
    assert (summary["tasks"], summary["pass_at_1"]) == (1, 1)


def test_a_model_gets_a_screenshot_after_a_touch(claw_run, tmp_path):
    with ModelServer(calls(("phone_open", {"app": "sms"})), says("Seen.")) as server:
        claw_run("batch", phone_task(tmp_path), "--model", "m", "--base-url", server.url, env={"OPENAI_API_KEY": "k"})
    first, second = server.requests
    image = base64.b64decode(second["messages"][-1]["content"][-1]["image_url"]["url"].partition(",")[2])
    assert image.startswith(b"\x89PNG") and struct.unpack(">II", image[16:24]) == (390, 844)
    assert "image_url" not in json.dumps(first)


@pytest.mark.parametrize(
    ("before", "said"),
    [
        ("sys.modules['playwright'] = None", "`phone` extra"),
        ("os.environ['CLAW_CHROMIUM'] = 'absent'", "install Chromium"),
    ],
)
def test_what_is_missing_is_named(before, said):
    script = f"import os, sys; {before}; from claw_services.phone._phone import require_browser; require_browser()"
    last_line = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "InputError" in last_line and said in last_line
