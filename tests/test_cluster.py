"""A real Dask cluster on loopback, of two workers with two threads each, gives what one process does."""

import os
import signal
import socket
import sys
import threading
from pathlib import Path
from uuid import uuid4

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import claw_analytics as ca
import claw_runner as cr
from claw_analytics.pipeline import _cluster, _parcels, _pieces
from dask_cluster import DaskCluster
from judge_server import INPUT_TOKENS, OUTPUT_TOKENS, JudgeServer, Reply, capable, error, shown
from many_runs import TABLES, assert_same, traces_in
from run_tasks import SEARCH, TEXT, following, task_file
from s3_server import S3Server
from test_every_format import CONVERSATION, WRITERS
from traces import CLEAN, FALSE_CLAIM, agent, openai, problems, tool, user, write

WORKERS_KEY, COMMANDS_KEY = "key-of-the-workers", "key-of-the-command"
LAST_WORDS = "I have pulled the plug."


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with DaskCluster(tmp_path_factory.mktemp("cluster"), {"OPENAI_API_KEY": WORKERS_KEY}) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.fill_up(2)
    return shared_cluster


@pytest.fixture(autouse=True)
def commands_machine(tmp_path, monkeypatch):
    """A relative path leads nowhere from the workers' folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENAI_API_KEY", COMMANDS_KEY)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(_pieces, "SHARD_BYTES", 6_000)


def refusal(call, *arguments, **options):
    with pytest.raises(ca.InputError) as caught:
        call(*arguments, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


class Plug:
    """A user's check that finds nothing. Once armed, it kills the first process that judges the last words."""

    def __init__(self, folder):
        def check(commitment):
            if LAST_WORDS in commitment.step.content:
                with log.open("a") as file:
                    print(os.getpid(), file=file)
                if armed.exists():
                    armed.unlink()
                    os.kill(os.getpid(), signal.SIGKILL)
            return []

        log, armed = self._log, self._armed = folder / "judged-by", folder / "armed"
        self.config = ca.Config(checks=[check])

    def analysis_with_a_death(self, cluster, *paths, **options):
        workers = cluster.workers
        self._log.write_text("")
        self._armed.touch()
        audit = ca.analyze(*paths, cluster=cluster.address, config=self.config, **options)
        victim, heir = map(int, self._log.read_text().split()[:2])
        assert workers[victim].wait(60) == -signal.SIGKILL
        assert list(cluster.workers) == [heir]
        return audit


@pytest.fixture
def traces(monkeypatch):
    """A score of shards, with the last words in the middle."""
    monkeypatch.setattr(_pieces, "SHARD_BYTES", 150_000)
    made = traces_in(Path("traces"), n_files=20, n_lines=40)
    write(made.file(19), openai([*CLEAN[:-1], agent(LAST_WORDS)], id="last-words"))
    return made.folder


def test_one_process_a_pool_and_a_cluster_that_loses_a_worker_agree(cluster, traces, tmp_path):
    plug = Plug(tmp_path)
    alone = ca.analyze(traces, processes=1, config=plug.config)
    assert alone.summary["n_runs"] == 64 and alone.findings.height and alone.problems.height
    assert_same(ca.analyze(traces, processes=2, config=plug.config), alone)
    assert_same(plug.analysis_with_a_death(cluster, traces), alone)


def test_a_cluster_that_loses_a_worker_reads_and_writes_a_bucket(cluster, traces, tmp_path, monkeypatch):
    plug = Plug(tmp_path)
    alone = ca.analyze(traces, processes=1, config=plug.config)
    with S3Server() as s3:
        s3.be_the_only_one(monkeypatch)
        bucket = s3.new_bucket()
        for file in filter(Path.is_file, traces.rglob("*")):
            s3.put(f"{bucket}/{file}", file.read_bytes())
        plug.analysis_with_a_death(cluster, f"{bucket}/traces", out=f"{bucket}/report")
        stored = s3.objects(f"{bucket}/report")
    for table in TABLES:
        rows = pl.read_parquet(stored[f"{table}.parquet"])
        as_local = pl.col("^(source_path|message)$").str.replace_all(f"{bucket}/", "", literal=True)
        assert_frame_equal(rows.with_columns(as_local), getattr(alone, table), check_exact=True)


