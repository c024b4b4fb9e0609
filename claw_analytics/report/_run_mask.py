"""Hides in any text of a run what one of its steps shows to be a secret."""

from collections.abc import Callable, Collection, Container, Iterable
from itertools import compress
from pathlib import Path
from typing import Self

import polars as pl

from claw_analytics.report._safe_text import CONTROLS, MASKING_MARGIN, printable
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_detectors._masking import MASK, SECRET_HINT, KnownSecrets, mask_secrets, secrets_in

CONTENT = pl.coalesce("arguments", "text", pl.lit(""))  # of a step
_LONGEST_NAME = 600
_UNMISTAKABLE = 12  # a secret this long is hidden even inside a word, as after an escaped line break
_STEPS_PER_READ = 5_000


def is_plain(text: pl.Expr) -> pl.Expr:
    """True only of a text that `shown` leaves as it is, and every part of it too."""
    return ~text.str.contains(f"{SECRET_HINT}|[{CONTROLS}]")


def plain_among(texts: Iterable[str | None]) -> set[str]:
    """Many times faster than masking each to see."""
    distinct = list(set(filter(None, texts)))
    flags = pl.select(is_plain(pl.lit(pl.Series(distinct, dtype=pl.String)))).to_series()
    return {"", *compress(distinct, flags.to_list())}


class DisplayMask:
    """`secrets` are those of the run's steps. Texts in `plain` are spared the search for secrets of their own."""

    def __init__(
        self, secrets: Collection[str], first: Callable[[str], str] = mask_secrets, plain: Container[str] = ()
    ) -> None:
        self._first, self._plain = first, plain
        self._known = KnownSecrets(secrets) if secrets else None
        self.pieces: Collection[str] = self._known.pieces if self._known else ()

    @classmethod
    def of_contents(cls, contents: Iterable[str]) -> Self:
        return cls({secret for content in set(contents) for secret in secrets_in(content)})

    def whole(self, text: str, end: int | None = None) -> str:
        """Of `text[:end]`."""
        if text in self._plain:
            return self._without_known(text[:end]) if self._known else text[:end]
        return printable(self._without_known(self._first(text[:end])))

    def cut(self, text: str, limit: int = _LONGEST_NAME) -> str:
        safe = self.whole(text, limit + MASKING_MARGIN)
        return safe if len(safe) <= limit else f"{safe[:limit]}…"

    def finding(self, finding: Row) -> Row:
        return {
            **finding,
            **{name: finding.get(name) and self.whole(finding[name]) for name in ("tool", "subject", "explanation")},
            "evidence": [{**each, "quote": self.whole(each["quote"])} for each in finding["evidence"]],
        }

    def _without_known(self, text: str) -> str:
        if not (self._known and self._known.may_be_in(text)):
            return text
        for secret in self._known.longest_first:
            if len(secret) >= _UNMISTAKABLE:
                text = text.replace(secret, MASK)
        return self._known.mask(text)


def masks_of(folder: Path, keys: Iterable[str]) -> dict[str, DisplayMask]:
    if not (wanted := list(dict.fromkeys(keys))):
        return {}
    steps = scan(folder, "steps").filter(pl.col("key").is_in(wanted)).select("key", content=CONTENT)
    secrets: dict[str, set[str]] = {key: set() for key in wanted}
    for batch in steps.collect_batches(chunk_size=_STEPS_PER_READ):
        for key, content in batch.filter(~is_plain(pl.col("content"))).iter_rows():
            secrets[key] |= secrets_in(content)
    return {key: DisplayMask(own) for key, own in secrets.items()}
