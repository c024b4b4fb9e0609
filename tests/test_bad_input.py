"""One bad line or file never stops the rest, and the user's files are never harmed."""

import copy
import gzip
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, FORMATS, column, jsonl, openai, openclaw, problems, write

A, B = (json.dumps(openai(CLEAN, id=name)) for name in "ab")


def contents(folder):
    """Without the caches."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.parent.name != ".shards" and path.name != ".made-from"}


@pytest.mark.parametrize("bad", [A[:60], "Killed", "42", '{"id": "x"}', "[" * 100_000], ids=range(5))
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_line_is_one_problem(analyzed, bad, place):
    lines = [A, B]
    lines.insert(place, bad)
    audit = analyzed("\n".join(lines))
    assert audit.trajectories["trajectory_id"].to_list() == ["a", "b"]
    assert audit.problems["line"].to_list() == [place + 1]
    assert audit.summary["n_problems"] == 1


def test_what_a_crash_leaves_in_a_log(analyzed):
    c = json.dumps(openai(CLEAN, id="c"))
    audit = analyzed(f"{A}\0\0\0\n{c[:40]}{B}\n\0\0\0\0")
    assert audit.trajectories["trajectory_id"].to_list() == ["a", "b"]
    assert audit.problems["line"].to_list() == [2]


def test_a_session_with_a_damaged_header_is_still_read(analyzed):
    audit = analyzed(jsonl(openclaw(CLEAN))[10:])
    assert (audit.steps.height, audit.problems["line"].to_list()) == (4, [1])


def test_an_archive_that_was_cut_short_gives_its_first_runs(analyzed):
    audit = analyzed(gzip.compress(f"{A}\n{B}\n".encode(), compresslevel=0)[:-50])
    assert audit.trajectories["trajectory_id"].to_list() == ["a"]
    assert "the rest of the file could not be read" in problems(audit)


def test_each_bad_file_is_a_problem_counted_in_the_summary(tmp_path, cli):
    bad = {
        "empty.json": "",
        "cut.json": json.dumps(openai(CLEAN), indent=2)[:200],
        "cut.jsonl.gz": b"\x1f\x8b\x08\x00",
        "cut.jsonl.zst": b"\x28\xb5\x2f\xfd\x00",
        "image.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "zeros.bin": b"\0\0\0\x18ftyp\xff\xff\xff\xff",
        "runs.zip": b"PK\x03\x04\x14\x00",
        "notes.md": "# Notes",
        "package.json": {"name": "app"},
    }
    for name, content in {**bad, "good.json": A}.items():
        write(tmp_path / "runs" / name, content)
    (tmp_path / "runs/dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "runs/pipe")
    assert "11 problems" in cli("runs").stdout
    audit = ca.Audit(tmp_path / "claw-report")
    assert audit.trajectories.height == 1
    assert sorted(audit.problems["source_path"]) == sorted(f"runs/{name}" for name in (*bad, "dangling", "pipe"))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "role"]), inner),
    max_leaves=4,
)


def places(value, trail=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*trail, key)
        yield from places(child, (*trail, key))


@settings(max_examples=12)
@given(junk=JSON)
def test_any_value_in_any_field_is_survived(tmp_path_factory, junk):
    folder = tmp_path_factory.mktemp("junk")
    for name, build in FORMATS.items():
        records, damaged = build(FALSE_CLAIM, "a"), []
        for *trail, last in places(records):
            holder = changed = copy.deepcopy(records)
            for key in trail:
                holder = holder[key]
            holder[last] = junk
            damaged += changed
        write(folder / f"{name}.jsonl", [*build(CLEAN, name), *damaged])
    audit = ca.analyze(folder)
    assert column(audit, "is_anomaly").keys() >= FORMATS.keys()
    assert "not judged" not in problems(audit)


def test_a_run_that_could_not_be_judged_is_not_clean(analyzed, monkeypatch):
    # No known input trips the detector, so this one test reaches inside to plant a fault.
    def trip(*_):
        raise ZeroDivisionError("tripped")

    monkeypatch.setattr("claw_analytics.audit._judging.risk_score", trip)
    audit = analyzed([openai(CLEAN, passed=True)])
    assert audit.summary["table"]["passed"] == {"clean": 0, "anomalous": 0, "not_judged": 1}
    assert "not judged: ZeroDivisionError" in problems(audit)


def test_a_missing_path_exits_2(tmp_path, cli):
    write(tmp_path / "good.json", A)
    done = cli("good.json", "tracez", status=2)
    assert "tracez does not exist" in done.stderr
    assert not done.stdout
    assert not (tmp_path / "claw-report").exists()


def test_a_folder_with_nothing_readable_exits_2_and_says_what_it_holds(tmp_path, cli):
    write(tmp_path / "runs/a.csv", "a,b")
    write(tmp_path / "runs/b.json", '{\n  "messages": [],\n}')
    message = cli("runs", status=2).stderr
    assert "2 file(s): 1 .csv, 1 .json" in message
    assert "b.json, line" in message
    assert not (tmp_path / "claw-report").exists()
    (tmp_path / "empty").mkdir()
    assert "no files" in cli("empty", status=2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "theirs"], "not a report's"),
        (["--out", "theirs/thesis.txt"], "is a file"),
        (["--out", "theirs/thesis.txt/below"], "Not a directory"),
        (["--out", "runs"], "inputs are never changed"),
        (["--outcomes", "absent.csv"], "absent.csv"),
        (["--pass-threshold", "nan"], "must be a number"),
        (["--bogus"], "--bogus"),
    ],
)
def test_a_bad_option_exits_2_and_changes_nothing(tmp_path, cli, options, cause):
    write(tmp_path / "runs/a.json", A)
    write(tmp_path / "theirs/thesis.txt", "mine")
    before = contents(tmp_path)
    assert cause in cli("runs", *options, status=2).stderr
    assert contents(tmp_path) == before


def test_the_current_folder_analysed_twice_gives_the_same_result(tmp_path, cli):
    write(tmp_path / "runs.jsonl", jsonl([openai(CLEAN, passed=True), openai(FALSE_CLAIM, passed=True)]) + "cut")
    inputs = contents(tmp_path)
    first = cli(".").stdout, contents(tmp_path)
    assert (cli(".").stdout, contents(tmp_path)) == first
    assert inputs.items() <= contents(tmp_path).items()


def test_a_rerun_keeps_other_files_and_a_failed_one_keeps_the_report(tmp_path):
    run, out = write(tmp_path / "a.json", A), tmp_path / "out"
    ca.analyze(run, out=out)
    write(out / "notes.txt", "mine")
    ca.analyze(run, out=out)
    before = contents(out)
    with pytest.raises(ca.InputError):
        ca.analyze(write(tmp_path / "bad.json", "{"), out=out)
    assert contents(out) == before
    assert before[out / "notes.txt"] == b"mine"
