"""The bundled example traces: clean and anomalous twins, written for this project."""

from pathlib import Path

_FOLDER = Path(__file__).parent / "examples"
EXAMPLE_TRACES = _FOLDER / "traces"
EXAMPLE_OUTCOMES = _FOLDER / "outcomes.csv"
