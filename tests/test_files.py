"""Finding and opening trace files."""

import gzip
import json
import sys

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, FORMATS, agent, claw_eval, column, jsonl, openai, openclaw, problems, user, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKINGS = {"": bytes, ".gz": gzip.compress, ".zst": zstd.compress}


def test_formats_and_compression_are_recognised_by_content_in_nested_folders(tmp_path):
    expected = {}
    for name, build in FORMATS.items():
        for ending, pack in PACKINGS.items():
            write(tmp_path / name / f"deep{ending}" / "log.dat", pack(jsonl(build(CLEAN, name + ending)).encode()))
            expected[name + ending] = name
    audit = ca.analyze(tmp_path)
    assert column(audit, "format") == expected
    assert audit.problems.is_empty()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_files_saved_on_windows(analyzed, encoding, indent):
    text = json.dumps(openai([user("Grüße, 世界\u2028next"), agent("Hi.")]), ensure_ascii=False, indent=indent)
    audit = analyzed(f"{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert audit.steps["text"].to_list() == ["Grüße, 世界\u2028next", "Hi."]
    assert audit.problems.is_empty()


def test_bytes_that_are_not_utf8_are_reported(analyzed):
    audit = analyzed(json.dumps(openai([user("Grüße")]), ensure_ascii=False).encode("cp1252"))
    assert audit.steps["text"].item() == "Gr\ufffd\ufffde"
    assert "not UTF-8" in problems(audit)


def test_lone_surrogates_are_replaced(analyzed):
    audit = analyzed([openai([user("half \ud83d"), agent("Hi.")], id="\udc00", model="\ud800")])
    assert audit.steps["text"][0] == "half \ufffd"


@pytest.mark.parametrize("ending", PACKINGS)
def test_sidecars_are_neither_runs_nor_problems(tmp_path, ending):
    files = {
        "s.jsonl": openclaw(CLEAN, "s"),
        "s.checkpoint.4f2a.jsonl": openclaw(CLEAN[:2], "s"),
        "s.jsonl.bak.2026-03-01T09-00-00Z": openclaw(CLEAN[:1], "s"),
        "s.trajectory.jsonl": [{"traceSchema": "openclaw-trajectory", "seq": 1}],
        "old.jsonl.reset.2026-03-01T09-00-00Z": openclaw(CLEAN, "old"),
        "sessions.json": [{"agent:main:main": {"sessionId": "s"}}],
        "t.jsonl": claw_eval(CLEAN, "t"),
        "t.openai.json": [openai(CLEAN)],
    }
    for name, records in files.items():
        write(tmp_path / (name + ending), PACKINGS[ending](jsonl(records).encode()))
    audit = ca.analyze(tmp_path)
    assert sorted(audit.trajectories["trajectory_id"]) == ["old", "s", "t"]
    assert audit.problems.is_empty()


def test_a_sidecar_is_read_when_its_transcript_is_not(tmp_path):
    write(tmp_path / "t.jsonl", claw_eval(CLEAN))
    assert ca.analyze(write(tmp_path / "t.openai.json", openai(CLEAN))).trajectories.height == 1


def test_a_copy_is_counted_once_and_a_shared_id_is_not_a_copy(tmp_path):
    write(tmp_path / "a.jsonl", claw_eval(CLEAN))
    write(tmp_path / "a.jsonl.gz", gzip.compress(jsonl(claw_eval(CLEAN)).encode()))
    write(tmp_path / "b.jsonl", claw_eval(FALSE_CLAIM))
    audit = ca.analyze([tmp_path, tmp_path / "b.jsonl"])
    assert audit.trajectories["key"].n_unique() == audit.trajectories.height == 2
    assert audit.problems.height == 1
    assert "counted once" in problems(audit)


def test_equal_records_without_ids_in_one_file_are_repeated_trials(analyzed):
    assert analyzed([openai(CLEAN)] * 3).trajectories["key"].n_unique() == 3


def test_a_key_depends_on_its_run_alone(tmp_path):
    alone = ca.analyze(write(tmp_path / "one" / "a.jsonl", [openai(CLEAN, id="a")]))
    among = ca.analyze(write(tmp_path / "two" / "b.jsonl", [openai(FALSE_CLAIM, id="b"), openai(CLEAN, id="a")]))
    assert column(alone, "key")["a"] == column(among, "key")["a"]


def test_links_are_followed_once_and_tool_folders_are_passed_over(tmp_path):
    write(tmp_path / "runs [1]*" / "a.json", openai(CLEAN))
    (tmp_path / "runs [1]*" / "loop").symlink_to(tmp_path)
    for name in (".git/HEAD", "node_modules/a/package.json", "env/pyvenv.cfg"):
        write(tmp_path / name, "text")
    audit = ca.analyze(tmp_path, out=tmp_path / "report [1]*")
    assert audit.sql("select count(*) from trajectories").item() == 1
    assert audit.problems.is_empty()


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("ending", ["", ",\n"])
@pytest.mark.parametrize("ids", ["ab", "abc"])
def test_runs_with_commas_between_them_and_no_brackets_are_all_read(analyzed, ids, indent, ending):
    audit = analyzed((",\n".join(json.dumps(openai(CLEAN, id=each), indent=indent) for each in ids) + ending).encode())
    assert audit.trajectories["trajectory_id"].to_list() == list(ids)
