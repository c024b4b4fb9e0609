"""Joins a label file to the runs that it names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, TypeVar

from claw_analytics.audit._config import Config
from claw_analytics.audit._families import Case
from claw_analytics.audit._inputs import Inputs, StrPath, as_paths
from claw_analytics.audit._outcomes import Grade, OutcomeFile, settled
from claw_analytics.report._progress import reading_progress
from claw_analytics.store._folder import is_report
from claw_analytics.supervision._label_sources import detector_of, folder_labels
from claw_datasets._hub import local_copy
from claw_datasets._labels import ReferenceLabel, read_labels
from claw_datasets._references import RunIndex, may_be_meant
from claw_taxonomy import InputError, Speaker, Trajectory
from claw_taxonomy._scripted import is_scripted

Digest = TypeVar("Digest")
Row = TypeVar("Row", bound=ReferenceLabel)


@dataclass(frozen=True, slots=True)
class Labelled(Generic[Digest]):
    run: Trajectory  # without its steps
    label: ReferenceLabel
    digest: Digest

    @property
    def group(self) -> str:
        return self.label.group or self.run.task_id or self.run.key


@dataclass(slots=True)
class Matches(Generic[Digest]):
    labelled: list[Labelled[Digest]]
    runs: list[Trajectory]  # all that were read, without their steps
    warnings: list[str] = field(default_factory=list)
    n_unmatched: int = 0
    digests: dict[str, Digest] = field(default_factory=dict)  # by key

    def settle_outcomes(self, outcomes: OutcomeFile | None, pass_threshold: float | None) -> None:
        if outcomes and (n_unused := outcomes.apply(self.runs)):
            self.warnings.append(f"{n_unused} outcome row(s) match no trace.")
        for run in self.runs:
            grade = Grade(run.passed, run.reward, run.pass_threshold)
            run.passed, _, run.pass_threshold = settled(grade, pass_threshold)

    def note_problems(self, inputs: Inputs) -> None:
        if inputs.problems:
            first = inputs.problems[0]
            self.warnings.append(
                f"{len(inputs.problems)} problem(s) in reading; the first: {first.source_path}: {first.message}"
            )


def settings_among(files: Iterable[Path], paths: Iterable[Path]) -> list[Path]:
    """The files not to read as traces. One that is also named as a path holds both, as OpenClawBench's do."""
    named = {path.resolve() for path in paths}
    return [file for file in files if file.resolve() not in named]


def open_inputs(
    paths: StrPath | Iterable[StrPath], format: str | None, **files: Config | StrPath | None
) -> tuple[Inputs, dict[str, Path], OutcomeFile | None]:
    """The traces, the paths of those other files that were given, and the one of them that is called `outcomes`."""
    traces = as_paths(paths)
    named = {name: as_paths(path)[0] for name, path in files.items() if path and not isinstance(path, Config)}
    inputs = Inputs(traces, leave_out=settings_among(named.values(), traces), format=format)
    return inputs, named, OutcomeFile(named["outcomes"], inputs.problems) if "outcomes" in named else None


def one_by_one(digest: Callable[[Case], Digest]) -> Callable[[Iterator[Case]], Iterable[Digest]]:
    return lambda all_cases: map(digest, all_cases)


def match_labels(
    inputs: Inputs,
    path: Path,
    split: str | None,
    digests: Callable[[Iterator[Case]], Iterable[Digest]],
    *,
    progress: bool = False,
    every_run: bool = False,
) -> Matches[Digest]:
    """`digests` reduces the runs, in order, as they are read: those that a label may name, or `every_run`."""
    source = local_copy(path)
    given: Sequence[ReferenceLabel] = folder_labels(source, split) if source.is_dir() else read_labels(source)
    in_split = of_split(given, split, path)
    labels = [label for label in in_split if label.is_anomaly is not None]
    if not labels:
        raise InputError(f"{path}: no row says whether its run is anomalous")
    is_wanted = may_be_meant(label.run for label in labels)
    runs: list[Trajectory] = []
    agent_messages: dict[str, set[int | None]] = {}

    def wanted(all_cases: Iterable[Case]) -> Iterator[Case]:
        for case in all_cases:
            runs.append(replace(case.run, steps=()))
            if every_run or is_wanted(case.run):
                agent_messages[case.run.key] = {s.message_index for s in case.run.steps if s.speaker is Speaker.AGENT}
                yield case

    with reading_progress(progress) as on_progress:
        reduced = list(digests(wanted(inputs.cases(on_progress))))
    by_key = dict(zip(agent_messages, reduced, strict=True))

    found, causes = rows_by_run(labels, runs, path)
    if not found:
        raise InputError(
            f"none of the {len(labels)} labels in {path} matches one trace: {causes[0]}. "
            f"The traces have ids such as {runs[0].trajectory_id!r}."
        )
    matches = Matches([Labelled(run, found[run.key], by_key[run.key]) for run in runs if run.key in found], runs)
    matches.n_unmatched, matches.digests = len(causes), by_key
    if causes:
        matches.warnings.append(f"{len(causes)} of {len(labels)} labels were not used; the first: {causes[0]}.")
    if n_astray := sum(not label.onsets <= agent_messages[key] for key, label in found.items()):
        matches.warnings.append(f"{n_astray} label(s) give an onset that is no assistant message; onsets count from 0.")
    if n_scripted := sum(is_scripted(each.run.model) for each in matches.labelled):
        matches.warnings.append(
            f"{n_scripted} run(s) are by scripted agents: figures on them are no evidence of accuracy."
        )
    if len(labels) < len(in_split):
        matches.warnings.append(f"{len(in_split) - len(labels)} row(s) with no verdict were not used.")
    if is_report(source):
        matches.warnings.append(f"The labels are the verdicts of {detector_of(source)}, mistakes included.")
    elif source.is_dir() and split is None:
        matches.warnings.append("The labels of both the train and the test split were used; --split takes one.")
    matches.note_problems(inputs)
    return matches


def labelled_cases(matches: Matches[Digest], inputs: Inputs) -> Iterator[tuple[Labelled[Digest], Case]]:
    """A second reading, for work that needs a run's steps and its label at once."""
    by_key = {each.run.key: each for each in matches.labelled}
    return ((by_key[case.run.key], case) for case in inputs.cases() if case.run.key in by_key)


def rows_by_run(
    labels: Iterable[ReferenceLabel], runs: Sequence[Trajectory], path: Path
) -> tuple[dict[str, ReferenceLabel], list[str]]:
    """The label for each run's key, and the cause for each label that names no single run."""
    index = RunIndex(runs)
    found: dict[str, ReferenceLabel] = {}
    causes = []
    for label in labels:
        try:
            key = index.find(label.run).key
        except LookupError as error:
            causes.append(str(error))
            continue
        first = found.setdefault(key, label)
        if (first.is_anomaly, first.anomaly_type, first.onsets) != (label.is_anomaly, label.anomaly_type, label.onsets):
            raise InputError(f"{path}: the rows for {label.run} disagree; keep one of them")
    return found, causes


def of_split(labels: Sequence[Row], split: str | None, path: Path) -> list[Row]:
    chosen = [label for label in labels if split is None or label.split.lower() == split.lower()]
    if not chosen:
        present = ", ".join(sorted({label.split for label in labels} - {""})[:10]) or "none"
        raise InputError(f"{path} has no label whose `split` is {split!r}; its splits: {present}")
    return chosen
