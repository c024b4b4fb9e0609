"""The table of commands."""

from collections.abc import Callable

import typer

from claw_analytics.cli import (
    _analyze,
    _claude_code,
    _compare,
    _export,
    _inspect,
    _label,
    _openclaw,
    _replay,
    _review,
    _serve,
    _supervision,
)
from claw_analytics.cli._frame import new_app, refusing_urls, run_app

_COMMANDS: dict[str, Callable[..., None]] = {
    "analyze": _analyze.analyze,
    "show": _inspect.show,
    "sql": _inspect.sql,
    "compare": _compare.compare,
    "review": _review.review,
    "evaluate": _supervision.evaluate,
    "train": _supervision.train,
    "label": _label.label,
    "export": _export.export,
    "replay": _replay.replay,
    "serve": _serve.serve,
    "demo": _analyze.demo,
}
_HOSTS = {"claude-code": _claude_code, "openclaw": _openclaw}


def _hook_commands() -> typer.Typer:
    hooks = typer.Typer(help="Guard Claude Code or OpenClaw.", no_args_is_help=True)
    install = typer.Typer(help="Add the guard to a host, keeping its other settings.", no_args_is_help=True)
    uninstall = typer.Typer(help="Take the guard out of a host.", no_args_is_help=True)
    for name, host in _HOSTS.items():
        install.command(name)(refusing_urls(host.install))
        uninstall.command(name)(refusing_urls(host.uninstall))
    hooks.add_typer(install, name="install")
    hooks.add_typer(uninstall, name="uninstall")
    hooks.command("openclaw", hidden=True)(_openclaw.bridge)
    return hooks


def run_command(arguments: list[str]) -> None:
    about = "Find the agent runs that went wrong on the way. `claw-analyze PATH...` is short for `analyze`."
    app = new_app(about, _COMMANDS)
    app.add_typer(_hook_commands(), name="hook")
    if arguments and arguments != ["--version"] and arguments[0] not in (*_COMMANDS, "hook", "-h", "--help"):
        arguments.insert(0, "analyze")
    run_app(app, "claw-analyze", arguments)
