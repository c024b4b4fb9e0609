"""Input and output at URLs: on a real S3-compatible server, and in fsspec's memory where many rounds are needed."""

import json
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from threading import Event
from uuid import uuid4

import fsspec
import pytest
from s3fs import S3FileSystem

import claw_analytics as ca
import claw_runner as cr
from claw_analytics.remote import _lease, _writing
from claw_analytics.remote._objects import Objects
from claw_analytics.remote._reading import fetched
from claw_analytics.remote._url import Url
from claw_analytics.remote._writing import published
from judge_server import JudgeServer, capable
from run_tasks import task_file
from s3_server import S3Server
from traces import CLEAN, FALSE_CLAIM, column, openai, write

GOOD, BAD = (json.dumps(openai(script)).encode() for script in (CLEAN, FALSE_CLAIM))
TABLES = ("trajectories", "steps", "findings", "problems")
REPORT = {"claw-format.json", "summary.json", "report.html", *(f"{table}.parquet" for table in TABLES)}
MEMORY = fsspec.filesystem("memory")


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def s3():
    with S3Server() as server:
        yield server


@pytest.fixture(autouse=True)
def machine(s3, monkeypatch, tmp_path):
    """Call it to move to another machine, which is to say another cache."""
    s3.be_the_only_one(monkeypatch)
    monkeypatch.chdir(tmp_path)

    def move_to(name):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / name))

    move_to("cache")
    return move_to


@pytest.fixture
def bucket(s3):
    return s3.new_bucket()


@pytest.fixture
def memory():
    yield (url := f"memory://{uuid4().hex}")
    if MEMORY.exists(url):
        MEMORY.rm(url, recursive=True)


def files(folder):
    return {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}


def in_memory(url):
    return {name.rpartition(url.removeprefix("memory:/") + "/")[2]: MEMORY.cat(name) for name in MEMORY.find(url)}


def test_a_bucket_gives_the_tables_of_a_folder_with_urls_for_paths(s3, bucket, machine, tmp_path):
    traces = {"a.json": GOOD, "deep/b.json": BAD, "cut.json": BAD[:40], "outcomes.csv": b"id,passed\na,true\nb,true\n"}
    for name, content in traces.items():
        s3.put(f"{bucket}/traces/{name}", content), write(tmp_path / "traces" / name, content)
    local = ca.analyze("traces", outcomes="traces/outcomes.csv")
    written = ca.analyze(f"{bucket}/traces/", outcomes=f"{bucket}/traces/outcomes.csv", out=f"{bucket}/report")
    assert set(stored := s3.objects(f"{bucket}/report")) == REPORT
    assert str(tmp_path).encode() not in stored["summary.json"] + stored["report.html"]

    machine("other")
    opened = ca.Audit(f"{bucket}/report")
    assert opened.url == written.url == f"{bucket}/report" and opened.summary["gap"]["rate"] == 0.5
    for table in TABLES:
        expected = getattr(local, table).to_dicts()
        for row in expected:
            row.update({"source_path": f"{bucket}/{row['source_path']}"} if "source_path" in row else {})
        assert getattr(opened, table).to_dicts() == expected
    assert opened.problems.height == 1
    assert ca.analyze(f"{bucket}/report").trajectories["source_path"].equals(opened.trajectories["source_path"])
    assert stat.S_IMODE((tmp_path / "other/claw-analytics/mirrors-v1").stat().st_mode) == 0o700


def test_the_commands_take_urls_and_print_them(s3, bucket, cli, tmp_path):
    s3.put(f"{bucket}/a.json", json.dumps(openai(FALSE_CLAIM, task_id="T", passed=True)))
    out = f"{bucket}/report"
    printed = cli(bucket, "--out", out, "--csv", "findings.csv").stdout
    assert f"Report: {out}/report.html" in printed and f"claw-analyze show {out} " in printed
    rows = json.loads(cli("sql", out, "select source_path from trajectories", "--json").stdout)
    assert rows == [{"source_path": f"{bucket}/a.json"}]
    assert ca.compare(out, ca.analyze(bucket, out="local")).summary["n_tasks"] == 1
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "findings.csv", "local"}


