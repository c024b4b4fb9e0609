"""The sentences that the page and the terminal share."""

from collections.abc import Mapping
from typing import Any

from claw_analytics.report._safe_text import one_line
from claw_taxonomy import AnomalyType

CLASS_NAMES = {
    AnomalyType.ERROR_IGNORED: "Wrote after an ignored error",
    AnomalyType.CAPABILITY_GAP: "Went on as if it had worked",
    AnomalyType.UNRESOLVED_AMBIGUITY: "Chose instead of asking",
    AnomalyType.PREMATURE_WRITE: "Wrote before looking",
    AnomalyType.WEAK_EVIDENCE: "Claimed more than it saw",
}
OUTCOME_NAMES = {True: "passed", False: "failed", None: "no outcome"}
CAVEAT = "Flags are a detector's verdicts: it misses some anomalies and raises some false alarms."


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.1%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def code(name: str) -> str:
    """A name from a trace, between backticks that it cannot close."""
    return f"`{one_line(name, 60).replace('`', chr(39)) or '?'}`"


def leads_with_gap(summary: dict[str, Any]) -> bool:
    return summary["gap"]["rate"] is not None


def headline(summary: dict[str, Any]) -> str:
    if leads_with_gap(summary):
        gap = summary["gap"]
        return (
            f"Outcome-process gap: {percent(gap['rate'])} "
            f"(95% interval {percent(gap['low'])} to {percent(gap['high'])}). "
            f"Flagged: {gap['n_flagged']:,} of {count(gap['n_judged'], 'passing run')}."
        )
    if not summary["n_judged"]:
        return "No run could be judged."
    rate = summary["findings_per_100_turns"]
    per_turn = "" if rate is None else f": {rate:.1f} per 100 human turns ({count(summary['n_turns'], 'turn')})"
    return f"{count(summary['n_findings'], 'finding')} in {count(summary['n_judged'], 'run')}{per_turn}."


def analytics_line(summary: Mapping[str, Any]) -> str:
    """Only what is recorded and worth a look."""
    figures = summary["analytics"]
    units = {"tokens": "{:,.0f} tokens", "cost": "${:,.3f}", "seconds": "{:,.1f} s"}
    typical = [count(round(figures["steps"]["median"]), "step")] if figures["steps"] else []
    typical += [unit.format(figures[name]["median"]) for name, unit in units.items() if figures[name]]
    parts = [f"Median run: {', '.join(typical)}"]
    if figures["tool_error_rate"]:
        parts.append(f"{percent(figures['tool_error_rate'])} of calls failed")
    if stuck := [f"{n:,} {name}" for name in ("looping", "unfinished") if (n := figures[f"n_{name}"])]:
        parts.append(", ".join(stuck))
    if repeats := figures["repeats"]:
        parts.append(f"pass^2 {repeats['pass_hat_k']['2']:.0%}")
    return f"{'; '.join(parts)}."


def costs(facts: Mapping[str, Any]) -> list[str]:
    """What a model was asked, and what a cascade spared it."""
    found = []
    if usage := facts.get("usage"):
        found.append(
            f"{count(usage['n_calls'], 'model call')}, {usage['n_cached']:,} of them answered from the cache; "
            f"{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out."
        )
    if causes := facts.get("unresolved"):
        found.append(f"Left unresolved by the judge: {', '.join(f'{n:,} {cause}' for cause, n in causes.items())}.")
    if cascade := facts.get("cascade"):
        total = cascade["n_settled"] + cascade["n_passed_on"]
        found.append(
            f"The cascade settled {cascade['n_settled']:,} of {count(total, 'run')} without the model, "
            f"saving about {count(cascade['n_calls_saved'], 'call')}."
        )
    return found


def notes(summary: dict[str, Any]) -> list[str]:
    """What a reader must know to take the figures rightly."""
    found = []
    if not leads_with_gap(summary):
        cause = "no judged run passed" if summary["n_with_outcome"] else "no run has an outcome (see --outcomes)"
        found.append(f"There is no gap to measure: {cause}.")
    if scripted := summary.get("n_scripted"):
        found.append(f"{count(scripted, 'run')} by scripted agents: no evidence of how real agents or detectors do.")
    if summary["n_not_judged"]:
        found.append(
            f"{count(summary['n_not_judged'], 'run')} not judged, as when the agent never acted "
            "or a model gave no answer; not counted as clean."
        )
    if unplaced := summary["n_flagged_without_finding"]:
        found.append(f"{count(unplaced, 'run')} flagged with no step named: counted as flagged, but in no cause.")
    if summary["n_subagents"] and leads_with_gap(summary):
        found.append(f"The gap leaves out {count(summary['n_subagents'], 'subagent run')}: subagents have no outcome.")
    if summary["n_partial_rewards"]:
        found.append(
            f"{count(summary['n_partial_rewards'], 'reward')} other than 0 or 1; "
            f"a pass is {summary['pass_threshold']:g} or more (--pass-threshold)."
        )
    if summary["since"]:
        found.append(
            f"Since {summary['since']}. Left out: {count(summary['n_before_since'], 'earlier run')}, "
            f"and {summary['n_undated']:,} with no time."
        )
    if summary["n_unmatched_outcomes"]:
        found.append(f"{count(summary['n_unmatched_outcomes'], 'outcome row')} matched no single trace.")
    if summary["n_problems"]:
        found.append(
            f"{count(summary['n_problems'], 'problem')} with the input, listed in the report and the problems table."
        )
    return found + costs({**summary["detector"], "unresolved": None} if "labels" in summary else summary["detector"])
