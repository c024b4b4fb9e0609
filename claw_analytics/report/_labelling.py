"""What `label` says before and after its work."""

from collections.abc import Iterable, Mapping
from typing import Any

from claw_analytics.report._phrases import count
from claw_analytics.report._safe_text import one_line
from claw_taxonomy import QualityTier

_ADVICE = {
    "outage": "Run the command again.",
    "budget": "Run the command again, or raise --budget.",
    "too_long": "Lower --max-tokens, or give the model a longer context.",
    "truncated": "Raise --max-tokens.",
    "partly_judged": "Raise --window or --max-windows.",
}


def estimate_lines(estimate: Mapping[str, Any]) -> list[str]:
    def between(name: str) -> str:
        least, most = estimate[f"least_{name}"], estimate[f"most_{name}"]
        return f"{least:,} to {most:,} {name}" if most > least else count(most, name.removesuffix("s"))

    cached = f" ({estimate['n_cached_windows']:,} in the cache)" if estimate["n_cached_windows"] else ""
    lines = [
        f"Estimate: {count(estimate['n_runs'], 'run')} in {count(estimate['n_windows'], 'window')}{cached}; "
        f"{between('calls')}, about {between('tokens')}."
    ]
    if estimate["budget"] and estimate["budget"] < estimate["most_tokens"]:
        lines.append(f"The budget of {estimate['budget']:,} tokens may run out. The rest would stay unresolved.")
    return lines


def cause_lines(unresolved: Iterable[Mapping[str, Any]]) -> list[str]:
    def line(cause: str, n_runs: int, example: str) -> str:
        return f"  {n_runs:,} {cause}: {one_line(example, 400)} {_ADVICE.get(cause, '')}".rstrip()

    return [line(**each) for each in unresolved]


def tier_lines(labels: Mapping[str, Any]) -> list[str]:
    accepted, repaired, unresolved = (labels["tiers"][tier] for tier in QualityTier)
    heading = f"Model-labelled: {accepted:,} accepted, {repaired:,} repaired, {unresolved:,} unresolved."
    return [heading, *cause_lines(labels["unresolved"])]
