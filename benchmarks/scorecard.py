"""Writes reports/scorecard.md. Run it with `make scorecard`."""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from string import Template
from typing import Any

import claw_analytics as ca
import guard_scores
import model_scores
import rivals
from claw_analytics.audit._inputs import Inputs
from claw_analytics.report._scores import RATE_NAMES, rate
from claw_analytics.supervision._evaluation import agreement
from claw_analytics.supervision._matching import Labelled, match_labels, one_by_one
from claw_datasets._splits import grouped_folds
from claw_detectors.evidence._detector import EvidenceDetector
from claw_detectors.evidence._prior import PRIOR
from claw_detectors.evidence._training import Example, deficit_rows, train_model
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import Confidence, Label
from markdown_table import table
from rivals import Run

Learner = Callable[[Sequence[Run], Sequence[Run]], list[Label]]
Judged = list[Labelled[Label]]

SHELL_SOURCES = ("bashkit", "swe-bench", "openclaw")
LONG_SESSION = 25  # tool calls
BRIEF = ("precision", "recall", "f1", "false_alarm_rate")
# Each: a name, the runs that it is taken over, the figure, and the least (or, if negative, the most) that is wanted.
TARGETS = (
    ("F1", "all", "f1", 0.66),
    ("F1, high-confidence labels", "high confidence", "f1", 0.73),
    ("clean runs flagged", "all", "false_alarm_rate", -0.08),
    ("precision at recall 0.45, passing runs", "passing", "precision_at_recall_45", 0.55),
    ("onset is a labelled one", "all", "onset_accuracy", 0.75),
    ("class is right", "all", "class_accuracy", 0.60),
    ("clean shell runs flagged", "shell", "false_alarm_rate", -0.05),
    ("anomalous shell runs flagged", "shell", "recall", 0.50),
)


def default(training: Sequence[Run], held_out: Sequence[Run]) -> list[Label]:
    examples = [Example.of(run.run.key, run.group, run.label, deficit_rows(run.digest)) for run in training]
    detector = EvidenceDetector(train_model(examples, PRIOR))
    return [detector.label(run.digest) for run in held_out]


def untrained(judge: Callable[[Run], Label]) -> Learner:
    return lambda _, held_out: list(map(judge, held_out))


def tested(learner: Learner, training: Sequence[Run], held_out: Sequence[Run]) -> Judged:
    verdicts = learner(training, held_out)
    return [Labelled(run.run, run.label, verdict) for run, verdict in zip(held_out, verdicts, strict=True)]


def cross_validated(learner: Learner, runs: Sequence[Run], folds: Sequence[Any]) -> Judged:
    judged: Judged = []
    for fold in sorted(set(folds)):
        training = [run for run, its in zip(runs, folds, strict=True) if its != fold]
        judged += tested(learner, training, [run for run, its in zip(runs, folds, strict=True) if its == fold])
    return judged


def slices(judged: Judged) -> dict[str, dict[str, Any]]:
    parts = {
        "all": judged,
        "high confidence": [each for each in judged if each.label.confidence is Confidence.HIGH],
        "passing": [each for each in judged if each.run.passed],
        "shell": [each for each in judged if each.run.source in SHELL_SOURCES],
    }
    return {name: agreement(part).summary() for name, part in parts.items()}


def size(figures: dict[str, Any]) -> str:
    return f"{figures['n_anomalous']:,} / {figures['n']:,}"


def full_table(parts: dict[str, dict[str, Any]]) -> str:
    rates = ([title, *(rate(part, name) for part in parts.values())] for name, title in RATE_NAMES.items())
    unjudged = ["not judged", *(part["n_unjudged"] for part in parts.values())]
    return table(["", *parts], [["anomalous / runs", *map(size, parts.values())], unjudged, *rates])


def targets_table(*columns: dict[str, dict[str, Any]]) -> str:
    def cell(value: float | None, wanted: float) -> str:
        if value is None:
            return "-"
        return f"{value:.3f}" if (value >= wanted if wanted > 0 else value <= -wanted) else f"**{value:.3f}, missed**"

    rows = (
        [title, f"{'≥' if wanted > 0 else '≤'} {abs(wanted):.2f}", *(cell(c[part][name], wanted) for c in columns)]
        for title, part, name, wanted in TARGETS
    )
    return table(["", "target", "sealed", "open, cross-validated", "open, source left out"], rows)


def brief_table(title: str, parts: dict[str, Judged]) -> str:
    summaries = {name: agreement(part).summary(brief=True) for name, part in parts.items()}
    rows = ([name, size(each), *(rate(each, figure) for figure in BRIEF)] for name, each in summaries.items())
    return table([title, "anomalous / runs", *(RATE_NAMES[figure] for figure in BRIEF)], rows)