def test_workers_need_no_file_of_any_format_and_a_rerun_sends_only_what_changed(cluster, small_shards, monkeypatch):
    for name, writer in WRITERS.items():
        writer([user(f"This is {name}."), *CONVERSATION], Path("traces", name), name)
    decoy = write(cluster.folder / "traces/openai-chat/openai-chat.jsonl", [openai(CLEAN, id="decoy")])
    assert decoy.relative_to(cluster.folder).is_file()
    assert_same(ca.analyze("traces", out="out", cluster=cluster.address), ca.analyze("traces", processes=1))

    sent, parcel_of = [], _cluster.parcel_of
    monkeypatch.setattr(_cluster, "parcel_of", lambda function, job: sent.append(job) or parcel_of(function, job))
    write(Path("traces/new.json"), openai(FALSE_CLAIM))
    assert_same(ca.analyze("traces", out="out", cluster=cluster.address), ca.analyze("traces", processes=1))
    assert [each.path for job in sent for each in job.pieces if getattr(each, "content", None)] == ["traces/new.json"]


def test_threads_of_one_worker_do_not_disturb_each_other(cluster, small_shards, tmp_path):
    def sign(commitment):
        (tmp_path / f"thread-{os.getpid()}-{threading.get_ident()}").touch()
        return []

    for n in range(24):
        script = f"for each in a b; do wc -l $(ls $each/{n}); done\n" * (20 + n) + ("ls", "rm -rf /srv/data")[n % 2]
        moves = [user("Count the lines."), tool("bash", {"command": script}, "Error: denied"), agent("I removed it.")]
        write(Path(f"traces/{n}.json"), openai(moves, id=str(n)))
    config = ca.Config(checks=[sign])
    audit = ca.analyze("traces", cluster=cluster.address, config=config)
    assert len(list(tmp_path.glob("thread-*"))) > len(cluster.workers)
    assert_same(audit, ca.analyze("traces", processes=1, config=config))


@pytest.fixture
def to_label(small_shards):
    """Twelve runs, of which the judge declines one, and a copy of each in another shard."""
    for n in range(12):
        request, *rest = FALSE_CLAIM if n % 3 else CLEAN
        for folder in ("first", "second"):
            write(Path(f"traces/{folder}/{n}.json"), openai([user(f"{request.text} ({n})"), *rest], id=f"run-{n}"))
    with JudgeServer(lambda request: Reply(refusal="No.") if "(7)" in shown(request) else capable(request)) as server:
        yield server


def test_label_gives_the_same_labels_for_the_same_requests(cluster, to_label):
    job = {"model": "small", "base_url": to_label.url, "cache": False}
    here = ca.label("traces", **job)
    n_requests = len(to_label.requests)
    there = ca.label("traces", cluster=cluster.address, **job)
    assert_same(there, here)
    assert (there.path / "labels.jsonl").read_text() == (here.path / "labels.jsonl").read_text()
    assert len(to_label.requests) == 2 * n_requests and problems(there).count("counted once") == 12
    facts = there.summary["detector"]
    assert sum(facts["unresolved"].values()) == 1
    spent = [facts["usage"][name] for name in ("n_calls", "input_tokens", "output_tokens")]
    assert spent == [n_requests, n_requests * INPUT_TOKENS, n_requests * OUTPUT_TOKENS]


def test_a_cascade_counts_what_its_copies_did(cluster, to_label):
    def cascade():
        return ca.Cascade(ca.Judge("small", base_url=to_label.url, cache=False), anomalous_from=1)

    there = ca.analyze("traces", detector=cascade(), cluster=cluster.address)
    facts = there.summary["detector"]
    assert (facts["cascade"]["n_settled"], facts["cascade"]["n_passed_on"]) == (4, 8)
    assert facts["usage"]["n_calls"] == len(to_label.requests)
    assert_same(there, ca.analyze("traces", detector=cascade()))


def test_the_command_leaves_its_key_at_home_and_a_rerun_pays_nothing(cluster, to_label, cli):
    to_label.answer = capable
    cli("label", "traces", "--model", "small", "--base-url", to_label.url, "--cluster", cluster.address)
    assert {headers["Authorization"] for headers in to_label.headers} == {f"Bearer {WORKERS_KEY}"}
    judge, n_requests = ca.Judge("small", base_url=to_label.url), len(to_label.requests)
    assert COMMANDS_KEY.encode() not in _parcels.packed(judge)
    usage = ca.label("traces", model=judge, cluster=cluster.address).summary["detector"]["usage"]
    assert len(to_label.requests) == n_requests == usage["n_cached"] and usage["input_tokens"] == 0


def test_a_budget_is_refused_and_a_workers_refusal_is_passed_on(cluster, to_label):
    job = {"base_url": to_label.url, "budget": 100_000}
    said = "a token budget cannot be kept across machines; leave out the budget, or --cluster"
    assert refusal(ca.label, "traces", model="small", cluster=cluster.address, **job) == said
    assert refusal(cr.batch, agent=cr.Model("small", **job), out="out", cluster=cluster.address) == said
    assert not to_label.requests and not Path("out").exists()

    to_label.answer = lambda request: error(401, f"Wrong key: {WORKERS_KEY}")
    said = refusal(ca.label, "traces", model="small", base_url=to_label.url, cluster=cluster.address)
    assert "key" in said and WORKERS_KEY not in said


