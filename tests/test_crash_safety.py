"""After a kill or a full disk, the last whole result opens, and a rerun finishes the job."""

import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import claw_analytics as ca
from many_runs import assert_same, traces_in


def faulty(fault, n, traces, folder, *options):
    arguments = [Path(__file__).with_name("faulty_run.py"), fault, str(n), traces, "--out", "out", *options]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, *arguments], cwd=folder, text=True, **pipes)


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """A report, and traces that have changed since it was made."""
    folder = tmp_path_factory.mktemp("change")
    traces = traces_in(folder / "traces", 40, 50)
    before = ca.analyze(traces.folder, out=folder / "before", processes=1)
    traces.add(*range(30, 70))
    traces.append(*range(2000, 2020))
    traces.file(3).unlink()
    return SimpleNamespace(traces=traces.folder, before=before, after=ca.analyze(traces.folder, processes=1))


def assert_a_rerun_finishes(change, out):
    assert_same(ca.analyze(change.traces, out=out, processes=1), change.after)
    assert {path.name for path in out.iterdir()} == {path.name for path in change.after.path.iterdir()}
    assert (out / "report.html").read_bytes() == (change.after.path / "report.html").read_bytes()


@pytest.mark.parametrize(("has_a_result", "n_kills"), [(True, 14), (False, 6)])
def test_a_kill_at_each_of_twenty_seeded_moments(change, tmp_path, has_a_result, n_kills):
    out = tmp_path / "out"

    def killed_at(moment):
        shutil.rmtree(out, ignore_errors=True)
        if has_a_result:
            shutil.copytree(change.before.path, out)
        process = faulty("kill", moment, change.traces, tmp_path, "--processes", "1")
        printed, errors = process.communicate()
        assert process.returncode == (-signal.SIGKILL if moment else 0), errors
        return printed

    n_changes, seeded, found = int(killed_at(0).split()[-1]), random.Random(10), []
    for part in range(n_kills):  # one in each stretch of the run, so that no stage is missed
        killed_at(seeded.randint(part * n_changes // n_kills + 1, (part + 1) * n_changes // n_kills))
        try:
            opened = ca.Audit(shutil.copytree(out, tmp_path / f"seen-{part}") if out.exists() else out)
        except ca.InputError:
            found.append(None)
        else:
            found.append("after" if opened.summary == change.after.summary else "before")
            assert_same(opened, getattr(change, found[-1]))
        assert_a_rerun_finishes(change, out)
    assert set(found) == {"before", "after"} if has_a_result else found[0] is None


def test_a_full_disk_is_named_and_loses_nothing(change, tmp_path):
    out = shutil.copytree(change.before.path, tmp_path / "out")
    sizes = [(change.after.path / name).stat().st_size for name in ("trajectories.parquet", "report.html")]
    for limit in (100, *(size - 100 for size in sizes)):
        process = faulty("full", limit, change.traces, tmp_path, "--processes", "1")
        _, errors = process.communicate()
        assert (process.returncode, errors.count("\n")) == (2, 1), errors
        assert "File too large" in errors
        assert_same(ca.Audit(out), change.before)
        if limit == 100:  # the shards, so that the next limit is met in a table
            shutil.copytree(change.after.path / ".shards", out / ".shards", dirs_exist_ok=True)
    assert_a_rerun_finishes(change, out)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_second_writer_is_refused_until_the_first_has_gone_with_its_workers(change, tmp_path, cli, ending):
    with faulty("pause", 3, change.traces, tmp_path, "--processes", "2") as first:
        try:
            assert first.stdout.readline() == "paused\n"
            workers = psutil.Process(first.pid).children()
            assert "another command is writing to out" in cli(change.traces, "--out", "out", status=2).stderr
        finally:
            first.send_signal(ending)
        assert "Traceback" not in first.communicate()[1]
    assert first.returncode == (130 if ending == signal.SIGINT else -ending)
    assert len(workers) >= 2
    _, left = psutil.wait_procs(workers, timeout=3)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/.shards/*.shard")}
    assert_a_rerun_finishes(change, tmp_path / "out")
    assert [path.stat().st_mtime_ns == time for path, time in finished.items()] == [True, True]


def test_a_worker_that_is_killed_is_named(change, tmp_path):
    def crash(commitment):
        signal.raise_signal(signal.SIGKILL)

    out = shutil.copytree(change.before.path, tmp_path / "out")
    with pytest.raises(ca.InputError, match="a worker was killed"):
        ca.analyze(change.traces, out=out, processes=2, config=ca.Config(checks=[crash]))
    assert_same(ca.Audit(out), change.before)


def test_a_first_run_that_loses_a_worker_keeps_its_finished_shards(change, tmp_path):
    shards = tmp_path / "out/.shards"

    def crash_later(commitment):
        if any(shards.glob("*.shard")):
            signal.raise_signal(signal.SIGKILL)
        return []

    with pytest.raises(ca.InputError, match="a worker was killed"):
        ca.analyze(change.traces, out=shards.parent, processes=2, config=ca.Config(checks=[crash_later]))
    assert any(shards.glob("*.shard"))
