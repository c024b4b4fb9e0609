"""The options that `run`, `batch` and `ablate` share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from claw_runner.cli import _options
from claw_taxonomy import InputError

TrialOptions = dict[str, Any]  # keywords for `claw_runner.batch`


def _keywords(
    agent: Annotated[str | None, Option(metavar="NAME", help="Scripted: `reference`, `idle` or `careless`.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The agent's model. The key is OPENAI_API_KEY.")] = None,
    base_url: _options.BaseUrl = None,
    settings: _options.Settings = None,
    seed: _options.Seed = 0,
    mode: Annotated[
        str | None, Option(metavar="tool|skill", help="All schemas at once, or on demand.  [default: the task's]")
    ] = None,
    guard: Annotated[str | None, Option(metavar="warn|block", help="Put the guard before the agent.")] = None,
    fault_rate: _options.FaultRate = 0,
    max_turns: Annotated[int | None, Option(metavar="N", help="The agent's messages in one trial.")] = None,
    max_tokens: Annotated[int | None, Option(metavar="N", help="Tokens in and out in one trial.")] = None,
    max_seconds: Annotated[float | None, Option(metavar="N", help="The length of one trial.")] = None,
    user_model: Annotated[str | None, Option(metavar="NAME", help="A model to play the user.")] = None,
    judge_model: _options.JudgeModel = None,
    judge_base_url: Annotated[str | None, Option(metavar="URL", help="Its server, if not that of --base-url.")] = None,
    no_screenshots: Annotated[bool, Option("--no-screenshots", help="For a text-only model with a phone.")] = False,
) -> TrialOptions:
    is_scripted = agent is not None and agent.strip().lower() != "model"
    if is_scripted and (model or settings):
        raise InputError(f"--model and --set are for a model, and do not go with --agent {agent}")
    if not is_scripted and model is None:
        raise InputError("name a model with --model, or a scripted agent with --agent reference, idle or careless")
    return {
        "agent": agent if is_scripted else _options.model_or_none(model, base_url, settings),
        "seed": seed,
        "mode": mode,
        "guard": guard,
        "fault_rate": fault_rate,
        "max_turns": max_turns,
        "max_tokens": max_tokens,
        "max_seconds": max_seconds,
        "user": _options.model_or_none(user_model, base_url),
        "judge": _options.model_or_none(judge_model, judge_base_url or base_url),
        "screenshots": not no_screenshots,
    }


def with_trial_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the shared options in place of the command's first parameter, which gets their values."""
    shared, (_, *own) = inspect.signature(_keywords).parameters, inspect.signature(command).parameters.values()

    @wraps(command)
    def whole(**given: Any) -> None:
        command(_keywords(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*own, *shared.values()]
    vars(whole)["__signature__"] = inspect.Signature(parameters)
    whole.__annotations__ = {each.name: each.annotation for each in parameters}
    return whole
