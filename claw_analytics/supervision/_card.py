"""A model's card. It holds counts and figures, and nothing from a trace."""

from typing import Any

from claw_analytics.report._scores import RATE_NAMES, rate

CARD_FILE = "README.md"
LEAST_AUROC = 0.6  # below it, a model is said to be little better than chance
CARD_RATES = ("precision", "recall", "f1", "false_alarm_rate", "auroc", "calibration_error")


def render_card(facts: dict[str, Any]) -> str:
    before, after, guard = facts["before"], facts["after"], facts["guard_thresholds"]
    note = f"\n{facts['note']}\n" if facts["note"] else ""
    rows = "\n".join(f"| {RATE_NAMES[name]} | {rate(before, name)} | {rate(after, name)} |" for name in CARD_RATES)
    return f"""\
# A claw-analytics detector

A calibrated logistic regression over the deficits that the evidence ledger finds. `model.json` holds its weights, as
plain data. Use it with `claw-analyze PATH --detector FOLDER`. `guard.json` holds a second set, trained without
hindsight, for `Guard(detector=FOLDER)`; `claw-analyze replay` shows what that would do.
{note}
| | |
|---|---|
| started from | {facts["base"]} |
| labelled runs | {after["n"]:,}, in {after["n_groups"]:,} groups |
| anomalous | {after["n_anomalous"]:,}; in {facts["n_beyond_the_checks"]:,} of them no check found anything to score |
| threshold | {facts["threshold"]} |
| the guard's thresholds | warns at {guard["warn"]}, blocks at {guard["block"]} |

## On those labels

The trained figures come from five-fold cross-validation over groups, with calibration and threshold set inside each
training fold. The 95% intervals resample groups.

| | as it started | trained |
|---|---|---|
{rows}

## Limits

Training weighs the ledger's checks; it cannot find a kind of anomaly that no check looks for. The scores are
calibrated to these labels, and mean less on runs in which anomalies are much rarer or commoner.
"""


def render_adapter_card(facts: dict[str, Any]) -> str:
    validation, training = facts["validation"], facts["training"]
    note = f"\n{facts['note']}\n" if facts["note"] else ""
    settings = "\n".join(f"| {name} | {value} |" for name, value in facts["recipe"].items())
    rows = "\n".join(f"| {RATE_NAMES[name]} | {rate(validation, name)} |" for name in CARD_RATES)
    return f"""\
# A claw-analytics LoRA detector

An adapter that reads an agent's run, and answers with a class of anomaly or none, the onset and the evidence. Use it
with `claw-analyze PATH --detector FOLDER`. The base model's licence applies to it, and its weights may have memorised
parts of the traces.
{note}
It was trained on {facts["n_training"]:,} runs, {facts["n_training_anomalous"]:,} of them anomalous, for \
{training["n_steps"]:,} steps on {training["device"]}.

| recipe | |
|---|---|
{settings}

## On held-out groups

These {validation["n"]:,} runs were not trained on, but they set the calibration and the threshold of \
{facts["threshold"]:.2f},
so all figures but AUROC are optimistic. Use `claw-analyze evaluate` on other runs.

| | |
|---|---|
{rows}
"""
