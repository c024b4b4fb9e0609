"""Sharing the work out, and doing only what has changed, never changes the result."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

import claw_analytics as ca
from many_runs import assert_same, run, traces_in
from traces import CLEAN, FALSE_CLAIM, column, openai, openclaw, problems, tool, user, write

MODEL = Path(__file__).parent / "fixtures" / "model-v1"
_watchers = []
sys.addaudithook(lambda event, arguments: event == "open" and [each.add(str(arguments[0])) for each in _watchers])


@contextmanager
def files_opened(folder):
    """Yields a set that ends up with the names of the files under the folder that this process opened."""
    names = set()
    _watchers.append(paths := set())
    try:
        yield names
    finally:
        _watchers.clear()
    names |= {Path(path).name for path in paths if Path(path).is_relative_to(folder) and Path(path).is_file()}


@pytest.fixture
def traces(tmp_path):
    return traces_in(tmp_path / "traces")


@pytest.fixture
def rerun(traces, tmp_path):
    """Analyses into one folder, holds the result to that of a first run, and gives the names of the files read."""

    def again(**options):
        with files_opened(traces.folder) as names:
            again.audit = ca.analyze(traces.folder, out=tmp_path / "out", processes=1, **options)
        assert_same(again.audit, ca.analyze(traces.folder, processes=1, **options))
        return names

    assert len(again()) == 84
    return again


def test_a_pool_gives_the_tables_of_one_process(traces):
    alone, pooled = ca.analyze(traces.folder, processes=1), ca.analyze(traces.folder, processes=3)
    assert_same(pooled, alone)
    assert (pooled.summary["n_runs"], pooled.summary["n_flagged"]) == (164, 27 + 26 + 2 + 1)
    assert "run run-0 counted once" in problems(pooled)
    assert pooled.problems.filter(line=42)["source_path"].to_list() == [str(traces.log)]


def test_a_pool_gives_the_tables_of_one_process_on_real_traces(shared):
    paths = [shared / "samples", shared / "corpus" / "openclaw-trials"]
    assert_same(ca.analyze(paths, processes=2), ca.analyze(paths, processes=1))


def test_one_large_file_is_shared_among_processes_with_a_check_of_the_users(traces, tmp_path):
    def sign(commitment):
        if not (signature := tmp_path / f"pid-{os.getpid()}").exists():
            signature.touch()
            for _ in range(6_000):  # else one worker could be done before the other has started
                if len(list(tmp_path.glob("pid-*"))) > 1:
                    break
                time.sleep(0.01)
        return []

    traces.append(*range(2000, 2200))
    audit = ca.analyze(traces.log, processes=2, config=ca.Config(checks=[sign]))
    assert audit.summary["n_runs"] == 283
    signed = {path.name for path in tmp_path.glob("pid-*")}
    assert len(signed) == 2
    assert f"pid-{os.getpid()}" not in signed


def test_one_result_has_the_status_that_each_call_gives_it(analyzed):
    calls = [("bash", "grep x notes"), ("bash", "make"), ("read_notes", "make")]
    audit = analyzed([openai([user("Go."), *(tool(name, {"command": line}, "Exit code 1") for name, line in calls)])])
    assert audit.steps["status"].drop_nulls().to_list() == ["empty", "error", "ok"]


@pytest.mark.parametrize(("length", "n_groups"), [(20, 1), (40_000, 2)])
def test_long_steps_are_written_a_few_at_a_time(analyzed, length, n_groups):
    reads = [tool("read_page", {"page": page}, f"{page}".ljust(length)) for page in range(300)]
    audit = analyzed([openai([user("Read it all."), *reads])])
    groups = duckdb.execute("select num_row_groups from parquet_file_metadata(?)", [str(audit.path / "steps.parquet")])
    assert (groups.fetchone()[0], audit.steps.height) == (n_groups, 601)


def test_a_script_needs_no_main_guard(traces, tmp_path):
    script = "import claw_analytics as ca\nprint(ca.analyze('traces', processes=2).summary['n_runs'])"
    write(tmp_path / "audit.py", script)
    done = subprocess.run([sys.executable, "audit.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("164\n", "")


@pytest.mark.parametrize("processes", [0, -1, 100_000])
def test_an_impossible_number_of_processes_is_refused(tmp_path, processes):
    with pytest.raises(ca.InputError, match="--processes is a whole number"):
        ca.analyze(write(tmp_path / "run.json", run(1)), out=tmp_path / "out", processes=processes)
    assert not (tmp_path / "out").exists()


def test_a_rerun_reads_only_what_is_new_or_changed(traces, rerun):
    assert rerun() == set()

    traces.add(500)
    write(traces.file(3), openai(CLEAN, id="run-3"))
    assert rerun() == {"0500.json", "0003.json"}
    assert column(rerun.audit, "is_anomaly")["run-3"] is False

    traces.append(3000, 3001)
    assert rerun() == {"log.jsonl"}
    assert rerun.audit.summary["n_runs"] == 167

    write(traces.folder / "session.jsonl", openclaw([*FALSE_CLAIM, *CLEAN]))
    assert rerun() == {"session.jsonl"}


def test_a_file_swapped_for_one_of_the_same_size_and_time_is_read(traces, rerun):
    path = traces.file(1)
    before = path.stat()
    path.write_text(path.read_text().replace("run-1", "run-X"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rerun() == {"0001.json"}
    assert "run-X" in column(rerun.audit, "key")


def test_a_deleted_file_is_forgotten_and_its_copy_takes_its_place(traces, rerun):
    assert column(rerun.audit, "source_path")["run-0"] == str(traces.log)
    traces.log.unlink()
    traces.file(7).unlink()
    assert rerun() == set()
    assert rerun.audit.summary["n_runs"] == 81
    assert column(rerun.audit, "source_path")["run-0"] == str(traces.file(0))
    assert "counted once" not in problems(rerun.audit)

    for number in range(80):
        traces.file(number).unlink(missing_ok=True)
    rerun()
    assert len(list((rerun.audit.path / ".shards").iterdir())) <= 2


@pytest.mark.parametrize("named", ["agent", "agent/run.json"])
def test_a_reward_that_comes_later_beside_the_named_input_is_read(tmp_path, named):
    write(tmp_path / "trial/agent/run.json", openai(CLEAN))
    assert ca.analyze(tmp_path / "trial" / named, out=tmp_path / "out").trajectories["passed"][0] is None
    for reward in (1, 0):
        write(tmp_path / "trial/verifier/reward.txt", str(reward))
        assert ca.analyze(tmp_path / "trial" / named, out=tmp_path / "out").trajectories["reward"][0] == reward


def test_what_a_failed_run_left_in_the_cache_goes_with_its_file(tmp_path):
    folder, out = write(tmp_path / "traces/kept.json", run(1)).parent, tmp_path / "out"
    ca.analyze(folder, out=out)
    before = set(out.glob(".shards/*"))
    secret = write(folder / "secret.json", run(2))
    with pytest.raises(ca.InputError, match=r"(?s)nothing since.*earlier report is left as it was"):
        ca.analyze(folder, out=out, since="1d")
    assert set(out.glob(".shards/*")) > before
    secret.unlink()
    ca.analyze(folder, out=out)
    assert set(out.glob(".shards/*")) == before


def test_other_settings_judge_again_without_reading(traces, rerun, tmp_path):
    default = rerun.audit.trajectories["anomaly_score"]
    assert rerun(detector=MODEL) == set()
    assert not rerun.audit.trajectories["anomaly_score"].equals(default)

    config = write(tmp_path / "claw.toml", '[effects]\nsend_email = "read"\n')
    assert rerun(config=config) == set()
    assert rerun.audit.steps.filter(tool="send_email", kind="tool_call")["effect"].unique().to_list() == ["read"]

    assert rerun(since="2026-01-01") == set()
    assert rerun.audit.summary["n_runs"] == 2
    assert rerun(outcomes=write(tmp_path / "outcomes.csv", "id,passed\nrun-5,yes\n")) == set()
    assert column(rerun.audit, "passed")["run-5"] is True
    assert rerun() == set()
    assert column(rerun.audit, "passed")["run-5"] is False


def test_a_damaged_cache_or_result_is_made_again(rerun):
    out = rerun.audit.path
    first, second, *_ = sorted((out / ".shards").glob("*.shard"))
    first.write_bytes(first.read_bytes()[:-50])
    content = bytearray(second.read_bytes())
    content[len(content) // 2] ^= 1
    second.write_bytes(content)
    (out / "findings.parquet").write_bytes(b"")
    assert rerun()

    (out / "report.html").unlink()
    assert rerun() == set()
    assert (out / "report.html").exists()


def test_watch_follows_a_folder_from_empty_and_through_a_half_written_line(tmp_path, cli):
    (folder := tmp_path / "live").mkdir()
    arguments = [Path(sys.executable).with_name("claw-analyze"), folder, "--watch", "--json", "--out", "live/report"]
    summaries = queue.Queue()

    def summary_with(**wanted):
        while not (summary := json.loads(summaries.get(timeout=60))).items() >= wanted.items():
            pass
        return summary

    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
        try:
            threading.Thread(target=lambda: [summaries.put(line) for line in watch.stdout], daemon=True).start()
            assert "Watching" in watch.stderr.readline()
            assert "Waiting: no readable trace" in watch.stderr.readline()
            whole = "".join(json.dumps(run(number)) + "\n" for number in (1, 3))
            write(folder / "log.jsonl", whole[:-500])
            assert summary_with(n_runs=1)["n_flagged"] == 0
            write(folder / "log.jsonl", whole)
            assert summary_with(n_runs=2, n_problems=0)["n_flagged"] == 1

            assert "another command is writing" in cli(folder, "--out", "live/report", status=2).stderr
            assert (
                json.loads(cli("sql", "live/report", "select count(*) n from findings", "--json").stdout)[0]["n"] == 1
            )
        finally:
            watch.send_signal(signal.SIGTERM)
        assert watch.wait(30) == 0
    assert "takes no gate" in cli(folder, "--watch", "--fail-on-gap", "0.1", status=2).stderr


def test_watch_waits_while_its_outcomes_are_written_anew(tmp_path, cli):
    write(tmp_path / "traces/run.json", run(1))
    outcomes = write(tmp_path / "outcomes.csv", "")
    arguments = ["traces", "--watch", "--json", "--outcomes", "outcomes.csv"]
    assert "found no rows" in cli(*arguments, status=2).stderr
    write(outcomes, "id,passed\nrun-1,no\n")
    command = [Path(sys.executable).with_name("claw-analyze"), *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
        try:
            assert json.loads(watch.stdout.readline())["n_passed"] == 0
            assert "Watching" in watch.stderr.readline()
            write(outcomes, "")
            assert "found no rows" in watch.stderr.readline()
            outcomes.unlink()
            assert watch.stderr.readline().startswith("Waiting: ")
            write(outcomes, "id,passed\nrun-1,yes\n")
            assert json.loads(watch.stdout.readline())["n_passed"] == 1
        finally:
            watch.send_signal(signal.SIGTERM)
