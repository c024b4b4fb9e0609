"""The table of commands, and how each of them ends."""

import io
import os
import sys
from collections.abc import Callable

import typer

from claw_analytics.cli import (
    _analyze,
    _claude_code,
    _export,
    _inspect,
    _label,
    _openclaw,
    _replay,
    _serve,
    _supervision,
)
from claw_taxonomy import InputError

_COMMANDS: dict[str, Callable[..., None]] = {
    "analyze": _analyze.analyze,
    "show": _inspect.show,
    "sql": _inspect.sql,
    "evaluate": _supervision.evaluate,
    "train": _supervision.train,
    "label": _label.label,
    "export": _export.export,
    "replay": _replay.replay,
    "serve": _serve.serve,
    "demo": _analyze.demo,
}
_HOSTS = {"claude-code": _claude_code, "openclaw": _openclaw}
_COULD_NOT = 2


def _hook_commands() -> typer.Typer:
    hooks = typer.Typer(help="Guard Claude Code or OpenClaw.", no_args_is_help=True)
    install = typer.Typer(help="Add the guard to a host, keeping its other settings.", no_args_is_help=True)
    uninstall = typer.Typer(help="Take the guard out of a host.", no_args_is_help=True)
    for name, host in _HOSTS.items():
        install.command(name)(host.install)
        uninstall.command(name)(host.uninstall)
    hooks.add_typer(install, name="install")
    hooks.add_typer(uninstall, name="uninstall")
    hooks.command("openclaw", hidden=True)(_openclaw.bridge)
    return hooks


def run_command(arguments: list[str]) -> None:
    app = typer.Typer(
        help="Find the agent runs that went wrong on the way. `claw-analyze PATH...` is short for `analyze`.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, command in _COMMANDS.items():
        app.command(name)(command)
    app.add_typer(_hook_commands(), name="hook")
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("claw-analytics"))
        return
    if arguments and arguments[0] not in (*_COMMANDS, "hook", "-h", "--help"):
        arguments.insert(0, "analyze")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="claw-analyze")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        from claw_analytics.report._safe_text import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(_COULD_NOT)
