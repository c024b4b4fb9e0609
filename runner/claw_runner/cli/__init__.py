"""`claw-run`. Each command parses its arguments, calls the library and prints, importing only what it uses."""

import sys
from collections.abc import Callable


def main() -> None:
    from claw_analytics.cli._frame import new_app, run_app
    from claw_runner.cli import _ablating, _generating, _running, _tuning, _world

    commands: dict[str, Callable[..., None]] = {
        "run": _running.run,
        "batch": _running.batch,
        "grade": _running.grade,
        "tasks": _world.tasks,
        "check": _world.check,
        "services": _world.services,
        "serve": _world.serve,
        "build-persona": _generating.build_persona,
        "gen-eval": _generating.gen_eval,
        "suite": _generating.suite,
        "ablate": _ablating.ablate,
        "export": _tuning.export,
        "finetune": _tuning.finetune,
    }
    run_app(new_app("Run agents on tasks in mock services, and grade them.", commands), "claw-run", sys.argv[1:])
