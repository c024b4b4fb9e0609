import gzip
import json
import tracemalloc

import claw_analytics as ca
from traces import CLEAN, column, jsonl, openai, problems, tool, user, write

GOOD = jsonl([openai(CLEAN, id="good")]).encode()


def test_an_archive_bomb_is_refused_by_name_and_what_came_before_is_kept(tmp_path):
    write(tmp_path / "bomb.jsonl.gz", gzip.compress(GOOD) + gzip.compress(b"x" * 2**26) * 64)
    audit = ca.analyze(tmp_path)
    assert list(column(audit, "key")) == ["good"]
    assert "unpacks to over 1 GiB" in problems(audit)
    assert set(audit.problems["source_path"]) == {str(tmp_path / "bomb.jsonl.gz")}


def test_endless_empty_lines_are_refused(analyzed):
    audit = analyzed(GOOD + b"\n" * 200_000 + GOOD.replace(b"good", b"late"))
    assert list(column(audit, "key")) == ["good"]
    assert "100,000 empty lines" in problems(audit)


def test_a_15_mb_line_is_read_whole(analyzed):
    audit = analyzed([openai([user("Read it."), tool("read_log", {}, "ok " * 5_000_000)])])
    assert audit.steps["text"].str.len_bytes().max() == 15_000_000


def test_nesting_of_any_depth_costs_at_most_its_own_line(analyzed):
    deep = [
        json.dumps(openai([user("HOLE")], id=f"deep{depth}")).replace('"HOLE"', "[" * depth + "]" * depth)
        for depth in (*range(900, 1000, 5), 100_000)
    ]
    audit = analyzed("\n".join([GOOD.decode(), *deep, GOOD.decode().replace("good", "last")]))
    assert {"good", "last"} <= column(audit, "key").keys()
    assert "nested too deeply" in problems(audit)


def test_nul_bytes_inside_a_result_are_kept(analyzed, cli, tmp_path):
    raw = jsonl([openai([user("Read it."), tool("read_blob", {}, "a\0b")], id="blob")]).replace("\\u0000", "\0")
    audit = analyzed(raw, out=tmp_path / "report")
    assert audit.problems.is_empty()
    assert audit.steps["text"][-1] == "a\0b"
    assert "a\\x00b" in cli("show", "report", "blob").stdout


def test_a_date_that_python_cannot_hold_is_a_clear_error(analyzed, cli, tmp_path):
    analyzed(GOOD, out=tmp_path / "report")
    assert "outside the years" in cli("sql", "report", "select 'infinity'::timestamp", status=2).stderr


def test_a_long_run_takes_a_few_times_the_memory_of_its_text(tmp_path):
    def listing(n):
        return " ".join([f"row{n}", *(f"w{(n + each) % 2000}" for each in range(1000))])

    def peak(n_results):
        run = openai([user("Read them."), *(tool("read_log", {}, listing(n)) for n in range(n_results))])
        path = write(tmp_path / "run.jsonl", [run])
        tracemalloc.start()
        try:
            ca.analyze(path, processes=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    ca.analyze(write(tmp_path / "run.jsonl", GOOD))  # for its imports
    assert peak(180) - peak(80) < 6 * 100 * len(listing(0))
