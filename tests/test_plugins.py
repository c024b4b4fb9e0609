"""Another package's reader, registered through an entry point, and `--format`."""

import json

import pytest

import claw_analytics as ca
from traces import CLEAN, openai, problems, write

PLUGIN = """
def recognises(path):
    return path.suffix == ".dialog"

def read(path):
    lines = [line.split("|") for line in path.read_text().splitlines()]
    yield {"id": path.stem, "passed": True, "messages": [{"role": role, "content": text} for role, text in lines]}
"""
DIALOG = "user|Cancel my booking.\nassistant|I have cancelled your booking."


@pytest.fixture
def installed(tmp_path):
    site = tmp_path / "site"
    write(site / "dialogs.py", PLUGIN)
    write(site / "dialogs-1.0.dist-info" / "METADATA", "Metadata-Version: 2.1\nName: dialogs\nVersion: 1.0\n")
    write(site / "dialogs-1.0.dist-info" / "entry_points.txt", "[claw_analytics.readers]\ndialog = dialogs\n")
    return {"PYTHONPATH": str(site)}


def test_a_registered_reader_reads_its_files_and_one_that_breaks_it_stops_no_other(cli, tmp_path, installed):
    write(tmp_path / "in" / "bad.dialog", "no bar")
    write(tmp_path / "in" / "one.dialog", DIALOG)
    write(tmp_path / "in" / "chat.json", openai(CLEAN))
    summary = json.loads(cli("in", "--json", env=installed).stdout)
    assert summary["formats"] == {"dialog": 1, "openai-chat": 1}
    assert (summary["gap"]["n_flagged"], summary["n_problems"]) == (1, 1)


def test_format_overrides_recognition(cli, tmp_path, installed):
    path = write(tmp_path / "one.txt", DIALOG)
    cli(path, env=installed, status=2)
    assert json.loads(cli(path, "--format", "Dialog", "--json", env=installed).stdout)["n_runs"] == 1


def test_format_finds_runs_that_recognition_gave_up_on(analyzed):
    records = [*[{"note": "warming up"}] * 40, openai(CLEAN)]
    with pytest.raises(ca.InputError, match="no known trace format"):
        analyzed(records)
    audit = analyzed(records, format="openai-chat")
    assert audit.trajectories.height == 1
    assert "no list of messages" in problems(audit)


def test_an_unknown_format_lists_the_known_ones(analyzed):
    with pytest.raises(ca.InputError, match=r"no format called 'chatml'.*openai-chat"):
        analyzed([openai(CLEAN)], format="chatml")
