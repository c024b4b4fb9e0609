"""Adds the plugin to OpenClaw and takes it out, through OpenClaw's own command, which knows its settings file."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from claw_analytics.guard._settings import load_settings
from claw_taxonomy import InputError

PLUGIN_ID = "claw-analytics"
_SECONDS_TO_WAIT = 300
_LINES_SHOWN = 8


def install_plugin(mode: str, detector: str, config: Path | None, *, fail_closed: bool) -> str:
    """Returns the mode as it was understood."""
    mode = "block" if load_settings(mode, (), detector, config).policy.enforces else "warn"
    if fail_closed and mode != "block":
        raise InputError("--fail-closed blocks calls, so it needs --mode block")
    host = _host()
    with tempfile.TemporaryDirectory() as scratch:
        # OpenClaw refuses files that are hard links, as some installers make them.
        folder = Path(scratch, PLUGIN_ID)
        folder.mkdir()
        for file in (files(__package__) / "plugin").iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
        _run(host, "plugins", "install", str(folder), "--force", "--accept-capabilities")
    values = {
        "hooks.allowConversationAccess": True,
        "config.command": _bridge_command(mode, detector, config),
        "config.failClosed": fail_closed,
    }
    batch = [{"path": f"plugins.entries.{PLUGIN_ID}.{path}", "value": value} for path, value in values.items()]
    _run(host, "config", "set", "--batch-json", json.dumps(batch))
    _run(host, "plugins", "enable", PLUGIN_ID, "--accept-capabilities")
    return mode


def uninstall_plugin() -> bool:
    """Returns False if it was not installed."""
    host = _host()
    try:
        _run(host, "plugins", "uninstall", PLUGIN_ID, "--force")
    except InputError:
        # OpenClaw says the same of a plugin that is absent and of one whose record is damaged.
        if re.search(rf'"id":\s*"{PLUGIN_ID}"', _run(host, "plugins", "list", "--json")):
            raise
        return False
    return True


def _bridge_command(mode: str, detector: str, config: Path | None) -> list[str]:
    """Paths are absolute, and `-P` keeps the working directory off the import path."""
    command = [sys.executable, "-P", "-c", "from claw_analytics.cli import main; main()", "hook", "openclaw"]
    command += ["--mode", mode, "--detector", detector if detector == "default" else str(Path(detector).resolve())]
    return [*command, "--config", str(config.resolve())] if config else command


def _host() -> str:
    if host := shutil.which("openclaw"):
        return host
    raise InputError(
        "`openclaw` is not on PATH, and its own command makes the change. Run this where `openclaw --version` works, "
        "as the user that runs the gateway"
    )


def _run(host: str, *arguments: str) -> str:
    what = f"`openclaw {' '.join(arguments[:2])}`"
    try:
        done = subprocess.run(
            [host, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "NO_COLOR": "1"},
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS_TO_WAIT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{what} did not end within {_SECONDS_TO_WAIT} s") from None
    if done.returncode:
        said = " ".join(done.stdout.strip().splitlines()[-_LINES_SHOWN:])
        raise InputError(f"{what} failed with status {done.returncode}: {said}")
    return done.stdout
