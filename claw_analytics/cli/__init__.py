"""`claw-analyze`. Each command parses its arguments, calls the library and prints, importing only what it uses."""

import io
import os
import sys
from collections.abc import Callable

import typer

from claw_analytics.cli import _analyze, _inspect, _supervision
from claw_taxonomy import InputError

_COMMANDS: dict[str, Callable[..., None]] = {
    "analyze": _analyze.analyze,
    "show": _inspect.show,
    "sql": _inspect.sql,
    "evaluate": _supervision.evaluate,
    "train": _supervision.train,
    "demo": _analyze.demo,
}
_COULD_NOT = 2


def main() -> None:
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
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("claw-analytics"))
        return
    if arguments and arguments[0] not in (*_COMMANDS, "-h", "--help"):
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
