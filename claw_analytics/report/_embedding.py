"""The runs that the page carries, within a budget of bytes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from claw_analytics.report._run_mask import is_plain
from claw_analytics.report._selection import runs_to_embed
from claw_analytics.report._timeline import as_json, timelines
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_detectors._masking import mask_secrets

_MOST_BYTES = 10_000_000
_NEARLY_FULL = 0.05  # the share left, below which reading more runs is not worth it
_MOST_RUNS = 1_000
_FEW_RUNS = 100
_STEPS_PER_READ = 20_000
_CAUSE = ("check_name", "tool", "subject")


class EmbeddedRun(NamedTuple):
    facts: Row  # all but the steps
    json: str


def embedded_runs(folder: Path, causes: Sequence[Row], calls: Sequence[Row]) -> list[EmbeddedRun]:
    """Timelines of flagged runs, worst first, and of the runs that made `calls`. Each finding names its cause."""
    findings = _with_causes(folder, causes)
    call_steps = defaultdict(list)
    for call in calls:
        call_steps[call["key"]].append(call["step"])
    chosen = runs_to_embed(folder, findings, list(call_steps), _MOST_RUNS)
    # In the order in which a timeline numbers them.
    own = findings.filter(pl.col("key").is_in(chosen["key"].implode())).select("key", "onset_step", "cause")
    in_order = own.collect(engine="streaming").sort("onset_step", maintain_order=True)
    causes_of = dict(in_order.group_by("key").agg("cause").iter_rows())
    steps, characters = (300, 3_000) if chosen.height <= _FEW_RUNS else (80, 800)
    runs, room = [], _MOST_BYTES
    for keys in _batches(chosen):
        for timeline in timelines(folder, keys, most_steps=steps, most_characters=characters, also_steps=call_steps):
            for finding in timeline.run["findings"]:
                finding["cause"] = causes_of[timeline.run["key"]][finding["number"] - 1]
            if (size := len((whole := _for_a_script(timeline.json())).encode())) <= room:
                runs.append(EmbeddedRun(timeline.run, whole))
                room -= size
        if room < _MOST_BYTES * _NEARLY_FULL:
            break
    rank = dict(chosen.select("key", "rank").iter_rows())
    return sorted(runs, key=lambda run: rank[run.facts["key"]])


def script_json(value: Any) -> str:
    return _for_a_script(as_json(value))


def _for_a_script(json: str) -> str:
    """With no `<`, nothing in it can end the element that holds it."""
    return json.replace("<", "\\u003c")


def _with_causes(folder: Path, causes: Sequence[Row]) -> pl.LazyFrame:
    findings = scan(folder, "findings")
    ids = {tuple(cause[name] for name in _CAUSE): str(cause["id"]) for cause in reversed(causes)}
    # The summary's causes have been masked.
    may_match = (
        pl.col(name).is_null() | pl.col(name).is_in([cause[name] or "" for cause in causes]) | ~is_plain(pl.col(name))
        for name in _CAUSE
    )
    kinds = findings.select(_CAUSE).unique().collect(engine="streaming").filter(may_match)
    found = [ids.get(tuple(part and mask_secrets(part) for part in kind)) for kind in kinds.iter_rows()]
    kinds = kinds.with_columns(cause=pl.Series(found, dtype=pl.String))
    return findings.join(kinds.lazy(), on=_CAUSE, how="left", nulls_equal=True, maintain_order="left")


def _batches(chosen: pl.DataFrame) -> Iterator[list[str]]:
    batch = pl.col("n_steps").cum_sum() // _STEPS_PER_READ
    for _, runs in chosen.group_by(batch, maintain_order=True):
        yield runs["key"].to_list()
