"""Hides in any text of a run what one of its steps shows to be a secret."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable
from itertools import compress
from pathlib import Path
from typing import Self

import polars as pl

from claw_analytics.report._safe_text import CONTROLS, MASKING_MARGIN, printable
from claw_analytics.report._stored_steps import StoredSteps
from claw_analytics.store._rows import Row
from claw_detectors._masking import MASK, SECRET_HINT, KnownSecrets, mask_secrets, secrets_in

_LONGEST_NAME = 600
_UNMISTAKABLE = 12  # a secret this long is hidden even inside a word, as after an escaped line break
_TEXTS_AT_ONCE = 32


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


class RunSecrets(defaultdict[str, set[str]]):
    """By key."""

    def __init__(self) -> None:
        super().__init__(set)

    def find_in(self, steps: pl.DataFrame) -> None:
        """`steps` have a `key` and a `text`."""
        for text, keys in steps.group_by("text").agg("key").iter_rows(buffer_size=_TEXTS_AT_ONCE):
            if found := secrets_in(text):
                for key in keys:
                    self[key] |= found


def masks_of(folder: Path, keys: Iterable[str]) -> dict[str, DisplayMask]:
    if not (wanted := dict.fromkeys(keys)):
        return {}
    secrets = RunSecrets()
    for steps in StoredSteps(folder, wanted).frames():
        secrets.find_in(steps.filter(~is_plain(pl.col("text"))))
    return {key: DisplayMask(secrets.get(key, ())) for key in wanted}
