"""Starts the server. Whatever can be refused is refused before anything listens."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from claw_analytics.guard.service._server import listening, serve_on
from claw_datasets._bundled import DEFAULT_WORLD
from claw_runner.agents._model import Model
from claw_runner.batches._batch import require_judge, require_phone
from claw_runner.batches._folder import TrialFolder
from claw_runner.serving._app import HOST, build_app
from claw_runner.serving._desk import Desk, TaskDesk
from claw_runner.tasks._loading import Loader, load_tasks
from claw_runner.trial._episode import Conditions
from claw_runner.trial._trial import Trial
from claw_services import World
from claw_services.core._faults import random_faults
from claw_taxonomy import InputError

TOKEN_VARIABLE = "CLAW_RUN_TOKEN"


def run_server(
    tasks: Sequence[Path],
    *,
    world: str | None,
    port: int,
    out: Path,
    agent: str,
    conditions: Conditions,
    judge: Model | None,
    on_listening: Callable[[str, str], None],
    on_graded: Callable[[Trial], None],
) -> None:
    """Returns when the process is interrupted."""
    if tasks and world:
        raise InputError("a task names its own world; give tasks or --world, not both")
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or secrets.token_hex(16)
    logging.basicConfig(format="%(levelname)s %(message)s", level=logging.WARNING)
    with listening(socket.AF_INET, (HOST, port)) as listener, ExitStack() as held, suppress(KeyboardInterrupt):
        if tasks:
            loaded, folder = load_tasks(tasks), TrialFolder(out)
            require_judge(loaded, judge)
            require_phone(loaded)
            held.enter_context(folder.begun({"agent": agent, **conditions.as_settings(), "served": True}))
            desk: Desk = TaskDesk(loaded, folder, agent, conditions, judge, on_graded)
        else:
            blueprint = Loader().world(world or DEFAULT_WORLD, Path())
            desk = Desk(World(blueprint, faults=random_faults(conditions.fault_rate), seed=conditions.seed))
        serve_on(listener, build_app(desk, os.fsencode(token)), lambda url: on_listening(url, token), lifespan=True)