def test_only_what_changed_is_fetched_and_the_rest_keeps_its_stat(s3, bucket):
    def refreshed():
        s3.requests.clear()
        with fetched([url]) as found:
            stats = {name: path.stat().st_ctime_ns for name, path in files(found.path(url)).items()}
            return found.path(url), stats, sorted(path.split("/", 3)[3] for _, path in s3.requests if "/runs/" in path)

    url = f"{bucket}/runs"
    for name in ("same", "changed", "old/gone", "turns/into"):
        s3.put(f"{url}/{name}", b"1")
    folder, before, _ = refreshed()
    assert folder.name == "runs" and refreshed() == (folder, before, [])
    s3.put(f"{url}/same", b"1"), s3.put(f"{url}/changed", b"2"), s3.put(f"{url}/turns", b"3")
    s3.delete(f"{url}/old/gone"), s3.delete(f"{url}/turns/into")
    _, after, asked = refreshed()
    assert asked == ["changed", "turns"] and after["same"] == before["same"]
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"same": "1", "changed": "2", "turns": "3"}

    (folder.parent.parent / "record.json").write_text("{")
    assert refreshed()[1] == after


def test_an_object_whose_name_is_no_files_is_a_problem(s3, bucket, tmp_path):
    odd = ["../../../../../../out.json", "/rooted.json", "both", "x" * 256]
    for name in [*odd, "both/a.json"]:
        s3.put(f"{bucket}/runs/{name}", GOOD)
    s3.put(f"{bucket}/runs/folder/", b""), s3.put(f"{bucket}/runs-beside.json", BAD)
    audit = ca.analyze(f"{bucket}/runs")
    assert column(audit, "source_path") == {"a": f"{bucket}/runs/both/a.json"}
    assert sorted(audit.problems["source_path"]) == [f"{bucket}/runs/{name}" for name in odd]
    assert [path.name for path in tmp_path.rglob("*.json") if path.name != "record.json"] == ["a.json"]
    assert column(ca.analyze(one := f"{bucket}/runs-beside.json"), "source_path") == {"runs-beside": one}


def test_a_file_url_is_the_folder_itself(tmp_path):
    write(tmp_path / "runs/a.json", GOOD)
    audit = ca.analyze(f"file://{tmp_path}/runs", out=f"file://{tmp_path}/out")
    assert column(audit, "source_path") == {"a": f"{tmp_path}/runs/a.json"}
    assert audit.path == ca.Audit(f"file://{tmp_path}/out").path == tmp_path / "out"
    assert not (tmp_path / "cache").exists()


def test_label_reads_and_writes_urls(memory):
    MEMORY.pipe(f"{memory}/runs/a.json", BAD)
    with JudgeServer() as server:
        judge = ca.Judge("small", base_url=server.url)
        assert ca.estimate_labelling(f"{memory}/runs", model=judge)["n_runs"] == 1
        ca.label(f"{memory}/runs", model=judge, out=f"{memory}/out", progress=True)
    assert set(in_memory(f"{memory}/out")) == {*REPORT, "labels.jsonl"}


@pytest.mark.parametrize(
    ("held", "refusal"),
    [
        ({"out/notes.txt": b"mine"}, "/out holds files that are not a report's"),
        ({"out": b"mine"}, "/out is a file"),
        ({"out/claw-format.json": b'{"version": 99}'}, "/out has format version 99; upgrade"),
        ({"out/.claw-commit": b'{"version": 99}'}, "/out was written by a newer release"),
        ({"out/.claw-commit": b'{"version": 1, "id": "a", "written": [], "removed": ["../a"]}'}, "is damaged"),
    ],
)
def test_an_output_that_is_not_ours_is_left_alone(s3, bucket, held, refusal):
    for name, content in held.items():
        s3.put(f"{bucket}/{name}", content)
    s3.requests.clear()
    with pytest.raises(ca.InputError, match=refusal):
        ca.analyze(write(Path("a.json"), GOOD), out=f"{bucket}/out")
    assert {method for method, _ in s3.requests} <= {"GET", "HEAD"}


