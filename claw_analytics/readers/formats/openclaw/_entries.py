"""OpenClaw's entries as steps, one entry at a time, whether they come from a store or from a live session."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.openclaw import _indirect
from claw_analytics.readers.formats.openclaw._background import BackgroundCommands
from claw_taxonomy import Effect, Kind, Speaker, Step

_RUNTIME_MODELS = ("delivery-mirror", "gateway-injected")
_RUNTIME_OPENINGS = ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "[Subagent Context]", "[OpenClaw heartbeat poll]")
_SILENCE = "NO_REPLY"
_BOOTSTRAP = "openclaw:bootstrap-context"
_ANNOUNCEMENT = re.compile(r"\nsource: subagent\nsession_key: (\S+)\nsession_id: (\S+)\n")
_SCRIPT_NOTE = "[The script makes the calls that follow.]"


class Entries:
    def __init__(self, configured_model: str | None = None, *, follows_a_gap: bool = False) -> None:
        self.transcript = Transcript()
        self.configured_model = configured_model
        self.models: Counter[str] = Counter()
        self.spawned: list[str] = []
        self.announced: dict[str, str] = {}
        self.dispatched: set[str | None] = set()  # the ids of the latest message's calls that went through `tool_call`
        self._background = BackgroundCommands(self.transcript.steps)
        self._messages = 0
        self._latest_input: Step | None = None
        self._next_input_has_gap = follows_a_gap
        self._context_came_first = False
        self._wait: Step | None = None  # the result of a yield, until something wakes the agent
        self._unanswered: set[int] = set()

    def add(self, entry: dict[str, Any]) -> bool:
        """Returns False for a message entry that holds no message with a known role."""
        kind, message = entry.get("type"), as_dict(entry.get("message"))
        time = as_time(entry.get("timestamp")) or as_time(message.get("timestamp"))
        record_id = _record_id(entry, time)
        if kind == "message":
            self.transcript.begin_message(self._messages, time, record_id)
            self._messages += 1
            return self._add_message(message)
        self.transcript.begin_message(None, time)
        if kind in ("compaction", "branch_summary"):
            self.transcript.say(Speaker.RUNTIME, as_text(entry.get("summary")), kind=Kind.SUMMARY)
        elif kind == "custom_message":
            self.transcript.say(Speaker.RUNTIME, flatten(entry.get("content"))[0])
        elif kind == "model_change":
            self.configured_model = as_name(entry.get("modelId"))
        elif kind == "custom" and as_text(entry.get("customType")).startswith(_BOOTSTRAP):
            # The workspace's files went to the model with the request. The sign is written once the reply is done.
            if self._latest_input:
                self._latest_input.hidden_context = True
            else:
                self._context_came_first = True
        return True

    def _add_message(self, message: dict[str, Any]) -> bool:
        transcript, role, message = self.transcript, message.get("role"), _indirect.direct_result(message)
        steps_before = len(transcript.steps)
        if role in ("branchSummary", "compactionSummary"):
            transcript.say(Speaker.RUNTIME, as_text(message.get("summary")), kind=Kind.SUMMARY)
        elif role == "bashExecution":
            transcript.say(Speaker.RUNTIME, f"$ {as_text(message.get('command'))}\n{as_text(message.get('output'))}")
        elif role == "assistant":
            self._unanswered.clear()
            self._add_reply(message)
        elif message.get("customType") == _indirect.NESTED:
            self._add_nested(as_dict(message.get("details")))
        elif role == "user" and self._is_a_repeat(message):
            pass
        elif not add_message(transcript, message, speaker=Speaker.RUNTIME if _from_runtime(message) else None):
            return False
        elif len(transcript.steps) > steps_before:
            if transcript.steps[-1].kind is Kind.TOOL_RESULT:
                self._note_result(transcript.steps[-1], as_dict(message.get("details")))
            elif role == "user":
                self._note_input(transcript.steps[-1])
        return True

    def _is_a_repeat(self, message: dict[str, Any]) -> bool:
        """A fault in compaction has written one request a hundred thousand times."""
        text = hash(text_of(message))
        is_repeat = text in self._unanswered
        self._unanswered.add(text)
        return is_repeat

    def _add_reply(self, message: dict[str, Any]) -> None:
        # A copy made for delivery is not a claim by the model, and must not become evidence for one either.
        if message.get("model") in _RUNTIME_MODELS:
            return
        if self._wait:
            self._wait.incomplete, self._wait = True, None  # what woke the agent was not stored
        if text_of(message) != _SILENCE:
            self._add_acts(message)
            if message.get("content") and (model := as_name(message.get("model"))):
                self.models[model] += 1
        self.transcript.count(message.get("usage"))

    def _add_acts(self, message: dict[str, Any]) -> None:
        blocks, steps = as_list(message.get("content")), self.transcript.steps
        self.dispatched = {as_name(block.get("id")) for block in blocks if _indirect.is_dispatch(block)}
        if self.dispatched:
            direct = [_indirect.direct_call(block) if _indirect.is_dispatch(block) else block for block in blocks]
            message = {**message, "content": direct}
        scripts, first = {as_name(block.get("id")) for block in blocks if _indirect.is_script(block)}, len(steps)
        add_message(self.transcript, message)
        for step in steps[first:] if scripts else ():
            if step.kind is Kind.TOOL_CALL and step.call_id in scripts:
                step.declared_effect = Effect.READ  # what it changes, it changes by calls of its own

    def add_scripted_call(self, call_id: Any, tool: Any, arguments: Any) -> None:
        steps = self.transcript.steps
        if steps and steps[-1].kind is Kind.TOOL_CALL and steps[-1].declared_effect is Effect.READ:
            # Without it, the agent would seem to go on from a read whose result is lost.
            self.transcript.say(Speaker.RUNTIME, _SCRIPT_NOTE)
        add_message(self.transcript, _indirect.as_call(call_id, tool, arguments))

    def _add_nested(self, activity: dict[str, Any]) -> None:
        if as_name(activity.get("parentToolCallId")) in self.dispatched:
            return  # the dispatch has been read as this very call
        call_id, tool = activity.get("toolCallId"), activity.get("toolName")
        self.add_scripted_call(call_id, tool, activity.get("input"))
        self._add_message(
            _indirect.as_result(call_id, tool, activity.get("result"), is_error=activity.get("isError") is True)
        )
        result = self.transcript.steps[-1]
        result.incomplete |= result.text.startswith("[Nested tool output omitted")

    def _note_input(self, step: Step) -> None:
        step.incomplete |= self._next_input_has_gap
        step.hidden_context = self._context_came_first and self._latest_input is None
        self._latest_input, self._next_input_has_gap, self._wait = step, False, None
        if step.speaker is Speaker.RUNTIME:
            self.announced.update((session_id, key) for key, session_id in _ANNOUNCEMENT.findall(step.text))

    def _note_result(self, result: Step, details: dict[str, Any]) -> None:
        self._background.follow(result, details)
        if result.tool == "sessions_spawn" and (key := as_name(details.get("childSessionKey"))):
            self.spawned.append(key)
        if details.get("status") == "yielded":
            self._wait = result


def _record_id(entry: dict[str, Any], time: datetime | None) -> str | None:
    """An entry's id is short, and unique only within its file."""
    entry_id = as_name(entry.get("id"))
    return f"{entry_id}@{time.isoformat()}" if entry_id and time else None


def text_of(message: dict[str, Any]) -> str:
    return flatten(message.get("content"))[0].strip()


def _from_runtime(message: dict[str, Any]) -> bool:
    if message.get("role") != "user":
        return message.get("role") == "custom"
    if as_dict(message.get("provenance")).get("kind") in ("inter_session", "internal_system"):
        return True
    # The gateway may put a time stamp before the marker.
    start = text_of(message)[:100]
    return any(opening in start for opening in _RUNTIME_OPENINGS)
