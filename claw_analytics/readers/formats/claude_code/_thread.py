"""One conversation of a Claude Code session: the main one, or a subagent's."""

import re
from collections import Counter
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import Kind, Speaker
from claw_taxonomy._guard_words import without_reasons

_SHORTEST_UNIQUE_ID = 16  # some proxies number their replies and calls from 1 in every session
_HOST_TEXT = re.compile(
    r"\s*(?:<(?:task-notification|command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)"
    r"|user-prompt-submit-hook|teammate-message)\b|\[Request interrupted by user|Stop hook feedback:)"
)
_REMINDERS = re.compile(r"(?s)(?:\s*<(system-reminder|ide_opened_file|ide_selection)>.*?</\1>)++")
_REFUSAL = re.compile(
    r"(?:<tool_use_error>|Error: )?(?:The user doesn't want to|Permission (?:to use|for this) .{0,300}denied"
    r"|Claude requested permissions|This command requires approval|(?:Hook )?PreToolUse:\S+ (?:hook error|denied))"
)
_REASON_FOR_REFUSAL = re.compile(r"(?:the user said|following reason for the rejection):\s*")
_SAVED_ELSEWHERE = ("<persisted-output>", "[Old tool result content cleared]")
# The other attachments list tools and modes, which support no claim.
_EVIDENCE_ATTACHMENTS = (
    *("file", "directory", "edited_text_file", "selected_lines_in_ide", "nested_memory", "relevant_memories"),
    *("mcp_resource", "plan_file_reference", "invoked_skills", "diagnostics", "task_status", "date_change"),
    *("hook_success", "hook_additional_context", "hook_blocking_error"),
)
_STANDING_ATTACHMENTS = ("instructions", "environment", "date", "session_context")  # CLAUDE.md and the like


class Reply:
    """A model's reply, which is written one block a line."""

    def __init__(self, first: dict[str, Any]) -> None:
        self.first = first
        self.blocks: dict[str, Any] = {}  # by their text, since a block may be written twice
        self.usage: dict[str, float] = {}
        self.followers: list[dict[str, Any]] = []  # what was written between and after its lines

    def continues_in(self, record: dict[str, Any]) -> bool:
        reply_id, next_id = (as_name(_message(each).get("id")) for each in (self.first, record))
        requests = {as_name(each.get("requestId")) for each in (self.first, record)} - {None}
        return reply_id is not None and reply_id == next_id and len(requests) <= 1

    def add(self, record: dict[str, Any]) -> None:
        message = _message(record)
        self.blocks.update((as_text(block), block) for block in _blocks(message.get("content")))
        for name, amount in {**as_dict(message.get("usage")), "cost": record.get("costUSD")}.items():
            if type(amount) in (int, float):
                self.usage[name] = max(self.usage.get(name, 0), amount)