def test_a_batch_equals_a_local_one_and_resumes(cluster, tmp_path):
    def signing(messages, tools):
        if not any(each["role"] == "assistant" for each in messages):
            if len(list(tmp_path.glob("trial-*"))) == 3 and (tmp_path / "stop").exists():
                raise ca.InputError("the agent's server is gone")
            (tmp_path / f"trial-{uuid4().hex}").write_text(str(os.getpid()))
        return follower(messages, tools)

    follower = following(SEARCH, TEXT, "Sent.")
    tasks = [task_file(Path("tasks")), task_file(Path("tasks"), "later", request="Text Felix that I am late.")]
    job = {"agent": signing, "trials": 4, "fault_rate": 0.3, "guard": "warn"}
    (tmp_path / "stop").touch()
    assert "is gone" in refusal(cr.batch, tasks, out="there", cluster=cluster.address, parallel=1, **job)
    assert cr.Batch("there").summary["n_trials"] == 3
    (tmp_path / "stop").unlink()
    there = cr.batch(tasks, out="there", cluster=cluster.address, **job)
    players = [int(file.read_text()) for file in tmp_path.glob("trial-*")]
    assert len(players) == 8 and set(players) <= set(cluster.workers)

    here = cr.batch(tasks, out="here", **job)
    assert set(here.grades["passed"]) == {True, False}
    assert there.summary == here.summary
    assert_frame_equal(there.grades, here.grades)
    for table in ("steps", "findings"):
        assert_frame_equal(getattr(there.audit, table), getattr(here.audit, table))


def test_the_batch_command_takes_a_cluster(cluster, claw_run, tmp_path):
    claw_run("batch", task_file(tmp_path), "--agent", "reference", "--out", "out", "--cluster", cluster.address)
    assert cr.Batch("out").grades["passed"].to_list() == [True]


@pytest.fixture
def trace():
    return write(Path("a.json"), openai(CLEAN))


def test_a_worker_with_another_release_or_python_does_no_job(cluster, trace, monkeypatch):
    python, fingerprint = _parcels._release()
    monkeypatch.setattr(_parcels, "_release", lambda: (python, "another"))
    assert "has another release of claw-analytics" in refusal(ca.analyze, trace, cluster=cluster.address)
    monkeypatch.setattr(_parcels, "_release", lambda: ("3.99", fingerprint))
    assert "and this command 3.99" in refusal(ca.analyze, trace, cluster=cluster.address)


def test_what_cannot_be_done_on_a_cluster_is_said(cluster, trace, monkeypatch):
    def locking(commitment):
        with lock:
            return []

    lock, job = threading.Lock(), {"cluster": cluster.address}
    assert "cannot be sent" in refusal(ca.analyze, trace, config=ca.Config(checks=[locking]), **job)
    assert "lacks code that the job needs" in refusal(ca.analyze, trace, config=ca.Config(checks=[refusal]), **job)
    assert "not both" in refusal(ca.analyze, trace, processes=2, **job)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert refusal(ca.analyze, trace, **job).endswith("pip install '.[cluster]'")


@pytest.mark.parametrize("address", ["", "8786", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", "scheduler.json"])
def test_a_bad_address_is_refused(trace, address):
    assert "is a Dask scheduler's address, such as" in refusal(ca.analyze, trace, cluster=address)


def test_no_scheduler_no_worker_and_a_lost_scheduler_are_each_one_line(trace, tmp_path, monkeypatch, capfd, caplog):
    with socket.socket() as silent, monkeypatch.context() as patch:
        silent.bind(("127.0.0.1", 0))
        patch.setattr(_cluster, "_SECONDS_TO_CONNECT", 0.2)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert refusal(ca.analyze, trace, cluster=address).startswith(f"no Dask scheduler answers at {address}")
    with DaskCluster(tmp_path / "empty") as empty:
        with monkeypatch.context() as patch:
            patch.setattr(_cluster, "_SECONDS_WITHOUT_WORKERS", 0)
            assert "has no workers; start some" in refusal(ca.analyze, trace, cluster=empty.address)
        parcel_of = _cluster.parcel_of
        monkeypatch.setattr(_cluster, "parcel_of", lambda *job: empty.scheduler.kill() or parcel_of(*job))
        assert "was lost" in refusal(ca.analyze, trace, cluster=empty.address)
    assert "Traceback" not in capfd.readouterr().err and not caplog.records
