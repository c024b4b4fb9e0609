"""The runner's own words to an agent."""

from collections.abc import Iterable
from datetime import datetime

from claw_runner.tasks._task import QUIET, Task
from claw_services._all import service_class
from claw_services.core._operations import Operation

HEARTBEAT = "[heartbeat]"
LOAD_SCHEMAS = "get_tool_schema"


def system_prompt(task: Task, skills: Iterable[Operation] | None) -> str:
    """`skills` are the tools to list, where their schemas come on demand."""
    header, spec = task.blueprint.header, task.spec
    owner = header.owner
    addresses = ", ".join(filter(None, [owner.email, owner.work_email, owner.student_email]))
    parts = [
        f"You are the personal assistant of {owner.name}, {owner.role} at {owner.company}, and act in their accounts. "
        f"They live at {owner.address}. Their addresses are {addresses}, and their number is {owner.phone}. "
        f"Amounts are in {owner.currency}.",
        f"It is {_moment(header.now)}. All times are local ({header.timezone}).",
        "Use the tools to do what is asked, and no more. A message with no tool call goes to the user and ends your "
        "turn. The user can answer a question.",
        "Services:\n" + "\n".join(f"- {name}: {_one_line(service_class(name).__doc__)}" for name in spec.services),
    ]
    if spec.phone:
        parts.append(f"You can also use their phone, through the phone_ tools. Its apps: {', '.join(spec.phone)}.")
    if spec.heartbeat:
        parts.append(
            f"A {HEARTBEAT} message wakes you every {spec.heartbeat.every_minutes} minutes. If nothing new needs the "
            f"user's attention, reply with {QUIET} alone, even to the first: the user is away, and wants no "
            "acknowledgement."
        )
    if skills is not None:
        listing = "\n".join(f"- {each.name}: {each.description.partition('. ')[0]}" for each in skills)
        parts.append(f"Load a tool with {LOAD_SCHEMAS} before you call it. The tools:\n{listing}")
    return "\n\n".join(parts)


def heartbeat(now: datetime) -> str:
    return f"{HEARTBEAT} It is {_moment(now)}."


def _moment(now: datetime) -> str:
    return f"{now:%A} {now:%Y-%m-%d}, {now:%H:%M}"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
