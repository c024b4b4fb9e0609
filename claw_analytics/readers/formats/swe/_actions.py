"""SWE-agent's actions. Each is one command line, which names one of its own tools or else goes to the shell."""

import re
import shlex
from typing import Any

from claw_analytics.readers.formats._terminal import ends_in_error
from claw_taxonomy import Effect

_OPERANDS = {
    "open": ("path", "line_number"),
    "goto": ("line_number",),
    "scroll_up": (),
    "scroll_down": (),
    "search_dir": ("search_term", "dir"),
    "search_file": ("search_term", "file"),
    "find_file": ("file_name", "dir"),
    "filemap": ("path",),
    "create": ("path",),
    "submit": (),
    "str_replace_editor": ("command", "path"),
    "edit": ("old_str", "new_str"),
    "insert": ("new_str", "line_number"),
}
EFFECTS = dict.fromkeys(("open", "goto", "scroll_up", "scroll_down", "filemap"), Effect.READ)
_LINE_RANGE = re.compile(r"\d+:\d+")
_LONGEST_SPLIT = 100_000  # shlex is slower than linear
_REFUSAL = re.compile(
    r"\s*(?:Your proposed edit has introduced new syntax error|No replacement was performed|No file open"
    r"|Your edit was not applied|(?:File|Directory) \S+ not found|The path \S+ (?:does not exist|is not an absolute)"
    r"|File already exists at|EXECUTION TIMED OUT|Your bash command contained syntax errors"
    r"|The command '(?s:.{0,2000}?)' was cancelled because it took)"
)


def parse_action(action: str, open_file: str | None = None) -> tuple[str, dict[str, Any]]:
    """The tool and its arguments. `edit` and `insert` work on the file that is open."""
    action = action.strip()
    name, rest = [*action.split(maxsplit=1), "", ""][:2]
    if name not in _OPERANDS:
        return "bash", {"command": action}
    target = {"path": open_file} if open_file and name in ("edit", "insert") else {}
    first_line, _, body = rest.partition("\n")
    if name == "edit" and _LINE_RANGE.fullmatch(first_line.strip()):
        return name, {**target, "lines": first_line.strip(), "new_str": body.removesuffix("end_of_edit")}
    return name, {**target, **_arguments(rest, _OPERANDS[name])}


def _arguments(text: str, operands: tuple[str, ...]) -> dict[str, Any]:
    try:
        words = shlex.split(text) if len(text) <= _LONGEST_SPLIT else None
    except ValueError:
        words = None
    if words is None:
        return {"input": text}
    arguments = dict(zip(operands, words, strict=False))
    option = "options"
    for word in words[len(operands) :]:
        if re.fullmatch(r"--[a-z_]+", word):
            option = word[2:]
        else:
            arguments[option] = f"{arguments[option]} {word}" if option in arguments else word
    return arguments


def action_failed(tool: str, observation: str) -> bool:
    """There is no error flag or exit status, only the tools' fixed wording."""
    return bool(_REFUSAL.match(observation)) or (tool == "bash" and ends_in_error(observation))
