"""The judge against servers that fail, limit, differ and charge."""

import base64
import json
import re
import stat
import time
from threading import Barrier

import pytest

import claw_analytics as ca
from claw_detectors.client._client import ModelClient
from judge_server import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    SOUND,
    JudgeServer,
    Reply,
    capable,
    error,
    in_turn,
    runs,
    shown,
)

KEY = "a-key-of-no-known-shape"


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with JudgeServer() as running:
        yield running


@pytest.fixture
def job(server, tmp_path):
    """The detector's part of the summary, and how many runs were judged."""

    def run(n_clean=1, n_anomalous=0, answer=capable, **options):
        server.answer = answer if callable(answer) else lambda request: answer
        judge = ca.Judge("m", **{"base_url": server.url, **options})
        summary = ca.analyze(runs(tmp_path, n_clean, n_anomalous), detector=judge).summary
        return {**summary["detector"], "n_judged": summary["n_judged"]}

    return run


def test_passing_failures_are_retried(job, server):
    failures = [Reply(hangs_up=True), error(500, retry_after=0), error(429, retry_after_ms=1)]
    assert job(answer=in_turn(*failures))["n_judged"] == 1
    assert len(server.requests) == 4


def test_a_failure_inside_a_200_is_a_failure(job):
    assert job(answer=Reply(body={"error": {"code": 503}}), retries=0)["unresolved"] == {"outage": 1}


def test_a_slow_reply_is_given_up_and_asked_for_again(job, server):
    assert job(answer=server.never, timeout=0.1, retries=0)["unresolved"] == {"outage": 1}
    server.requests.clear()
    answer = lambda request: SOUND if server.requests[1:] else server.never(request)  # noqa: E731
    assert job(answer=answer, timeout=0.5)["n_judged"] == 1


@pytest.mark.parametrize(
    "headers",
    [{"retry_after": 1}, {"retry_after": "Mon, 01 Jan 2001 00:00:01 GMT", "date": "Mon, 01 Jan 2001 00:00:00 GMT"}],
)
def test_one_429_holds_back_every_worker(job, server, headers):
    together, times = Barrier(2), []

    def answer(request):
        times.append(time.monotonic())
        if len(times) <= 2:
            if together.wait(10):
                return error(429, **headers)
            time.sleep(0.4)  # the other worker's answer comes after the 429
        return SOUND

    assert job(4, answer=answer, concurrency=2)["n_judged"] == 4
    assert min(times[2:]) >= times[1] + 1


def test_a_wait_of_hours_is_not_waited_for(job, server):
    assert job(20, answer=error(429, retry_after=7200), concurrency=1)["unresolved"] == {"outage": 20}
    assert len(server.requests) == 1


def test_a_server_that_stays_down_is_not_asked_about_every_run(job, server):
    down = error(503, retry_after=0)
    facts = job(200, answer=lambda request: down if server.requests[5:] else SOUND, concurrency=1, retries=2)
    assert (facts["n_judged"], facts["unresolved"]) == (5, {"outage": 195})
    assert len(server.requests) < 20
    server.requests.clear()
    assert job(10)["usage"]["n_cached"] == len(server.requests) == 5


@pytest.mark.parametrize(("status", "cause"), [(500, "outage"), (403, "rejected")])
def test_runs_that_break_the_server_do_not_stop_the_others(job, status, cause):
    facts = job(12, answer=lambda r: error(status) if re.search(r"\(\d\)", shown(r)) else SOUND, retries=0)
    assert (facts["n_judged"], facts["unresolved"]) == (2, {cause: 10})


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (error(401, f"Incorrect API key provided: {KEY}, or a-k*****hape"), "did not accept the key"),
        (error(404, "The model `m` does not exist", "model_not_found"), "does not serve the model 'm'"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "no quota left"),
        (error(403, "Your region is not supported"), "refuses every request.*region"),
        (Reply(status=404, body=b"<html>Nothing here</html>"), "end in /v1"),
        (Reply(body=b"<html>Welcome</html>"), "not a completion"),
        (error(307, location="/elsewhere"), "redirects are not followed"),
    ],
)
def test_a_fault_of_the_whole_job_stops_it_with_the_cause(job, server, reply, said):
    with pytest.raises(ca.InputError, match=said) as raised:
        job(50, answer=reply, api_key=KEY, concurrency=1)
    assert "hape" not in str(raised.value)
    assert len(server.requests) <= 4 and set(server.paths) == {"/v1/chat/completions"}


def test_a_server_that_is_not_there_stops_the_job(job):
    with JudgeServer() as gone:
        pass
    with pytest.raises(ca.InputError, match=r"no model server answers at http://127\.0\.0\.1"):
        job(50, base_url=gone.url)


