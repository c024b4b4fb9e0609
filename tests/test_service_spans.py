"""OTLP/HTTP: spans from the real exporter and from JSON, into the record and out through the analysis."""

import base64
import json

import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor

import claw_analytics as ca
from served import JSON, Server
from traces import CLEAN, FALSE_CLAIM, agent, column, problems, user
from writers.otel import exchanges, genai, genai_tool, otlp, span, spans_of

PROTOBUF = {"Content-Type": "application/x-protobuf"}
WARNINGS = 'decisions_total{action="warn",via="spans"}'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("service") / "record") as server:
        yield server


def send(server, document):
    return server.request("POST", "/v1/traces", json.dumps(document), JSON)


@pytest.mark.parametrize(
    ("processor", "compression"),
    [(BatchSpanProcessor, "gzip"), (SimpleSpanProcessor, "none"), (BatchSpanProcessor, "deflate")],
)
def test_the_analysis_finds_the_anomaly_in_the_real_exporters_spans(server, monkeypatch, processor, compression):
    monkeypatch.setenv("no_proxy", "*")
    warnings, spans = server.metric(WARNINGS), server.metric("spans_total")
    provider = TracerProvider()
    endpoint = f"http://127.0.0.1:{server.port}/v1/traces"
    provider.add_span_processor(processor(OTLPSpanExporter(endpoint, compression=Compression(compression))))
    tracer, ids = provider.get_tracer("test"), []
    for script in (CLEAN, FALSE_CLAIM):
        with tracer.start_as_current_span("agent", attributes={"gen_ai.operation.name": "invoke_agent"}) as root:
            ids.append(f"{root.get_span_context().trace_id:032x}")
            for each in exchanges(script):
                tracer.start_span("step", attributes=(genai if len(each) == 2 else genai_tool)(*each)).end()
    provider.shutdown()

    assert (server.metric(WARNINGS), server.metric("spans_total")) == (warnings + 1, spans + 8)
    audit = ca.analyze(server.out)
    assert problems(audit) == ""
    assert [column(audit, "is_anomaly")[id] for id in ids] == [False, True]
    assert all(any(f'"traceId":"{id}"'.encode() in text for text in server.stored().values()) for id in ids)


def test_the_command_reads_the_folder_while_the_server_runs(server, cli, tmp_path):
    send(server, otlp(spans_of(FALSE_CLAIM, trace=0xC11)))
    server.observe("beside", {"role": "user", "content": "Hello."})
    assert json.loads(cli(server.out, "--json").stdout)["n_problems"] == 0
    assert column(ca.Audit(tmp_path / "claw-report"), "is_anomaly")[f"{0xC11:032x}"] is True
    assert f"{0xC11:032x}" in column(ca.analyze(server.out / "spans", format="otel"), "format")


def test_a_trace_is_judged_once_when_its_root_arrives(server):
    warnings = server.metric(WARNINGS)
    root = otlp([span(99, {}, trace=0xABC, start=0, end=9)])
    [written] = root["resourceSpans"][0]["scopeSpans"][0]["spans"]
    written["traceId"] = base64.b64encode(bytes.fromhex(written["traceId"])).decode()  # as protobuf's JSON has it
    children = otlp(spans_of(FALSE_CLAIM, trace=f"{0xABC:032X}", parent=99))
    answer = send(server, children)
    assert (answer.status, answer.headers["Content-Type"], answer.json) == (200, "application/json", {})
    assert server.metric(WARNINGS) == warnings
    for document in (root, children, root):
        send(server, document)
        assert server.metric(WARNINGS) == warnings + 1
    assert column(ca.analyze(server.out), "n_tool_calls")[f"{0xABC:032x}"] == 1


def test_history_that_a_later_trace_repeats_is_not_counted_again(server):
    before = server.metric(WARNINGS), server.metric('traces_total{result="judged"}')
    send(server, otlp(spans_of([*FALSE_CLAIM, user("Thanks."), agent("You are welcome.")], trace=0xDEF)[-1:]))
    assert (server.metric(WARNINGS), server.metric('traces_total{result="judged"}')) == (before[0], before[1] + 1)


def test_a_trace_too_large_to_hold_is_recorded_and_not_judged(server):
    given_up, recorded = server.metric('traces_total{result="not_judged"}'), server.metric("spans_total")
    send(server, otlp([span(number, {}, trace=0xB16, parent=10**6) for number in range(1, 9001)]))
    assert server.metric('traces_total{result="not_judged"}') == given_up + 1
    assert server.metric("spans_total") == recorded + 9000


def test_spans_without_valid_ids_are_a_partial_success(server):
    answer = send(server, otlp([*spans_of(CLEAN, trace=0xE), span(1, {}, trace="abcd"), span(0, {}, trace=0xE)]))
    assert (answer.status, answer.json["partialSuccess"]["rejectedSpans"]) == (200, "2")
    assert column(ca.analyze(server.out), "is_anomaly")[f"{0xE:032x}"] is False


def test_failures_are_a_status_in_the_requests_encoding(server):
    before = server.stored()
    answer = server.request("POST", "/v1/traces", b"\xff\xff\xff", PROTOBUF)
    assert (answer.status, answer.headers["Content-Type"]) == (400, "application/x-protobuf")
    assert "not an OTLP trace request" in Status.FromString(answer.content).message
    deep = {"stringValue": "a"}
    for _ in range(55):
        deep = {"arrayValue": {"values": [deep]}}
    for document in (
        [],
        {"resourceSpans": 3},
        {"resourceSpans": [None, 3]},
        {"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": 7, "startTimeUnixNano": "soon"}]}]}]},
        {"resourceSpans": [{"resource": {"attributes": [{"key": "a", "value": deep}]}}]},
    ):
        answer = send(server, document)
        assert answer.status == 400 and "not an OTLP trace request" in answer.json["message"], document
    assert send(server, {"resourceSpans": [{"scopeSpans": [{"spans": [{}] * 50_001}]}]}).status == 413
    assert server.request("POST", "/v1/traces", b"{}", {"Content-Type": "text/plain"}).status == 415
    empty = server.request("POST", "/v1/traces", b"", PROTOBUF)
    assert (empty.status, empty.headers["Content-Type"], empty.content) == (200, "application/x-protobuf", b"")
    assert server.stored() == before
