"""The scorer's weights. They are plain data, so using a model takes neither scikit-learn nor a pickle."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

from claw_taxonomy import InputError

MODEL_FILE = "model.json"
DEFAULT_MODEL = Path(__file__).parent / "default"
_FORMAT, _VERSION = "claw-evidence-model", 1


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, logit))))


def model_folder(name_or_folder: str | PathLike[str]) -> Path:
    if not isinstance(name_or_folder, str | PathLike):
        raise InputError(f"here a detector is `default` or a folder, not {type(name_or_folder).__name__}")
    if not str(name_or_folder).strip():
        raise InputError("the detector's name is empty: give `default`, or a folder made by `train`")
    return DEFAULT_MODEL if name_or_folder == "default" else Path(name_or_folder).expanduser()


@dataclass(frozen=True, slots=True)
class Model:
    file_name: ClassVar[str] = MODEL_FILE
    cutoffs: ClassVar[tuple[str, ...]] = ("threshold",)

    weights: Mapping[str, float]
    bias: float
    threshold: float
    floor: float  # the score of a run with no deficit at all
    trained_on: str = ""  # a mark for each run, so that a score on those runs can be called optimistic

    def logit(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in features.items())

    @staticmethod
    def mark(key: str) -> str:
        return key[:8]

    @property
    def fingerprint(self) -> str:
        import hashlib  # a hook never needs it, and counts its milliseconds

        return hashlib.blake2b(json.dumps(self._content(), sort_keys=True).encode(), digest_size=6).hexdigest()

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, "version": _VERSION, **self._content()}, indent=1, sort_keys=True) + "\n"

    def _content(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / cls.file_name
        try:
            data = json.loads(path.read_bytes())
            if data["format"] != _FORMAT:
                raise ValueError("another format")
            if data["version"] > _VERSION:
                raise InputError(f"{path} has format version {data['version']}; upgrade claw-analytics to use it")
            scalars = _numbers({name: data[name] for name in ("bias", "floor", *cls.cutoffs)})
            if not all(0 <= scalars["floor"] < scalars[name] <= 1 for name in cls.cutoffs):
                raise ValueError("the threshold must lie above the floor and at most at 1")
            return cls(weights=_numbers(data["weights"]), trained_on=str(data["trained_on"]), **scalars)
        except OSError:
            if (folder / "adapter_config.json").exists():
                raise InputError(f"{folder} is a LoRA adapter, which only `analyze` and `evaluate` take") from None
            raise InputError(f"no detector at {folder}: give `default`, or a folder made by `train`") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path} is not a model made by `train` ({error})") from None


def _numbers(values: dict[str, Any]) -> dict[str, float]:
    if not all(map(math.isfinite, values.values())):
        raise ValueError("a weight is not a finite number")
    return {name: float(value) for name, value in values.items()}


def is_model(folder: Path) -> bool:
    try:
        return (folder / MODEL_FILE).is_file() and bool(Model.load(folder))
    except InputError:
        return False
