"""Sentences on how good the detector behind a report is known to be."""

from collections.abc import Mapping
from typing import Any

from claw_detectors._quality import RATE_TITLES

_MEASURE_IT = "`claw-analyze evaluate` measures it against your labels."
_MEASURED = {
    "held_out": "On {n_runs:,} held-out, model-labelled runs, {who} has {rates}.",
    "cross_validated": "In cross-validation on the {n_runs:,} labelled runs that it was trained on, {who} has {rates}.",
    "validation": "On {n_runs:,} labelled runs kept out of its training, {who} has {rates}.",
}
_CAVEATS = {
    "held_out": "Agreement with a model's labels is not agreement with people. The runs come from the benchmarks that "
    "it was built on and over-sample failures, so precision is lower where anomalies are rarer.",
    "cross_validated": "These figures are only as good as those labels, and hold for runs like them.",
    "validation": "Those runs also set its threshold, so the figures are optimistic.",
}


def detector_quality(facts: Mapping[str, Any]) -> list[str]:
    kind, quality = facts.get("kind"), facts.get("quality")
    if kind is None:
        return ["This report does not record how good its detector is. Analyse the runs again to see that."]
    if kind == "cascade":
        stages = [sentence for stage in facts["stages"] for sentence in detector_quality(stage)]
        return ["The cascade as a whole is not measured. What follows is of each stage alone.", *stages]
    if kind == "judge":
        return [f"The accuracy of the {facts['name']} is not measured. {_MEASURE_IT}"]
    who = f"the {'adapter' if kind == 'lora' else 'detector'} `{facts['name']}`"
    if quality is None:
        return [f"The accuracy of {who} is not measured: its folder holds no figures. {_MEASURE_IT}"]
    basis = quality["basis"]
    who = "the default detector" if basis == "held_out" else who
    sentences = [_MEASURED[basis].format(n_runs=quality["n_runs"], who=who, rates=_rates(quality))]
    if passing := quality.get("passing"):
        sentences.append(f"On the {passing['n_runs']:,} of them that passed, it has {_rates(passing)}.")
    has_intervals = any(quality[name] and quality[name]["low"] is not None for name in RATE_TITLES)
    return [*sentences, f"{'In brackets are 95% intervals. ' if has_intervals else ''}{_CAVEATS[basis]}"]


def _rates(quality: Mapping[str, Any]) -> str:
    titles = {**RATE_TITLES, "false_alarm_rate": "a false alarm rate of"}
    *most, last = [f"{title} {_rate(quality[name])}" for name, title in titles.items() if quality[name]]
    return f"{', '.join(most)} and {last}" if most else last


def _rate(figure: Mapping[str, Any]) -> str:
    interval = "" if figure["low"] is None else f" ({figure['low']:.2f}-{figure['high']:.2f})"
    return f"{figure['rate']:.2f}{interval}"
