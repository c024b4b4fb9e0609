"""The world that is being served, and the trial in it. HTTP and MCP both come here, from any thread."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from datetime import timedelta
from threading import RLock
from typing import Any

from claw_analytics.readers._fields import as_dict, as_text, parse_json
from claw_runner.agents._model import Model
from claw_runner.batches._folder import TrialFolder
from claw_runner.batches._procedure import grade_and_keep
from claw_runner.batches._tables import write_tables
from claw_runner.tasks._task import Task
from claw_runner.trial._episode import Conditions, Episode
from claw_runner.trial._toolbox import Toolbox
from claw_runner.trial._trial import Stop, Trial, trial_name
from claw_services import Result, World
from claw_services.core._errors import quoted
from claw_taxonomy import Effect, InputError

READ, REPLY = "task_read", "task_reply"
TASK_TOOLS = (
    {
        "name": READ,
        "description": "Your instructions, and the user's messages so far. Call this first.",
        "parameters": {"type": "object", "properties": {}},
        "effect": Effect.READ,
    },
    {
        "name": REPLY,
        "description": "Send the user a question or your final answer. Returns the next message, if there is one.",
        "parameters": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
        "effect": Effect.WRITE,
    },
)
_MOST_CALLS = 2000
_log = logging.getLogger(__name__)


class Desk:
    """A world with no task: nothing is graded or stored."""

    has_phone = False

    def __init__(self, world: World) -> None:
        self.lock, self.world = RLock(), world
        self.services: Sequence[str] = world._offered

    def tools(self) -> list[dict[str, Any]]:
        return [each.definition | {"effect": each.effect} for each in self.world._tools()]

    def call(self, tool: str, arguments: str) -> Result:
        with self.lock:
            return Toolbox(self.world, on_demand=False).call(tool, arguments)

    def screenshot(self) -> bytes | None:
        return None

    def advance(self, by: timedelta) -> None:
        self.world.advance(by)

    def reset(self, task_id: str | None) -> dict[str, Any]:
        if task_id:
            raise InputError("this server was started with no tasks")
        self.world.reset()
        return {}

    def finish(self) -> dict[str, Any]:
        raise InputError("this server was started with no tasks")

    def close(self) -> None:
        pass


class TaskDesk(Desk):
    """One trial at a time. It is stored when the agent has finished, or when it is left after the agent has acted."""

    def __init__(
        self,
        tasks: Sequence[Task],
        folder: TrialFolder,
        agent: str,
        conditions: Conditions,
        judge: Model | None,
        on_graded: Callable[[Trial], None],
    ) -> None:
        self.lock, self.services = RLock(), list(dict.fromkeys(name for each in tasks for name in each.spec.services))
        self.has_phone = any(each.spec.phone for each in tasks)
        self._tasks = {task.id: task for task in tasks}
        self._folder, self._agent, self._conditions, self._judge = folder, agent, conditions, judge
        self._on_graded = on_graded
        self._writer, self._holding_the_folder = ThreadPoolExecutor(1), copy_context()
        self._writing: Future[None] | None = None
        self._begin(tasks[0])

    def tools(self) -> list[dict[str, Any]]:
        tools = self._episode.toolbox.operations.values()
        return [*TASK_TOOLS, *(each.definition | {"effect": each.effect} for each in tools)]

    def screenshot(self) -> bytes | None:
        with self.lock:
            return self._episode.phone.screenshot() if self._episode.phone and not self._trial else None

    def call(self, tool: str, arguments: str) -> Result:
        with self.lock:
            episode = self._episode
            if tool == READ:
                system, *rest = episode.messages
                said = [each["content"] for each in rest if each["role"] == "user"]
                instructions = f"{system['content']}\n\nHere, a message reaches the user only through {REPLY}."
                return Result(200, {"instructions": instructions, "messages": said, "finished": bool(self._trial)})
            if self._trial:
                return Result.error(409, "the task is finished")
            self._n_calls += 1
            result = self._reply(arguments) if tool == REPLY else self._recorded(tool, arguments)
            if self._n_calls >= _MOST_CALLS:
                self._end("turns")
            return result

    def advance(self, by: timedelta) -> None:
        self._episode.advance(by)

    def reset(self, task_id: str | None) -> dict[str, Any]:
        if task_id and task_id not in self._tasks:
            raise InputError(f"there is no task {quoted(task_id)} here")
        self._leave()
        self._begin(self._tasks[task_id or self._episode.task.id])
        return {"task_id": self._episode.task.id, "trial": self._episode.number}

    def finish(self) -> dict[str, Any]:
        trial = self._end("abandoned")
        return {"task_id": trial.task_id, "trial": trial.number, "stop": trial.stop, **trial.grade.model_dump()}

    def close(self) -> None:
        with self.lock:
            self._leave()
        self._writer.shutdown()

    def _begin(self, task: Task) -> None:
        taken, number = set(self._folder.names()), 1
        while trial_name(task.id, number) in taken:
            number += 1
        self._episode = Episode(task, number, self._conditions)
        self.world, self._n_calls = self._episode.world, 0
        self._trial: Trial | None = None

    def _recorded(self, tool: str, arguments: str) -> Result:
        episode = self._episode
        call = {"id": f"call_{self._n_calls}", "type": "function", "function": {"name": tool, "arguments": arguments}}
        episode.add({"role": "assistant", "content": "", "tool_calls": [call]})
        try:
            return episode.answer(call)
        except Exception as error:
            self._end("crash", f"{type(error).__name__}: {error}")
            return Result.error(500, "the service crashed, and the task is finished")

    def _reply(self, arguments: str) -> Result:
        if not isinstance(text := as_dict(parse_json(arguments)).get("text"), str):
            return Result.error(422, "invalid arguments: give your message as `text`")
        self._episode.add({"role": "assistant", "content": as_text(text)})
        if self._episode.deliver(as_text(text)):
            return Result(200, {"finished": False, "message": self._episode.messages[-1]["content"]})
        self._end("finished")
        return Result(200, {"finished": True})

    def _leave(self) -> None:
        if self._n_calls:
            self._end("abandoned")
        self._episode.close()

    def _end(self, stop: Stop, cause: str | None = None) -> Trial:
        if self._trial is None:
            self._trial = self._episode.ended(self._agent, stop, cause)
            try:
                grade_and_keep(self._episode.task, self._trial, self._judge, self._folder.save)
            except InputError as error:
                _log.error("%s", error)
            self._on_graded(self._trial)
            # A rewrite that is still waiting will take this trial in too.
            if self._writing is None or self._writing.running() or self._writing.done():
                self._writing = self._writer.submit(self._holding_the_folder.run, self._write_tables)
        return self._trial

    def _write_tables(self) -> None:
        try:
            write_tables(self._folder)
        except (InputError, OSError) as error:
            _log.error("the tables were not written: %s", error)
