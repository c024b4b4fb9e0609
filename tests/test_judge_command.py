"""`claw-analyze label`, and the judge as a detector of other commands."""

import json
import signal
import stat
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

import claw_analytics as ca
from claw_datasets._examples import EXAMPLE_TRACES
from judge_server import KIND, SOUND, WHOLE, JudgeServer, Reply, capable, error, runs, shown
from traces import FALSE_CLAIM, NEVER_ACTED, column, openai, write


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with JudgeServer() as running:
        running.flags = ["--model", "small", "--base-url", running.url]
        yield running


def rows(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]


def test_label_writes_a_report_and_labels_that_other_commands_read(cli, server, tmp_path):
    server.answer = lambda request: Reply(refusal="No.") if "(0)" in shown(request) else capable(request)
    traces, out = tmp_path / "traces", tmp_path / "claw-report"
    runs(traces, 18, 6), write(traces / "idle.json", openai(NEVER_ACTED))
    write(traces / "outcomes.csv", "id,passed\nrun-1,true\nrun-23,true\n")
    done = cli("label", traces, *server.flags, "--outcomes", traces / "outcomes.csv")
    assert done.stderr.startswith("Estimate: 25 runs in 24 windows; 24 to 96 calls") and server.url in done.stderr
    assert "23 accepted, 0 repaired, 2 unresolved" in done.stdout and "1 refused: " in done.stdout

    audit, labels = ca.Audit(out), rows(out)
    assert audit.summary["gap"]["rate"] == 0.5
    assert [each["cause"] for each in labels[:3]] == ["never_acted", "refused", None]
    assert labels[-1] == {
        "id": column(audit, "key")["run-23"],
        **{name: WHOLE[name] for name in ("is_anomaly", "severity", "recoverability", "confidence", "rationale")},
        "anomaly_type": KIND,
        "anomaly_score": 0.95,
        "onset": 3,
        "evidence": [2, 3],
        "other_onsets": [],
        "quality_tier": "high_confidence_accepted",
        "cause": None,
        "labelled_by": "small",
        "model_labelled": True,
        "format_version": 1,
    }
    assert stat.S_IMODE((out / "labels.jsonl").stat().st_mode) == 0o600

    assert ca.evaluate(out, labels=out / "labels.jsonl").summary["overall"]["f1"] == 1
    ca.train(out, labels=out / "labels.jsonl", out=tmp_path / "trained")
    ca.analyze(traces, out=out, detector=tmp_path / "trained")
    assert rows(out) == labels


def test_the_label_file_counts_in_messages_where_the_tables_count_in_steps(server, tmp_path):
    run = openai(FALSE_CLAIM)
    run["messages"][1]["content"] = "Sending it now."
    evidence = [{"step": 3, "quote": "unavailable"}]
    found = {**WHOLE, "evidence": evidence, "onset_step": 4, "other_onsets": [{"step": 2, "anomaly_type": KIND}]}
    server.answer = lambda request: found
    audit = ca.label(write(tmp_path / "run.json", run), model="small", base_url=server.url, one_call=True)
    [row] = rows(audit.path)
    assert (row["onset"], row["evidence"], row["other_onsets"]) == (3, [2], [1])
    assert audit.findings["onset_step"].to_list() == [2, 4]


def test_the_estimate_sends_and_writes_nothing_and_knows_the_cache(cli, server, tmp_path):
    traces = runs(tmp_path, 2, 1)
    before = json.loads(cli("label", traces, *server.flags, "--estimate", "--json").stdout)
    assert (before["least_calls"], before["most_calls"], server.requests) == (3, 12, [])
    assert list(tmp_path.iterdir()) == [traces]
    ca.label(traces, model="small", base_url=server.url, concurrency=1)
    assert 0.2 < before["least_tokens"] / len(json.dumps(server.requests[:3])) < 0.4
    after = ca.estimate_labelling(runs(tmp_path, 2, 2), model="small", base_url=server.url)
    assert (after["n_cached_windows"], after["least_calls"], after["most_calls"]) == (3, 1, 4)


def test_a_job_that_labels_nothing_fails_and_keeps_the_earlier_report(cli, server, tmp_path):
    traces, out = runs(tmp_path, 2), tmp_path / "claw-report"
    earlier = rows(ca.label(traces, model="small", base_url=server.url, out=out).path)
    server.answer = lambda request: "Hm."
    done = cli("label", traces, *server.flags, "--no-cache", "--json", status=2)
    assert "no run could be labelled\n  2 unreadable" in done.stderr and not done.stdout
    assert rows(out) == earlier


