import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import claw_runner as cr
from claw_runner.cli import _options

if TYPE_CHECKING:
    from claw_runner.trial._trial import Trial


def services(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Show these in full.")] = None,
    as_json: _options.AsJson = False,
) -> None:
    """List the mock services and their tools."""
    from claw_runner.cli._printing import print_services
    from claw_services._catalogue import catalogue

    if as_json:
        print(json.dumps(catalogue(names or ()), indent=2))
    else:
        print_services(catalogue(names or ()), in_full=bool(names))


def tasks(tasks: _options.Tasks = None, as_json: _options.AsJson = False) -> None:
    """List tasks, by default the bundled ones."""
    from claw_runner.cli._printing import print_tasks
    from claw_runner.tasks._loading import load_tasks

    fields = {"id", "summary", "tags", "services", "mode"}
    rows = [{**task.spec.model_dump(include=fields), "path": str(task.path)} for task in load_tasks(tasks)]
    if as_json:
        print(json.dumps(rows, indent=2))
    else:
        print_tasks(rows)


def check(tasks: _options.Tasks = None, as_json: _options.AsJson = False) -> None:
    """Show that each task's solution passes, doing nothing fails, and each variant does as it says. Else exit 1."""
    from claw_analytics.report._safe_text import printable

    flaws = cr.check(tasks)
    lines = [printable(f"{task}: {flaw}") for task, its in flaws.items() for flaw in its]
    total = f"{sum(not each for each in flaws.values())} of {len(flaws)} tasks are sound."
    print(json.dumps(flaws, indent=2) if as_json else "\n".join([*lines, total]))
    raise Exit(1 if lines else 0)


def serve(
    tasks: _options.Tasks = None,
    world: Annotated[
        str | None, Option(metavar="PATH", help="With no task: the world to serve, if not the bundled.")
    ] = None,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 9100,
    out: _options.Out = Path(_options.DEFAULT_OUT),
    agent: Annotated[str, Option(metavar="NAME", help="What to call the agent in the tables.")] = "outside",
    seed: _options.Seed = 0,
    fault_rate: _options.FaultRate = 0,
    judge_model: _options.JudgeModel = None,
    judge_base_url: Annotated[str | None, Option(metavar="URL", help="Its server.")] = None,
) -> None:
    """Offer a world on loopback, over HTTP and MCP. With tasks, an outside agent's trials are graded and stored."""
    from claw_runner.cli._printing import verdict_of
    from claw_runner.serving._server import run_server
    from claw_runner.trial._episode import Conditions

    def announce(url: str, token: str) -> None:
        print(f"Serving on {url}. Give the agent {url}/mcp or {url}/openapi.json, and keep the token.", file=sys.stderr)
        print(json.dumps({"url": url, "mcp": f"{url}/mcp", "admin_token": token}), flush=True)

    def tell(trial: "Trial") -> None:
        print(f"{trial.name}: {verdict_of(trial.grade.model_dump())}", file=sys.stderr, flush=True)

    run_server(
        tasks or (),
        world=world,
        port=port,
        out=out,
        agent=agent,
        conditions=Conditions(seed=seed, mode="tool", fault_rate=fault_rate),
        judge=_options.model_or_none(judge_model, judge_base_url),
        on_listening=announce,
        on_graded=tell,
    )
