"""`claw-run`. Each command parses its arguments, calls the library and prints, importing only what it uses."""

import sys
from collections.abc import Callable


def main() -> None:
    from claw_analytics.cli._frame import new_app, run_app
    from claw_runner.cli import _running, _world

    commands: dict[str, Callable[..., None]] = {
        "run": _running.run,
        "batch": _running.batch,
        "grade": _running.grade,
        "tasks": _world.tasks,
        "check": _world.check,
        "services": _world.services,
        "serve": _world.serve,
    }
    run_app(new_app("Run agents on tasks in mock services, and grade them.", commands), "claw-run", sys.argv[1:])
