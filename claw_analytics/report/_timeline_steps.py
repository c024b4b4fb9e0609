"""The steps of timelines. Most need neither a mask nor a cut, and go from the table to JSON without leaving polars."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from claw_analytics.report._run_mask import DisplayMask, RunSecrets, is_plain
from claw_analytics.report._safe_text import MASKING_MARGIN
from claw_analytics.report._stored_steps import Place, StoredSteps

_FACTS = ("speaker", "kind", "effect", "status", "unresolved")
_UNSET_FIELD = r',"[a-z]+":(?:null|false)'  # cannot match inside a string, whose quotes are escaped
_ROUND_A_QUOTE = 100


class Focus(NamedTuple):
    """What to show of one run's steps."""

    quotes: Mapping[int, Sequence[str]]  # by step, those of the worst finding first
    also: Sequence[int]


def kept_steps(
    folder: Path, focus: Mapping[str, Focus], most: int, most_characters: int
) -> tuple[pl.DataFrame, RunSecrets]:
    """The steps that are shown, with as much of their text as that takes, and the secrets in all of the steps."""
    stored, secrets, text = StoredSteps(folder, focus), RunSecrets(), pl.col("text")
    left_out = [row for key, place in stored.places.items() for row in _rows_left_out(place, focus[key], most)]
    quoted = [place.start + step for key, place in stored.places.items() for step in focus[key].quotes]
    is_left_out, is_quoted = (
        pl.col("row").is_in(pl.Series(rows, dtype=pl.Int64).implode()) for rows in (left_out, quoted)
    )
    needed = pl.when(is_quoted).then(text).otherwise(text.str.head(most_characters + MASKING_MARGIN))
    copy = pl.concat_str(needed, pl.lit(""))  # a part would keep the whole in memory
    is_all_plain = is_plain(text) & is_plain(pl.col("tool")).fill_null(True)
    kept = []
    for steps in stored.frames(*_FACTS, pl.col("tool").replace("", None)):
        steps = steps.with_columns(is_plain=is_all_plain)
        secrets.find_in(steps.filter(~pl.col("is_plain")))
        kept.append(steps.filter(~is_left_out).with_columns(text=copy, length=text.str.len_chars()))
    return pl.concat(kept) if kept else pl.DataFrame(), secrets


def plain_parts(steps: pl.DataFrame, most_characters: int) -> list[str]:
    """Of the steps known to be plain: the tools, and the texts that will be cut."""
    if steps.is_empty():
        return []
    plain = steps.filter("is_plain")
    return [*plain["tool"].drop_nulls().unique(), *plain.filter(pl.col("length") > most_characters)["text"].unique()]


def steps_as_json(
    steps: pl.DataFrame, focus: Mapping[str, Focus], masks: Mapping[str, DisplayMask], most_characters: int
) -> dict[str, str]:
    """For each run that has steps, an array."""
    if steps.is_empty():
        return {}
    is_changed = ~pl.col("is_plain") | (pl.col("length") > most_characters)
    is_changed |= pl.col("row").is_in(_rows_near_a_secret(steps, masks).implode())
    changed, shown = steps.filter(is_changed).select("row", "key", "step", "tool", "text", "length"), []
    for row, key, step, tool, text, length in changed.iter_rows():
        mask, quotes = masks[key], focus[key].quotes.get(step, ())
        shown.append((row, tool and mask.cut(tool), *_shown(text, length, quotes, mask, most_characters)))
    steps = steps.with_columns(n_cut=pl.lit(0, pl.Int64))
    changes = pl.DataFrame(shown, steps.select("row", "tool", "text", "n_cut").schema, orient="row")
    fields = pl.struct("step", *_FACTS, "tool", "text", "n_cut")
    as_json = fields.struct.json_encode().str.replace_all(_UNSET_FIELD, "")
    by_run = (
        steps.update(changes, on="row").select("key", json=as_json).group_by("key").agg(pl.col("json").str.join(","))
    )
    return {key: f"[{items}]" for key, items in by_run.iter_rows()}


def _rows_left_out(run: Place, focus: Focus, most: int) -> list[int]:
    """A run keeps the cited steps, worst finding first; then the first request and the end; then their neighbours."""
    if run.n_steps <= most:
        return []
    anchors = sorted(list(dict.fromkeys([*focus.quotes, *focus.also, run.first_request, run.n_steps - 1]))[:most])
    nearest_first = sorted(range(run.n_steps), key=lambda step: _distance(step, anchors))
    return [run.start + step for step in nearest_first[most:]]


def _distance(step: int, anchors: Sequence[int]) -> int:
    place = bisect_left(anchors, step)
    return min(abs(step - anchors[max(place - 1, 0)]), abs(step - anchors[min(place, len(anchors) - 1)]))


def _rows_near_a_secret(steps: pl.DataFrame, masks: Mapping[str, DisplayMask]) -> pl.Series:
    """Those that may hold a part of one of their run's. Beyond ASCII, polars and Python may differ on case."""
    pieces = [(key, piece) for key, mask in masks.items() for piece in mask.pieces]
    by_run = pl.DataFrame(pieces, {"key": pl.String, "piece": pl.String}, orient="row")
    both, lowered = pl.concat_str("tool", "text", separator=" ", ignore_nulls=True), pl.col("lowered")
    return (
        steps.lazy()
        .filter(pl.col("key").is_in(by_run["key"].implode()))
        .select("row", "key", lowered=both.str.to_lowercase(), is_ascii=both.str.len_bytes() == both.str.len_chars())
        .join(by_run.lazy(), on="key")
        .filter(~pl.col("is_ascii") | lowered.str.contains(pl.col("piece"), literal=True))
        .select("row")
        .collect()
        .to_series()
    )


def _shown(content: str, length: int, quotes: Sequence[str], mask: DisplayMask, most: int) -> tuple[str, int]:
    """The start and what is round each quote, and how many characters that leaves out.

    `content` may be only the start of a text of that `length`.
    Masked before it is cut, since half a secret no longer looks like one.
    """
    reach = max([most, *(content.find(quote) + len(quote) for quote in quotes)]) + MASKING_MARGIN
    text, unread = mask.whole(content, reach), max(length - reach, 0)
    if len(text) <= most:
        return text, unread
    windows = [(0, most)]
    for quote in (mask.cut(quote).removesuffix("…") for quote in quotes):
        if (start := text.find(quote)) >= 0 and start + len(quote) > most:
            windows.append((max(start - _ROUND_A_QUOTE, 0), start + len(quote) + _ROUND_A_QUOTE))
    shown, n_shown, reached = "", 0, 0
    for start, end in sorted(windows):
        piece = text[max(start, reached) : end]
        shown += f" […] {piece}" if start > reached else piece
        n_shown, reached = n_shown + len(piece), max(reached, end)
    return shown, len(text) - n_shown + unread
