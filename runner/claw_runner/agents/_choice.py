"""From what a user names to an agent."""

from base64 import b64encode
from copy import deepcopy
from random import Random
from typing import Any

from claw_runner.agents._agent import Agent, Respond
from claw_runner.agents._careless import careless_moves
from claw_runner.agents._context import Window
from claw_runner.agents._model import Model
from claw_runner.agents._player import Player
from claw_runner.trial._episode import Episode
from claw_runner.trial._trial import Message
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


def chosen_agent(agent: AgentLike, name: str | None = None) -> Agent:
    if isinstance(agent, Model):
        return Agent(name or agent.name, lambda episode: Window(_seeing(episode, agent._respond)))
    if callable(agent):
        if (name := name or getattr(agent, "__name__", type(agent).__name__)) in ("<lambda>", "partial"):
            raise InputError("this agent has no name of its own to tell its trials by; give `name`")
        return Agent(name, lambda episode: _seeing(episode, lambda *request: agent(*deepcopy(request))))
    if found := _SCRIPTS.get(str(agent).strip().lower().removeprefix(SCRIPTED)):
        return found
    raise InputError(f"there is no agent called {agent!r}; give {', '.join(_SCRIPTS)}, or a model with --model")


def _seeing(episode: Episode, respond: Respond) -> Respond:
    """A tool's result cannot hold an image, so the phone's latest screen follows as a message that is not kept."""

    def with_screen(messages: list[Message], tools: list[dict[str, Any]]) -> Any:
        if not (episode.conditions.screenshots and (image := episode.new_screenshot())):
            return respond(messages, tools)
        picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{b64encode(image).decode()}"}}
        content = [{"type": "text", "text": "The phone's screen now:"}, picture]
        return respond([*messages, {"role": "user", "content": content}], tools)

    return with_screen
