import json
from typing import Annotated

from typer import Argument, Option

import claw_analytics as ca
from claw_analytics.cli import _options


def compare(
    a: Annotated[str, Argument(metavar="A", help="The baseline's report folder, or one that holds both models.")],
    b: Annotated[str | None, Argument(metavar="[B]", help="The report folder to set against it.")] = None,
    models: Annotated[
        tuple[str, str] | None, Option(metavar="X Y", help="The baseline model, and the one to set against it.")
    ] = None,
    fail_on_regression: Annotated[
        bool, Option("--fail-on-regression", help="Exit 1 on a significant fall in the pass rate or rise in the gap.")
    ] = False,
    allow_incomplete: _options.AllowIncomplete = False,
    markdown: _options.Markdown = None,
    as_json: _options.AsJson = False,
) -> None:
    """Compare two reports, or two models in one, task by task."""
    from claw_analytics.comparison._terminal import print_comparison
    from claw_analytics.gates._ending import ending_with
    from claw_analytics.gates._gates import regression_gate
    from claw_analytics.gates._markdown import comparison_markdown
    from claw_analytics.gates._outputs import Outputs
    from claw_analytics.report._terminal import new_console

    if fail_on_regression and b is None and models is None:
        raise ca.InputError("--fail-on-regression must know the baseline: give two folders, or --models OLD NEW")
    outputs = Outputs({"--markdown": markdown}, as_json=as_json)
    comparison = ca.compare(a, b, models=models)
    gates = [regression_gate(comparison, allow_incomplete=allow_incomplete)] if fail_on_regression else []
    with ending_with(gates):
        outputs.write({"--markdown": lambda: comparison_markdown(comparison.summary, gates)})
        if as_json:
            print(json.dumps(comparison.summary, indent=2))
        elif not outputs.printed:
            print_comparison(new_console(), comparison.summary)
