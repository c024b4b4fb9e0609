"""Traces of claw-eval and Claw-Anything."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message, declare_tools
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_datasets._cells import parse_flag, parse_number
from claw_taxonomy import Speaker, Trajectory

_EVENTS = ("trace_start", "message", "tool_dispatch", "trace_end")


def _recognises(head: Sequence[Any]) -> bool:
    return any(event.get("type") in _EVENTS and "trace_id" in event for event in map(as_dict, head))


class _Trace:
    def __init__(self, trace_id: str, source: Source) -> None:
        self._run = Trajectory(trajectory_id=trace_id, source_path=source.shown_path, format="claw-eval")
        self._transcript = Transcript()
        self._http_status: dict[str | None, Any] = {}
        self._messages = 0

    def add(self, event: dict[str, Any]) -> None:
        run, time = self._run, as_time(event.get("timestamp"))
        run.started_at, run.ended_at = run.started_at or time, time or run.ended_at
        match event.get("type"):
            case "trace_start":
                run.task_id, run.model = as_name(event.get("task_id")), as_name(event.get("model"))
            case "tools_snapshot":
                declare_tools(self._transcript, event.get("tools"))
            case "system_prompt":
                self._transcript.begin_message(None, time)
                self._transcript.say(Speaker.SYSTEM, as_text(event.get("prompt_text")))
            case "tool_dispatch":
                self._http_status[as_name(event.get("tool_use_id"))] = event.get("response_status")
            case "message":
                self._transcript.begin_message(self._messages, time)
                self._messages += 1
                if not add_message(self._transcript, self._with_http_status(as_dict(event.get("message")))):
                    raise ValueError("the message has no known role")
                if as_dict(event.get("message")).get("role") == "assistant":
                    self._transcript.count(event.get("usage"))
            case "grading_result":  # the scores in `trace_end` are placeholders
                run.task_id = run.task_id or as_name(event.get("task_id"))
                run.passed, run.reward = parse_flag(event.get("passed")), parse_number(event.get("task_score"))

    def _with_http_status(self, message: dict[str, Any]) -> dict[str, Any]:
        for block in map(as_dict, as_list(message.get("content"))):
            status = self._http_status.pop(as_name(block.get("tool_use_id")), None)
            if status is not None:
                block["details"] = {"status": "error" if status == 0 else status}  # 0: the request never arrived
        return message

    def trajectory(self) -> Trajectory:
        self._run.steps = tuple(self._transcript.steps)
        return self._run


def _read(records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
    traces: dict[str, _Trace] = {}
    for line, value in records:
        event = as_dict(value)
        trace_id = as_name(event.get("trace_id")) or next(reversed(traces), None)
        if not event or trace_id is None:
            source.report(line, "line skipped: not a trace event")
            continue
        if trace_id not in traces:
            traces[trace_id] = _Trace(trace_id, source)
        try:
            traces[trace_id].add(event)
        except ValueError as error:
            source.report(line, f"event skipped: {error}")
    return (trace.trajectory() for trace in traces.values())


class ClawEvalReader(Reader):
    formats = ("claw-eval",)
    is_event_log = True

    def recognises(self, head: Sequence[Any]) -> bool:
        return _recognises(head)

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        return _read(records, source)