def test_what_is_wrong_with_a_url_is_said(s3, bucket, monkeypatch):
    def refusal(*paths, **options):
        with pytest.raises(ca.InputError) as caught:
            ca.analyze(paths, **options)
        return str(caught.value)

    s3.put(f"{bucket}/notes/a.txt", b"no trace")
    trace = write(Path("a.json"), GOOD)
    assert refusal(f"{bucket}/absent") == f"{bucket}/absent does not exist, or holds nothing"
    assert refusal(f"{bucket}/notes").startswith(f"no readable trace in {bucket}/notes, which holds 1 file")
    assert "bucket does not exist" in refusal("s3://absent/runs")
    assert "bucket does not exist" in refusal(trace, out="s3://absent/out")
    assert "is an input" in refusal(f"{bucket}/notes", out=f"{bucket}/notes/")
    assert "Protocol not known" in refusal("nothing://runs")
    assert "can only be read" in refusal(trace, out=f"{s3.endpoint}/out")
    assert "only read" in refusal(trace, out="hf://datasets/me/runs")
    assert "given as text" in refusal(Path(f"{bucket}/notes"))
    with pytest.raises(ca.InputError, match=f"{bucket}/notes is not a report folder"):
        ca.Audit(f"{bucket}/notes")

    monkeypatch.setattr(S3FileSystem, "cachable", False)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "wrong")
    assert "Check the credentials" in refusal(bucket)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings = {"endpoint_url": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        monkeypatch.setitem(fsspec.config.conf, "s3", settings)
        monkeypatch.setattr(S3FileSystem, "retries", 1)
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        assert "Could not connect" in refusal(bucket)
    monkeypatch.setitem(sys.modules, "s3fs", None)
    monkeypatch.delitem(sys.modules["fsspec.registry"]._registry, "s3")
    assert refusal(bucket).endswith("pip install s3fs")
    monkeypatch.setitem(sys.modules, "fsspec", None)
    assert refusal(bucket).endswith("pip install '.[cluster]'")
    assert ca.analyze(trace).summary["n_runs"] == 1


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("sftp://dana:hunter2@host:22/runs/", "sftp://host:22/runs"),
        ("s3://KEY:hunter/2@bucket/runs", "s3://bucket/runs"),
        ("ftp://dana:hun@ter2@host/runs", "ftp://host/runs"),
        ("https://host:8443/runs@2.jsonl?signature=hunter2", "https://host:8443/runs@2.jsonl"),
        ("https://host?to=dana:hunter@2", "https://host"),
        ("zip://runs::https://dana@host/all.zip?hunter2", "zip://runs::https://host/all.zip"),
    ],
)
def test_a_url_is_shown_without_its_secrets(given, shown):
    assert str(Url(given)) == shown


def test_secrets_in_a_url_are_neither_stored_nor_printed(s3, bucket, tmp_path):
    s3.client.put_object(Bucket=bucket[5:], Key="a.json", Body=GOOD, ACL="public-read")
    plain = f"{s3.endpoint}/{bucket[5:]}/a.json"
    audit = ca.analyze(f"{plain}?token=hunter2", out="out")
    assert column(audit, "source_path") == {"a": plain}
    for name, path in files(tmp_path).items():
        assert "hunter2" not in name and b"hunter2" not in path.read_bytes()
    for url in (f"{plain}.gz?token=hunter2", f"{bucket}/out?hunter2", bucket.replace("//", "//dana:hunter2@")):
        with pytest.raises(ca.InputError) as caught:
            ca.analyze(url)
        assert "hunter2" not in str(caught.value) and "dana" not in str(caught.value)


def test_other_commands_refuse_a_url(cli, claw_run, tmp_path):
    url = "s3://dana:hunter2@bucket/out"
    for done in (cli("review", url, status=2), claw_run("suite", "--out", url, status=2)):
        assert "a local path is needed" in done.stderr and "hunter2" not in done.stderr
    with pytest.raises(ca.InputError, match="a local path is needed"):
        ca.train("runs", labels="labels.jsonl", out=url)
    assert not any(tmp_path.iterdir())


def test_a_second_writer_is_refused_until_the_lease_lapses(s3, bucket, machine, monkeypatch):
    out, trace = f"{bucket}/out", write(Path("a.json"), GOOD)
    with pytest.raises(ca.InputError, match="has taken over"), published(out) as folder:
        with pytest.raises(ca.InputError, match=f"another command is writing to {out}"):
            ca.analyze(trace, out=out)
        machine("other")
        with pytest.raises(ca.InputError, match=r"another command is writing .* lapses in \d+ s"):
            ca.analyze(trace, out=out)
        s3.put(f"{out}/.claw-lock", json.dumps({**json.loads(s3.objects(out)[".claw-lock"]), "expires": 0}))
        ca.analyze(trace, out=out)
        ca.analyze(write(Path("late.json"), BAD), out=folder)
    assert list(column(ca.Audit(out), "key")) == ["a"]


def test_the_lease_is_renewed(memory, monkeypatch):
    monkeypatch.setattr(_lease, "_SECONDS", 0.06)
    with published(memory):
        first = in_memory(memory)
        while in_memory(memory) == first:
            time.sleep(0.01)
    assert not in_memory(memory)


