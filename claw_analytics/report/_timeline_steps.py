"""The steps of timelines. Most need neither a mask nor a cut, and go from the table to JSON without leaving polars."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from claw_analytics.report._run_mask import CONTENT, DisplayMask, is_plain
from claw_analytics.report._safe_text import MASKING_MARGIN
from claw_analytics.store._folder import scan
from claw_detectors._masking import secrets_in
from claw_taxonomy import Speaker

_FACTS = ("step", "speaker", "kind", "effect", "status", "unresolved")
_UNSET_FIELD = r',"[a-z]+":(?:null|false)'  # cannot match inside a string, whose quotes are escaped
_ROUND_A_QUOTE = 100


class Focus(NamedTuple):
    """What to show of one run's steps."""

    mask: DisplayMask
    quotes: Mapping[int, Sequence[str]]  # by step, those of the worst finding first
    also: Sequence[int]


def read_steps(folder: Path, keys: Sequence[str]) -> pl.DataFrame:
    wanted = scan(folder, "steps").filter(pl.col("key").is_in(list(keys)))
    steps = wanted.select("key", *_FACTS, tool=pl.col("tool").replace("", None), text=CONTENT)
    is_all_plain = is_plain(pl.col("text")) & is_plain(pl.col("tool")).fill_null(True)
    return steps.with_columns(is_plain=is_all_plain).collect(engine="streaming")


def secrets_by_run(steps: pl.DataFrame) -> defaultdict[str, set[str]]:
    secrets = defaultdict(set[str])
    for text, keys in steps.filter(~pl.col("is_plain")).group_by("text").agg("key").iter_rows():
        if found := secrets_in(text):
            for key in keys:
                secrets[key] |= found
    return secrets


def steps_as_json(steps: pl.DataFrame, focus: Mapping[str, Focus], most: int, most_characters: int) -> dict[str, str]:
    """For each run that has steps, an array of those that it keeps."""
    steps = steps.with_row_index("row").filter(pl.col("key").is_in(list(focus)))
    steps = steps.filter(~pl.col("row").is_in(list(_rows_left_out(steps, focus, most))))
    changed = ~pl.col("is_plain") | (pl.col("text").str.len_chars() > most_characters)
    changed |= pl.col("row").is_in(_rows_near_a_secret(steps, focus).implode())
    shown = []
    for row, key, step, tool, text in steps.filter(changed).select("row", "key", "step", "tool", "text").iter_rows():
        mask, quotes, _ = focus[key]
        shown.append((row, tool and mask.cut(tool), *_shown(text, quotes.get(step, ()), mask, most_characters)))
    steps = steps.with_columns(n_cut=pl.lit(0, pl.Int64))
    changes = pl.DataFrame(shown, steps.select("row", "tool", "text", "n_cut").schema, orient="row")
    as_json = pl.struct(*_FACTS, "tool", "text", "n_cut").struct.json_encode().str.replace_all(_UNSET_FIELD, "")
    by_run = (
        steps.update(changes, on="row").select("key", json=as_json).group_by("key").agg(pl.col("json").str.join(","))
    )
    return {key: f"[{items}]" for key, items in by_run.iter_rows()}


def _rows_left_out(steps: pl.DataFrame, focus: Mapping[str, Focus], most: int) -> Iterator[int]:
    """A run keeps the cited steps, worst finding first; then the first request and the end; then their neighbours."""
    first_request = pl.col("step").filter(pl.col("speaker") == Speaker.USER.value).first().fill_null(0)
    long_runs = steps.filter(pl.len().over("key") > most).group_by("key").agg("row", "step", request=first_request)
    for key, rows, numbers, request in long_runs.iter_rows():
        anchors = sorted(list(dict.fromkeys([*focus[key].quotes, *focus[key].also, request, numbers[-1]]))[:most])
        nearest_first = sorted(zip((_distance(step, anchors) for step in numbers), rows, strict=True))
        yield from (row for _, row in nearest_first[most:])


def _distance(step: int, anchors: Sequence[int]) -> int:
    place = bisect_left(anchors, step)
    return min(abs(step - anchors[max(place - 1, 0)]), abs(step - anchors[min(place, len(anchors) - 1)]))


def _rows_near_a_secret(steps: pl.DataFrame, focus: Mapping[str, Focus]) -> pl.Series:
    """Those that may hold a part of one of their run's. Beyond ASCII, polars and Python may differ on case."""
    pieces = [(key, piece) for key, each in focus.items() for piece in each.mask.pieces]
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


def _shown(content: str, quotes: Sequence[str], mask: DisplayMask, most: int) -> tuple[str, int]:
    """The start and what is round each quote, and how many characters that leaves out.

    Masked before it is cut, since half a secret no longer looks like one.
    """
    reach = max([most, *(content.find(quote) + len(quote) for quote in quotes)]) + MASKING_MARGIN
    text, unread = mask.whole(content, reach), max(len(content) - reach, 0)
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
