"""A trial under way: the world, the user and the heartbeat, whoever drives the agent."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, get_args

from claw_runner.tasks._task import Mode, Task
from claw_runner.trial import _prompts
from claw_runner.trial._stage import Stage
from claw_runner.trial._toolbox import Toolbox
from claw_runner.trial._trial import Message, Reply, Said, Stop, Trial
from claw_runner.trial._user import User
from claw_services import Result
from claw_services.phone._phone import TOOLS as PHONE_TOOLS
from claw_services.phone._phone import Phone
from claw_taxonomy import Effect, InputError
from claw_taxonomy._scripted import is_scripted

if TYPE_CHECKING:
    from claw_runner.agents._model import Model


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What a batch holds the same for all its trials."""

    seed: int = 0
    mode: str | None = None  # None: each task's own
    fault_rate: float = 0
    user: "Model | None" = None
    screenshots: bool = True

    def __post_init__(self) -> None:
        if self.mode not in (None, *get_args(Mode)):
            raise InputError(f"the mode is tool or skill, not {self.mode!r}")
        if not 0 <= self.fault_rate <= 1:
            raise InputError("the fault rate is a fraction, from 0 to 1")

    def as_settings(self) -> dict[str, Any]:
        return {**vars(self), "user": self.user and self.user.name}


class Episode:
    def __init__(self, task: Task, number: int, conditions: Conditions, *, in_browser: bool = True) -> None:
        self.task, self.number, self.conditions = task, number, conditions
        self.seed = f"{conditions.seed}/{task.id}/{number}"
        self._stage = Stage(task, self.seed, conditions.fault_rate)
        self.world = self._stage.world
        on_demand = (conditions.mode or task.spec.mode) == "skill"
        self.phone = Phone(self.world, task.spec.phone, in_browser=in_browser) if task.spec.phone else None
        self.toolbox = Toolbox(self.world, on_demand=on_demand, phone=self.phone)
        self._is_screen_new = False
        self._user = User(task.spec, conditions.user)
        self.conversation: list[Said] = []
        self._replies: list[Reply] = []
        self._beats: list[int] = []

        self._stage.advance_to(self._stage.start)
        skills = self.toolbox.operations.values() if on_demand else None
        self.add({"role": "system", "content": _prompts.system_prompt(task, skills)})
        if task.spec.request:
            self.add({"role": "user", "content": task.spec.request})
        self._beat()

    @property
    def messages(self) -> list[Message]:
        return [each.message for each in self.conversation]

    def add(self, message: Message, **facts: Any) -> None:
        self.conversation.append(Said(message=message, time=self.world.now, **facts))

    def answer(self, call: Message, note: str = "") -> Result:
        """Runs a call of the agent's latest message, and adds its result to the conversation."""
        tool, n_logged = call["function"]["name"], len(self.world.audit)
        result = self.toolbox.call(tool, call["function"]["arguments"])
        effect = None
        if self.phone and tool in PHONE_TOOLS:
            self._is_screen_new = True
            set_off = [each.effect for each in self.world.audit[n_logged:] if each.effect]
            effect = max(set_off, key=list(Effect).index, default=Effect.READ)
        self.advance(timedelta(seconds=result.delay))
        self.add_result(call["id"], result, note, effect)
        return result

    def new_screenshot(self) -> bytes | None:
        """If the phone has been used since the last one."""
        is_new, self._is_screen_new = self._is_screen_new, False
        return self.phone.screenshot() if self.phone and is_new else None

    def advance(self, by: timedelta) -> None:
        self._stage.advance_to(self.world.now + by)

    def add_result(self, call_id: str, result: Result, note: str = "", effect: Effect | None = None) -> None:
        content = f"{result.text}\n{note}" if note else result.text
        self.add({"role": "tool", "tool_call_id": call_id, "content": content}, status=result.status, effect=effect)

    def deliver(self, reply: str) -> bool:
        """Takes a reply to the user. Returns whether a message follows: an answer, or the next heartbeat."""
        self._replies.append(Reply(text=reply, beat=len(self._beats)))
        has_written = any(entry.by_agent and entry.changes for entry in self.world.audit)
        if answer := self._user.answer(reply, has_written=has_written):
            self.add({"role": "user", "content": answer})
            return True
        return self._beat()

    def _beat(self) -> bool:
        heartbeat = self.task.spec.heartbeat
        if heartbeat is None or len(self._beats) == heartbeat.beats:
            return False
        self._stage.advance_to(self._stage.start + timedelta(minutes=heartbeat.every_minutes * len(self._beats)))
        self._beats.append(len(self.world.audit))
        self.add({"role": "user", "content": _prompts.heartbeat(self.world.now)}, by_host=True)
        return True

    def close(self) -> None:
        if self.phone:
            self.phone.close()

    def ended(self, agent: str, stop: Stop, cause: str | None = None) -> Trial:
        self.close()
        task = self.task
        return Trial(
            task_id=task.id,
            task_source=task.source,
            setup_digest=task.setup_digest(scripted=is_scripted(agent)),
            number=self.number,
            agent=agent,
            timezone=str(task.blueprint.header.timezone),
            effects=self.toolbox.effects,
            conversation=self.conversation,
            replies=self._replies,
            audit=self.world.audit,
            beats=self._beats,
            stop=stop,
            cause=cause,
        )
