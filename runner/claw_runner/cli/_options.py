"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import claw_runner as cr
from claw_taxonomy import InputError

DEFAULT_OUT = "claw-runs"

Tasks = Annotated[
    list[Path] | None, Argument(metavar="[TASKS]...", help="Task files, folders of them, or names of bundled tasks.")
]
Out = Annotated[Path, Option(metavar="DIR", help="The report folder to write, or to resume.")]
OutOrUrl = Annotated[str, Option(metavar="DIR", help="The report folder to write, or to resume: a path or a URL.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
BaseUrl = Annotated[
    str | None, Option(metavar="URL", help="An OpenAI-compatible server.  [default: OPENAI_BASE_URL, or OpenAI]")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="For the model: temperature, max_tokens, budget, timeout or retries."),
]
JudgeModel = Annotated[str | None, Option(metavar="NAME", help="A model for the tasks' rubrics.")]
Seed = Annotated[int, Option(metavar="N", help="For faults and the careless agent.")]
FaultRate = Annotated[float, Option(metavar="FRACTION", help="The share of calls that meet a 429, a 500 or a delay.")]
Parallel = Annotated[int, Option(metavar="N", help="Trials at a time.")]
_MODEL_SETTINGS = {"temperature": float, "max_tokens": int, "budget": int, "timeout": float, "retries": int}


def model_or_none(name: str | None, base_url: str | None, settings: list[str] | None = None) -> "cr.Model | None":
    from claw_analytics.cli._detectors import named_values

    values: dict[str, Any] = {}
    for setting, text in named_values(settings).items():
        if setting not in _MODEL_SETTINGS:
            raise InputError(f"a model has no setting {setting!r}; it has: {', '.join(_MODEL_SETTINGS)}")
        try:
            values[setting] = _MODEL_SETTINGS[setting](text)
        except ValueError:
            raise InputError(f"--set {setting} takes a number, not {text!r}") from None
    return None if name is None else cr.Model(name, base_url=base_url, **values)
