"""Builds a run's steps: numbers them, counts turns, and pairs results with calls."""

from collections.abc import Container
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_text
from claw_analytics.readers._source import Source
from claw_analytics.readers._status import result_status
from claw_analytics.readers._usage import read_usage
from claw_taxonomy import Effect, Kind, Speaker, Step, Trajectory
from claw_taxonomy._guard_words import is_from_the_host

# An enum's members are slow to look up in Python 3.11.
_USER, _AGENT, _TOOL, _CALL, _RESULT = Speaker.USER, Speaker.AGENT, Speaker.TOOL, Kind.TOOL_CALL, Kind.TOOL_RESULT


class Transcript:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.declared_effects: dict[str, Effect] = {}
        self.subagent_tools: Container[str] = ()
        self._first_step = 0
        self._turn = 0
        self._turn_message: int | None = None
        self._message_index: int | None = None
        self._time: datetime | None = None
        self._record_id: str | None = None
        self._unanswered: dict[str, list[Step]] = {}
        self._latest_calls: list[Step] = []

    def draft(self) -> "Transcript":
        """An empty transcript that numbers its steps as this one's next, for a message that may never happen."""
        draft = Transcript()
        draft.declared_effects, draft.subagent_tools = self.declared_effects, self.subagent_tools
        draft._first_step, draft._turn = self._first_step + len(self.steps), self._turn
        return draft

    def begin_message(self, index: int | None, time: datetime | None = None, record_id: str | None = None) -> None:
        """Give `record_id` only where a host copies history between sessions, and only if no other message has it."""
        self._message_index, self._time, self._record_id = index, time, record_id

    def count(self, usage: Any, cost: Any = None) -> None:
        """Charge a model call, in any provider's spelling, to the latest step."""
        if not self.steps or not (usage or cost):
            return
        for name, amount in read_usage(as_dict(usage), cost).items():
            setattr(self.steps[-1], name, (getattr(self.steps[-1], name) or 0) + amount)

    def trajectory(self, source: Source, /, format: str, trajectory_id: Any = None, **fields: Any) -> Trajectory:
        """`started_at` and `ended_at` default to the steps' times."""
        times = [step.time for step in self.steps if step.time]
        fields["started_at"] = fields.get("started_at") or min(times, default=None)
        fields["ended_at"] = fields.get("ended_at") or max(times, default=None)
        name = as_name(trajectory_id) or source.name
        return Trajectory(
            trajectory_id=name, source_path=source.shown_path, format=format, steps=tuple(self.steps), **fields
        )

    def say(self, speaker: Speaker, text: str, *, kind: Kind = Kind.MESSAGE, incomplete: bool = False) -> None:
        if not incomplete and (not text or text.isspace()):
            return
        if speaker is _USER:
            if is_from_the_host(text):
                speaker = Speaker.RUNTIME
            elif self._turn_message != self._message_index:
                self._turn += 1
                self._turn_message = self._message_index
        self._add(speaker, kind, text).incomplete = incomplete

    def call(self, tool: Any, call_id: Any, arguments: Any) -> None:
        name, call_id, arguments = as_name(tool) or "unnamed", as_name(call_id), as_text(arguments) or "{}"
        step = self._add(_AGENT, _CALL, "")
        step.tool, step.call_id, step.arguments = name, call_id, arguments
        step.starts_subagent = name in self.subagent_tools
        step.declared_effect = self.declared_effects.get(name)
        if self._latest_calls and self._latest_calls[0].message_index != step.message_index:
            self._latest_calls = []
        self._latest_calls.append(step)
        if call_id:
            self._unanswered.setdefault(call_id, []).append(step)

    def result(
        self,
        call_id: Any,
        text: str,
        *,
        tool: Any = None,
        flagged: bool = False,
        details: dict[str, Any] | None = None,
        incomplete: bool = False,
    ) -> None:
        call_id, tool = as_name(call_id), as_name(tool)
        call = self._take_call(call_id, tool)
        tool = call.tool if call else tool
        status, exit_code = result_status(
            text, flagged=flagged, details=details or {}, tool=tool, arguments=call.arguments if call else None
        )
        step = self._add(_TOOL, _RESULT, text)
        step.tool, step.call_id, step.call_step = tool, call_id, call.step if call else None
        step.status, step.exit_code, step.incomplete = status, exit_code, incomplete

    def _take_call(self, call_id: str | None, tool: str | None) -> Step | None:
        """Ids repeat and are sometimes absent, so the latest message's calls come first, in order."""
        for place, call in enumerate(self._latest_calls):
            if call.call_id == call_id if call_id and call.call_id else tool in (None, call.tool):
                del self._latest_calls[place]
                return self._answered(call)
        earlier = self._unanswered.get(call_id) if call_id else None
        return self._answered(earlier[-1]) if earlier else None

    def _answered(self, call: Step) -> Step:
        if call.call_id:
            waiting = self._unanswered[call.call_id]
            if len(waiting) == 1:
                del self._unanswered[call.call_id]
            else:
                del waiting[next(i for i in reversed(range(len(waiting))) if waiting[i] is call)]
        return call

    def _add(self, speaker: Speaker, kind: Kind, text: str) -> Step:
        step = Step(
            step=self._first_step + len(self.steps),
            turn=self._turn,
            message_index=self._message_index,
            speaker=speaker,
            kind=kind,
            text=text,
            time=self._time,
            record_id=self._record_id,
        )
        self.steps.append(step)
        return step
