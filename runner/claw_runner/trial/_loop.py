"""Think, act, observe: until the agent has had its last word, or a limit is reached."""

import time
from typing import Any

from claw_analytics import Decision, Guard, InputError
from claw_analytics.guard.client._api import reply_feedback, result_for
from claw_analytics.report._safe_text import one_line
from claw_detectors.client._faults import NoAnswer, TooLong
from claw_runner.agents._agent import Agent, Respond
from claw_runner.tasks._task import Limits
from claw_runner.trial._episode import Episode
from claw_runner.trial._messages import tidied, tokens_in
from claw_runner.trial._trial import Message, Stop, Trial
from claw_services import Result

_MOST_CALLS_AT_ONCE = 64
_LONGEST_CAUSE, _MOST_TOOLS_AT_OPENAI = 400, 128


def play(episode: Episode, agent: Agent, limits: Limits, guard: str | None = None) -> Trial:
    """Raises only for what every trial would meet, such as a wrong key."""
    try:
        return episode.ended(agent.name, _Loop(episode, agent.start(episode), guard).run(limits))
    except InputError:
        episode.close()
        raise
    except NoAnswer as error:
        has_begun = any(each["role"] == "assistant" for each in episode.messages)
        if isinstance(error, TooLong) and has_begun:
            return episode.ended(agent.name, "context")
        may_be_tools = isinstance(error, TooLong) or len(episode.toolbox.definitions()) > _MOST_TOOLS_AT_OPENAI
        hint = "; the tools may be too many, so try --mode skill" if may_be_tools else ""
        return episode.ended(agent.name, "provider", f"the model gave no answer: {error}{hint}")
    except Exception as error:
        return episode.ended(agent.name, "crash", one_line(f"{type(error).__name__}: {error}", _LONGEST_CAUSE))


class _Loop:
    def __init__(self, episode: Episode, respond: Respond, guard: str | None) -> None:
        self._episode, self._respond = episode, respond
        tools = [{"name": name, "effect": effect.value} for name, effect in episode.toolbox.effects.items()]
        self._guard = Guard(guard, tools=tools) if guard else None
        self._n_observed, self._waited = 0, 0.0
        self._call_ids: set[str] = set()

    def run(self, limits: Limits) -> Stop:
        episode, started, n_tokens = self._episode, time.monotonic(), 0
        for _ in range(limits.turns):
            if limits.tokens and n_tokens >= limits.tokens:
                return "tokens"
            if time.monotonic() - started + self._waited >= limits.seconds:
                return "time"
            messages, tools = episode.messages, episode.toolbox.definitions()
            message, usage, is_cut = tidied(self._respond(messages, tools), self._call_ids)
            n_tokens += tokens_in(usage, [messages, tools, message]) if limits.tokens else 0
            if is_cut and "tool_calls" not in message:
                episode.add(message, usage=usage)
                return "length"
            if not self._step(message, usage):
                return "finished"
        return "turns"

    def _step(self, message: Message, usage: dict[str, Any] | None) -> bool:
        """Whether the agent has another turn."""
        episode, decision = self._episode, self._decision(message)
        episode.add(message, usage=usage)
        calls = message.get("tool_calls", ())
        if decision.action == "block":
            for call in calls:
                episode.add({"role": "tool", "tool_call_id": call["id"], "content": result_for(call["id"], decision)})
            for feedback in reply_feedback(decision):
                episode.add(feedback, by_host=True)
            return True
        for call in calls[:_MOST_CALLS_AT_ONCE]:
            self._waited += episode.answer(call, decision.for_call(call["id"]).reason).delay
        for call in calls[_MOST_CALLS_AT_ONCE:]:
            episode.add_result(call["id"], Result.error(429, f"not run: {_MOST_CALLS_AT_ONCE} calls go at once"))
        if decision.reason and not calls:
            episode.add({"role": "user", "content": decision.reason}, by_host=True)
        return bool(calls) or episode.deliver(message["content"])

    def _decision(self, proposed: Message) -> Decision:
        if self._guard is None:
            return Decision()
        self._guard.observe(self._episode.messages[self._n_observed :])
        self._n_observed = len(self._episode.conversation)
        return self._guard.check(proposed)
