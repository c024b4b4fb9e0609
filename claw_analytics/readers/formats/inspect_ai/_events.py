"""What an Inspect sample's events add to its messages: times, tokens, dropped turns and subagents."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_time

_LONGEST_PROMPT = 1000  # messages


@dataclass(slots=True)
class Turn:
    """One model call, and the results of the calls that it chose."""

    message: dict[str, Any]
    time: datetime | None
    usage: dict[str, Any]
    results: list[dict[str, Any]] = field(default_factory=list)  # tool messages, each with a `timestamp`
    in_history: bool = False


@dataclass(slots=True)
class Agent:
    name: str = ""
    parent: "Agent | None" = None
    prompt: list[dict[str, Any]] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)


class _Scope(NamedTuple):
    agent: Agent | None  # None while scoring
    in_agent: bool = False
    tool: str | None = None  # the tool that is running, which may ask a model of its own


def calls_of(message: dict[str, Any]) -> list[dict[str, Any]]:
    return [as_dict(call) for call in as_list(message.get("tool_calls"))]


class Events:
    def __init__(self, sample: dict[str, Any]) -> None:
        self.main = Agent()
        self.subagents: list[Agent] = []
        self.agents_by_tool: dict[str, str] = {}
        self._pool = as_list(as_dict(sample.get("events_data")).get("messages"))
        self._scopes: dict[str | None, _Scope] = {}
        self._waiting: defaultdict[tuple[int, str | None], deque[Turn]] = defaultdict(deque)
        self._shown_results: dict[str | None, dict[str, Any]] = {}
        self._note_results(self._pool)
        self._read(as_list(sample.get("events") or as_dict(sample.get("transcript")).get("events")), _Scope(self.main))
        # An agent that runs its own tools leaves no tool events, so its results show only in later prompts.
        for (_, call_id), turns in self._waiting.items():
            if turns and (result := self._shown_results.get(call_id)):
                turns[-1].results.append(result)

    def _read(self, events: list[Any], outer: _Scope) -> None:
        for event in map(as_dict, events):
            kind = event.get("event")
            scope = self._scopes.get(as_name(event.get("span_id")), outer)
            if kind == "span_begin" and (span_id := as_name(event.get("id"))):
                self._scopes[span_id] = self._entered(event, self._scopes.get(as_name(event.get("parent_id")), outer))
            elif kind == "step" and event.get("type") == "scorer":  # logs from before there were spans
                outer = _Scope(None)
            elif kind == "model" and scope.agent and not scope.tool:
                self._add_turn(event, scope.agent)
            elif kind == "tool" and scope.agent:
                self._add_result(event, scope.agent)
                nested = as_list(event.get("events"))
                if any(as_dict(each).get("event") == "tool" for each in nested):
                    tool = as_name(event.get("function"))
                    self._read(nested, _Scope(self._subagent(tool, scope.agent, tool), in_agent=True))

    def _entered(self, span: dict[str, Any], outer: _Scope) -> _Scope:
        kind, name = span.get("type"), as_name(span.get("name"))
        if outer.agent is None or kind in ("scorers", "scorer"):
            return _Scope(None)
        if kind == "agent":
            is_subagent = outer.in_agent or outer.tool
            return _Scope(self._subagent(name, outer.agent, outer.tool) if is_subagent else outer.agent, in_agent=True)
        return outer._replace(tool=name or "unnamed") if kind in ("tool", "handoff") else outer

    def _subagent(self, name: str | None, parent: Agent, tool: str | None) -> Agent:
        name = name or "agent"
        if tool:
            self.agents_by_tool[tool] = name
        self.subagents.append(Agent(f"{name}-{len(self.subagents) + 1}", parent))
        return self.subagents[-1]

    def _add_turn(self, event: dict[str, Any], agent: Agent) -> None:
        self._note_results(as_list(event.get("input")))
        output = as_dict(event.get("output"))
        message = as_dict(as_dict(next(iter(as_list(output.get("choices"))), None)).get("message"))
        if not message or event.get("error"):
            return
        if not agent.turns:
            agent.prompt = [as_dict(each) for each in as_list(event.get("input")) or self._pooled(event)]
        time = as_time(event.get("completed") or event.get("timestamp"))
        turn = Turn({**message, "role": "assistant"}, time, as_dict(output.get("usage")))
        agent.turns.append(turn)
        for call in calls_of(message):
            waiting = self._waiting[id(agent), as_name(call.get("id"))]
            if waiting and waiting[-1] is not turn:
                waiting.clear()  # an id that is used again
            waiting.append(turn)

    def _add_result(self, event: dict[str, Any], agent: Agent) -> None:
        waiting = self._waiting.get((id(agent), as_name(event.get("id"))))
        if waiting and event.get("pending") is not True:
            result = {"role": "tool", "tool_call_id": event.get("id"), "content": event.get("result")}
            result |= {"function": event.get("function"), "error": event.get("error")}
            waiting.popleft().results.append({**result, "timestamp": event.get("completed") or event.get("timestamp")})

    def _note_results(self, messages: list[Any]) -> None:
        for message in map(as_dict, messages):
            if message.get("role") == "tool":
                self._shown_results[as_name(message.get("tool_call_id"))] = message

    def _pooled(self, event: dict[str, Any]) -> list[Any]:
        return referenced(self._pool, event.get("input_refs"), _LONGEST_PROMPT)


def referenced(pool: list[Any], ranges: Any, most: int) -> list[Any]:
    """The items that half-open ranges of indexes name. Ranges may overlap, so their number is bounded."""
    items: list[Any] = []
    for bounds in map(as_list, as_list(ranges)):
        if [type(bound) for bound in bounds] == [int, int] and 0 <= bounds[0] <= bounds[1]:
            items += pool[bounds[0] : min(bounds[1], bounds[0] + most - len(items))]
    return items