class Thread:
    def __init__(self, session_id: str, agent_id: str | None) -> None:
        self.session_id, self.agent_id = session_id, agent_id
        self.transcript = Transcript()
        self.models: Counter[str] = Counter()
        self.agents_started: set[str] = set()
        self.reply: Reply | None = None  # not yet steps, since more of it may come
        self._messages = 0

    def add(self, record: dict[str, Any]) -> None:
        if record.get("type") != "assistant":
            if self.reply and not _is_prompt(record):
                self.reply.followers.append(record)
            else:
                self.flush()
                self._add_input(record)
        elif _message(record).get("model") != "<synthetic>" and record.get("isApiErrorMessage") is not True:
            if not (self.reply and self.reply.continues_in(record)):
                self.flush()
            self.reply = self.reply or Reply(record)
            self.reply.add(record)

    def flush(self) -> None:
        reply, self.reply = self.reply, None
        if reply is None:
            return
        self._begin(reply.first, _message(reply.first).get("id"))
        add_message(self.transcript, {"role": "assistant", "content": list(reply.blocks.values())})
        self.transcript.count(reply.usage)
        if model := as_name(_message(reply.first).get("model")):
            self.models[model] += 1
        for record in reply.followers:
            self._add_input(record)

    def _begin(self, record: dict[str, Any], provider_id: Any = None) -> None:
        # A fork may give the records new uuids, but it keeps the provider's ids and the times.
        lasting = provider_id if len(as_name(provider_id) or "") >= _SHORTEST_UNIQUE_ID else None
        name = as_name(lasting, as_dict(record.get("forkedFrom")).get("messageUuid"), record.get("uuid"))
        time = as_time(record.get("timestamp"))
        self.transcript.begin_message(self._messages, time, name and f"{name}@{time.timestamp() if time else ''}")
        self._messages += 1

    def _add_input(self, record: dict[str, Any]) -> None:
        attachment = as_dict(record.get("attachment"))
        if record.get("type") == "user":
            self._add_user_record(record)
        elif attachment.get("type") == "queued_command":
            self._begin(record)
            typed = attachment.get("commandMode") in (None, "prompt") and _is_typed(attachment)
            self._add_prose(_blocks(attachment.get("prompt")), typed=typed)
        elif attachment.get("type") in _EVIDENCE_ATTACHMENTS:
            self._begin(record)
            is_media = as_dict(attachment.get("content")).get("type") in ("image", "pdf")
            shown = as_text(attachment.get("filename")) if is_media else _attached(attachment)
            self.transcript.say(Speaker.RUNTIME, shown, incomplete=is_media)
        elif attachment.get("type") in _STANDING_ATTACHMENTS and attachment.get("context") != {}:
            self._begin(record)
            self.transcript.say(Speaker.SYSTEM, as_text(attachment))
        elif record.get("subtype") == "local_command":
            self._begin(record)
            self.transcript.say(Speaker.RUNTIME, as_text(record.get("content")))

    def _add_user_record(self, record: dict[str, Any]) -> None:
        blocks = _blocks(_message(record).get("content"))
        results = list(filter(_is_result, blocks))
        self._begin(record, results[0].get("tool_use_id") if results else None)
        if record.get("isCompactSummary") is True:
            self.transcript.say(Speaker.RUNTIME, flatten(blocks)[0], kind=Kind.SUMMARY)
            return
        for result in results:
            self._add_result(result, as_dict(record.get("toolUseResult")) if len(results) == 1 else {})
        self._add_prose([block for block in blocks if not _is_result(block)], typed=_is_typed(record))

    def _add_prose(self, blocks: list[dict[str, Any]], *, typed: bool) -> None:
        hosts, persons = [], []
        for block in blocks:
            text = as_text(block.get("text"))
            end = reminders.end() if (reminders := _REMINDERS.match(text)) else 0
            if not typed or self.agent_id or _HOST_TEXT.match(text, end) or (end and not text[end:].strip()):
                hosts.append(block)
            elif end:
                hosts.append({"text": text[:end]})
                persons.append({"text": text[end:].lstrip()})
            else:
                persons.append(block)
        add_message(self.transcript, {"role": "user", "content": hosts}, speaker=Speaker.RUNTIME)
        add_message(self.transcript, {"role": "user", "content": persons})

    def _add_result(self, block: dict[str, Any], outcome: dict[str, Any]) -> None:
        text, flagged = flatten(block.get("content"))[0], block.get("is_error") is True
        details = _failure_details(text) if flagged else _success_details(outcome)
        if outcome.get("interrupted") is True:
            details = {"status": "cancelled"}
        add_message(self.transcript, {**block, "role": "tool", "details": details})
        self.transcript.steps[-1].incomplete |= text.startswith(_SAVED_ELSEWHERE)
        if agent_id := as_name(outcome.get("agentId")):
            self.agents_started.add(agent_id)
        # The guard's reasons quote the agent, which must not be able to speak for the user through them.
        if details.get("status") == "denied" and (reason := _REASON_FOR_REFUSAL.search(without_reasons(text), 0, 500)):
            self.transcript.say(Speaker.USER, reason.string[reason.end() :])


def _attached(attachment: dict[str, Any]) -> str:
    """A guard's reason runs to the end of its line, so what other hooks said needs lines of its own."""
    if attachment.get("type") == "hook_additional_context" and (said := as_list(attachment.get("content"))):
        return "\n".join(map(as_text, said))
    return as_text(attachment)


def _failure_details(text: str) -> dict[str, Any]:
    if _REFUSAL.match(text):
        return {"status": "denied"}
    return {"status": "cancelled"} if "\n[Request interrupted by user" in text[:100] else {}


def _success_details(outcome: dict[str, Any]) -> dict[str, Any]:
    if outcome.get("backgroundTaskId") or outcome.get("status") == "async_launched":
        return {"status": "running"}
    # Bash flags every other exit status, unless it explains one as harmless.
    return {"exitCode": 0} if "stdout" in outcome and not outcome.get("returnCodeInterpretation") else {}


def _message(record: dict[str, Any]) -> dict[str, Any]:
    return as_dict(record.get("message"))


def _blocks(content: Any) -> list[dict[str, Any]]:
    parts = as_list(content) or ([content] if content else [])
    return [part if isinstance(part, dict) else {"type": "text", "text": as_text(part)} for part in parts]


def _is_result(block: dict[str, Any]) -> bool:
    return block.get("type") == "tool_result"


def _is_typed(record: dict[str, Any]) -> bool:
    return record.get("isMeta") is not True and as_dict(record.get("origin")).get("kind") in (None, "human")


def _is_prompt(record: dict[str, Any]) -> bool:
    blocks = _blocks(_message(record).get("content"))
    return record.get("type") == "user" and _is_typed(record) and not any(map(_is_result, blocks))
