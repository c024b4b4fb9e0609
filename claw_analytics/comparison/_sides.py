"""Which runs are set against which, and when they cannot be."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from claw_analytics.audit._audit import Audit
from claw_analytics.comparison._measures import TASK, numbered, runs_of
from claw_analytics.report._safe_text import one_line
from claw_taxonomy import InputError

_NAMED = 8


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    audit: Audit
    runs: pl.DataFrame

    @property
    def with_task(self) -> pl.DataFrame:
        """A subagent shares its parent's task, and is no trial of it."""
        return self.runs.filter(pl.col("parent_id").is_null(), pl.col("task_id").is_not_null())


def sides(a: Audit, b: Audit | None, models: Sequence[str] | None) -> tuple[Side, Side]:
    if b is not None:
        _check_detectors(a, b)
        if models is None:
            ours, theirs = _models(a), _models(b)
            if max(len(ours), len(theirs)) > 1 and ours != theirs:
                raise InputError(
                    f"A has the models {_listed(ours)}, and B {_listed(theirs)}, so a difference could be in the mix "
                    "alone. Choose one of each with --models"
                )
            by_name = a.path.name != b.path.name
            first, second = (Side(each.path.name if by_name else each._shown, each, runs_of(each)) for each in (a, b))
            return first, second
    if models is None:
        models = _models(a)
        if len(models) != 2:
            raise InputError(
                f"give a second report folder, or two models with --models; {a._shown} has: {_listed(models) or 'none'}"
            )
    if isinstance(models, str) or len(models) != 2 or (b is None and models[0] == models[1]):
        raise InputError("--models takes two different models: the baseline, then the one to set against it")
    return _of_model(a, models[0]), _of_model(b or a, models[1])


def paired_runs(a: Side, b: Side) -> pl.DataFrame:
    """The runs of the tasks that both sides have, with `in_b` and `task`."""
    for side in (a, b):
        if side.with_task.is_empty():
            raise InputError(f"no run of {one_line(side.name, 200)} has a task id, and runs are paired by task")
    both = numbered(pl.concat([a.with_task.with_columns(in_b=False), b.with_task.with_columns(in_b=True)]))
    paired = both.filter(pl.col("in_b").n_unique().over("task") == 2)
    if paired.is_empty():
        namesakes = not set(a.with_task["task_id"]).isdisjoint(b.with_task["task_id"])
        why = " Some ids are the same, but their `source` differs." if namesakes else ""
        raise InputError(f"A and B have no task in common.{why} A has {_tasks(a)}; B has {_tasks(b)}")
    _check_pass_thresholds(paired)
    return paired


def task_name(source: str | None, task_id: str) -> str:
    return f"{task_id} ({source})" if source else task_id


def _tasks(side: Side) -> str:
    return _listed([task_name(*row) for row in side.with_task.select(TASK).unique().sort(TASK).iter_rows()])


def _models(audit: Audit) -> list[str]:
    return sorted(audit.trajectories.filter(pl.col("parent_id").is_null())["model"].drop_nulls().unique())


def _of_model(audit: Audit, model: str) -> Side:
    runs = runs_of(audit).filter(pl.col("model") == model)
    if runs.is_empty():
        raise InputError(
            f"{audit._shown} has no run of the model {model!r}; it has: {_listed(_models(audit)) or 'none'}"
        )
    return Side(model, audit, runs)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(one_line(name, 80) for name in names[:_NAMED]) + more


def _check_detectors(a: Audit, b: Audit) -> None:
    facts = [audit.summary.get("detector") or {} for audit in (a, b)]
    if not all(each.get("fingerprint") for each in facts):
        raise InputError("a summary.json does not say which detector made it; run the analysis again")
    if len({(each["fingerprint"], each.get("threshold")) for each in facts}) > 1:
        first, second = (f"{f.get('name')} ({f['fingerprint']}, threshold {f.get('threshold')})" for f in facts)
        raise InputError(
            f"A and B were judged by different detectors: {first} and {second}. "
            "Judge both with one: `claw-analyze DIR --out NEW` reads a report folder"
        )
    if len({audit.summary.get("config_fingerprint") for audit in (a, b)} - {None}) > 1:
        raise InputError("A and B were judged with different effects, silences or checks; give both one --config")


def _check_pass_thresholds(paired: pl.DataFrame) -> None:
    threshold, in_b = pl.col("pass_threshold"), pl.col("in_b")
    by_task = paired.group_by("task").agg(a=threshold.filter(~in_b).max(), b=threshold.filter(in_b).max())
    for _, first, second in by_task.filter(pl.col("a") != pl.col("b")).sort("task").head(1).iter_rows():
        raise InputError(
            f"A and B have different pass thresholds: {first:g} and {second:g}. Analyse both with one --pass-threshold"
        )
