"""`finetune`: all that can be refused before torch is imported, which takes seconds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from claw_detectors.lora._extra import FOR_TRAINING, require
from claw_detectors.lora._recipe import recipe_for
from claw_runner.tuning._adapter import DETECTORS_SETTINGS, check_folder
from claw_runner.tuning._conversations import read_conversations
from claw_taxonomy import InputError

# Where an agent differs from the detector: its tools take thousands of tokens, and its rows are fewer.
_DEFAULTS = {"max_tokens": 16384, "batch_size": 8, "validation": 0.1}


def finetune(data: Path, base: str, out: Path, settings: Mapping[str, str]) -> dict[str, Any] | None:
    data, out = data.expanduser(), out.expanduser()
    for name in settings.keys() & {"base", *DETECTORS_SETTINGS}:
        raise InputError(f"--set {name} does not go with `finetune`")
    recipe = recipe_for(base, {**_DEFAULTS, **settings})
    check_folder(out)
    if not sum(1 for _ in read_conversations(data)):
        raise InputError(f"{data} has no rows")
    require(FOR_TRAINING, "fine-tuning an agent")

    from claw_runner.tuning._training import train

    return train(read_conversations(data), recipe, out)
