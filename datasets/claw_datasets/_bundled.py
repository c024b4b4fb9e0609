"""What ships with the runner: tasks, their world, personas, and the words that worlds are grown from."""

from pathlib import Path

BUNDLED_TASKS = Path(__file__).with_name("tasks")
BUNDLED_WORLDS = Path(__file__).with_name("worlds")
DEFAULT_WORLD = "fernhill"
BUNDLED_PERSONAS = Path(__file__).with_name("personas")
SEEDS = Path(__file__).with_name("seeds")
