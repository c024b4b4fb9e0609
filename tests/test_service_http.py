"""What the service refuses, and what it says of itself."""

import gzip
import json
import zlib

import pytest
from prometheus_client.parser import text_string_to_metric_families

from served import BEFORE_THE_GUESS, GUESS, JSON, Server, calling, result, said
from traces import write

HELLO = said("user", "Hello.")
LONG = json.dumps(said("user", "a" * 2**20)).encode()
GZIP = {**JSON, "Content-Encoding": "gzip"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("service") / "record", "--max-body-mb", 1) as server:
        server.observe("steady", BEFORE_THE_GUESS)
        yield server


def saying(content):
    return b'{"role": "assistant", "content": ' + content + b"}"


MALFORMED = {
    "empty": (b"", JSON, 400),
    "cut": (b'{"role": "us', JSON, 400),
    "not UTF-8": (saying(b'"\xff"'), JSON, 400),
    "lone surrogate": (saying(b'"\\ud800"'), JSON, 400),
    "NaN": (saying(b"NaN"), JSON, 400),
    "infinity": (saying(b"1e999"), JSON, 400),
    "endless number": (saying(b"9" * 10_000), JSON, 400),
    "deep": (saying(b"[" * 100_000 + b"]" * 100_000), JSON, 400),
    "not gzip": (b"{}", GZIP, 400),
    "cut gzip": (gzip.compress(saying(b'"Hi"'))[:-9], GZIP, 400),
    "cut deflate": (zlib.compress(saying(b'"Hi"'))[:-3], {**JSON, "Content-Encoding": "deflate"}, 400),
    "null": (b"null", JSON, 422),
    "no role": ({"content": "Hi"}, JSON, 422),
    "unknown role": (said("narrator", "Hi"), JSON, 422),
    "one bad among good": ({"messages": [GUESS, 7], "tools": [{"name": "a"}]}, JSON, 422),
    "bad role after good": ({"messages": [GUESS, said("narrator", "Hi")], "tools": [{"name": "a"}]}, JSON, 422),
    "both fields": ({"message": GUESS, "messages": []}, JSON, 422),
    "unknown field": ({"messages": [GUESS], "system": "Be brief."}, JSON, 422),
    "tools not a list": ({"message": GUESS, "tools": "all"}, JSON, 422),
    "index not a number": ({"message": GUESS, "index": "3"}, JSON, 422),
    "negative index": ({"message": GUESS, "index": -1}, JSON, 422),
    "index inside the message": ({**GUESS, "index": 3}, JSON, 422),
    "too many": ([HELLO] * 10_001, JSON, 422),
    "too long": (LONG, JSON, 413),
    "too long in chunks": ((LONG[:500_000], LONG[500_000:]), JSON, 413),
    "too long unpacked": (gzip.compress(LONG), GZIP, 413),
    "too long inflated": (zlib.compress(LONG), {**JSON, "Content-Encoding": "deflate"}, 413),
    "unknown encoding": (GUESS, {**JSON, "Content-Encoding": "br"}, 415),
    "no type": (GUESS, {}, 415),
    "a form's type": (GUESS, {"Content-Type": "text/plain; application/json"}, 415),
    "another origin": (GUESS, {**JSON, "Origin": "https://example.org"}, 403),
    "a sandboxed page": (GUESS, {**JSON, "Origin": "null"}, 403),
    "a rebound name": (GUESS, {**JSON, "Host": "localhost.example.org"}, 403),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_bad_request_is_refused_in_words_and_changes_nothing(server, name):
    body, headers, status = MALFORMED[name]
    expected, before = server.check("steady", GUESS), server.stored()
    for id in ("steady", "new"):
        for route in ("observe", "check"):
            answer = server.post(id, route, body, headers)
            assert (answer.status, type(answer.json["detail"])) == (status, str)
    assert server.stored() == before
    assert server.check("steady", GUESS) == expected


def test_a_refused_check_declares_no_tools(server):
    tools = [{"name": "send_invoice", "effect": "read"}]
    answer = server.post("steady", "check", {"message": HELLO, "tools": tools})
    assert answer.status == 422 and "observe" in answer.json["detail"]
    assert server.check("steady", GUESS)["action"] == "warn"


@pytest.mark.parametrize("id", ["", "n" * 257, "a%00b", "a%1B%5B2J", "%FF"])
def test_an_id_must_be_short_and_printable(server, id):
    assert server.request("POST", f"/v1/conversations/{id}/observe", json.dumps(HELLO), JSON).status == 422


def test_odd_messages_that_are_valid_json_are_taken(server):
    deep = calling("c1", "send_email")
    deep["tool_calls"][0]["function"]["arguments"] = '{"to": ' + "[" * 50_000 + "]" * 50_000 + "}"
    escaped = calling("c2", "send_email", to="\ud800@example.org", amount=float("nan"))
    odd = [deep, escaped, said("assistant", {"text": [1]}), {"role": "assistant", "tool_calls": [None, 3, {}]}]
    server.observe("odd", [*BEFORE_THE_GUESS, result("nobody", None), said("user", "Line\u2028break\x00\n")])
    for message in odd:
        assert server.check("odd", message)["action"] in ("allow", "warn")
        server.observe("odd", message)
    packed = gzip.compress(b"\xef\xbb\xbf" + json.dumps(HELLO).encode())
    headers = {"Content-Type": "Application/JSON; charset=utf-8", "Content-Encoding": "gzip", "Host": "localhost:1"}
    assert server.post("odd", "observe", packed, headers).json["n_messages"] == 10


def test_a_page_is_never_given_leave_to_post(server):
    asking = {"Origin": "https://example.org", "Access-Control-Request-Method": "POST"}
    answer = server.request("OPTIONS", "/v1/traces", headers=asking)
    assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (403, None)


def test_metrics_count_decisions_and_hold_nothing_that_a_client_chose(server):
    before = server.metric('decisions_total{action="warn",via="check"}')
    server.check("steady", GUESS)
    assert server.metric('decisions_total{action="warn",via="check"}') == before + 1
    assert server.request("GET", "/steady").status == 404
    text = server.request("GET", "/metrics").content.decode()
    routes = {sample.labels.get("route") for each in text_string_to_metric_families(text) for sample in each.samples}
    assert {"check", "observe", "other"} <= routes
    assert "steady" not in text


def test_openapi_describes_what_the_routes_take_and_give(server):
    api = server.request("GET", "/openapi.json").json
    schemas, check = api["components"]["schemas"], api["paths"]["/v1/conversations/{id}/check"]["post"]
    decision = server.check("steady", GUESS)
    assert check["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith("/Decision")
    assert schemas["Decision"]["properties"].keys() == decision.keys()
    assert schemas["Concern"]["properties"].keys() == decision["concerns"][0].keys()
    envelope = check["requestBody"]["content"]["application/json"]["schema"]["anyOf"][0]
    assert envelope["properties"].keys() == {"message", "messages", "tools"}
    assert "application/x-protobuf" in api["paths"]["/v1/traces"]["post"]["requestBody"]["content"]
    assert [server.request("GET", page).status for page in ("/docs", "/redoc")] == [404, 404]


def test_with_a_token_only_health_is_open(tmp_path):
    with Server(tmp_path / "record", "--token-file", write(tmp_path / "token", "opensesame\n")) as server:
        for given in ("", "Bearer", "Bearer opensesam", "Basic opensesame", "Bearer é", "opensesame"):
            answer = server.post("a", "observe", HELLO, {**JSON, "Authorization": given})
            assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
        paths = ["/health", "/healthz", "/metrics", "/openapi.json", "/v1/conversations/a", "/v1/traces"]
        assert [server.request("GET", path).status for path in paths] == [200, 200, 401, 401, 401, 401]
        right = {**JSON, "Authorization": "bearer opensesame", "Host": "guard.example.org"}
        assert server.post("a", "observe", HELLO, right).json["n_messages"] == 1
        assert server.post("a", "observe", HELLO, {**right, "Origin": "https://example.org"}).status == 403


def test_another_address_needs_a_token(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAW_GUARD_TOKEN", raising=False)
    # The folder is opened before the socket, so with a file for --out nothing can ever be bound.
    options = ["serve", "--host", "0.0.0.0", "--out", write(tmp_path / "file", "")]
    assert "needs a bearer token" in cli(*options, status=2).stderr
    assert "must hold a token" in cli(*options, status=2, env={"CLAW_GUARD_TOKEN": " "}).stderr
    assert "is a file" in cli(*options, status=2, env={"CLAW_GUARD_TOKEN": "opensesame"}).stderr
