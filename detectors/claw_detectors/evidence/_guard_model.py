"""The guard's scorer. It has weights of its own, because it must do without hindsight."""

from dataclasses import asdict, dataclass
from os import PathLike
from typing import ClassVar, Self

from claw_detectors.evidence._model import Model, model_folder
from claw_detectors.evidence._prior import PRIOR, WITHOUT_HINDSIGHT
from claw_taxonomy import InputError


@dataclass(frozen=True, slots=True)
class GuardModel(Model):
    """`threshold` is where it warns."""

    file_name: ClassVar[str] = "guard.json"
    cutoffs: ClassVar[tuple[str, ...]] = ("threshold", "block_threshold")

    block_threshold: float = 0.75

    @classmethod
    def of(cls, model: Model, block_threshold: float) -> Self:
        return cls(**{**asdict(model), "block_threshold": block_threshold})

    @classmethod
    def named(cls, name_or_folder: str | PathLike[str]) -> Self:
        folder = model_folder(name_or_folder)
        if not (folder / cls.file_name).exists() and Model.load(folder):
            raise InputError(f"{folder} holds no {cls.file_name}; run `train` again to make the guard's scorer too")
        model = cls.load(folder)
        return cls(**{**asdict(model), "weights": {**GUARD_PRIOR.weights, **model.weights}})


GUARD_PRIOR = GuardModel({**PRIOR.weights, **WITHOUT_HINDSIGHT}, PRIOR.bias, PRIOR.threshold, PRIOR.floor)
