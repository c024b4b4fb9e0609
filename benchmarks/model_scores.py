"""The scorecard's parts on the LoRA run and on the cascade."""

import json
from collections.abc import Sequence
from pathlib import Path

from claw_analytics.report._scores import RATE_NAMES, rate
from claw_analytics.supervision._evaluation import agreement
from claw_analytics.supervision._matching import Labelled
from claw_datasets._labels import read_labels
from claw_detectors._cascade import ANOMALOUS_FROM, CLEAN_BELOW, is_clear
from claw_taxonomy import Label
from markdown_table import table

LORA_RUN = Path(__file__).with_name("lora")
FIGURES = (
    "precision",
    "recall",
    "f1",
    "false_alarm_rate",
    "auroc",
    "calibration_error",
    "class_accuracy",
    "onset_accuracy",
)


def _saved(name: str, runs: Sequence[Labelled[Label]]) -> list[Labelled[Label]]:
    verdicts = {
        row.run.id: Label(
            is_anomaly=row.is_anomaly,
            anomaly_score=row.anomaly_score,
            anomaly_type=row.anomaly_type,
            onset_message=row.onset,
        )
        for row in read_labels(LORA_RUN / f"{name}.csv")
    }
    return [Labelled(each.run, each.label, verdicts[each.run.trajectory_id]) for each in runs]


def _cascade(by_default: Sequence[Labelled[Label]]) -> str:
    def counts(part: Sequence[Labelled[Label]]) -> list[str]:
        return [f"{len(part)} ({len(part) / len(by_default):.0%})", str(sum(bool(e.label.is_anomaly) for e in part))]

    clear = [each for each in by_default if is_clear(each.digest, CLEAN_BELOW, ANOMALOUS_FROM)]
    parts = {
        f"settled as clean, under {CLEAN_BELOW}": [each for each in clear if not each.digest.is_anomaly],
        f"settled as anomalous, from {ANOMALOUS_FROM}": [each for each in clear if each.digest.is_anomaly],
        "passed on to the model": [each for each in by_default if not any(each is other for other in clear)],
    }
    return table(["", "runs", "of them labelled anomalous"], ([name, *counts(part)] for name, part in parts.items()))


def sections(by_default: Sequence[Labelled[Label]]) -> dict[str, str]:
    """`by_default` holds the sealed runs, with the verdicts of a default detector that was trained on the open ones."""
    columns = {
        "with LoRA": _saved("tuned", by_default),
        "untuned": _saved("untuned", by_default),
        "default": by_default,
    }
    summaries = [agreement(each).summary() for each in columns.values()]
    unjudged = ["not judged", *(each["n_unjudged"] for each in summaries)]
    rows = [[RATE_NAMES[name], *(rate(each, name) for each in summaries)] for name in FIGURES]
    facts = json.loads((LORA_RUN / "training.json").read_bytes())
    n_located = sum(each.digest.onset_message is not None for each in columns["with LoRA"])
    training = facts["training"]
    return {
        "lora": table(["", *columns], [*rows, unjudged]),
        "lora_runs": f"{facts['n_training']} open runs ({facts['n_training_anomalous']} anomalous)",
        "lora_validation": str(facts["validation"]["n"]),
        "lora_cost": f"{training['n_tokens']:,} tokens at {training['tokens_per_second']:.0f} a second",
        "lora_located": f"{n_located} of the {sum(bool(each.digest.is_anomaly) for each in columns['with LoRA'])}",
        "cascade": _cascade(by_default),
    }
