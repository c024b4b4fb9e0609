"""What the page and the terminal say of the corrected gap."""

from collections.abc import Mapping
from typing import Any

from claw_analytics.report._phrases import count, percent

_BY = {"reviews": "review", "judge": "model-labelled run", "mixed": "partly model-labelled run"}


def correction_lines(summary: Mapping[str, Any]) -> list[str]:
    """The estimate, if there is one, comes first."""
    if not (gap := summary.get("corrected_gap")):
        return []
    needed = [each for each in gap["reviews_needed"] if (each["n_reviews"] or 0) > gap["n_reviewed"]]
    plan = ", ".join(f"{each['n_reviews']:,} for ±{100 * each['half_width']:g}" for each in needed[:3])
    if gap["rate"] is None:
        undecided = f", {gap['n_unsure']:,} of them undecided" if gap["n_unsure"] else ""
        begun = f" {count(gap['n_reviewed'], 'run')} sampled so far{undecided}." if gap["n_reviewed"] else ""
        advice = f" Random reviews would measure the true one: about {plan} points." if plan else ""
        return [f"This is the flagged rate.{advice}{begun} See `claw-analyze review`."]
    lines = [
        f"Corrected gap: {percent(gap['rate'])} (95% interval {percent(gap['low'])} to {percent(gap['high'])}), "
        f"from a random sample of {count(gap['n_reviewed'], _BY[gap['basis']])}."
    ]
    if gap["basis"] != "reviews":
        lines.append("It estimates what the model would say of every run, with the model's own mistakes in it.")
    if n_seen := summary.get("n_sampled_trained_on"):
        lines.append(f"The detector was trained on {count(n_seen, 'run')} of the sample, which can bias the estimate.")
    if gap["n_unsure"]:
        lines.append(f"{count(gap['n_unsure'], 'run')} in it could not be decided, and the interval allows for either.")
    return [*lines, f"Reviews in all for a narrower one: about {plan} points."] if plan else lines
