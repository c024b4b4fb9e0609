"""How good a detector is known to be. Each rate is a fraction, with its 95% interval where it has one."""

import re
from pathlib import Path
from typing import Any

# The sealed columns of reports/scorecard.md. A test holds the two together.
DEFAULT_QUALITY: dict[str, Any] = {
    "basis": "held_out",
    "n_runs": 378,
    "precision": {"rate": 0.81, "low": 0.65, "high": 0.93},
    "recall": {"rate": 0.58, "low": 0.47, "high": 0.71},
    "f1": {"rate": 0.67, "low": 0.57, "high": 0.77},
    "false_alarm_rate": {"rate": 0.05, "low": 0.01, "high": 0.09},
    "passing": {
        "n_runs": 194,
        "precision": {"rate": 0.75, "low": 0.44, "high": 1.0},
        "recall": {"rate": 0.53, "low": 0.24, "high": 0.82},
        "f1": {"rate": 0.62, "low": 0.33, "high": 0.84},
        "false_alarm_rate": {"rate": 0.02, "low": 0.0, "high": 0.04},
    },
}
RATE_TITLES = {"precision": "precision", "recall": "recall", "f1": "F1", "false_alarm_rate": "clean runs flagged"}
_SAMPLES = {
    "cross_validated": r"(?m)^\| labelled runs \| (\d[\d,]{0,14}), in ",
    "validation": r"(?m)^These (\d[\d,]{0,14}) runs were not trained on",
}
_RATE = r"([01]\.\d\d)"


def card_quality(folder: Path) -> dict[str, Any] | None:
    """From the card that `train` wrote, the one place where a model's folder holds them. None if it has none."""
    try:
        card = (folder / "README.md").read_text("utf-8", errors="replace")
    except OSError:
        return None
    rates = {name: _last_cell(card, title) for name, title in RATE_TITLES.items()}
    for basis, sample in _SAMPLES.items():
        if (size := re.search(sample, card)) and any(rates.values()):
            return {"basis": basis, "n_runs": int(size[1].replace(",", "")), **rates}
    return None


def _last_cell(card: str, title: str) -> dict[str, float | None] | None:
    """The trained model's column is the last."""
    row = re.search(rf"(?m)^\| {title} \|(?:[^|\n]*\|)? {_RATE}(?: \({_RATE}-{_RATE}\))? \|$", card)
    if row is None:
        return None
    return {
        name: float(cell) if cell else None for name, cell in zip(("rate", "low", "high"), row.groups(), strict=True)
    }
