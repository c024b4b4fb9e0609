"""What the runs took, and how smoothly they went."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from claw_analytics.audit._repeats import repeats

_MOST_GENERATIONS = 20  # ids come from traces, so parents can form a ring


def analytics(runs: pl.LazyFrame) -> dict[str, Any]:
    errors, answered, recovered = pl.col("n_tool_errors"), pl.col("n_answered"), pl.col("n_recovered")
    totals = runs.select(
        errors=_total(errors, given=answered),
        results=_total(pl.max_horizontal(answered, errors), given=answered),
        recovered=_total(recovered, given=recovered),
        failures=_total(recovered + pl.col("n_unresolved"), given=recovered),
        n_looping=_sum_or_null(pl.col("is_looping")),
        n_unfinished=_sum_or_null(pl.col("is_unfinished")),
    )
    total = totals.collect(engine="streaming").row(0, named=True)
    return {
        **{column.name: _spread(column) for column in _families(runs)},
        "tool_error_rate": total["errors"] / total["results"] if total["results"] else None,
        "recovery_rate": total["recovered"] / total["failures"] if total["failures"] else None,
        "n_looping": total["n_looping"],
        "n_unfinished": total["n_unfinished"],
        "repeats": repeats(runs),
    }


def _total(values: pl.Expr, given: pl.Expr) -> pl.Expr:
    return pl.when(given.is_not_null()).then(values).cast(pl.Int64).sum()


def _sum_or_null(values: pl.Expr) -> pl.Expr:
    return pl.when(values.count() > 0).then(values.sum())


def _families(runs: pl.LazyFrame) -> Iterator[pl.Series]:
    """A subagent's work is part of the run that started it, and its time lies within that run's."""
    tokens = pl.col("input_tokens", "output_tokens").cast(pl.Float64)  # a trace's figures could overflow a sum
    own = runs.select(
        steps=pl.col("n_steps") - pl.col("first_step"),
        tool_calls="n_tool_calls",
        tokens=pl.when(pl.any_horizontal(tokens.is_not_null())).then(pl.sum_horizontal(tokens)),
        cost="cost",
        seconds="seconds",
    ).collect(engine="streaming")
    if (roots := _roots(runs, own.height)) is None:
        yield from own.rechunk()
        return
    own = own.with_columns(seconds=pl.when(pl.int_range(pl.len()) == roots).then("seconds"))
    for column in own:
        families = column.to_frame().group_by(roots, maintain_order=True).agg(_sum_or_null(pl.col(column.name)))
        yield families[column.name].rechunk()


def _roots(runs: pl.LazyFrame, n_runs: int) -> pl.Series | None:
    """For each row, that of the run's first ancestor, or its own. None where no run has a parent."""
    rows = runs.with_row_index("row")
    children = rows.select("row", key="parent_key").drop_nulls().collect(engine="streaming")
    if children.is_empty():
        return None
    links = rows.select("key", parent="row").join(children.lazy(), on="key").drop("key").collect(engine="streaming")
    roots = pl.int_range(n_runs, dtype=pl.UInt32, eager=True)
    parents = roots.clone().scatter(links["row"], links["parent"])
    for _ in range(_MOST_GENERATIONS):
        roots = parents.gather(roots)
    return roots.alias("root")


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
