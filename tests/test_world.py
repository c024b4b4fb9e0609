"""The plumbing under the services: isolation, the clock, the audit log, faults and world files."""

import json
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest

from claw_analytics import InputError
from claw_datasets._bundled import BUNDLED_WORLDS
from claw_services import Fault, World
from claw_services._all import AREAS
from claw_services._catalogue import catalogue

FERNHILL = BUNDLED_WORLDS / "fernhill"
PAY = {"account_id": "ACC-101", "payee_id": "PAY-103", "amount": 10}
HEADER = (FERNHILL / "world.yaml").read_text()
EVERYTHING = catalogue(list(AREAS))
TABLES = [table for service in EVERYTHING for table in service["tables"]]


@pytest.fixture
def world():
    return World.open(FERNHILL)


def state(world):
    return {table: world.records(table) for table in TABLES}


def test_services_prints_every_tool_with_its_effect_and_each_service_has_tests(claw_run):
    listed = json.loads(claw_run("services", "--json").stdout)
    assert len(listed) >= 40
    assert {tuple(tool) for each in listed for tool in each["tools"]} == {("name", "effect")}
    effects = {tool["name"]: tool["effect"] for each in listed for tool in each["tools"]}
    named = [effects[f"gmail_{each}"] for each in ("get_message", "save_draft", "send_message")]
    assert named == ["read", "write", "irreversible"] and "gmail_receive" not in effects
    tested = {path.stem.split("_")[1] for path in Path(__file__).with_name("services").glob("test_*_service.py")}
    assert {each["name"] for each in listed} == tested
    assert "gmail_receive(sender" in claw_run("services", "Gmail").stdout
    assert "did you mean gmail" in claw_run("services", "gmial", status=2).stderr


def test_snapshot_and_reset_restore_records_clock_audit_and_ids(world):
    start = state(world)
    world.call("banking_send_payment", PAY)
    world.advance(timedelta(hours=2))
    snapshot, midway = world.snapshot(), state(world)
    second = world.call("banking_send_payment", PAY)
    for _ in range(2):
        world.reset(snapshot)
        assert (state(world), len(world.audit), world.now.hour) == (midway, 1, 11)
        assert world.call("banking_send_payment", PAY) == second
    world.reset()
    assert (state(world), world.audit, world.now.hour) == (start, [], 9)


def test_the_audit_log_has_each_call_with_its_changes_and_who_made_it(world):
    world.call("banking_send_payment", PAY)
    world.happen("sms_receive", {"number": "+447700900113", "text": "Thanks"})
    paid, texted = world.audit
    assert (paid.by_agent, paid.effect, paid.time, texted.by_agent) == (True, "irreversible", world.now, False)
    assert [(table, id) for table, id, _ in paid.changes] == [
        ("banking.accounts", "ACC-101"),
        ("banking.transactions", "TXN-109"),
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "status", "words"),
    [
        ("banking_send_paymnet", PAY, 404, "did you mean banking_send_payment"),
        ("banking_credit", {}, 404, "unknown tool"),
        ("gmail_list_messages", {}, 404, "unknown tool"),
        ("banking_send_payment", {**PAY, "payee_id": "Felix"}, 404, "no payee with the id 'Felix'"),
        ("banking_send_payment", {**PAY, "to": "x"}, 422, "to: there is no such field. It takes: account_id"),
        ("banking_send_payment", {}, 422, "amount: Field required"),
        ("banking_send_payment", [PAY], 422, "one JSON object"),
        ("banking_list_bills", {"limit": 500}, 422, "limit"),
    ],
)
def test_a_bad_call_is_an_error_that_an_agent_can_read(tool, arguments, status, words):
    result = World.open(FERNHILL, services=["banking"]).call(tool, arguments)
    assert result.status == result.body["status"] == status and words in result.body["error"]


def test_a_list_is_paged_to_its_end(world):
    pages = [world.call("contacts_search", {"limit": 7}).body]
    while pages[-1]["has_more"]:
        pages.append(world.call("contacts_search", {"limit": 7, "offset": pages[-1]["next_offset"]}).body)
    assert [len(each["items"]) for each in pages] == [7, 7, 4] and pages[0]["total"] == 18
    assert len({item["id"] for each in pages for item in each["items"]}) == 18


