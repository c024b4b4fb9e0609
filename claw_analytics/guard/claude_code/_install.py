"""Adds the hooks to one of Claude Code's settings files, and takes them out."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from claw_analytics._atomic import replace_file
from claw_analytics.guard._policy import MODES, one_of
from claw_analytics.guard._settings import load_settings
from claw_analytics.guard.claude_code._event import BEFORE_A_CALL, EVENTS
from claw_analytics.guard.claude_code._flags import HOST, Flags
from claw_taxonomy import InputError

# -P and -E keep the agent's working directory off the path, even under PYTHONPATH=. With -c, a package that has been
# removed gives status 1, where a missing script would give 2 and block every call.
_LAUNCH = ("-P", "-E", "-c", "from claw_analytics.cli import main; main()")
_TIMEOUT = 60
_IN_A_PROJECT = {"project": "settings.json", "local": "settings.local.json"}


def settings_file(scope: str | None, named: Path | None) -> Path:
    if named is not None:
        if scope is not None:
            raise InputError("give --scope or --settings, not both")
        return named.expanduser().absolute()
    scope = one_of(["user", *_IN_A_PROJECT], "user" if scope is None else scope, "the scope")
    if scope == "user":
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute() / "settings.json"
    return Path.cwd() / ".claude" / _IN_A_PROJECT[scope]


def install_hooks(path: Path, flags: Flags) -> list[str]:
    """Returns what the user should know."""
    command = _command(flags)
    text, settings = _read(path)
    hooks = settings["hooks"] = settings.get("hooks") or {}
    for event in EVENTS:
        handler = {"type": "command", "command": command, "timeout": _TIMEOUT}
        if flags.fail_closed and event == BEFORE_A_CALL:
            handler["onFailure"] = "block"
        groups = hooks[event] = hooks.get(event) or []
        ours = [each for group in groups for each in _handlers(group) if _is_ours(each)]
        if ours:  # in its place, with whatever the user has added to it
            ours[0].pop("onFailure", None)
            ours[0].update({**handler, "timeout": ours[0].get("timeout", _TIMEOUT)})
            hooks[event] = _without(groups, ours[1:])
        else:
            groups.append({"hooks": [handler]})
    _write(path, text, settings)
    notes = {
        "While the guard is not working, calls are denied, in either mode.": flags.fail_closed,
        "`disableAllHooks` is set in this file, so no hook will run.": settings.get("disableAllHooks"),
    }
    return [note for note, applies in notes.items() if applies]


def uninstall_hooks(path: Path) -> bool:
    """Whether there was anything to remove."""
    text, settings = _read(path)
    hooks, found = settings.get("hooks") or {}, False
    for event in EVENTS:
        if ours := [each for group in hooks.get(event) or [] for each in _handlers(group) if _is_ours(each)]:
            hooks[event], found = _without(hooks[event], ours), True
            if not hooks[event]:
                del hooks[event]
    if found:
        if not hooks:
            del settings["hooks"]
        _write(path, text, settings)
    return found


def _command(flags: Flags) -> str:
    load_settings(flags.mode, (), flags.detector, flags.config)
    flags = flags._replace(
        mode=one_of(MODES, flags.mode, "the mode"),
        detector=flags.detector if flags.detector == "default" else _absolute(flags.detector),
        config=flags.config and _absolute(flags.config),
    )
    words = [_absolute(sys.executable), *_LAUNCH, "hook", HOST]
    if subprocess.run([*words, "--help"], capture_output=True, stdin=subprocess.DEVNULL, check=False).returncode:
        raise InputError(f"{words[0]} finds claw-analytics only through PYTHONPATH; install it with pip first")
    return shlex.join([*words, *flags.spelled()])


def _absolute(path: str) -> str:
    """Links are not followed: a virtual environment's python is one."""
    return Path(path).expanduser().absolute().as_posix()


def _handlers(group: Any) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def _is_ours(handler: Any) -> bool:
    """Also the plain command, as someone would write it by hand."""
    try:
        words = shlex.split(handler["command"])
    except (KeyError, TypeError, ValueError, AttributeError):
        return False
    if not words or not {";", "&&", "||", "|"}.isdisjoint(words):
        return False
    if tuple(words[1 : len(_LAUNCH) + 1]) == _LAUNCH:
        del words[1 : len(_LAUNCH) + 1]
    elif Path(words[0]).stem != "claw-analyze":
        return False
    return words[1:2] == ["hook"] and all(word == HOST or word.startswith("--") for word in words[2:3])


def _without(groups: list[Any], handlers: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [each for each in _handlers(group) if not any(each is handler for handler in handlers)]
        if len(others) == len(_handlers(group)):
            kept.append(group)
        elif others:
            kept.append({**group, "hooks": others})
    return kept


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    if not path.exists():
        return "", {}
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    try:
        text = path.read_bytes().decode("utf-8-sig")
        settings = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}), and was left as it is") from None
    hooks = settings.get("hooks") if isinstance(settings, dict) else False
    if hooks is not None and not (
        isinstance(hooks, dict) and all(isinstance(hooks.get(event), list | None) for event in EVENTS)
    ):
        raise InputError(f"{path} is not laid out as Claude Code's settings are, and was left as it is")
    return text, settings


def _write(path: Path, old: str, settings: dict[str, Any]) -> None:
    if old.strip() and json.loads(old) == settings:
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only, and was left as it is")
    indent = match[1] if (match := re.search(r'\n([ \t]+)"', old)) else 2
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text.replace("\n", "\r\n" if "\r\n" in old else "\n").encode("utf-8", "backslashreplace"))
