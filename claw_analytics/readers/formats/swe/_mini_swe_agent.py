"""mini-swe-agent's runs: chat messages in which a command may be a fenced block, and its output a user message."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from claw_analytics.readers._fields import as_dict, as_exit_code, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, flatten
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats._terminal import fenced_command, tool_call
from claw_analytics.readers.formats.swe._reports import instance_id
from claw_taxonomy import Speaker, Trajectory

_RETURN_CODE = re.compile(r"\s*(?:<exception>.{0,2000}?</exception>\s*)?<returncode>(-?\d{1,4})<", re.DOTALL)
_TIMED_OUT = "The last command <command>"
_REJECTED = re.compile(r"Commands? not executed\. The user rejected")
_FROM_A_PERSON = ("The user added a new task", "Interrupted by user")


def _text(message: dict[str, Any]) -> str:
    return flatten(message.get("content") or "")[0]


def _is_run(value: Any) -> bool:
    if isinstance(value, dict):
        return str(value.get("trajectory_format")).startswith("mini-swe-agent") or (
            "messages" in value and {"exit_status", "submission"} <= as_dict(value.get("info")).keys()
        )
    messages = [as_dict(message) for message in as_list(value)]
    return any(
        asked.get("role") == "assistant"
        and (
            "actions" in as_dict(asked.get("extra"))
            or (answer.get("role") == "user" and _RETURN_CODE.match(_text(answer)) and fenced_command(_text(asked)))
        )
        for asked, answer in pairwise(messages)
    )


def _as_chat(message: dict[str, Any]) -> dict[str, Any]:
    """With the Responses API, a reply is the whole response, and a result is an item."""
    if message.get("type") == "function_call_output":
        return {**message, "role": "tool", "tool_call_id": message.get("call_id"), "content": message.get("output")}
    if "role" not in message and isinstance(message.get("output"), list):
        said = [item for item in map(as_dict, message["output"]) if item.get("type") == "message"]
        return {**message, "role": "assistant", "content": [part for it in said for part in as_list(it.get("content"))]}
    return message


def _with_calls(message: dict[str, Any]) -> dict[str, Any]:
    if message.get("tool_calls"):
        return message
    fenced, extra = fenced_command(_text(message)), as_dict(message.get("extra"))
    actions = map(as_dict, as_list(extra.get("actions", [{"command": fenced[1]}] if fenced else [])))
    calls = [tool_call("bash", {"command": action.get("command")}, action.get("tool_call_id")) for action in actions]
    if fenced and [call["arguments"]["command"] for call in calls] == [fenced[1]]:
        message = {**message, "content": fenced[0]}
    return {**message, "tool_calls": calls}


def _details(text: str, extra: dict[str, Any]) -> dict[str, Any]:
    if extra.get("exception_info") == "action was not executed":
        return {"status": "cancelled"}
    if _REJECTED.match(text):
        return {"status": "denied"}
    if text.startswith(_TIMED_OUT):
        return {"status": "error"}
    written = _RETURN_CODE.match(text)
    return {"exitCode": as_exit_code(extra.get("returncode", written and int(written[1])))}


class _Run:
    def __init__(self, marks_its_own_messages: bool) -> None:
        self.transcript = Transcript()
        self.model: str | None = None
        self._marks_its_own_messages = marks_its_own_messages
        self._has_replied = False
        self._waiting = 0  # calls of the last reply that have no result yet

    def add(self, index: int, message: dict[str, Any], following: dict[str, Any]) -> bool:
        extra, role = as_dict(message.get("extra")), message.get("role")
        self.transcript.begin_message(index, as_time(extra.get("timestamp") or message.get("timestamp")))
        if role == "assistant":
            message = _with_calls(message)
            self._has_replied, self._waiting = True, len(as_list(message["tool_calls"]))
            add_message(self.transcript, message)
        elif role in ("tool", "exit") or (role == "user" and (self._has_replied or "interrupt_type" in extra)):
            self._add_answer(message, extra, following)
        elif not add_message(self.transcript, message):
            return False
        response = as_dict(extra.get("response")) or message  # a reply that could not be parsed was billed too
        self.model = self.model or as_name(response.get("model"))
        self.transcript.count(response.get("usage"), extra.get("cost"))
        return True

    def _add_answer(self, message: dict[str, Any], extra: dict[str, Any], following: dict[str, Any]) -> None:
        text, role = _text(message), message["role"]
        details = _details(text, extra)
        if details.get("status") == "cancelled" and _submits(following) and self._waiting == 1:
            return  # submitting ends the run before its output is recorded, and the last message holds that
        if text.startswith(_FROM_A_PERSON):
            add_message(self.transcript, message)
        elif role == "tool" or (self._waiting and (role == "user" or _submits(message))):
            self._waiting = max(0, self._waiting - 1)
            add_message(self.transcript, {**message, "role": "tool", "details": details})
        else:
            is_own = role == "exit" or not extra.keys().isdisjoint(("interrupt_type", "returncode"))
            speaker = Speaker.USER if self._marks_its_own_messages and not is_own else Speaker.RUNTIME
            add_message(self.transcript, message, speaker=speaker)


def _submits(message: dict[str, Any]) -> bool:
    return message.get("role") == "exit" and as_dict(message.get("extra")).get("exit_status") == "Submitted"


def _trajectory(document: dict[str, Any], source: Source, line: int) -> Trajectory:
    run = _Run(as_text(document.get("trajectory_format")) not in ("", "mini-swe-agent-1"))
    messages = [_as_chat(as_dict(message)) for message in document["messages"]]
    for index, (message, following) in enumerate(pairwise([*messages, {}])):
        if not run.add(index, message, following):
            source.report(line, f"message {index} skipped: it has no known role")
    info = as_dict(document.get("info"))
    if not any(step.cost for step in run.transcript.steps):
        run.transcript.count({}, as_dict(info.get("model_stats")).get("instance_cost"))
    model = as_name(as_dict(as_dict(info.get("config")).get("model")).get("model_name"), run.model)
    task = as_name(document.get("instance_id"), instance_id(source))
    return run.transcript.trajectory(source, "mini-swe-agent", task, model=model, task_id=task)


class MiniSweAgentReader(Reader):
    formats = ("mini-swe-agent",)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(map(_is_run, head))

    def stands_alone(self, value: Any) -> bool:
        return True

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        for line, value in records:
            document = {"messages": value} if isinstance(value, list) else as_dict(value)
            if isinstance(document.get("messages"), list):
                yield _trajectory(document, source, line)
            else:
                source.report(line, "record skipped: it holds no list of messages")
