import json
from typing import Annotated

from typer import Argument, Option

import claw_analytics as ca
from claw_analytics.cli import _options

_Folder = Annotated[str, Argument(metavar="DIR", help="A report folder: a path or a URL.")]


def show(
    folder: _Folder,
    run: Annotated[str, Argument(metavar="RUN", help="A run's key, the start of its key, or its id.")],
    full: Annotated[bool, Option("--full", help="Do not shorten long steps.")] = False,
) -> None:
    """Print one run with its findings marked."""
    from claw_analytics.report._run_view import print_run
    from claw_analytics.report._terminal import new_console

    print_run(new_console(), ca.Audit(folder), run, full=full)


def sql(
    folder: _Folder,
    query: Annotated[str, Argument(metavar="QUERY", help="DuckDB SQL.")],
    as_json: _options.AsJson = False,
) -> None:
    """Query the tables: trajectories, steps, findings, problems."""
    from claw_analytics.report._terminal import new_console, print_rows

    rows = ca.Audit(folder).sql(query)
    if as_json:
        # Through polars for dates and NaN, then through json, which escapes terminal controls.
        print(json.dumps(json.loads(rows.write_json())))
    else:
        print_rows(new_console(), rows)
