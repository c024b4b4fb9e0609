"""Sorts one trace's spans into the conversations that it holds, with each model call and tool call once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from claw_analytics.readers.spans._span import Role, Span
from claw_taxonomy import Speaker

_OVERLAPPING_TOOLS = 50  # how far back to look for the call that was running when an agent started
_Outers = dict[Span, Span | None]


@dataclass(slots=True, eq=False)
class Thread:
    """One conversation's share of a trace."""

    opener: Span | None = None  # None for the main conversation
    parent: "Thread | None" = None
    caller: Span | None = None  # the tool call that it runs in
    spans: list[Span] = field(default_factory=list)
    asides: list[Span] = field(default_factory=list)  # model calls that cost tokens, and are not part of the talk

    @property
    def is_active(self) -> bool:
        return any(
            span.role in (Role.MODEL, Role.TOOL) or (span.role is Role.AGENT and (span.inputs or span.outputs))
            for span in self.spans
        )


def threads_of(spans: Iterable[Span]) -> list[Thread]:
    """The main conversation first, and each subagent after its parent."""
    outers = _outers(spans)
    agents = _agents(outers)
    requests = _requests(agents)
    main = Thread()
    threads = [main]
    inside: dict[Span | None, Thread] = {None: main}  # where a span's children belong
    home: dict[Span, Thread] = {}
    tools = sorted((span for span in outers if span.role is Role.TOOL and span.start), key=lambda span: span.period)
    for span, outer in outers.items():
        inside[span] = home[span] = inside[outer]
        opens = span.role in (Role.TOOL, Role.ASIDE)
        caller = _running_tool(span, tools, agents, outers) if span.role is Role.AGENT else None
        if opens or caller or _starts_afresh(span, agents[span], requests):
            inside[span] = Thread(span, home[span], caller or (span if span.role is Role.TOOL else None))
            threads.append(inside[span])
    for span in _each_once(outers):
        (inside if span.role is Role.AGENT else home)[span].spans.append(span)
    for thread in threads:
        thread.parent = home[thread.caller] if thread.caller else thread.parent
    return _without_asides(threads)


def _outers(spans: Iterable[Span]) -> _Outers:
    """Each span's nearest ancestor that has a role, parents first. Parents may be missing, or form a loop."""
    by_id = {span.span_id: span for span in sorted(spans, key=lambda span: span.period)}
    children: defaultdict[str | None, list[Span]] = defaultdict(list)
    for span in by_id.values():
        children[span.parent_id if span.parent_id in by_id else None].append(span)
    outers: _Outers = {}
    for root in (*children[None], *by_id.values()):
        waiting: list[tuple[Span, Span | None]] = [(root, None)]
        while waiting:
            span, outer = waiting.pop()
            if span not in outers:
                outers[span] = outer
                outer = outer if span.role is Role.OTHER else span
                waiting.extend((child, outer) for child in reversed(children[span.span_id]))
    return outers


def _agents(outers: _Outers) -> _Outers:
    """The agent that each span works for. A tool or a guardrail works for itself."""
    agents: _Outers = {}
    for span, outer in outers.items():
        agents[span] = agents[outer] if outer and outer.role is Role.MODEL else outer
    return agents


def _requests(agents: _Outers) -> dict[Span | None, set[str]]:
    """What was said to each agent in the user's role."""
    requests: dict[Span | None, set[str]] = {}
    for span, agent in agents.items():
        if span.role is Role.MODEL:
            requests.setdefault(agent, set()).update(part.text for part in span.inputs if part.speaker is Speaker.USER)
    return requests


def _starts_afresh(span: Span, outer: Span | None, requests: dict[Span | None, set[str]]) -> bool:
    """An agent within an agent is a wrapper or a handoff, unless each has a conversation that the other never sees."""
    if span.role is not Role.AGENT or outer is None or outer.role is not Role.AGENT:
        return False
    own, others = requests.get(span), requests.get(outer)
    return bool(own and others and own.isdisjoint(others))


def _running_tool(agent: Span, tools: list[Span], agents: _Outers, outers: _Outers) -> Span | None:
    """Some instrumentations put a subagent beside its caller or its call. It then lies within that call in time."""
    start, end = agent.period
    place = bisect_right(tools, start, key=lambda tool: tool.period[0])
    for tool in reversed(tools[max(0, place - _OVERLAPPING_TOOLS) : place]):
        owner = agents[tool]
        is_sibling = owner and owner.role is Role.AGENT and outers[agent] in (owner, outers[owner])
        if owner and is_sibling and owner.period[0] < start and end <= tool.period[1]:
            return tool
    return None


def _each_once(outers: _Outers) -> list[Span]:
    """A framework and the client library under it often both report a call. Children come first here."""
    kept = set(outers)
    within: defaultdict[Span | None, list[Span]] = defaultdict(list)
    for span, outer in reversed(outers.items()):
        inner = within.pop(span, [])
        if len(inner) == 1 or (span.role is Role.TOOL and inner):
            _absorb(span, inner[0])
            kept.difference_update(inner)
        elif any(each.outputs for each in inner) or (inner and not span.outputs):
            span.role = Role.OTHER  # it wraps a loop of model calls
        else:
            kept.difference_update(inner)
        if outer and _repeats(span, outer):
            within[outer].append(span)
    spans = sorted((span for span in outers if span in kept), key=lambda span: span.period)
    twins = {
        later
        for earlier, later in pairwise(span for span in spans if span.response_id)
        if later.response_id == earlier.response_id and later.period[0] < earlier.period[1]
    }
    return [span for span in spans if span not in twins]


def _repeats(span: Span, outer: Span) -> bool:
    if span.call and outer.call:
        return span.call.tool == outer.call.tool or bool(span.call.call_id and span.call.call_id == outer.call.call_id)
    return span.role is outer.role is Role.MODEL


def _absorb(span: Span, inner: Span) -> None:
    """The inner span is nearer to the wire, so its account of a model call is preferred."""
    for name in ("inputs", "outputs", "model", "response_id", "usage", "cost"):
        setattr(span, name, getattr(inner, name) or getattr(span, name))
    span.error = inner.error if span.error is None else span.error
    span.result = span.result or inner.result
    if span.role is Role.MODEL:
        span.end = inner.end or span.end  # the outer one may stay open while the tools run
    elif span.call and inner.call and span.call.incomplete:
        span.call = inner.call._replace(call_id=span.call.call_id or inner.call.call_id)


def _without_asides(threads: list[Thread]) -> list[Thread]:
    """A tool that only asks a model, or only calls other tools, is no subagent."""
    heirs: dict[Thread | None, Thread] = {}
    checks: set[Thread | None] = set()
    for thread in threads:
        heirs[thread] = thread
        if thread.opener is None:
            continue
        parent = heirs.get(thread.parent, threads[0])
        roles = {span.role for span in thread.spans}
        if thread.opener.role is Role.ASIDE or thread.parent in checks:
            checks.add(thread)
        elif thread.is_active and (Role.AGENT in roles or {Role.MODEL, Role.TOOL} <= roles):
            thread.parent = parent
            continue
        else:
            parent.spans.extend(span for span in thread.spans if span.role is Role.TOOL)
        parent.asides.extend(span for span in thread.spans if span.role is Role.MODEL)
        heirs[thread] = parent
    return [thread for thread in threads if heirs[thread] is thread]
