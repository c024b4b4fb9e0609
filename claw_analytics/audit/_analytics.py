"""What the runs took, and how smoothly they went."""

from typing import Any

import polars as pl

from claw_analytics.audit._repeats import repeats

_MOST_GENERATIONS = 20  # ids come from traces, so parents can form a ring


def analytics(runs: pl.DataFrame) -> dict[str, Any]:
    families = _families(runs)
    answered = runs.drop_nulls("n_answered").select(
        "n_tool_errors", all=pl.max_horizontal("n_answered", "n_tool_errors")
    )
    failed = runs.drop_nulls("n_recovered").select("n_recovered", all=pl.col("n_recovered") + pl.col("n_unresolved"))
    return {
        **{name: _spread(families[name]) for name in ("steps", "tool_calls", "tokens", "cost", "seconds")},
        "tool_error_rate": _share(answered),
        "recovery_rate": _share(failed),
        "n_looping": _count(runs["is_looping"]),
        "n_unfinished": _count(runs["is_unfinished"]),
        "repeats": repeats(runs),
    }


def _families(runs: pl.DataFrame) -> pl.DataFrame:
    """A subagent's work is part of the run that started it, and its time lies within that run's."""
    linked = runs.filter(pl.col("parent_key").is_in(runs["key"].implode()))
    parents = dict(linked.select("key", "parent_key").iter_rows())

    def root_of(key: str) -> str:
        for _ in range(_MOST_GENERATIONS):
            key = parents.get(key, key)
        return key

    def total(*names: str) -> pl.Expr:
        return pl.when(pl.any_horizontal(pl.col(names).is_not_null()).any()).then(pl.sum_horizontal(names).sum())

    return (
        runs.with_columns(
            pl.col("input_tokens", "output_tokens").cast(pl.Float64),  # a trace's figures could overflow a sum
            root=pl.col("key").replace({key: root_of(key) for key in parents}),
        )
        .group_by("root", maintain_order=True)
        .agg(
            steps=(pl.col("n_steps") - pl.col("first_step")).sum(),
            tool_calls=pl.col("n_tool_calls").sum(),
            tokens=total("input_tokens", "output_tokens"),
            cost=total("cost"),
            seconds=pl.col("seconds").filter(pl.col("key") == pl.col("root")).first(),
        )
    )


def _spread(column: pl.Series) -> dict[str, Any] | None:
    values = column.cast(pl.Float64).filter(column.is_finite())
    if values.is_empty():
        return None
    return {
        "n_runs": values.len(),
        "mean": values.mean(),
        "median": values.median(),
        "p90": values.quantile(0.9, "linear"),
        "total": values.sum() if column.name in ("cost", "seconds") else round(values.sum()),
    }


def _share(parts_and_wholes: pl.DataFrame) -> float | None:
    part, whole = parts_and_wholes.sum().row(0)
    return part / whole if whole else None


def _count(flags: pl.Series) -> int | None:
    return int(flags.sum()) if flags.count() else None
