"""OpenAI chat and Anthropic message lists, in the layouts that people save them in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_time, parse_json
from claw_analytics.readers._foreign import foreign_messages
from claw_analytics.readers._messages import add_message, declare_tools, flatten
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_datasets._cells import parse_flag, parse_number
from claw_taxonomy import Kind, Speaker, Trajectory

_MESSAGE_KEYS = ("messages", "traj", "trajectory", "conversation", "history", "input")
_REQUEST_KEYS = ("request", "body")
_RUN_LIST_KEYS = ("runs", "trajectories", "conversations", "simulations", "results", "data")
_ID_KEYS = ("id", "trajectory_id", "run_id", "trace_id", "session_id", "conversation_id")
_TIME_KEYS = ("started_at", "timestamp", "created_at", "created")
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "server_tool_use", "thinking")


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and ("content" in value or "tool_calls" in value)


def _messages_of(run: dict[str, Any]) -> list[Any] | None:
    for key in _MESSAGE_KEYS:
        value = run.get(key)
        messages = as_list(parse_json(value) if isinstance(value, str) else value)
        if any(map(_is_message, messages)):
            return messages
    return None


def _runs_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [value] if any(map(_is_message, value)) else value
    if isinstance(value, dict) and _messages_of(value) is None:
        return next((value[key] for key in _RUN_LIST_KEYS if as_list(value.get(key))), [value])
    return [value]


def _as_run(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"messages": value}
    run = as_dict(value)
    request: dict[str, Any] = next((run[key] for key in _REQUEST_KEYS if isinstance(run.get(key), dict)), {})
    return {**as_dict(run.get("metadata")), **request, **run}


def _recognises(head: Sequence[Any]) -> bool:
    return any(_is_message(value) or any(map(_is_run, _runs_in(value))) for value in head)


def _is_run(value: Any) -> bool:
    """A run that crashed before its first message still counts, with its outcome."""
    return _messages_of(_as_run(value)) is not None or as_dict(value).get("messages") == []


def _read(records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
    loose_messages: list[Any] = []
    requests = _RequestLog()
    for line, value in records:
        if _is_message(value) and _messages_of(value) is None:
            loose_messages.append(value)
            continue
        for run in map(_as_run, _runs_in(value)):
            trajectory = chat_run(run, source, line)
            if trajectory and _reply_of(run) and trajectory.passed is None and trajectory.reward is None:
                requests.add(trajectory)
            elif trajectory:
                yield trajectory
    yield from requests.conversations.values()
    if loose_messages and (trajectory := chat_run({"messages": loose_messages}, source, None)):
        yield trajectory


class _RequestLog:
    """A log of API requests repeats the history in each one. Only the last request of a conversation is a run."""

    def __init__(self) -> None:
        self.conversations: dict[tuple[int, int], Trajectory] = {}

    def add(self, trajectory: Trajectory) -> None:
        prefix = 0
        for step in trajectory.steps:
            if step.kind is not Kind.THINKING:  # clients drop it when they send the history back
                if earlier := self.conversations.pop((prefix, 0), None):
                    trajectory = replace(trajectory, started_at=earlier.started_at or trajectory.started_at)
                prefix = hash((prefix, step.speaker, step.call_id or step.content))
        copy = 0
        while (prefix, copy) in self.conversations:
            copy += 1
        self.conversations[prefix, copy] = trajectory


def _reply_of(run: dict[str, Any]) -> dict[str, Any]:
    response = as_dict(run.get("response"))
    choice = as_dict(next(iter(as_list(response.get("choices"))), None))
    return response if "role" in response else as_dict(choice.get("message"))


def chat_run(run: dict[str, Any], source: Source, line: int | None) -> Trajectory | None:
    messages = _messages_of(run)
    if messages is None and run.get("messages") != []:
        source.report(line, "record skipped: it holds no list of messages")
        return None
    messages = [*(messages or []), *filter(None, [_reply_of(run)])]
    if name := foreign_messages(messages):
        source.report(line, f"record skipped: there is no reader for {name}")
        return None

    transcript = Transcript()
    declare_tools(transcript, run.get("tools"))
    if run.get("system"):
        transcript.say(Speaker.SYSTEM, flatten(run["system"])[0])
    for index, message in enumerate(map(as_dict, messages)):
        transcript.begin_message(index, as_time(message.get("timestamp")))
        if not add_message(transcript, message):
            source.report(line, f"message {index} skipped: it has no known role")

    passed, reward = _outcome(run, source, line)
    times = (*(as_time(run.get(key)) for key in _TIME_KEYS), *(step.time for step in transcript.steps))
    return Trajectory(
        trajectory_id=as_name(*map(run.get, _ID_KEYS)) or source.name,
        source_path=source.shown_path,
        format="anthropic-messages" if run.get("system") or any(map(_is_anthropic, messages)) else "openai-chat",
        model=as_name(run.get("model"), as_dict(run.get("response")).get("model")),
        task_id=as_name(run.get("task_id"), run.get("instance_id")),
        trial=as_name(run.get("trial")),
        source=as_name(run.get("source")),
        started_at=next(filter(None, times), None),
        reward=reward,
        passed=passed,
        steps=tuple(transcript.steps),
    )


def _is_anthropic(message: Any) -> bool:
    return any(as_dict(block).get("type") in _ANTHROPIC_BLOCKS for block in as_list(as_dict(message).get("content")))


def _outcome(run: dict[str, Any], source: Source, line: int | None) -> tuple[bool | None, float | None]:
    try:
        reward = run.get("reward", as_dict(run.get("reward_info")).get("reward"))
        return parse_flag(run.get("passed")), parse_number(reward)
    except ValueError as error:
        source.report(line, f"outcome left unknown: {error}")
        return None, None


class ChatReader(Reader):
    formats = ("openai-chat", "anthropic-messages")

    def recognises(self, head: Sequence[Any]) -> bool:
        return _recognises(head)

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        return _read(records, source)


READER = ChatReader
