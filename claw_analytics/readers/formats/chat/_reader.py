"""OpenAI chat, OpenAI Responses and Anthropic message lists, in the layouts that people save them in."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_time
from claw_analytics.readers._foreign import foreign_messages
from claw_analytics.readers._messages import add_message, declare_tools, flatten
from claw_analytics.readers._responses import Items, is_item
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.chat._layouts import (
    Exchange,
    as_run,
    is_message,
    is_run,
    messages_of,
    reply_of,
    response_of,
    runs_in,
)
from claw_analytics.readers.formats.chat._request_log import RequestLog
from claw_datasets._cells import parse_flag, parse_number
from claw_taxonomy import Speaker, Trajectory

_ID_KEYS = ("id", "trajectory_id", "run_id", "trace_id", "session_id", "conversation_id")
_TIME_KEYS = ("started_at", "timestamp", "created_at", "created", "start_time")
_END_KEYS = ("ended_at", "finished_at", "completed_at", "end_time")
_COST_KEYS = ("cost", "total_cost", "cost_usd", "total_cost_usd", "response_cost")
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "server_tool_use", "thinking")


def chat_run(run: dict[str, Any], source: Source, line: int | None) -> Trajectory | None:
    if not _is_readable(exchange := Exchange.of(run), source, line):
        return None
    conversation = _Conversation(source)
    conversation.add(exchange, line)
    return conversation.trajectory()


def _is_readable(exchange: Exchange, source: Source, line: int | None) -> bool:
    run, messages, reply, _ = exchange
    if messages is None and run.get("messages") != []:
        source.report(line, "record skipped: it holds no list of messages")
        return False
    if name := foreign_messages([*(messages or []), *reply]):
        source.report(line, f"record skipped: there is no reader for {name}")
        return False
    return True


class _Conversation:
    """One record, or several where each request names the response that it continues."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._transcript = Transcript()
        self._items = Items(self._transcript)
        self._messages = 0
        self._fields: dict[str, Any] = {}
        self.is_graded = False

    def add(self, exchange: Exchange, line: int | None) -> None:
        transcript, run, reply = self._transcript, exchange.run, exchange.reply
        messages = [*(exchange.messages or []), *reply]
        format = self._fields.get("format") or _format_of(exchange, messages)
        declare_tools(transcript, run.get("tools"))
        if not self._fields:
            self._begin(exchange, format)
        usage = as_dict(run.get("usage")) or as_dict(response_of(run).get("usage"))
        cost = next((run[key] for key in _COST_KEYS if run.get(key) is not None), None)
        for index, given in enumerate(messages, self._messages):
            message = given if isinstance(given, dict) else {}
            time = as_time(message["timestamp"]) if "timestamp" in message else None
            if format == "openai-responses":
                is_known = self._items.add(message, index, time)
            else:
                transcript.begin_message(index, time)
                is_known = add_message(transcript, message)
            if not is_known:
                self._source.report(line, f"message {index} skipped: it has no known role")
            elif not reply and ("usage" in message or "cost" in message):
                # In a request, the earlier messages were paid for by earlier requests.
                transcript.count(None if usage else message.get("usage"), None if cost else message.get("cost"))
        transcript.count(usage, cost)
        self._messages += len(messages)
        self._describe(exchange, format, line)

    def trajectory(self) -> Trajectory:
        return self._transcript.trajectory(self._source, **self._fields)

    def _begin(self, exchange: Exchange, format: str) -> None:
        run = exchange.run
        system = run.get("system") or (run.get("instructions") if format == "openai-responses" else None)
        if system:
            self._transcript.say(Speaker.SYSTEM, flatten(system)[0])
        if run.get("previous_response_id") or (exchange.output and not exchange.messages):
            self._transcript.say(Speaker.SYSTEM, "", incomplete=True)  # what came before is not in the file

    def _describe(self, exchange: Exchange, format: str, line: int | None) -> None:
        run = exchange.run
        response = response_of(run) if exchange.output else {}
        passed, reward = _outcome(run, self._source, line)
        self.is_graded = passed is not None or reward is not None
        starts = (*map(run.get, _TIME_KEYS), response.get("created_at"))
        ends = (*map(run.get, _END_KEYS), response.get("completed_at"))
        self._fields = {
            "trajectory_id": as_name(*map(run.get, _ID_KEYS), response.get("id")),
            "format": format,
            "model": as_name(run.get("model"), response_of(run).get("model")),
            "task_id": as_name(
                run.get("task_id"),
                run.get("instance_id"),
                as_dict(run.get("verifier_metadata")).get("task_id") if response else None,
            ),
            "trial": as_name(run.get("trial")),
            "source": as_name(run.get("source")),
            "started_at": self._fields.get("started_at") or _first_time(starts),
            "ended_at": _first_time(ends),
            "reward": reward,
            "passed": passed,
        }


def _first_time(values: Iterable[Any]) -> datetime | None:
    return next(filter(None, map(as_time, filter(None, values))), None)


def _format_of(exchange: Exchange, messages: list[Any]) -> str:
    run = exchange.run
    # With a role and no list of blocks, a message is the same in all three formats.
    telling = [
        each
        for each in messages
        if not isinstance(each, dict) or "role" not in each or isinstance(each.get("content"), list)
    ]
    if exchange.output or "responses_create_params" in run or any(map(is_item, telling)):
        return "openai-responses"
    return "anthropic-messages" if run.get("system") or any(map(_is_anthropic, telling)) else "openai-chat"


def _is_anthropic(message: Any) -> bool:
    return any(as_dict(block).get("type") in _ANTHROPIC_BLOCKS for block in as_list(as_dict(message).get("content")))


def _outcome(run: dict[str, Any], source: Source, line: int | None) -> tuple[bool | None, float | None]:
    try:
        reward = run.get("reward", as_dict(run.get("reward_info")).get("reward"))
        return parse_flag(run.get("passed")), parse_number(reward)
    except ValueError as error:
        source.report(line, f"outcome left unknown: {error}")
        return None, None


def _is_graded(run: dict[str, Any]) -> bool:
    return _outcome(run, Source(Path(), []), None) != (None, None)


class ChatReader(Reader):
    formats = ("openai-chat", "openai-responses", "anthropic-messages")

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(is_message(value) or any(map(is_run, runs_in(value))) for value in head)

    def stands_alone(self, value: Any) -> bool:
        """A loose message, or a request that a later one may repeat or continue, is only part of a run."""
        if is_message(value) and messages_of(value) is None:
            return False
        return not any(
            run.get("previous_response_id") or (reply_of(run) and not _is_graded(run))
            for run in map(as_run, runs_in(value))
        )

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        loose_messages: list[Any] = []
        requests = RequestLog()
        threads: dict[str, _Conversation] = {}  # by the id of their latest response
        for line, value in records:
            if is_message(value) and messages_of(value) is None:
                loose_messages.append(value)
                continue
            for exchange in map(Exchange.of, map(as_run, runs_in(value))):
                if not _is_readable(exchange, source, line):
                    continue
                run = exchange.run
                conversation = threads.pop(str(run.get("previous_response_id")), None) or _Conversation(source)
                conversation.add(exchange, line)
                response_id = as_name(response_of(run).get("id")) if exchange.output else None
                if conversation.is_graded or not exchange.reply:
                    yield conversation.trajectory()
                elif response_id and response_id not in threads:
                    threads[response_id] = conversation
                else:
                    requests.add(conversation.trajectory())
        for conversation in threads.values():
            requests.add(conversation.trajectory())
        yield from requests.conversations.values()
        if loose_messages and (trajectory := chat_run({"messages": loose_messages}, source, None)):
            yield trajectory
