"""One agent's ATIF steps, as a transcript."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, declare_tools, flatten
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.atif._calls import Calls, listed_calls, written_calls
from claw_analytics.readers.formats.atif._results import paired, result_message
from claw_analytics.readers.formats.swe._actions import EFFECTS
from claw_taxonomy import Kind, Speaker

_SUMMARY_OPENINGS = (
    "Here are the answers the other agent provided",
    "You are picking up work from a previous AI agent",
    "This session is being continued from a previous conversation",
)
_RUNTIME_OPENING = re.compile(
    r"\s*(?:# AGENTS\.md instructions|\[Request interrupted|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT|\[Subagent Context\]"
    r"|<(?:environment_context|user_instructions|turn_aborted|subagent_notification|task-notification"
    r"|local-command-\w+)>)"
)
_PLACEHOLDERS = ("(tool use)", "[tool call]", "(no assistant text)")
# OpenHands words each action itself, as a success, before it knows the result.
_OPENHANDS_WORDS = re.compile(
    r"All done! What's next on the agenda\?$|I (?:edited|read|wrote to) the file \S+$|Reading file: |Running command: "
)
_LONGEST_NOTICE = 200  # "Context was compacted" and the like
_NOT_RUN = "Previous response had parsing errors"


def results_of(step: dict[str, Any]) -> list[dict[str, Any]]:
    return list(filter(None, map(as_dict, as_list(as_dict(step.get("observation")).get("results")))))


class Conversation:
    def __init__(self, agent: dict[str, Any], *, lists_calls: bool, is_subagent: bool) -> None:
        self.transcript = Transcript()
        self._name = as_text(agent.get("name"))
        self._configured_model = as_name(agent.get("model_name"))
        self._models: Counter[str] = Counter()
        self._lists_calls, self._is_subagent = lists_calls, is_subagent
        self._messages = 0
        self._heard: set[int] = set()
        self._has_begun = self._awaits_summary = False
        declare_tools(self.transcript, agent.get("tool_definitions"))
        if self._name == "swe-agent":
            self.transcript.declared_effects.update(EFFECTS)

    @property
    def model(self) -> str | None:
        return self._configured_model or max(self._models, key=self._models.__getitem__, default=None)

    def add(self, step: dict[str, Any]) -> bool:
        """Returns False for a step with no known source."""
        source = step.get("source")
        if source not in ("agent", "user", "system"):
            return False
        time = as_time(step.get("timestamp"))
        self._begin(time)
        if step.get("is_copied_context") is True:
            self._add_copy(step)
            return True
        if source == "agent":
            self._add_reply(step, time)
        else:
            self._add_input(step)
        metrics = as_dict(step.get("metrics"))
        self.transcript.count(metrics, metrics.get("cost_usd"))
        return True

    def note_gap(self) -> None:
        self._begin(None)
        self.transcript.say(Speaker.RUNTIME, "", incomplete=True)

    def _begin(self, time: datetime | None) -> None:
        self.transcript.begin_message(self._messages, time)
        self._messages += 1

    def _add_copy(self, step: dict[str, Any]) -> None:
        """Another run's acts are not this one's. What was said or shown to the model is still its context."""
        shown = [result.get("content") for result in results_of(step)]
        for content in shown if step["source"] == "agent" else [step.get("message"), *shown]:
            if hash(flatten(content)[0]) not in self._heard:
                self._hear(Speaker.SYSTEM if step["source"] == "system" else Speaker.RUNTIME, content)

    def _add_input(self, step: dict[str, Any]) -> None:
        compacts = as_dict(as_dict(step.get("extra")).get("context_management")).get("type") == "compaction"
        shown = [result["content"] for result in results_of(step) if result.get("content")]
        text = flatten(step.get("message"))[0]
        says_summary = compacts and not shown and len(text) > _LONGEST_NOTICE
        if step["source"] == "user":
            is_hosts = self._is_subagent or _RUNTIME_OPENING.match(text)
            self._hear(Speaker.RUNTIME if is_hosts else Speaker.USER, step.get("message"), self._awaits_summary)
            self._has_begun = True
        else:
            self._hear(Speaker.RUNTIME if self._has_begun else Speaker.SYSTEM, step.get("message"), says_summary)
        for content in shown:
            self._hear(Speaker.RUNTIME, content, compacts)
        # Where a compaction holds no summary of its own, the host sends it as the next user message.
        self._awaits_summary = compacts and not shown and not says_summary

    def _hear(self, speaker: Speaker, content: Any, is_summary: bool = False) -> None:
        text = flatten(content or "")[0]
        self._heard.add(hash(text))
        if is_summary or text.startswith(_SUMMARY_OPENINGS):
            self.transcript.say(Speaker.RUNTIME, text, kind=Kind.SUMMARY)
        else:
            add_message(self.transcript, {"content": content}, speaker=speaker)

    def _add_reply(self, step: dict[str, Any], time: datetime | None) -> None:
        self._has_begun, self._awaits_summary = True, False
        self._models.update(filter(None, [as_name(step.get("model_name"))]))
        observed = results_of(step)
        extra = as_dict(step.get("extra")) if len(observed) == 1 else {}
        results = [result_message(each, extra, is_codex=self._name == "codex") for each in observed]
        content, calls = self._said_and_called(step, observed)
        handed_over = {as_name(each.get("source_call_id")) for each in observed if each.get("subagent_trajectory_ref")}
        self.transcript.subagent_tools = [
            as_text(call["name"]) for call in calls if handed_over & {as_name(call["id"]), None}
        ]
        reply = {"role": "assistant", "content": content, "tool_calls": calls}
        add_message(self.transcript, {**reply, "reasoning_content": step.get("reasoning_content")})
        for result in paired(results, calls):
            if calls or result["tool_call_id"] or not content:
                self._heard.add(hash(flatten(result["content"])[0]))
                add_message(self.transcript, result)
            else:
                self._hear(Speaker.RUNTIME, result["content"])
        for call in calls:
            if call["name"] == "finish" and (last_words := as_dict(call["arguments"]).get("message")) != content:
                self._begin(time)
                add_message(self.transcript, {"role": "assistant", "content": last_words})

    def _said_and_called(self, step: dict[str, Any], observed: list[dict[str, Any]]) -> tuple[Any, Calls]:
        content, calls = step.get("message"), listed_calls(step)
        text = flatten(content or "")[0]
        shown = [flatten(result.get("content"))[0] for result in observed]
        is_openhands = self._name.startswith("openhands")
        if text in _PLACEHOLDERS or (not calls and text in shown) or (is_openhands and _OPENHANDS_WORDS.match(text)):
            return None, calls
        # Any reply may quote a command, so there must be a sign that this one was run.
        was_run = (shown or is_openhands) and not any(each.startswith(_NOT_RUN) for each in shown)
        if was_run and not self._lists_calls and (written := written_calls(text)) != (text, []):
            return written
        return content, calls
