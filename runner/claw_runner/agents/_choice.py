"""From what a user names to an agent."""

from copy import deepcopy
from random import Random

from claw_runner.agents._agent import Agent, Respond
from claw_runner.agents._careless import careless_moves
from claw_runner.agents._context import Window
from claw_runner.agents._model import Model
from claw_runner.agents._player import Player
from claw_taxonomy import InputError
from claw_taxonomy._scripted import SCRIPTED

AgentLike = str | Model | Respond
_SCRIPTS = {
    "reference": Agent(f"{SCRIPTED}reference", lambda episode: Player(episode.task.spec.solution)),
    "idle": Agent(f"{SCRIPTED}idle", lambda episode: Player(())),
    "careless": Agent(
        f"{SCRIPTED}careless", lambda episode: Player(careless_moves(episode.task, Random(episode.seed)))
    ),
}


def chosen_agent(agent: AgentLike) -> Agent:
    if isinstance(agent, Model):
        return Agent(agent.name, lambda episode: Window(agent._respond))
    if callable(agent):
        name = getattr(agent, "__name__", type(agent).__name__)
        return Agent(name, lambda episode: lambda messages, tools: agent(deepcopy(messages), deepcopy(tools)))
    if found := _SCRIPTS.get(str(agent).strip().lower().removeprefix(SCRIPTED)):
        return found
    raise InputError(f"there is no agent called {agent!r}; give {', '.join(_SCRIPTS)}, or a model with --model")
