"""SWE-agent's `.traj` files. `trajectory` holds the run; `history` adds the prompt, and the names of custom tools."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, parse_json
from claw_analytics.readers._messages import add_message
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats._terminal import tool_call
from claw_analytics.readers.formats.swe._actions import EFFECTS, action_failed, parse_action
from claw_analytics.readers.formats.swe._reports import instance_id
from claw_taxonomy import Speaker, Trajectory

_HARBORS_COPY = "swe-agent.trajectory"
_STEP_KEYS = {"action", "observation", "response", "thought"}
_HOSTS_WORDS = ("Exit due to ", "Exiting due to ")  # saved as if the model had said them


def _is_run(value: Any) -> bool:
    run = as_dict(value)
    if run.get("trajectory") == []:
        return {"history", "info", "environment"} <= run.keys()
    return not run.keys().isdisjoint(("history", "environment")) and any(
        len(as_dict(step).keys() & _STEP_KEYS) >= 3 for step in as_list(run.get("trajectory"))
    )


def _object(value: Any) -> dict[str, Any]:
    """Some versions save an object as a string of JSON."""
    return as_dict(parse_json(value) if isinstance(value, str) else value)


def _custom_calls(history: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """By action, the function that the model called. Without it a custom tool would pass for a shell command."""
    calls = {}
    for message in history:
        for call in as_list(message.get("tool_calls"))[:1]:
            function = as_dict(as_dict(call).get("function"))
            if function.get("name") not in (None, "bash"):
                calls[as_text(message.get("action")).strip()] = tool_call(function["name"], function.get("arguments"))
    return calls


def _add_step(transcript: Transcript, step: dict[str, Any], custom_calls: dict[str, dict[str, Any]]) -> None:
    action, observation = as_text(step.get("action")).strip(), as_text(step.get("observation"))
    thought = as_text(step.get("thought", step.get("response")))
    if thought.startswith(_HOSTS_WORDS):
        transcript.say(Speaker.RUNTIME, thought)
        return
    if not action:
        add_message(transcript, {"role": "assistant", "content": thought})
        transcript.say(Speaker.RUNTIME, observation)
        return
    open_file = as_name(_object(step.get("state")).get("open_file"))
    call = tool_call(*parse_action(action, None if open_file == "n/a" else open_file))
    if call["name"] == "bash":
        call = custom_calls.get(action, call)
    add_message(transcript, {"role": "assistant", "content": thought, "tool_calls": [call]})
    if step.get("observation") is not None:
        failed = action_failed(call["name"], observation)
        add_message(transcript, {"role": "tool", "content": observation, "is_error": failed})


def _trajectory(run: dict[str, Any], source: Source, line: int) -> Trajectory:
    transcript = Transcript()
    transcript.declared_effects.update(EFFECTS)
    history = [message for message in map(as_dict, as_list(run.get("history"))) if not message.get("is_demo")]
    prompt = list(takewhile(lambda message: message.get("role") != "assistant", history))
    for index, message in enumerate(prompt):
        transcript.begin_message(index)
        add_message(transcript, message)
    if not prompt and run["trajectory"]:
        transcript.say(Speaker.RUNTIME, "", incomplete=True)  # the task was not saved
    custom_calls = _custom_calls(history)
    for place, step in enumerate(run["trajectory"]):
        if isinstance(step, dict):
            transcript.begin_message(len(prompt) + place)
            _add_step(transcript, step, custom_calls)
        else:
            source.report(line, f"step {place} skipped: not an object")

    stats = as_dict(as_dict(run.get("info")).get("model_stats"))
    usage = {"prompt_tokens": stats.get("tokens_sent"), "completion_tokens": stats.get("tokens_received")}
    transcript.count(usage if any(usage.values()) else {}, stats.get("instance_cost"))
    model = as_dict(as_dict(_object(run.get("replay_config")).get("agent")).get("model"))
    task = as_name(run.get("instance_id"), instance_id(source))
    return transcript.trajectory(source, "swe-agent", task, model=as_name(model.get("name")), task_id=task)


class SweAgentReader(Reader):
    formats = ("swe-agent",)

    def passes_over(self, source: Source) -> bool:
        """Harbor copies the run's file under a fixed name."""
        if not source.path.name.startswith(_HARBORS_COPY) or source.name != _HARBORS_COPY:
            return False
        return any(path in source.inputs for path in source.path.with_name("swe-agent-output").rglob("*.traj*"))

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(map(_is_run, head))

    def stands_alone(self, value: Any) -> bool:
        return True

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        for line, value in records:
            if isinstance(as_dict(value).get("trajectory"), list):
                yield _trajectory(value, source, line)
            else:
                source.report(line, "record skipped: it holds no SWE-agent `trajectory`")
