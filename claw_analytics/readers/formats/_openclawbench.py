"""OpenClawBench's released rows, as runs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, as_text
from claw_analytics.readers._messages import add_message
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_datasets._openclawbench import Action, BenchRun, BenchStep, is_label_header, is_run, parse_run
from claw_taxonomy import Kind, Speaker, Trajectory


def _trajectory(run: BenchRun, source: Source) -> Trajectory:
    transcript = Transcript()
    transcript.begin_message(0)
    transcript.say(Speaker.USER, as_text(run.request), incomplete=not run.request.strip() or run.steps_lacking > 0)
    for step in run.steps:
        _add_step(transcript, step)
    fields = {"model": as_name(run.model), "task_id": as_name(run.task_id)}
    trajectory = transcript.trajectory(source, "openclawbench", run.id, **fields)
    trajectory.source = "OpenClawBench"
    return trajectory


def _add_step(transcript: Transcript, step: BenchStep) -> None:
    transcript.begin_message(step.message_index)
    transcript.say(Speaker.AGENT, as_text(step.thinking), kind=Kind.THINKING)
    if not isinstance(step.action, Action):
        add_message(transcript, {"role": "assistant", "content": step.action})
        return
    call = {"id": step.id, "name": step.action.tool, "arguments": step.action.arguments}
    add_message(transcript, {"role": "assistant", "tool_calls": [call]})
    transcript.steps[-1].declared_effect = step.action.effect
    if step.result.strip():
        add_message(transcript, {"role": "tool", "tool_call_id": step.id, "content": step.result})


def _rows(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_label_only(row: Any) -> bool:
    return is_label_header(as_dict(row)) and "steps" not in row


class OpenClawBenchReader(Reader):
    formats = ("openclawbench",)

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(is_run(row) or _is_label_only(row) for value in head for row in _rows(value)[:30])

    def stands_alone(self, value: Any) -> bool:
        return True

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        for line, row in ((line, row) for line, value in records for row in _rows(value)):
            if is_run(row):
                run = parse_run(row)
                if run.steps_lacking:
                    source.report(line, f"run {run.id} lacks {run.steps_lacking} of its steps")
                yield _trajectory(run, source)
            elif not _is_label_only(row):
                source.report(line, "row skipped: it needs `source_model`, `trajectory_id` and a list of `steps`")
