"""Which runs a page carries."""

from pathlib import Path

import polars as pl

from claw_analytics.report._worst import SEVERITY_RANK
from claw_analytics.store._folder import scan

_WORST_FIRST = 10
_OF_EACH_GROUP = 5
_MOST_GROUPS = 50
_GROUPS = ("cause", "anomaly_type", "tool")


def runs_to_embed(folder: Path, findings: pl.LazyFrame, also: list[str], limit: int) -> pl.DataFrame:
    """`key`, `n_steps` and `rank` (0 is the worst), in the order in which a page should spend its bytes.

    The worst few of every cause, model, class and tool come early, so that no row of a chart opens an empty list.
    """
    runs, ranked = _ranked(folder, findings, also)
    flagged = runs.filter("is_anomaly")
    by_outcome = _places(flagged, "passed", limit)
    early = [
        *(_places(ranked.drop_nulls(group) if group == "cause" else ranked, group) for group in _GROUPS),
        _places(flagged, "model"),
    ]
    ranks = [
        *by_outcome.filter(pl.col("place") < _WORST_FIRST)["rank"],
        *pl.concat(early).sort("place", maintain_order=True)["rank"],
        *runs.filter(pl.col("key").is_in(also)).sort(pl.col("key").cast(pl.Enum(also)))["rank"],
        *by_outcome.sort("place", maintain_order=True).head(limit)["rank"],
    ]
    return runs.select("key", "n_steps", "rank")[list(dict.fromkeys(ranks))[:limit]]


def _ranked(folder: Path, findings: pl.LazyFrame, also: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The runs to choose from and the flagged ones' findings, worst first. Each is a few numbers, to stay small."""
    runs = (
        scan(folder, "trajectories")
        .filter(pl.col("is_anomaly") | pl.col("key").is_in(also))
        .select("key", "n_steps", "is_anomaly", pl.col("passed").fill_null(False), *_coded("model"))
        .collect(engine="streaming")
        .sort("key")
        .with_row_index("run")
    )
    found = (
        findings.select("key", *_coded(*_GROUPS))
        .join(runs.lazy().select("key", "run", "is_anomaly"), on="key", maintain_order="left")
        .drop("key")
        .collect(engine="streaming")
        .pipe(_worst_first)
    )
    worst = found.filter(pl.col("run").is_first_distinct()).select("run", "weight", "score")
    runs = runs.update(worst, on="run").pipe(_worst_first).with_row_index("rank")
    rank = pl.lit(runs["run"].arg_sort()).gather("run")
    return runs, found.filter("is_anomaly").select(*_GROUPS, rank=rank)


def _coded(*groups: str) -> list[pl.Expr]:
    return [pl.col(groups).cast(pl.Categorical), SEVERITY_RANK.alias("weight"), pl.col("anomaly_score").alias("score")]


def _worst_first(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.sort("weight", "score", "run", descending=[True, True, False], nulls_last=True, maintain_order=True)


def _places(ranked: pl.DataFrame, group: str, most: int = _OF_EACH_GROUP) -> pl.DataFrame:
    """The first runs of the largest groups, each with its place within its group."""
    members = ranked.select("rank", group).unique(keep="first", maintain_order=True).with_row_index("row")
    groups = members.group_by(group, maintain_order=True).agg(pl.len(), pl.col("row", "rank").head(most))
    largest = groups.sort("len", descending=True, maintain_order=True).head(_MOST_GROUPS)
    places = largest.select("row", "rank", place=pl.int_ranges(pl.col("row").list.len()))
    return places.explode(places.columns).sort("row").drop("row")
