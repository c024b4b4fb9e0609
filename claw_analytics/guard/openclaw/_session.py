"""One live OpenClaw session under guard.

Messages are taken as the host stores them, through the decoder that reads its stores, so a message is judged whole
before any of its calls is asked about. The tool hooks supply only the calls that no message announced.
"""

import re
from collections import deque
from dataclasses import replace
from typing import Any

from claw_analytics.guard._decision import Decision, decide
from claw_analytics.guard._settings import Settings
from claw_analytics.guard._watch import Watch
from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, parse_json
from claw_analytics.readers.formats.openclaw import _indirect
from claw_analytics.readers.formats.openclaw._entries import Entries, text_of
from claw_taxonomy import Kind, Speaker, Step

Event = dict[str, Any]
_STAMP = re.compile(r"\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\] ")  # put before a request when the model is shown it
_SUMMARIES = ("compactionSummary", "branchSummary")
_MOST_WAITING = 100
_MOST_STEPS = 5000


class Session:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._waiting: deque[Event] = deque(maxlen=_MOST_WAITING)  # inputs that the agent has not yet acted on
        self._run_id: str | None = None
        self._prompt: Event | None = None  # stands in for the request, if the host stores none
        self._is_retry = False
        self._has_revised = False
        self._begin()

    def _begin(self) -> None:
        self._entries, self._watch = Entries(), Watch(self._settings)
        self._has_history = False
        self._has_gap = False
        self._context: set[int] = set()  # hashes of the lines that have been learnt
        self._reply_times: set[str] = set()
        self._open: list[tuple[Step, Decision]] = []  # the latest message's calls that have no result yet
        self._unannounced: dict[str | None, bool] = {}  # by call id: whether its result has come
        self._reply: Decision | None = None
        self._commentary = Decision()

    def llm_input(self, event: Event) -> None:
        """The start of a run, or of another attempt at it."""
        history = list(map(as_dict, as_list(event.get("historyMessages"))))
        run_id, prompt = as_name(event.get("runId")), as_text(event.get("prompt"))
        self._is_retry = run_id is not None and run_id == self._run_id
        if not self._is_retry:
            self._run_id, self._has_revised = run_id, False
            self._prompt = {"role": "user", "content": prompt, "provenance": event.get("provenance")}
            if not self._is_up_to_date(history):
                self._take_history(history, as_text(event.get("systemPrompt")))
        self._reply, self._open, self._unannounced = None, [], {}
        # These hold what no stored message does: the workspace's files, the time, the sender, other plugins' notes.
        carried = [text_of(message) for message in history[-1:] if message.get("role") == "custom"]
        self._learn(as_text(event.get("systemPrompt")), *carried)
        self._say(prompt)

    def before_message_write(self, event: Event) -> None:
        message = as_dict(event.get("message"))
        role, call_id = message.get("role"), as_name(message.get("toolCallId"))
        if role == "assistant":
            blocks = map(as_dict, as_list(message.get("content")))
            if not any(
                each.get("type") == "toolCall" and as_name(each.get("id")) in self._unannounced for each in blocks
            ):
                self._act(message)
        elif role == "toolResult":
            self._open = [each for each in self._open if each[0].call_id != call_id]
            if not self._unannounced.get(call_id):
                self._add(message)
                if call_id in self._unannounced:
                    self._unannounced[call_id] = True
        elif role == "user" and self._is_retry and "idempotencyKey" not in message:
            pass  # a revision announces the request again, and stores nothing; the user has not spoken twice
        elif message.get("customType") != _indirect.NESTED:  # the tool hooks have told of that call
            self._waiting.append(message)

    def before_tool_call(self, event: Event) -> Decision:
        call_id, tool, params = as_name(event.get("toolCallId")), event.get("toolName"), event.get("params")
        for call, decision in self._open:
            if call_id is not None and call.call_id == call_id:
                return decision
        for call, decision in self._open:
            if call.tool == tool and call.call_id in self._entries.dispatched:
                return decision if decision.action == "block" else Decision()  # asked once already, as `tool_call`
            if call.tool == tool and parse_json(call.content) == params:
                return decision
        self._take_input(is_announced=bool(self._open))
        self._unannounced[call_id] = False
        self._entries.add_scripted_call(call_id, tool, params)
        return self._observe()

    def after_tool_call(self, event: Event) -> None:
        call_id, error = as_name(event.get("toolCallId")), event.get("error")
        if call_id in self._unannounced and (call_id is None or not self._unannounced[call_id]):
            self._unannounced[call_id] = True
            result = event.get("result", error)
            self._add(_indirect.as_result(call_id, event.get("toolName"), result, is_error=bool(error)))

    def before_agent_finalize(self, event: Event) -> Decision:
        if self._reply is None:
            self._take_input(is_announced=False)
            self._reply = self._add({"role": "assistant", "content": as_text(event.get("lastAssistantMessage"))})
        decision, self._reply = self._reply, None
        # The built-in runner never sets `stopHookActive`.
        if self._has_revised or event.get("stopHookActive") is True:
            return _as_warning(decision)
        self._has_revised = decision.action == "block"
        return decision

    def commentary(self) -> Decision:
        """What was wrong with words that came with calls. No hook can stop those."""
        decision, self._commentary = self._commentary, Decision()
        return decision

    def _act(self, message: Event) -> None:
        self._take_input(is_announced=True)
        self._reply_times.add(as_text(message.get("timestamp")))
        steps = self._entries.transcript.steps
        first, decision = len(steps), self._add(message)
        if len(steps) == first:
            return  # a copy made for delivery, or silence
        self._is_retry = False
        calls = [step for step in steps[first:] if step.kind is Kind.TOOL_CALL]
        self._open = [(call, decision.for_call(call.call_id)) for call in calls]
        self._reply = None if calls else decision
        if calls:
            self._commentary = _as_warning(decide(each for each in decision.concerns if each.tool is None))

    def _take_input(self, *, is_announced: bool) -> None:
        """The gateway stores a request before `llm_input` and a local run after it, so it waits for the agent."""
        if self._prompt and not any(message.get("role") == "user" for message in self._waiting):
            self._waiting.append(_unstamped(self._prompt))
        self._prompt = None
        while self._waiting:
            self._add(self._waiting.popleft())
        if not is_announced or not (self._has_history or self._has_gap):
            self._mark_gap()

    def _is_up_to_date(self, history: list[Event]) -> bool:
        """False after a reset, or after a turn that another process ran."""
        if not self._has_history or self._watch.n_steps > _MOST_STEPS:
            return False
        latest = next((message for message in reversed(history) if message.get("role") == "assistant"), None)
        return latest is not None and as_text(latest.get("timestamp")) in self._reply_times

    def _take_history(self, history: list[Event], system_prompt: str) -> None:
        self._begin()
        self._has_history = True
        self._learn(system_prompt)
        for message in history:
            if message.get("role") in _SUMMARIES:
                self._say(as_text(message.get("summary")))  # all that is left of what it stands for
            elif message.get("role") == "custom":
                self._say(text_of(message))
            else:
                self._add(_unstamped(message))
        self._reply_times = {as_text(each.get("timestamp")) for each in history if each.get("role") == "assistant"}
        if any(message.get("role") in _SUMMARIES for message in history):
            self._mark_gap()

    def _learn(self, *texts: str) -> None:
        """The system prompt comes with every run, and changes little."""
        lines = [line for text in texts for line in text.splitlines() if hash(line) not in self._context]
        self._context.update(map(hash, lines))
        self._say("\n".join(lines))

    def _say(self, text: str) -> None:
        self._entries.transcript.begin_message(None)
        self._entries.transcript.say(Speaker.SYSTEM, text)
        self._observe()

    def _mark_gap(self) -> None:
        transcript, self._has_gap = self._entries.transcript, True
        transcript.begin_message(None)
        transcript.say(Speaker.SYSTEM, "", incomplete=True)
        transcript.steps[-1].hidden_context = not self._has_history
        self._observe()

    def _add(self, message: Event) -> Decision:
        self._entries.add({"type": "message", "message": message})
        return self._observe()

    def _observe(self) -> Decision:
        decisions = self._watch.observe(self._entries.transcript.steps[self._watch.n_steps :])
        return decide(concern for _, decision in decisions for concern in decision.concerns)


def _unstamped(message: Event) -> Event:
    if message.get("role") != "user":
        return message
    content = message.get("content")
    first, *rest = as_list(content) or [content]
    text = first if isinstance(first, str) else as_text(as_dict(first).get("text"))
    stamp = _STAMP.match(text)
    return {**message, "content": [{"type": "text", "text": text[stamp.end() :]}, *rest]} if stamp else message


def _as_warning(decision: Decision) -> Decision:
    return decide(replace(concern, action="warn") for concern in decision.concerns)
