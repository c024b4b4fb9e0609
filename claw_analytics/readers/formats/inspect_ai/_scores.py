"""An Inspect sample's outcome, from the values that its scorers gave."""

import math
from typing import Any, NamedTuple

from claw_analytics.readers._fields import as_dict
from claw_datasets._cells import parse_flag, parse_number


class Outcome(NamedTuple):
    reward: float | None = None
    passed: bool | None = None


_LETTERS = {"C": Outcome(1.0, True), "I": Outcome(0.0, False), "N": Outcome(0.0, False), "P": Outcome(0.5)}
_SCORERS_NAMED = 8


def outcome_of(sample: dict[str, Any]) -> Outcome:
    """Raises ValueError where the scores give no single outcome."""
    scores = as_dict(sample.get("scores")) or {"score": sample.get("score")}
    values: dict[str, Any] = {}
    for scorer, score in scores.items():
        value = score.get("value") if isinstance(score, dict) else score
        values |= {f"{scorer}.{key}": each for key, each in value.items()} if type(value) is dict else {scorer: value}
    outcomes = {name: _outcome(name, value) for name, value in values.items()}
    given = [outcome for outcome in outcomes.values() if outcome.reward is not None]
    if len({outcome.reward for outcome in given}) > 1:
        raise ValueError(f"the scores disagree ({', '.join(sorted(outcomes)[:_SCORERS_NAMED])})")
    return max(given, key=lambda outcome: outcome.passed is not None, default=Outcome())


def _outcome(scorer: str, value: Any) -> Outcome:
    if value is None or (isinstance(value, float) and math.isnan(value)):  # Inspect writes NaN for "not scored"
        return Outcome()
    if isinstance(value, str) and (lettered := _LETTERS.get(value.strip().upper())):
        return lettered
    try:
        return Outcome(parse_number(value), value if isinstance(value, bool) else None)
    except (ValueError, OverflowError):
        try:
            passed = parse_flag(value)
        except (ValueError, OverflowError):
            raise ValueError(f"the score of {scorer} is not C, I, P, N, a number or a boolean") from None
        return Outcome(None if passed is None else float(passed), passed)
