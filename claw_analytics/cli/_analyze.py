import json
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import claw_analytics as ca
from claw_analytics.cli import _detectors, _options
from claw_analytics.remote._url import on_this_machine


def analyze(
    paths: _options.PathsOrUrls,
    out: _options.OutOrUrl = _options.DEFAULT_OUT,
    format: _options.Format = None,
    outcomes: _options.OutcomesOrUrl = None,
    pass_threshold: _options.PassThreshold = None,
    since: Annotated[str | None, Option(metavar="WHEN", help="Count only from this date, time or age (7d).")] = None,
    detector: _detectors.Name = "default",
    model: _detectors.Model = None,
    base_url: _detectors.BaseUrl = None,
    cascade: _detectors.Cascade = False,
    budget: _detectors.Budget = None,
    settings: _detectors.Settings = None,
    config: _options.ConfigFile = None,
    fail_on_gap: Annotated[
        str | None, Option(metavar="RATE", help="Exit 1 if more of the passing runs are flagged: 0.1, or 10%.")
    ] = None,
    fail_on_severity: Annotated[
        str | None, Option(metavar="LEVEL", help="Exit 1 on a finding this bad or worse: low, medium, high, critical.")
    ] = None,
    allow_incomplete: _options.AllowIncomplete = False,
    markdown: _options.Markdown = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML: a case for each gate and run.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the findings as CSV.")] = None,
    watch: Annotated[bool, Option("--watch", help="Keep the report up to date as the files change.")] = False,
    processes: Annotated[
        int | None, Option(metavar="N", help="Share the work among this many.  [default: one for each core]")
    ] = None,
    cluster: _options.Cluster = None,
    as_json: _options.AsJson = False,
) -> None:
    """Judge the runs under the paths, and write a report folder."""
    from claw_analytics.gates import _csv, _gates, _junit, _markdown
    from claw_analytics.gates._ending import ending_with
    from claw_analytics.gates._outputs import Outputs

    most_gap = None if fail_on_gap is None else _gates.parse_gap(fail_on_gap)
    least_severity = None if fail_on_severity is None else _gates.parse_severity(fail_on_severity)
    inputs = [each for each in (*paths, outcomes, config) if each]
    local_inputs, local_out = list(filter(None, map(on_this_machine, inputs))), on_this_machine(out)
    named = {"--markdown": markdown, "--junit": junit, "--csv": csv}
    outputs = Outputs(named, as_json=as_json, inputs=local_inputs, out=local_out)
    analyse = partial(
        ca.analyze,
        paths,
        out=out,
        format=format,
        outcomes=outcomes,
        pass_threshold=pass_threshold,
        since=since,
        detector=_detectors.chosen(detector, model, base_url, cascade, budget, settings),
        config=config,
        processes=processes,
        cluster=cluster,
        progress=True,
    )
    if watch:
        if any(each is not None for each in (fail_on_gap, fail_on_severity, markdown, junit, csv)):
            raise ca.InputError("--watch never ends, so it takes no gate, --markdown, --junit or --csv")
        if not local_out or len(local_inputs) < len(inputs):
            raise ca.InputError("--watch follows folders of this machine; for a URL, run the command on a schedule")
        _watch(local_inputs, local_out, analyse, as_json)
        return
    audit = analyse()
    gates = []
    if most_gap is not None:
        gates.append(_gates.gap_gate(audit, most_gap, allow_incomplete=allow_incomplete))
    if least_severity is not None:
        gates.append(_gates.severity_gate(audit, least_severity, allow_incomplete=allow_incomplete))
    with ending_with(gates):
        outputs.write(
            {
                "--markdown": lambda: _markdown.audit_markdown(audit, gates),
                "--junit": lambda: _junit.junit_xml(audit, gates),
                "--csv": lambda: _csv.findings_csv(audit),
            }
        )
        if not outputs.printed:
            _print(out, audit, as_json)
    if not audit.summary["n_judged"] and (detector == "judge" or base_url):
        raise ca.InputError(f"the model judged no run. The first: {audit.trajectories['rationale'][0]}")


def _watch(inputs: list[Path], out: Path, analyse: Callable[[], "ca.Audit"], as_json: bool) -> None:
    from claw_analytics.audit._watching import on_each_change
    from claw_analytics.report._safe_text import printable

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"Watching; Ctrl-C stops. The report is {printable(str(out / 'report.html'))}", file=sys.stderr)
    with suppress(KeyboardInterrupt), closing(on_each_change(inputs, out, analyse)) as results:
        for result in results:
            if isinstance(result, ca.InputError):
                print(f"Waiting: {printable(str(result).splitlines()[0])}", file=sys.stderr)
            else:
                print(json.dumps(result.summary) if as_json else _one_line(result.summary), flush=True)


def _one_line(summary: dict[str, Any]) -> str:
    gap = summary["gap"]
    counts = [f"{summary['n_runs']:,} runs", f"{summary['n_flagged']:,} flagged"]
    counts += [f"gap {gap['rate']:.1%} ({gap['n_flagged']:,} of {gap['n_judged']:,})"] if gap["n_judged"] else []
    counts += [f"{summary['n_not_judged']:,} not judged"] if summary["n_not_judged"] else []
    counts += [f"{summary['n_problems']:,} problem(s) in reading"] if summary["n_problems"] else []
    return f"{time.strftime('%H:%M:%S')}  {', '.join(counts)}"


def demo(out: _options.OutOrUrl = _options.DEFAULT_OUT, as_json: _options.AsJson = False) -> None:
    """Analyse the bundled example traces."""
    from claw_datasets._examples import EXAMPLE_OUTCOMES, EXAMPLE_TRACES

    _print(out, ca.analyze(EXAMPLE_TRACES, out=out, outcomes=EXAMPLE_OUTCOMES), as_json)


def _print(out: str, audit: "ca.Audit", as_json: bool) -> None:
    from claw_analytics.report._terminal import new_console, print_summary

    if as_json:
        print(json.dumps(audit.summary, indent=2))
    else:
        print_summary(new_console(), audit.path, audit.summary, out)