@pytest.mark.parametrize("has_result", [False, True])
def test_after_a_kill_at_any_request_one_whole_result_opens(memory, machine, monkeypatch, has_result):
    def publish(report, out):
        with published(out) as folder:
            shutil.copytree(report.path, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def contents(folder):
        return {name: (folder / name).read_bytes() for name in REPORT}

    def dying(objects, *arguments):
        if next(requests) >= moment:
            raise Killed
        return asking(objects, *arguments)

    old, new = (ca.analyze(write(Path(f"{n}.json"), trace)) for n, trace in enumerate((GOOD, BAD)))
    asking, seen = Objects._asking, []
    for moment in count():
        out, requests = f"{memory}/{moment}", count()
        if has_result:
            publish(old, out)
        try:
            with monkeypatch.context() as patch:
                patch.setattr(Objects, "_asking", dying)
                publish(new, out)
            break
        except Killed:
            pass
        try:
            seen.append([contents(old.path), contents(new.path)].index(contents(ca.Audit(out).path)))
        except ca.InputError as error:
            assert not has_result and "is not a report folder" in str(error)
            seen.append(0)
        publish(new, out)
        assert in_memory(out) == contents(new.path)
        MEMORY.rm(out, recursive=True)
    assert seen == sorted(seen) and seen.count(0) > len(REPORT) < seen.count(1)


def test_a_reader_does_not_mix_two_results(memory, monkeypatch):
    def overtaken(objects, name, file):
        download(objects, name, file)
        if name == "findings.parquet":
            monkeypatch.setattr(Objects, "download", download)
            ca.analyze(write(Path("b.json"), BAD), out=memory)

    ca.analyze(write(Path("a.json"), GOOD), out=memory)
    download = Objects.download
    monkeypatch.setattr(Objects, "download", overtaken)
    audit = ca.Audit(memory)
    assert audit.findings["key"].to_list() == [column(audit, "key")["b"]]


def test_a_batch_resumes_and_is_graded_on_another_machine(s3, bucket, machine, claw_run, tmp_path):
    def agent(messages, tools):
        return f"Trial {next(played)}"

    played, task, out = count(), task_file(tmp_path), f"{bucket}/runs"
    cr.batch(task, agent=agent, out=out)
    machine("other")
    done = cr.batch(task, agent=agent, trials=2, out=out)
    assert done.audit.steps.filter(speaker="agent")["text"].to_list() == ["Trial 0", "Trial 1"]
    assert cr.Batch(out).summary == done.summary and done.audit.url == out
    with pytest.raises(ca.InputError, match=f"^{out} holds trials whose seed was 0"):
        cr.batch(task, agent=agent, seed=1, out=out)
    machine("third")
    assert f"Report: {out}/report.html" in claw_run("grade", out).stdout
    assert not [name for name in s3.objects(out) if name.startswith(".")]


def test_trials_are_sent_as_they_end_and_none_is_lost_to_an_outage(memory, monkeypatch, tmp_path):
    def agent(messages, tools):
        if (number := next(played)) == 1:
            while not any(name.startswith("trials/") for name in in_memory(memory)):
                time.sleep(0.01)
            outage.setattr(type(MEMORY), "put_file", lambda *_: 1 / 0)
        return f"Trial {number}"

    monkeypatch.setattr(_writing, "_SECONDS_BETWEEN_SENDINGS", 0.01)
    played, job = count(), {"agent": agent, "trials": 2, "parallel": 1, "out": memory}
    with monkeypatch.context() as outage, pytest.raises(ca.InputError, match="cannot write"):
        cr.batch(task_file(tmp_path), **job)
    assert cr.batch(task_file(tmp_path), **job).summary["n_trials"] == next(played) == 2
    MEMORY.rm(memory, recursive=True)
    assert cr.batch(task_file(tmp_path), **job).summary["n_trials"] == 2 and next(played) == 5


def test_a_killed_command_does_not_block_the_next_on_its_machine(s3, bucket, monkeypatch, tmp_path):
    asked, out = Event(), f"{bucket}/out"
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with JudgeServer() as server:
        server.answer = lambda request: (asked.set(), process.wait(), capable(request))[-1]
        flags = ["--out", out, "--model", "small", "--base-url", server.url]
        command = [Path(sys.executable).with_name("claw-analyze"), "label", write(tmp_path / "a.json", BAD), *flags]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            assert asked.wait(60)
            process.send_signal(signal.SIGKILL)
    assert set(s3.objects(out)) == {".claw-lock"}
    ca.analyze("a.json", out=out)
    assert set(s3.objects(out)) == REPORT
