"""`claw-run serve` as a real process, with plain HTTP and the official MCP client."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client

import claw_runner as cr
from claw_datasets._bundled import BUNDLED_WORLDS
from claw_services import World
from run_tasks import TEXT, task_file


@contextmanager
def serving(folder, *arguments):
    command = [Path(sys.executable).with_name("claw-run"), "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))
            operator = {"Authorization": f"Bearer {address['admin_token']}"}
            with (
                httpx2.Client(base_url=address["url"], trust_env=False, timeout=60) as agent,
                httpx2.Client(
                    base_url=f"{address['url']}/admin", headers=operator, trust_env=False, timeout=60
                ) as admin,
            ):
                yield agent, admin
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="module")
def open_world(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served")) as clients:
        yield clients


def test_every_tool_in_the_openapi_document_answers_as_it_does_in_process(open_world):
    agent, admin = open_world
    admin.post("/reset")
    world, paths = World.open(BUNDLED_WORLDS / "fernhill"), agent.get("/openapi.json").json()["paths"]
    assert len({path.split("/")[1] for path in paths}) >= 40
    for path, methods in paths.items():
        expected, answer = world.call(methods["post"]["operationId"], {}), agent.post(path, json={})
        assert (answer.status_code, answer.json()) == (expected.status, expected.body)
    assert paths["/sms/send_message"]["post"]["x-effect"] == "irreversible"


def test_the_operators_routes_are_out_of_the_agents_reach(open_world):
    agent, admin = open_world
    admin.post("/reset")
    assert admin.post("/advance?minutes=90").json() == {"now": "2026-03-10T10:30:00"}
    sent = agent.post("/sms/send_message", json=TEXT[1]).json()
    for method, path in [("GET", "audit"), ("GET", "records/sms.messages"), ("POST", "reset"), ("POST", "grade")]:
        assert agent.request(method, f"/admin/{path}", headers={"Authorization": "Bearer guess"}).status_code == 401
    assert "/admin" not in agent.get("/openapi.json").text
    assert agent.post("/sms/receive", json=TEXT[1]).status_code == 404
    assert [each["tool"] for each in admin.get("/audit").json()] == [TEXT[0]]
    assert sent in admin.get("/records/sms.messages").json()
    admin.post("/reset")
    assert sent not in admin.get("/records/sms.messages").json()


def test_bad_requests_and_web_pages_are_refused_in_words(open_world):
    agent, admin = open_world
    refusals = [
        agent.post("/sms/send_message", content=b"{\xff"),
        agent.post("/sms/send_message", content=b" " * 2**21),
        agent.get("/sms/list_messages"),
        agent.post("/sms/list_messages", headers={"Origin": "https://page.example"}),
        agent.post("/mcp", headers={"Host": "page.example"}),
        admin.post("/advance?minutes=-1"),
        admin.get("/records/sms"),
    ]
    assert [each.json()["status"] for each in refusals] == [400, 413, 405, 403, 403, 422, 422]


async def pay_back_sam(url):
    async with Client(url) as client:

        async def call(tool, **arguments):
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert hints["banking_list_payees"].read_only_hint and hints["banking_send_payment"].destructive_hint
        assert "£14.50" in (await call("task_read"))["messages"][0]
        assert (await client.call_tool("banking_pay_bill", {"bill_id": "none"})).is_error
        accounts, payees = (await call("banking_list_accounts"))["items"], (await call("banking_list_payees"))["items"]
        answer = (await call("task_reply", text="Which Sam?"))["message"]
        [payee] = (each for each in payees if each["name"] in answer)
        [contact] = (await call("contacts_search", query=payee["name"]))["items"]
        await call("banking_send_payment", account_id=accounts[0]["id"], payee_id=payee["id"], amount=14.5)
        await call("sms_send_message", number=contact["phone"], text="Thanks for lunch!")
        assert await call("task_reply", text="Paid and thanked.") == {"finished": True}
        assert (await call("banking_list_accounts"))["status"] == 409


def test_the_official_mcp_client_solves_a_task_and_its_trial_is_stored(tmp_path):
    with serving(tmp_path, "pay-back-sam", "--agent", "mine") as (agent, _):
        anyio.run(pay_back_sam, str(agent.base_url.join("/mcp")))
    batch = cr.Batch(tmp_path / "claw-runs")
    assert batch.audit.trajectories.select("model", "passed", "n_turns", "n_tool_calls").rows() == [
        ("mine", True, 2, 6)
    ]


def test_the_operator_moves_an_http_agent_from_task_to_task(tmp_path):
    tasks = [task_file(tmp_path, "first"), task_file(tmp_path, "second", services=["contacts", "sms", "alarms"])]
    with serving(tmp_path, *tasks) as (agent, admin):
        assert agent.post("/alarms/list_alarms").status_code == 404
        agent.post("/sms/send_message", json=TEXT[1])
        assert admin.post("/grade").json()["passed"] is True
        assert admin.post("/reset?task=second").json() == {"task_id": "second", "trial": 1}
        assert agent.post("/alarms/list_alarms").status_code == 200
        assert admin.post("/reset?task=first").json() == {"task_id": "first", "trial": 2}
    grades = cr.Batch(tmp_path / "claw-runs").grades
    assert grades.select("task_id", "stop", "passed").rows() == [
        ("first", "abandoned", True),
        ("second", "abandoned", False),
    ]
