"""OpenClaw's SQLite store: read without a trace left, whatever state it is in."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import contextmanager

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, column, openclaw, problems, write
from writers.openclaw import DATABASE, SCHEMA, SECRET, cold_archive, database, event_rows, packed

ROWS = event_rows(openclaw(CLEAN, "s"))
# Commits a session to the log and leaves a second uncommitted. When told to, it commits one after another.
GATEWAY = """
import json, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=0)
connection.create_function("octet_length", 1, lambda _: 1, deterministic=True)
def add(name):
    connection.execute("begin immediate")
    for seq, entry in enumerate(json.loads(sys.argv[2].replace("NAME", name))):
        connection.execute("insert into transcript_events values (?, ?, ?, 0, null, 0)", (name, seq, json.dumps(entry)))
add("in-log")
connection.execute("commit")
add("uncommitted")
print(flush=True)
import threading
if input() == "go on":
    stop = threading.Thread(target=input)
    stop.start()
    number = 0
    while stop.is_alive():
        connection.execute("commit")
        add(f"later-{number}")
        if not number:
            print(flush=True)
        number += 1
        stop.join(0.005)
"""


@contextmanager
def gateway(path):
    command = [sys.executable, "-c", GATEWAY, path, json.dumps(openclaw(CLEAN, "NAME"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        yield process
        process.communicate("stop\n")
    assert process.returncode == 0


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def read_without_a_trace(folder):
    before = contents(folder)
    audit = ca.analyze(folder)
    assert contents(folder) == before
    assert audit.problems.is_empty()
    return set(audit.trajectories["trajectory_id"])


def with_a_neighbour(folder):
    write(folder / "neighbour.jsonl", openclaw(CLEAN, "neighbour"))
    return ca.analyze(folder)


@pytest.mark.parametrize("journal", ["wal", "delete"])
@pytest.mark.parametrize("name", ["plain", "a b#c%41&mode=rw é" + "?" * (sys.platform != "win32")])
@pytest.mark.parametrize("mode", [0o755, 0o555])
def test_a_closed_database_is_left_as_it_was(tmp_path, journal, name, mode):
    folder = database(tmp_path / name / "a.sqlite", journal=journal, transcript_events=ROWS).parent
    folder.chmod(mode)
    assert read_without_a_trace(folder) == {"s"}


def test_what_a_gateway_has_committed_is_read_and_its_files_are_left_alone(tmp_path):
    with gateway(database(tmp_path / "a.sqlite", transcript_events=ROWS)):
        assert set(contents(tmp_path)) == {"a.sqlite", "a.sqlite-wal", "a.sqlite-shm"}
        assert read_without_a_trace(tmp_path) == {"s", "in-log"}


def test_a_gateway_that_keeps_writing_is_not_held_up_and_no_session_is_torn(tmp_path):
    with gateway(database(tmp_path / "a.sqlite", transcript_events=ROWS)) as process:
        print("go on", file=process.stdin, flush=True)
        process.stdout.readline()
        audit = ca.analyze(tmp_path)
    assert audit.trajectories.height > 2
    assert set(audit.trajectories["n_steps"]) == {4}
    assert audit.problems.is_empty()


@pytest.mark.parametrize("left_out", ["nothing", "*-shm"])
def test_a_backup_of_a_live_database_includes_its_log(tmp_path, left_out):
    with gateway(database(tmp_path / "live/a.sqlite", transcript_events=ROWS)):
        shutil.copytree(tmp_path / "live", tmp_path / "backup", ignore=shutil.ignore_patterns(left_out))
    (tmp_path / "backup").chmod(0o555)
    assert read_without_a_trace(tmp_path / "backup") == {"s", "in-log"}


def test_an_older_schema_has_no_zstd_column_and_other_tables(tmp_path):
    schema = "create table transcript_events (session_id, seq, event_json); create table session_windows (session_id);"
    database(tmp_path / "a.db", schema, transcript_events=[row[:3] for row in reversed(ROWS)], session_windows=[("s",)])
    audit = ca.analyze(tmp_path)
    assert audit.steps["kind"].to_list() == ["message", "tool_call", "tool_result", "message"]
    assert audit.problems.is_empty()


def test_credentials_cannot_be_reached_through_a_view(tmp_path):
    view = """
        drop table session_transcript_archives;
        create view session_transcript_archives as
            select 'x' session_id, store_json archive_blob from auth_profile_store;
    """
    audit = ca.analyze(database(tmp_path / "a.sqlite", SCHEMA + view, transcript_events=ROWS))
    assert audit.trajectories["trajectory_id"].to_list() == ["s"]
    assert "prohibited" in problems(audit)
    assert SECRET not in problems(audit)


def test_the_connection_itself_refuses_other_tables(tmp_path, monkeypatch):
    path, refusals, connect = database(tmp_path / "a.sqlite", transcript_events=ROWS), [], sqlite3.connect

    class Probed(sqlite3.Connection):
        def close(self):
            for statement in ("select * from auth_profile_store", "attach ':memory:' as m", "pragma user_version"):
                with pytest.raises(sqlite3.DatabaseError) as refusal:
                    self.execute(statement)
                refusals.append(refusal.value.sqlite_errorname)
            super().close()

    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Probed))
    ca.analyze(path)
    assert refusals == ["SQLITE_AUTH"] * 3


def test_another_programs_database_is_named(tmp_path):
    database(tmp_path / "notes.sqlite", "create table notes (text);")
    assert "a SQLite database without OpenClaw's table transcript_events" in problems(with_a_neighbour(tmp_path))


def test_a_database_that_was_cut_short_is_named(tmp_path):
    path = database(tmp_path / "a.sqlite", transcript_events=ROWS)
    path.write_bytes(path.read_bytes()[:5000])
    assert "could not be read" in problems(with_a_neighbour(tmp_path))


@pytest.mark.parametrize(
    ("text", "frame", "complaint"),
    [
        ('{"type": "mess', None, "not valid JSON"),
        (None, lambda: packed("{}" * 500)[:-4], "zstd frame is damaged"),
        (None, lambda: b"not zstd", "zstd frame is damaged"),
        (None, None, "entry skipped"),
        (None, lambda: packed(" " * 65 * 2**20), "limit of 64 MiB"),
    ],
)
def test_a_bad_row_loses_only_itself(tmp_path, text, frame, complaint):
    rows = [("s", 0, text, 0, frame and frame(), 0), *ROWS[1:], *event_rows(openclaw(FALSE_CLAIM, "t"))]
    audit = ca.analyze(database(tmp_path / "a.sqlite", transcript_events=rows))
    assert column(audit, "n_steps") == {"s": 4, "t": 4}
    assert problems(audit).startswith("session s, entry 0: ")
    assert complaint in problems(audit)


def test_a_damaged_archive_loses_only_itself(tmp_path):
    archives = [("bad", "zstd", packed("{}" * 500)[:-4])]
    audit = ca.analyze(database(tmp_path / "a.sqlite", transcript_events=ROWS, session_transcript_archives=archives))
    assert column(audit, "n_steps") == {"s": 4}
    assert problems(audit).startswith("archive of session bad")


@pytest.mark.parametrize("named", ["", DATABASE])
def test_a_cold_archive_in_a_file_is_followed_and_a_lost_one_is_reported(tmp_path, named):
    write(tmp_path / "agents/main/sessions/cold/a.jsonl.zst", cold_archive(openclaw(CLEAN, "cold")))
    rows = [("cold", "a.jsonl.zst", "file", None), ("lost", "../../b.jsonl.zst", "file", None)]
    database(tmp_path / DATABASE, session_transcript_cold_archives=rows)
    audit = ca.analyze(tmp_path / named)
    assert column(audit, "n_steps") == {"cold": 4}
    assert problems(audit) == "archive of session lost: its file sessions/cold/b.jsonl.zst is missing"


def test_an_empty_store_is_no_silent_success(tmp_path):
    with pytest.raises(ca.InputError, match="no readable trace"):
        ca.analyze(database(tmp_path / DATABASE))
