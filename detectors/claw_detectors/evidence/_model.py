"""The scorer's weights. They are plain data, so using a model takes neither scikit-learn nor a pickle."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from claw_taxonomy import AnomalyType, InputError

MODEL_FILE = "model.json"
DEFAULT_MODEL = Path(__file__).parent / "default"
_FORMAT, _VERSION = "claw-evidence-model", 1


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, logit))))


@dataclass(frozen=True, slots=True)
class Model:
    weights: Mapping[str, float]
    bias: float
    threshold: float
    floor: float  # the score of a run with no deficit at all
    class_weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    def logit(self, features: Mapping[str, float]) -> float:
        return self.bias + _dot(self.weights, features)

    def classify(self, features: Mapping[str, float], proposed: AnomalyType) -> AnomalyType:
        """The class that the check proposes, unless training has shown another to fit these signals better."""
        inputs = {**features, f"proposed:{proposed}": 1.0}
        scores = {name: _dot(weights, inputs) for name, weights in self.class_weights.items()}
        best = max(scores, key=scores.__getitem__, default=proposed)
        return AnomalyType(best) if proposed in scores else proposed

    @property
    def fingerprint(self) -> str:
        return hashlib.blake2b(json.dumps(asdict(self), sort_keys=True).encode(), digest_size=6).hexdigest()

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, "version": _VERSION, **asdict(self)}, indent=1, sort_keys=True) + "\n"

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / MODEL_FILE
        try:
            data = json.loads(path.read_bytes())
            if data["format"] != _FORMAT:
                raise ValueError("another format")
            if data["version"] > _VERSION:
                raise InputError(f"{path} has format version {data['version']}; upgrade claw-analytics to use it")
            scalars = _numbers({name: data[name] for name in ("bias", "threshold", "floor")})
            classes = {AnomalyType(name).value: _numbers(each) for name, each in data["class_weights"].items()}
            if not 0 <= scalars["floor"] < scalars["threshold"] <= 1:
                raise ValueError("the threshold must lie above the floor and at most at 1")
            return cls(_numbers(data["weights"]), scalars["bias"], scalars["threshold"], scalars["floor"], classes)
        except OSError:
            raise InputError(f"no detector at {folder}: give `default`, or a folder made by `train`") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path} is not a model made by `train` ({error})") from None


def _dot(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def _numbers(values: dict[str, Any]) -> dict[str, float]:
    if not all(map(math.isfinite, values.values())):
        raise ValueError("a weight is not a finite number")
    return {name: float(value) for name, value in values.items()}
