"""Commands that OpenClaw moved to the background. How they ended shows in a later result of the `process` tool."""

from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_name, parse_json
from claw_analytics.readers._status import result_status
from claw_taxonomy import Status, Step

_ENDED = ("completed", "failed", "killed")
_STOPPING = ("kill", "remove")
_CONFIRMATIONS = ("Termination requested", "Killed session", "Removed session")


class BackgroundCommands:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._running: dict[str, Step] = {}  # the calls that started them, by the host's name for the process
        self._stopped: set[str] = set()
        self._ended: set[str] = set()

    def follow(self, result: Step, details: dict[str, Any]) -> None:
        if result.call_step is None:
            return
        call = self._steps[result.call_step]
        if call.tool == "process":
            self._follow_up(as_dict(parse_json(call.content)), result, details)
        elif details.get("status") == "running" and (name := as_name(details.get("sessionId"))):
            self._running[name] = call
            self._stopped.discard(name)
            self._ended.discard(name)

    def _follow_up(self, arguments: dict[str, Any], result: Step, details: dict[str, Any]) -> None:
        name = as_name(details.get("sessionId"), arguments.get("sessionId")) or ""
        if arguments.get("action") in _STOPPING:
            # The stored status is the process's own, so a kill that worked says "failed".
            if result.text.startswith(_CONFIRMATIONS):
                result.status = Status.OK
                self._stopped.add(name)
        elif details.get("status") not in _ENDED or "sessionId" not in details:
            return
        elif name in self._ended:
            result.status = Status.OK  # reading the log of a failed command is no second failure
        elif command := self._running.pop(name, None):
            # The result goes to the command here, and not earlier, since the agent could not know it until now.
            self._ended.add(name)
            result.call_step = command.step
            result.status, result.exit_code = result_status(
                result.text, flagged=False, details=details, tool=command.tool, arguments=command.arguments
            )
            if name in self._stopped and result.status.failed:
                result.status = Status.CANCELLED
