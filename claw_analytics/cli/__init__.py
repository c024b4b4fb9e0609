"""`claw-analyze`. Each command parses its arguments, calls the library and prints, importing only what it uses."""

import sys

_NOT_THE_HOOK_ITSELF = ("install", "uninstall", "openclaw", "-h", "--help")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and (arguments[1] not in _NOT_THE_HOOK_ITSELF if arguments[1:] else not _is_typed()):
        # It runs before every tool call, so it cannot wait for typer, and a usage error must not exit with 2.
        from claw_analytics.cli._claude_code_hook import run_hook

        run_hook(arguments[1:])
    else:
        from claw_analytics.cli._app import run_command

        run_command(arguments)


def _is_typed() -> bool:
    return sys.stdin is None or sys.stdin.isatty()
