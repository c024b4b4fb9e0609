"""A detector's figures, in the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich.console import Console
from rich.text import Text

from claw_analytics.report._phrases import CLASS_NAMES, costs, count
from claw_analytics.report._safe_text import one_line
from claw_analytics.report._terminal import plain_table

RATE_NAMES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "false_alarm_rate": "clean runs flagged",
    "auroc": "AUROC",
    "average_precision": "average precision",
    "precision_at_recall_45": "precision at recall 0.45",
    "brier": "Brier score",
    "calibration_error": "calibration error",
    "macro_f1": "six-class macro F1",
    "six_class_accuracy": "six-class accuracy",
    "class_accuracy": "class right",
    "onset_accuracy": "onset right",
    "onset_error": "onset error, messages",
}
_BY_CLASS_AND_ONSET = {"six_class_accuracy": "six-class accuracy", "macro_f1": "macro F1", "onset_error": "onset error"}
_SLICES = {"overall": "all", "high_confidence": "high confidence", "passing": "passing runs"}
_PARTS_SHOWN = 12


def rate(figures: Mapping[str, Any], name: str, *, interval: bool = True) -> str:
    if figures[name] is None:
        return "-"
    bounds = figures.get("intervals", {}).get(name) if interval else None
    return f"{figures[name]:.2f}" + (f" ({bounds[0]:.2f}-{bounds[1]:.2f})" if bounds else "")


def print_evaluation(console: Console, summary: Mapping[str, Any]) -> None:
    overall = summary["overall"]
    headline = f"{one_line(summary['detector'], 60)} on {count(overall['n'], 'labelled run')}"
    console.print(
        Text(f"{headline}: {overall['n_missed']:,} missed, {overall['n_false_alarms']:,} falsely flagged", "bold")
    )
    slices = {title: summary[name] for name, title in _SLICES.items() if summary[name]["n"]}
    sizes = ["anomalous / runs", *(f"{each['n_anomalous']:,} / {each['n']:,}" for each in slices.values())]
    rates = ([title, *(rate(each, name) for each in slices.values())] for name, title in RATE_NAMES.items())
    console.print(plain_table(["", *slices], [sizes, *rates]))

    columns = ("precision", "recall", "f1", "flagged")
    classes = (
        [CLASS_NAMES.get(row["class"], row["class"]), row["n"], *(rate(row, name) for name in columns)]
        for row in summary["by_class"]
    )
    console.print("", plain_table(["class", "runs", "precision", "recall", "F1", "flagged"], classes))
    for column in ("source", "model"):
        parts = summary[f"by_{column}"]
        rows = (
            [part[column] or "unknown", part["n"], *(rate(part, name, interval=name == "f1") for name in columns[:3])]
            for part in parts[:_PARTS_SHOWN]
        )
        if len(parts) > 1:
            console.print("", plain_table([column, "runs", "precision", "recall", "F1"], rows))
        if len(parts) > 1 and column == "model":
            finer = (
                [part[column] or "unknown", *(rate(part, name) for name in _BY_CLASS_AND_ONSET)]
                for part in parts[:_PARTS_SHOWN]
            )
            console.print("", plain_table([column, *_BY_CLASS_AND_ONSET.values()], finer))
        if len(parts) > _PARTS_SHOWN:
            console.print(f"and {len(parts) - _PARTS_SHOWN} more in --json")
    console.print()
    if overall["intervals"]:
        console.print(f"In brackets: 95% intervals, from resampling the {overall['n_groups']:,} groups.")
    unjudged = f"{count(overall['n_unjudged'], 'run')} not judged; an anomalous one counts as a miss."
    print_warnings(console, [*([unjudged] if overall["n_unjudged"] else []), *costs(summary), *summary["warnings"]])


def print_errors(console: Console, errors: Iterable[Mapping[str, Any]]) -> None:
    for row in errors:
        score = "" if row["anomaly_score"] is None else f", score {row['anomaly_score']:.2f}"
        console.print(Text(f"\n{row['error']}{score}  {row['key']}  {one_line(row['trajectory_id'], 200)}", "cyan"))
        for who, why in (("label", row["label_rationale"]), ("detector", row["rationale"])):
            if why:
                console.print(Text(f"  {who}: {one_line(why, 1000)}"))


def print_training(console: Console, facts: Mapping[str, Any], names: Iterable[str]) -> None:
    before, after = facts["before"], facts["after"]
    console.print(Text(f"Trained on {count(after['n'], 'run')}, {after['n_anomalous']:,} of them anomalous.", "bold"))
    rows = ([RATE_NAMES[name], rate(before, name), rate(after, name)] for name in names)
    console.print(plain_table(["", facts["base"], "trained, on held-out groups"], rows))
    n_beyond = facts["n_beyond_the_checks"]
    beyond = f"No check finds anything in {n_beyond:,} of the anomalous runs; training cannot help there."
    print_warnings(console, [*([beyond] if n_beyond else []), *facts["warnings"]])


def print_adapter_training(console: Console, facts: Mapping[str, Any], names: Iterable[str]) -> None:
    validation, speed = facts["validation"], facts["training"]["tokens_per_second"]
    console.print(
        Text(
            f"Trained on {count(facts['n_training'], 'run')}, {facts['n_training_anomalous']:,} of them anomalous.",
            "bold",
        )
    )
    if speed:
        console.print(f"{count(facts['training']['n_steps'], 'step')}, at {speed:,.0f} tokens a second.")
    rows = ([RATE_NAMES[name], rate(validation, name)] for name in names)
    console.print(plain_table(["", f"on the {validation['n']:,} runs that set the threshold"], rows))
    print_warnings(console, facts["warnings"])


def print_warnings(console: Console, warnings: Iterable[str]) -> None:
    for warning in warnings:
        console.print(Text(one_line(warning, 400), "yellow"))
