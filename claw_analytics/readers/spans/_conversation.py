"""Rebuilds a conversation from model spans, which each repeat the history, and from the tool spans between them."""

from collections.abc import Sequence
from datetime import datetime

from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.spans._matching import Call, CallQueue, Memory
from claw_analytics.readers.spans._parts import GAP
from claw_analytics.readers.spans._span import Part, Role, Span
from claw_analytics.readers.spans._threads import Thread
from claw_taxonomy import Kind, Speaker

_UNRECORDED_REQUEST = GAP._replace(speaker=Speaker.USER)
_UNRECORDED_ANSWER = GAP._replace(speaker=Speaker.AGENT, kind=Kind.THINKING)
_UNRECORDED_RESULT = Part(Speaker.TOOL, Kind.TOOL_RESULT, incomplete=True)


class Conversation:
    def __init__(self, *, is_subagent: bool) -> None:
        self.transcript = Transcript()
        self._is_subagent = is_subagent
        self._memory = Memory()
        self._without_span, self._without_result = CallQueue(), CallQueue()
        self._ran: list[Call] = []  # their results wait for the next model call, which shows what the model saw
        self._answered: set[str] = set()
        self._message = -1
        self._agents_message = -1
        self._latest: Part | None = None
        self._agent_has_floor = False

    def add_trace(self, thread: Thread) -> None:
        spans = sorted(thread.spans, key=lambda span: span.period)
        models = [span for span in spans if span.role is Role.MODEL]
        # An agent's own span stands in for what its model calls did not record.
        frames = [span for span in spans if span.role in (Role.AGENT, Role.OTHER)]
        self._agent_has_floor = False
        history = models[0].inputs if models else []
        opener = next((span for span in spans if span.role in (Role.MODEL, Role.TOOL)), None)
        if not history:
            request = next((span.inputs for span in frames if span.inputs), [_UNRECORDED_REQUEST])
            self._take_history(request, spans[0].start, opens_trace=True)
        elif opener is not models[0]:  # the request came before the call, though only a later span shows it
            asked = max((place for place, part in enumerate(history) if part.speaker is Speaker.USER), default=-1)
            self._take_history(history[: asked + 1], spans[0].start, opens_trace=True)
        for span in spans:
            if span.role is Role.MODEL:
                self._take_model_call(span, opens_trace=span is opener)
            elif span.call:
                self._take_tool_call(span, span.call, after_model=bool(models))
        self._settle()
        if not (models and models[-1].outputs) and (frame := next((span for span in frames if span.outputs), None)):
            self._take_history(frame.outputs, frame.end, opens_trace=False)
            if frame.outputs[-1].kind is Kind.MESSAGE and frame.outputs[-1] != self._latest:
                self._add(frame.outputs[-1], frame.end)  # the same answer as in an earlier turn
        for span in thread.asides:
            self.transcript.count(span.usage, span.cost)

    def _take_model_call(self, span: Span, *, opens_trace: bool) -> None:
        # Some producers give each block of one answer a span, with no input of its own.
        self._agent_has_floor &= not span.inputs
        self._take_history(span.inputs, span.start, opens_trace=opens_trace)
        for part in span.outputs or ([_UNRECORDED_ANSWER] if span.error is None else []):
            self._add(part, span.end)
        if span.error is not None and not span.outputs:
            self._begin(Speaker.RUNTIME, span.end)
            self.transcript.say(Speaker.RUNTIME, span.error or "The model call failed.")
        self.transcript.count(span.usage, span.cost)

    def _take_history(self, parts: Sequence[Part], time: datetime | None, *, opens_trace: bool) -> None:
        known = self._memory.knows(parts)
        if parts and self._is_said_again(parts, opens_trace):
            known[-1] = False
        own = (i for i, part in enumerate(parts) if known[i] and part.speaker is Speaker.AGENT)
        news = max(own, default=-1) + 1
        was_cut = any(part.incomplete and part.speaker is Speaker.RUNTIME for part in parts)
        for place, (part, is_known) in enumerate(zip(parts, known, strict=True)):
            if part.kind is Kind.TOOL_RESULT:
                if place >= news and not (is_known and was_cut):
                    self._take_result(part, time, is_known)
            elif is_known:
                continue
            elif place >= news:
                self._settle()
                self._add(part, time)
            elif part.speaker is not Speaker.AGENT:
                # Only the host can put something new into the past.
                self._add(part, time, Speaker.RUNTIME if part.speaker is Speaker.USER else None)
        self._settle()

    def _is_said_again(self, parts: Sequence[Part], opens_trace: bool) -> bool:
        """Where the history is trimmed or not sent, counting misses a second "yes". A retry is not one."""
        if parts[-1].speaker not in (Speaker.USER, Speaker.RUNTIME) or self._latest in (None, parts[-1]):
            return False
        return opens_trace or (len(parts) > 1 and parts[-2] == self._latest and parts[-2].speaker is Speaker.AGENT)

    def _take_tool_call(self, span: Span, part: Part, *, after_model: bool) -> None:
        call = self._without_span.take(*self._memory.keys(part), (self._agents_message, part.tool))
        if call is None:
            # With no model span to group them, calls were chosen together only if they overlap.
            if not after_model and self._ran and (last := self._ran[-1].span) and last.period[1] <= span.period[0]:
                self._settle()
            call = self._add_call(part, span.start)
            self._without_span.remove(call)
        call.span = span
        self._ran.append(call)

    def _take_result(self, part: Part, time: datetime | None, is_known: bool) -> None:
        call = self._without_result.take(part.call_id)
        if call is None and (is_known or part.call_id in self._answered):
            return
        self._memory.note(part)
        self._answer(call or self._without_result.take((self._agents_message, part.tool)), part, time)

    def _settle(self) -> None:
        """Give their results to the calls that ran, where no later history has."""
        for call in self._ran:
            if self._without_result.remove(call):
                self._answer(call, None, None)
        self._ran.clear()

    def _answer(self, call: Call | None, seen: Part | None, time: datetime | None) -> None:
        span = call.span if call else None
        returned, error = (span.result, span.error) if span else (None, None)
        accounts = [part for part in (seen, returned) if part]
        part = min(accounts, key=lambda part: part.incomplete, default=_UNRECORDED_RESULT)
        failed = error is not None or any(part.failed for part in accounts)
        self._begin(Speaker.TOOL, span.end if span else time)
        self.transcript.result(
            call.call_id if call else part.call_id,
            part.text or error or "",
            tool=part.tool,
            flagged=failed,
            details=None if accounts or failed else {"status": "running"},
            incomplete=part.incomplete,
        )
        self._latest = part
        if call:
            self._without_span.remove(call)
            self._answered.add(call.call_id)

    def _add(self, part: Part, time: datetime | None, speaker: Speaker | None = None) -> None:
        if part.kind is Kind.TOOL_CALL:
            self._add_call(part, time)
        elif part.kind is Kind.TOOL_RESULT:
            self._take_result(part, time, is_known=False)
        else:
            speaker = speaker or (
                Speaker.RUNTIME if self._is_subagent and part.speaker is Speaker.USER else part.speaker
            )
            self._begin(speaker, time)
            self.transcript.say(speaker, part.text, kind=part.kind, incomplete=part.incomplete)
            self._memory.note(part)
            self._latest = part

    def _add_call(self, part: Part, time: datetime | None) -> Call:
        self._begin(Speaker.AGENT, time)
        call = Call(part.call_id or f"call-at-step-{len(self.transcript.steps)}", self._message)
        self.transcript.call(part.tool, call.call_id, part.text)
        self.transcript.steps[-1].incomplete = part.incomplete
        self._without_span.add(call, *self._memory.keys(part), (call.message, part.tool))
        self._without_result.add(call, call.call_id, (call.message, part.tool), (call.message, None))
        self._memory.note(part)
        self._latest = part
        return call

    def _begin(self, speaker: Speaker, time: datetime | None) -> None:
        if speaker is Speaker.AGENT and self._agent_has_floor:
            return
        self._message += 1
        self._agent_has_floor = speaker is Speaker.AGENT
        if self._agent_has_floor:
            self._agents_message = self._message
        self.transcript.begin_message(self._message, time)
