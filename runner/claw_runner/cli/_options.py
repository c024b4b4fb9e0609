"""Arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import claw_runner as cr
from claw_taxonomy import InputError

if TYPE_CHECKING:
    from claw_runner.agents._choice import AgentLike

DEFAULT_OUT = Path("claw-runs")

Tasks = Annotated[
    list[Path] | None, Argument(metavar="[TASKS]...", help="Task files, folders of them, or names of bundled tasks.")
]
Out = Annotated[Path, Option(metavar="DIR", help="The report folder to write, or to resume.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Agent = Annotated[str | None, Option(metavar="NAME", help="Scripted: `reference`, `idle` or `careless`. Or `model`.")]
ModelName = Annotated[str | None, Option(metavar="NAME", help="The agent's model. The key is OPENAI_API_KEY.")]
BaseUrl = Annotated[
    str | None, Option(metavar="URL", help="An OpenAI-compatible server.  [default: OPENAI_BASE_URL, or OpenAI]")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="For the model: temperature, max_tokens, budget, timeout or retries."),
]
JudgeModel = Annotated[str | None, Option(metavar="NAME", help="A model for the tasks' rubrics.")]
JudgeBaseUrl = Annotated[str | None, Option(metavar="URL", help="Its server, if not that of --base-url.")]
UserModel = Annotated[str | None, Option(metavar="NAME", help="A model to play the user, in place of set answers.")]
Seed = Annotated[int, Option(metavar="N", help="For faults and the careless agent.")]
Mode = Annotated[
    str | None, Option(metavar="tool|skill", help="All schemas at once, or on demand.  [default: the task's]")
]
Guard = Annotated[str | None, Option(metavar="warn|block", help="Put the guard before the agent.")]
FaultRate = Annotated[float, Option(metavar="FRACTION", help="The share of calls that meet a 429, a 500 or a delay.")]
Parallel = Annotated[int, Option(metavar="N", help="Trials at a time.")]
MaxTurns = Annotated[int | None, Option(metavar="N", help="The agent's messages in one trial.  [default: the task's]")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Tokens in and out in one trial.")]
MaxSeconds = Annotated[float | None, Option(metavar="N", help="The length of one trial.")]
NoScreenshots = Annotated[
    bool, Option("--no-screenshots", help="Give a text-only model the phone's element list alone.")
]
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


def chosen_agent(agent: str | None, model: str | None, base_url: str | None, settings: list[str] | None) -> "AgentLike":
    wants_model = agent is None or agent.strip().lower() == "model"
    if wants_model and (found := model_or_none(model, base_url, settings)):
        return found
    if agent is None or wants_model:
        raise InputError("name a model with --model, or a scripted agent with --agent reference, idle or careless")
    if model or settings:
        raise InputError(f"--model and --set are for a model, and do not go with --agent {agent}")
    return agent
