"""One run in the terminal, with its findings marked."""

from collections import defaultdict
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from claw_analytics.audit._audit import Audit
from claw_analytics.report import _phrases
from claw_analytics.report._run_mask import DisplayMask
from claw_analytics.report._safe_text import one_line
from claw_analytics.store._folder import scan
from claw_taxonomy import Kind, Step

_STEP_LENGTH = 500
_VERDICTS = {True: "anomalous", False: "clean", None: "not judged"}


def print_run(console: Console, audit: Audit, name: str, *, full: bool = False) -> None:
    run = audit.trajectory(name)
    verdicts, findings = (
        scan(audit.path, table).filter(key=run.key).collect(engine="streaming").to_dicts()
        for table in ("trajectories", "findings")
    )
    verdict = verdicts[0]
    mask = DisplayMask.of_contents(step.content for step in run.steps)
    facts = (run.key, run.model, _phrases.OUTCOME_NAMES[run.passed], _VERDICTS[verdict["is_anomaly"]])
    console.print(Text(one_line(run.trajectory_id, 200), style="bold"))
    console.print(Text(one_line(" · ".join(filter(None, facts)), 300)))
    console.print(Text(one_line(run.source_path, 500), style="dim"))
    if run.parent_id is not None:
        console.print(Text(f"A subagent of {one_line(run.parent_key or run.parent_id, 200)}"))
    if first_step := verdict["first_step"]:
        console.print(f"Steps before {first_step} are not judged here: they are a copy, or before --since.")
    if verdict["rationale"] and not findings:
        console.print(Text(one_line(mask.whole(verdict["rationale"]), 1000)))

    onsets: defaultdict[int, list[tuple[int, dict[str, Any]]]] = defaultdict(list)
    quotes: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for number, finding in enumerate(map(mask.finding, findings), 1):
        onsets[finding["onset_step"]].append((number, finding))
        console.print(
            Text(
                f"Finding {number}, step {finding['onset_step']}: {one_line(finding['explanation'], 400)}", style="red"
            )
        )
        for evidence in finding["evidence"]:
            quotes[evidence["step"]].append((number, evidence["quote"]))

    for step in run.steps:
        console.print()
        text = mask.whole(step.content) if full else mask.cut(step.content, _STEP_LENGTH)
        _print_step(console, step, text, quotes[step.step], is_onset=step.step in onsets)
        for number, finding in onsets.get(step.step, ()):
            title = f"Finding {number}: {finding['anomaly_type']} "
            title += f"({finding['severity']}, score {finding['anomaly_score']:.2f})"
            console.print(
                Padding(
                    Text(f"{title}\n{one_line(finding['explanation'], 400)}", style="bold red"),
                    (0, 0, 0, 4),
                    expand=False,
                )
            )


def _print_step(console: Console, step: Step, text: str, quotes: list[tuple[int, str]], *, is_onset: bool) -> None:
    who = {
        Kind.TOOL_CALL: f"agent calls {step.tool}",
        Kind.TOOL_RESULT: f"{step.tool or 'a tool'} returns ({step.status})",
        Kind.THINKING: "agent thinks",
        Kind.SUMMARY: "summary",
    }.get(step.kind, step.speaker.value)
    heading = Text(
        f"{'>>' if is_onset else '#'} {step.step} {one_line(who, 120)}", style="bold red" if is_onset else "cyan"
    )
    if quotes and not is_onset:
        heading.append(
            f"  [evidence for finding {', '.join(dict.fromkeys(str(n) for n, _ in quotes))}]", style="yellow"
        )
    console.print(heading)
    excerpts = [quote for _, quote in quotes]
    # Evidence must be visible even where it lies past the cut.
    body = Text("".join([text, *(f"\n… {excerpt}" for excerpt in dict.fromkeys(excerpts) if excerpt not in text)]))
    body.highlight_words(excerpts or ["\0"], "yellow")
    # Indented, so that a trace cannot pass its own text off as a heading.
    console.print(Padding(body, (0, 0, 0, 4), expand=False))