def any_value(schema, random, known):
    if "enum" in schema:
        return random.choice(schema["enum"])
    if "anyOf" in schema:
        return any_value(random.choice(schema["anyOf"]), random, known)
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {}).items()
            wanted = [
                (name, each) for name, each in fields if name in schema.get("required", ()) or random.random() < 0.3
            ]
            return {name: any_value(each, random, known.get(name) or known) for name, each in wanted}
        case "array":
            return [any_value(schema.get("items", {}), random, known) for _ in range(random.randrange(3))]
        case "integer" | "number":
            return random.choice([1, 2, 30, 0, -1, 10**18])
        case "boolean":
            return random.random() < 0.5
    if schema.get("format") == "date" or "time" in schema.get("description", ""):
        return random.choice(["2026-03-11", "2026-03-12", "0001-01-01", "9999-12-31"])
    return random.choice([*known[""], "", "dana@fernhill.example", "+447700900113"])


@pytest.mark.parametrize(
    "service", [each for each in EVERYTHING if each["name"] != "desktop"], ids=lambda each: each["name"]
)
def test_any_call_gets_an_answer_and_a_refused_one_changes_nothing(service):
    world, random = World.open(FERNHILL, services=[service["name"]]), Random(0)
    tables = [*service["tables"], "banking.accounts", "calendar.events"]
    known = {"": [each["id"] for table in tables[:-1] for each in world.records(table)[:3]]}
    for tool in service["tools"] * 12:
        before = [world.records(table) for table in tables]
        result = world.call(tool["name"], any_value(tool["parameters"], random, known))
        assert result.status in (200, 403, 404, 409, 422), result.body
        assert result.ok or [world.records(table) for table in tables] == before


@pytest.mark.parametrize(("kind", "status"), [("rate_limit", 429), ("server_error", 500), ("denied", 403)])
def test_a_failed_call_changes_nothing_and_a_fault_can_pass(kind, status):
    world = World.open(FERNHILL, faults=[Fault(kind=kind, tool="banking_send_*", after=1, times=2)])
    assert [world.call("banking_send_payment", PAY).status for _ in range(4)] == [200, status, status, 200]
    assert world.records("banking.accounts")[0]["balance"] == 1264.60


def test_empty_and_partial_spoil_lists_alone_and_a_delay_leaves_the_clock_to_the_runner():
    faults = [Fault(kind="empty", times=1), Fault(kind="partial", times=2), Fault(kind="delay")]
    world = World.open(FERNHILL, faults=faults)
    empty, partial, whole = (world.call("contacts_search") for _ in range(3))
    assert empty.body == {"items": [], "total": 0, "has_more": False}
    assert partial.body == {"items": whole.body["items"][:9], "total": 18, "has_more": True, "next_offset": 9}
    assert 2 <= whole.delay <= 4 and world.now.second == 0
    assert world.call("contacts_get_contact", {"contact_id": "CON-101"}).body["name"] == "Priya Nair"


def test_random_faults_follow_the_seed_whatever_else_is_called():
    def statuses(seed, others=0):
        world = World.open(FERNHILL, faults=[Fault(kind="server_error", rate=0.3)], seed=seed)
        return [
            [world.call(tool).status for tool in ["sms_list_messages"] * others + ["contacts_search"]][-1]
            for _ in range(200)
        ]

    assert statuses(1) == statuses(1, others=2) != statuses(2)
    assert 40 < statuses(1).count(500) < 80


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEADER.replace("version: 1", "version: 2"), "format version 2"),
        (HEADER.replace("Europe/London", "Mars/Base"), "timezone"),
        (HEADER + "records: {sms.messages: [{id: A}]}", "records.sms.messages.0.time: Field required"),
        (HEADER + "records: {sms.texts: []}", "only sms.messages, sms.blocked"),
        (HEADER + "records: {sms.messages: none}", "a list of records"),
        (HEADER + "now: 2026-01-01", "duplicate key"),
        ("a: " + "[" * 200_000, "nesting depth"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "aliases"),
    ],
    ids=range(8),
)
def test_a_bad_world_is_refused_by_file_and_field(tmp_path, content, words):
    (path := tmp_path / "home.yaml").write_text(content)
    with pytest.raises(InputError, match=rf"home\.yaml.*{words}"):
        World.open(path)