def by_source(judged: Judged) -> str:
    sources = sorted({each.run.source or "" for each in judged})
    parts = {source: [each for each in judged if each.run.source == source] for source in sources}
    return brief_table("source", {**parts, "all": judged})


def rivals_table(judged: dict[str, Judged]) -> str:
    rows = []
    for name, its in judged.items():
        everything, sure, passing, _ = slices(its).values()
        plain = [(sure, "f1"), (everything, "false_alarm_rate"), (passing, "precision"), (passing, "recall")]
        rows.append([name, rate(everything, "f1"), *(rate(part, each, interval=False) for part, each in plain)])
    header = ["detector", "F1", "F1, high confidence", "clean runs flagged", "passing: precision", "passing: recall"]
    return table(header, rows)


def classes_table(judged: Judged) -> str:
    figures = ("precision", "recall", "f1", "flagged")
    rows = ([row["class"], row["n"], *(rate(row, name) for name in figures)] for row in agreement(judged).by_class())
    return table(["class", "runs", "precision", "recall", "F1", "flagged at all"], rows)


def long_sessions(samples: Path) -> str:
    audit = ca.analyze(samples)
    rows = []
    for run in audit.trajectories.sort("n_tool_calls", descending=True).iter_rows(named=True):
        if run["n_tool_calls"] >= LONG_SESSION:
            checks = Counter(audit.findings.filter(key=run["key"])["check_name"])
            name = "/".join(Path(run["source_path"]).resolve().relative_to(samples.resolve()).parts[:2])
            rows.append([f"`{name}`", run["n_tool_calls"], run["n_findings"], ", ".join(sorted(checks))])
    calls, findings = (sum(row[column] for row in rows) for column in (1, 2))
    total = ["all", calls, findings, f"{100 * findings / calls:.2f} findings per 100 calls"]
    return table(["session", "tool calls", "findings", "checks"], [*rows, total])


def read(runs: Path, labels: Path) -> list[Run]:
    return match_labels(Inputs([runs]), labels, None, one_by_one(lambda case: case.ledger(Rules()))).labelled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--corpus", "--labels", "--peers", "--out"):
        parser.add_argument(name, type=Path, required=True)
    options = parser.parse_args()
    corpus = options.corpus / "corpus"
    labelled = read(corpus / "runs", options.labels)
    hotpot = read(corpus / "runs" / "hotpotqa.jsonl.gz", corpus / "hotpotqa-labels.jsonl")
    known, sealed = ([run for run in labelled if run.label.split == split] for split in ("open", "sealed"))

    peers = rivals.peer_verdicts(options.peers, corpus / "runs", {run.run.trajectory_id for run in labelled + hotpot})
    unjudged = Label(is_anomaly=None)
    learners: dict[str, Learner] = {
        "**default**": default,
        "the default's starting weights, untrained": untrained(lambda run: EvidenceDetector(PRIOR).label(run.digest)),
        "boosted trees over the same deficits": rivals.boosted_trees,
        "TF-IDF and logistic regression": rivals.bag_of_words,
        "flag everything": untrained(rivals.flag_everything),
        "flag any tool error": untrained(rivals.flag_tool_errors),
        "flag every failed task": untrained(rivals.flag_failed_tasks),
        **{
            name: untrained(lambda run, its=its: its.get(run.run.trajectory_id, unjudged))
            for name, its in peers.items()
        },
    }
    folds = grouped_folds([run.group for run in known])
    on_sealed = {name: tested(learner, known, sealed) for name, learner in learners.items()}
    on_open = {name: cross_validated(learner, known, folds) for name, learner in learners.items()}
    left_out = cross_validated(default, known, [run.run.source for run in known])
    sealed_slices, open_slices = slices(on_sealed["**default**"]), slices(on_open["**default**"])
    page = Template(Path(__file__).with_name("scorecard.template.md").read_text("utf-8")).substitute(
        sealed_f1=rate(sealed_slices["all"], "f1"),
        sealed_n=f"{len(sealed):,}",
        sealed_groups=sealed_slices["all"]["n_groups"],
        open_n=f"{len(known):,}",
        sealed=full_table(sealed_slices),
        sealed_sources=by_source(on_sealed["**default**"]),
        sealed_rivals=rivals_table(on_sealed),
        targets=targets_table(sealed_slices, open_slices, slices(left_out)),
        open=full_table(open_slices),
        open_classes=classes_table(on_open["**default**"]),
        open_rivals=rivals_table(on_open),
        left_out=by_source(left_out),
        hotpot=brief_table("detector", {name: tested(each, known, hotpot) for name, each in learners.items()}),
        long_sessions=long_sessions(options.corpus / "samples"),
        **model_scores.sections(on_sealed["**default**"]),
        **guard_scores.sections(known, sealed, options.corpus / "samples", LONG_SESSION),
    )
    options.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
