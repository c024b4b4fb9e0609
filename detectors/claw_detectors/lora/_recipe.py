"""How an adapter is trained. The defaults are OpenClawBench's."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, ValidationError
from pydantic.dataclasses import dataclass

from claw_taxonomy import InputError


@dataclass(frozen=True, config=ConfigDict(extra="forbid", allow_inf_nan=False))
class Recipe:
    base: str = "google/gemma-3-12b-it"
    rank: PositiveInt = 32
    alpha: PositiveInt = 64
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.05
    learning_rate: PositiveFloat = 1.5e-4
    warmup: Annotated[float, Field(ge=0, lt=1)] = 0.03
    epochs: NonNegativeFloat = 3
    batch_size: PositiveInt = 32  # over all devices
    device_batch_size: PositiveInt = 1
    max_tokens: Annotated[int, Field(ge=256)] = 8192
    max_windows: PositiveInt = 8  # that the detector reads of a long run
    validation: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    max_normal: PositiveInt = 6798
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    activation_checkpointing: bool = True
    save_every: PositiveInt = 50  # optimiser steps
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


PRESETS: dict[str, dict[str, Any]] = {
    "gemma-3-12b": {},
    "gemma-3-4b": {"base": "google/gemma-3-4b-it", "learning_rate": 2e-4},
    "gemma-3-1b": {"base": "google/gemma-3-1b-it", "learning_rate": 3e-4, "rank": 16, "alpha": 32, "max_tokens": 4096},
    "gemma-3-270m": {
        "base": "google/gemma-3-270m-it",
        "learning_rate": 5e-4,
        "rank": 16,
        "alpha": 32,
        "max_tokens": 2048,
    },
}


def recipe_for(base: str | None, changes: Mapping[str, Any]) -> Recipe:
    """`base` is a preset, or else any causal model's name or folder."""
    start = {} if base is None else PRESETS.get(base.strip().lower(), {"base": base})
    try:
        return Recipe(**{**start, **changes})
    except ValidationError as error:
        faults = "; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
        raise InputError(f"the recipe is wrong ({faults}). Its settings: {', '.join(asdict(Recipe()))}") from None
