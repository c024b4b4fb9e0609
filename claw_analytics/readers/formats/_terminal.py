"""Commands that a model wrote in its text, and terminal output that comes with no exit status."""

import re
from collections.abc import Sequence
from typing import Any

from claw_analytics.readers._status import SHELL_ERROR

_EDGE = 600
_PROMPT = re.compile(r"(?:\(\S+\) )?\S+@\S+[#$] ?")
_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)(?::|\s*$)")
_ECHO_COMPARED = 20  # a longer command may be wrapped
_LINES_SEARCHED = 2000


def tool_call(name: Any, arguments: Any, call_id: Any = None) -> dict[str, Any]:
    return {"id": call_id, "name": name, "arguments": arguments}


def fenced_command(text: str) -> tuple[str, str] | None:
    """The prose and the command of a reply with exactly one command block. With more, the host runs none."""
    opening = "```mswea_bash_command" if "```mswea_bash_command" in text else "```bash"
    before, *blocks = re.split(rf"{opening}[ \t\r]*\n", text)
    if len(blocks) != 1:
        return None
    command, closing, after = blocks[0].partition("\n```")
    return ((before + after).strip(), command.strip()) if closing else None


def ends_in_error(output: str) -> bool:
    """Whether the last thing printed is the shell's complaint or an uncaught exception."""
    tail = _ESCAPE.sub("", output[-_EDGE:])
    lines = [line for line in tail.split("\n") if line.strip() and not _PROMPT.fullmatch(line.rstrip())]
    if not lines:
        return False
    return bool(SHELL_ERROR.match(lines[-1]) or (_EXCEPTION.match(lines[-1]) and "Traceback (most recent" in output))


def split_screen(screen: str, commands: Sequence[str]) -> list[str | None]:
    """Each command's part of one screen, found by its echo after a prompt. None where that is not to be seen."""
    lines = screen.split("\n")
    echoes = [
        (number, line[prompt.end() :])
        for number, line in enumerate(lines[:_LINES_SEARCHED])
        if (prompt := _PROMPT.match(line[:200]))
    ]
    starts: dict[int, int] = {}
    after = -1
    for place, command in enumerate(commands[:_LINES_SEARCHED]):
        typed = command.strip().partition("\n")[0][:_ECHO_COMPARED].rstrip()
        start = next((number for number, echo in echoes if number > after and typed and echo.startswith(typed)), None)
        if start is not None:
            starts[place] = after = start
    if not starts:
        return [*[None] * (len(commands) - 1), screen]
    cuts = [0, *list(starts.values())[1:], len(lines)]
    parts = {place: "\n".join(lines[cuts[order] : cuts[order + 1]]) for order, place in enumerate(starts)}
    return [parts.get(place) for place in range(len(commands))]
