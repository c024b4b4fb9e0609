"""The tasks that ship with the runner, and the world that they play in."""

from pathlib import Path

BUNDLED_TASKS = Path(__file__).with_name("tasks")
BUNDLED_WORLDS = Path(__file__).with_name("worlds")
DEFAULT_WORLD = "fernhill"
