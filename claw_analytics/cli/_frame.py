"""How the commands of `claw-analyze` and `claw-run` begin and end."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path

import typer

from claw_analytics.remote._url import local_path
from claw_taxonomy import InputError

_COULD_NOT = 2


def new_app(about: str, commands: Mapping[str, Callable[..., None]]) -> typer.Typer:
    app = typer.Typer(
        help=about,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, command in commands.items():
        app.command(name)(refusing_urls(command))
    return app


def refusing_urls(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that can take a URL is text. So none that is a `Path` can."""

    @wraps(command)
    def checked(**given: object) -> None:
        for name, value in given.items():
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Path):
                    local_path(each, name)
        command(**given)

    return checked


def run_app(app: typer.Typer, name: str, arguments: list[str]) -> None:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("claw-analytics"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # a last collection of every object would cost a tenth of a second
    try:
        app(arguments, prog_name=name)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        from claw_analytics.report._safe_text import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(_COULD_NOT)
