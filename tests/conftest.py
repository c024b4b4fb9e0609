import os
from pathlib import Path

import pytest
from hypothesis import settings

import claw_analytics as ca
from commands import command
from traces import write

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("repeatable")

# Files are handed to the processes in order, and one of these at the end would leave the others idle.
_SLOWEST = ("lora", "model_simulator", "crash_safety", "generation", "whole_system", "pipeline", "review_page")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in _SLOWEST)


@pytest.fixture
def cli(tmp_path, request):
    return command("claw-analyze", tmp_path, own_process="own_process" in request.keywords)


@pytest.fixture
def claw_run(tmp_path, request):
    return command("claw-run", tmp_path, own_process="own_process" in request.keywords)


@pytest.fixture
def analyzed(tmp_path):
    """Saves one trace file and analyses it."""

    def analyze(content, name="run.jsonl", **options):
        return ca.analyze(write(tmp_path / name, content), **options)

    return analyze


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's real runs, which is no part of the project."""
    folder = os.environ.get("CORPUS")
    if not folder or not (Path(folder) / "samples").is_dir():
        pytest.skip("needs real traces: set CORPUS to the folder that holds corpus/ and samples/")
    return Path(folder).resolve()
