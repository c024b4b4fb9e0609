"""What the default detector is compared with: simple rules, two other learners, and two published tools."""

import gzip
import json
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline

from claw_analytics.supervision._matching import Labelled
from claw_detectors.evidence._training import deficit_rows
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Label

Run = Labelled[Ledger]


def flag_everything(run: Run) -> Label:
    return Label(is_anomaly=True)


def flag_tool_errors(run: Run) -> Label:
    return Label(is_anomaly=any(step.status and step.status.failed for step in run.digest.steps))


def flag_failed_tasks(run: Run) -> Label:
    return Label(is_anomaly=run.run.passed is False)


def bag_of_words(training: Sequence[Run], held_out: Sequence[Run]) -> list[Label]:
    texts = [" ".join(f"{s.tool or ''} {s.content}" for s in run.digest.steps) for run in (*training, *held_out)]
    learner = make_pipeline(TfidfVectorizer(min_df=3, sublinear_tf=True), LogisticRegression(C=3))
    return _fit_and_judge(learner, texts, training)


def boosted_trees(training: Sequence[Run], held_out: Sequence[Run]) -> list[Label]:
    """The same deficits as the default sees, pooled over the run, with no weights to start from."""
    pooled = [{k: v for row, _ in deficit_rows(run.digest) for k, v in row.items()} for run in (*training, *held_out)]
    trees = HistGradientBoostingClassifier(max_depth=4, min_samples_leaf=5, learning_rate=0.08, random_state=0)
    return _fit_and_judge(make_pipeline(DictVectorizer(sparse=False), trees), pooled, training)


def _fit_and_judge(learner: Pipeline, inputs: Sequence[object], training: Sequence[Run]) -> list[Label]:
    """The threshold is the one with the best F1 on inner folds of the training runs."""
    known, unknown = inputs[: len(training)], inputs[len(training) :]
    truth, groups = np.array([run.label.is_anomaly for run in training]), [run.group for run in training]
    inner = cross_val_predict(learner, known, truth, groups=groups, cv=GroupKFold(3), method="predict_proba")[:, 1]
    threshold = max(np.arange(0.1, 0.9, 0.02), key=lambda t: truth[inner >= t].sum() / (truth.sum() + sum(inner >= t)))
    scores = learner.fit(known, truth).predict_proba(unknown)[:, 1]
    return [Label(is_anomaly=bool(score >= threshold), anomaly_score=float(score)) for score in scores]


def peer_verdicts(programs: Path, corpus: Path, ids: Collection[str]) -> dict[str, dict[str, Label]]:
    """Each peer with its defaults: any finding flags the run, and a run that it could not read is unjudged."""
    with _one_file_a_run(corpus, ids) as (folder, id_of):
        files = sorted(folder.glob("*.json"))
        lint, debug = folder.parent / "lint.json", folder.parent / "debug"
        _run(programs / "tracelint", "check", *files, "--format", "openai", "--quiet", "--json", lint)
        options = "--format hermes --mode heuristic --attributor heuristic --recovery none".split()
        _run(programs / "agentdebug", "batch", "diagnose", folder, *options, "--out-dir", debug)
        reports = {
            "tracelint": {Path(each["source"]).stem: each for each in json.loads(lint.read_bytes())["reports"]},
            "agentdebugx": {p.name.partition(".")[0]: json.loads(p.read_bytes()) for p in debug.glob("reports/*.json")},
        }
    return {
        f"{peer} {_version(programs, peer)}": {
            id_of[name]: Label(is_anomaly=bool(report["findings"])) for name, report in its.items()
        }
        for peer, its in reports.items()
    }


@contextmanager
def _one_file_a_run(corpus: Path, ids: Collection[str]) -> Iterator[tuple[Path, dict[str, str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, id_of = Path(scratch) / "runs", {}
        folder.mkdir()
        for path in sorted(corpus.glob("*.jsonl.gz")):
            with gzip.open(path) as lines:
                for record in map(json.loads, lines):
                    if record["id"] in ids:
                        id_of[name := str(len(id_of))] = record["id"]
                        (folder / f"{name}.json").write_text(json.dumps({"messages": record["messages"]}))
        yield folder, id_of


def _run(*command: str | Path) -> str:
    # tracelint's exit status says whether it found anything. A peer that really failed leaves no report to read.
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _version(programs: Path, package: str) -> str:
    return _run(programs / "python", "-c", f"import importlib.metadata as m; print(m.version({package!r}))").strip()
