"""What an adapter's folder holds beside the weights: its base, its prompt and its calibration."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from claw_detectors.evidence._model import sigmoid
from claw_taxonomy import AnomalyType, InputError, Label

MANIFEST_FILE = "claw-adapter.json"
CHECKPOINTS, JOB_FILE = "checkpoints", "job.json"  # of a training that has not finished
WEIGHTS_FILE = "adapter_model.safetensors"
_FORMAT, _VERSION = "claw-lora-detector", 1


def is_adapter(folder: Path) -> bool:
    return any(
        (folder / name).is_file() for name in (MANIFEST_FILE, "adapter_config.json", f"{CHECKPOINTS}/{JOB_FILE}")
    )


def log_odds(logits: Sequence[float]) -> float:
    """Of any anomaly against none. The logits are the answer token's: normal first, then the classes in order."""
    top = max(logits[1:])
    return top + math.log(sum(math.exp(each - top) for each in logits[1:])) - logits[0]


def class_shares(logits: Sequence[float], temperature: float) -> list[float]:
    top = max(logits[1:])
    weights = [math.exp((each - top) / temperature) for each in logits[1:]]
    return [each / sum(weights) for each in weights]


@dataclass(frozen=True, slots=True)
class Calibration:
    slope: float = 1.0
    shift: float = 0.0
    temperature: float = 1.0
    threshold: float = 0.5

    def score(self, logits: Sequence[float]) -> float:
        return sigmoid(self.slope * log_odds(logits) + self.shift)

    def probabilities(self, logits: Sequence[float]) -> dict[AnomalyType, float]:
        score = self.score(logits)
        return {
            kind: score * each for kind, each in zip(AnomalyType, class_shares(logits, self.temperature), strict=True)
        }

    def label(self, logits: Sequence[float]) -> Label:
        score, probabilities = self.score(logits), self.probabilities(logits)
        flagged = score >= self.threshold
        return Label(
            is_anomaly=flagged,
            anomaly_score=round(score, 4),
            anomaly_type=max(probabilities, key=probabilities.__getitem__) if flagged else None,
            class_probabilities={name: round(each, 4) for name, each in probabilities.items()},
        )


@dataclass(frozen=True, slots=True)
class Manifest:
    base: str
    base_class: str
    base_fingerprint: str
    frame: tuple[str, str]  # the text before a run and after it. The adapter knows no other
    symbols: list[str]
    max_tokens: int
    max_windows: int
    calibration: Calibration
    recipe: dict[str, Any]
    trained_on: str

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, "version": _VERSION, **asdict(self)}, indent=1) + "\n"

    @classmethod
    def load(cls, folder: Path) -> Self:
        from pydantic import TypeAdapter  # the file walker imports this module, and needs only `is_adapter`

        path = folder / MANIFEST_FILE
        try:
            data = json.loads(path.read_bytes())
            if data["format"] != _FORMAT:
                raise ValueError("another format")
            if data["version"] > _VERSION:
                raise InputError(f"{path} has format version {data['version']}; upgrade claw-analytics to use it")
            manifest = TypeAdapter(cls).validate_python(data)
            numbers = asdict(manifest.calibration).values()
            is_whole = len(manifest.symbols) == 1 + len(AnomalyType) and manifest.max_windows > 0
            if not is_whole or not all(map(math.isfinite, numbers)):
                raise ValueError("its symbols or calibration are damaged")
            return manifest
        except OSError:
            raise InputError(
                f"{folder} has no {MANIFEST_FILE}: it is no finished work of `train --kind lora`"
            ) from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"{path} was not made by `train --kind lora` ({cause})") from None