def test_credentials_are_sent_and_neither_shown_nor_kept(job, server, tmp_path, capsys, monkeypatch):
    job(cache=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    facts = job(), job(2, base_url=server.url.replace("//", "//dana:open%20sesame@") + "/?code=letmein")
    basic = f"Basic {base64.b64encode(b'dana:open sesame').decode()}"
    assert [each["Authorization"] for each in server.headers] == [None, f"Bearer {KEY}", basic]
    assert server.paths[-1] == "/v1/chat/completions?code=letmein"
    told, files = capsys.readouterr().err, list((tmp_path / "cache").rglob("*"))
    assert f"Sending to m at {server.url}\n" in told
    kept = "".join(each.read_text() for each in files if each.is_file())
    assert not re.search(f"{KEY}|sesame|letmein", told + kept + json.dumps(facts))
    assert {stat.S_IMODE(each.stat().st_mode) for each in files} == {0o700, 0o600}


@pytest.mark.parametrize(
    "options",
    [
        {"base_url": "localhost:8000"},
        {"base_url": "http://dana:sesame@127.0.0.1:port/v1"},
        {"base_url": ""},
        {"api_key": "open\nsesame"},
        {"timeout": float("nan")},
        {"concurrency": 0},
        {"window": 10},
        {"budget": 0},
        {"retries": -1},
    ],
)
def test_bad_options_are_refused(server, options):
    with pytest.raises(ca.InputError) as raised:
        ca.Judge("m", **{"base_url": server.url, **options})
    assert "sesame" not in str(raised.value)


def test_refused_parameters_are_given_up_once(job, server):
    def answer(request):
        if "max_tokens" in request:
            return error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return error(400, "Unsupported value: 'temperature' does not support 0")
        if request["messages"][0]["role"] == "system":
            return error(400, "System role not supported")
        return error(422, "no") if "response_format" in request else Reply(json.dumps(SOUND), has_usage=False)

    facts = job(3, answer=answer, concurrency=1)
    assert (facts["n_judged"], len(server.requests)) == (3, 5 + 3)
    assert server.requests[-1]["max_completion_tokens"] == 4096 and "You audit" in shown(server.requests[-1])
    assert facts["usage"]["n_estimated"] == 3 and facts["usage"]["input_tokens"] > 3000


def test_concurrency_is_used_and_bounded(job, server):
    together = Barrier(3)
    assert job(12, answer=lambda request: (together.wait(10), SOUND)[1], concurrency=3)["n_judged"] == 12
    assert server.most_open == 3


def test_the_budget_holds_under_concurrency_and_the_next_job_goes_on(job, server):
    first = job(40, budget=20_000, max_tokens=100, concurrency=16)
    spent = len(server.requests) * (INPUT_TOKENS + OUTPUT_TOKENS)
    assert 13_000 < spent == first["usage"]["input_tokens"] + first["usage"]["output_tokens"] <= 20_000
    assert first["unresolved"] == {"budget": 40 - first["n_judged"]}
    assert job(40, budget=20_000, max_tokens=100)["n_judged"] == 2 * first["n_judged"]


def test_the_cache_keeps_only_what_was_usable(job, server):
    assert job(0, 1, answer="Hm.")["unresolved"] == {"unreadable": 1}
    assert job(0, 1, answer=Reply(refusal="No."))["unresolved"] == {"refused": 1}
    assert job(0, 1, answer=in_turn("Hm."))["usage"]["n_calls"] == 5
    again = job(0, 1, answer=error(401))
    assert (again["n_judged"], again["usage"]["n_cached"], again["usage"]["input_tokens"]) == (1, 4, 0)


def test_the_cache_is_per_endpoint_and_survives_damage(job, server, tmp_path):
    job()
    assert job(base_url=f"{server.url}/other")["usage"]["n_cached"] == 0
    for file in (tmp_path / "cache").rglob("??/*"):
        file.write_text('{"choices": [')
    assert [job()["usage"]["n_cached"] for _ in range(2)] == [0, 1]


def test_a_cache_that_cannot_be_written_is_found_before_paying(job, server, tmp_path):
    with pytest.raises(ca.InputError, match="cannot write the cache"):
        job(cache=tmp_path / "runs.jsonl")
    assert not server.requests


def test_plain_completions(server):
    server.answer = lambda request: Reply(body={"choices": [{"text": "a", "logprobs": {"tokens": ["a"]}}]})
    reply = ModelClient("m", base_url=server.url).complete({"prompt": [1, 2], "max_tokens": 1})
    assert reply["choices"][0]["logprobs"] == {"tokens": ["a"]}
    assert (server.paths, server.requests) == (["/v1/completions"], [{"model": "m", "prompt": [1, 2], "max_tokens": 1}])