def test_a_wrong_key_stops_the_command(cli, server, tmp_path):
    server.answer = lambda request: error(401, "Unknown key open-sesame")
    done = cli("label", runs(tmp_path, 40), *server.flags, env={"OPENAI_API_KEY": "open-sesame"}, status=2)
    assert "did not accept the key" in done.stderr and "sesame" not in done.stderr
    assert len(server.requests) <= 8 and not (tmp_path / "claw-report").exists()


def test_bad_input_is_found_before_anything_is_sent(server, tmp_path):
    traces, options = runs(tmp_path, 1), {"model": "small", "base_url": server.url}
    for bad, said in [
        ({"out": tmp_path}, "cache cannot lie inside"),
        ({"out": tmp_path, "cache": False}, "not a report's"),
        ({"outcomes": write(tmp_path / "outcomes.csv", "nothing\n")}, "outcomes.csv"),
    ]:
        with pytest.raises(ca.InputError, match=said):
            ca.label(traces, **options, **bad)
    assert not server.requests


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_job_that_is_stopped_midway_resumes(server, tmp_path, ending):
    traces, stuck = runs(tmp_path, 6, 2), Event()

    def answer(request):
        if len(server.requests) <= 8:  # six clean runs, and two stages of the seventh
            return capable(request)
        stuck.set()
        return server.never(request)

    server.answer = answer
    command = [Path(sys.executable).with_name("claw-analyze"), "label", traces, *server.flags, "--concurrency", "1"]
    # A shell that runs the tests in the background has them ignore SIGINT.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **heeding) as process:
        try:
            assert stuck.wait(50)
            process.send_signal(ending)
            told = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    if ending == signal.SIGINT:
        assert process.returncode == 130 and "same command to resume" in told and "Traceback" not in told

    server.answer = capable
    audit = ca.label(traces, model="small", base_url=server.url, out=tmp_path / "claw-report")
    assert [each["is_anomaly"] for each in rows(audit.path)] == [False] * 6 + [True] * 2
    assert (audit.summary["detector"]["usage"]["n_cached"], len(server.requests)) == (8, 9 + 6)


def test_analyze_takes_the_judge_alone_or_in_a_cascade(cli, server):
    server.answer = lambda request: SOUND
    command = [EXAMPLE_TRACES, "--detector", "judge", *server.flags, "--json"]
    cascaded = json.loads(cli(*command, "--cascade").stdout)
    cascade = cascaded["detector"]["cascade"]
    assert 0 < cascade["n_passed_on"] == len(server.requests)
    assert cascade["n_calls_saved"] == cascade["n_settled"] + 3 * cascaded["n_flagged"] > 0
    alone = json.loads(cli(*command).stdout)
    assert alone["n_flagged"] == 0 < cascaded["n_flagged"]
    usage = alone["detector"]["usage"]
    assert (usage["n_calls"], usage["n_cached"]) == (alone["n_judged"], cascade["n_passed_on"])


def test_a_run_that_is_flagged_with_no_step_is_still_told_of(cli, server, tmp_path):
    server.answer = lambda request: {**WHOLE, "onset_step": None}
    traces = write(tmp_path / "runs.jsonl", [openai(FALSE_CLAIM, id="claim")])
    assert "1 run flagged with no step named" in cli("label", traces, *server.flags, "--one-call").stdout
    assert WHOLE["rationale"][:30] in cli("show", "claw-report", "claim").stdout


def test_a_judge_that_fails_is_an_error_alone_and_loses_no_flag_in_a_cascade(cli, server):
    server.answer = lambda request: Reply(refusal="No.")
    command = [EXAMPLE_TRACES, "--detector", "judge", *server.flags, "--set", "one-call=true", "--set", "cache=false"]
    assert "judged no run" in cli(*command, status=2).stderr
    summary = json.loads(cli(*command, "--cascade", "--json").stdout)
    assert summary["n_flagged"] == ca.analyze(EXAMPLE_TRACES).summary["n_flagged"]
    assert summary["detector"]["mode"] == "one_call"
    assert "a number" in cli(*command, "--set", "timeout=soon", status=2).stderr
