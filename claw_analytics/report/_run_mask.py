"""Hides in any text of a run what one of its steps shows to be a secret."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import polars as pl

from claw_analytics.report._safe_text import MASKING_MARGIN, printable
from claw_analytics.store._folder import scan
from claw_analytics.store._rows import Row
from claw_detectors._masking import MASK, mask_known, mask_secrets, secrets_in

_LONGEST_NAME = 600
_UNMISTAKABLE = 12  # a secret this long is hidden even inside a word, as after an escaped line break
_STEPS_PER_READ = 5_000


class RunMask:
    def __init__(self, contents: Iterable[str], first: Callable[[str], str] = mask_secrets) -> None:
        self._first = first
        self._secrets = {secret for content in set(contents) for secret in secrets_in(content)}
        self._long = sorted((s for s in self._secrets if len(s) >= _UNMISTAKABLE), key=lambda s: (-len(s), s))

    def whole(self, text: str) -> str:
        text = self._first(text)
        for secret in self._long:
            text = text.replace(secret, MASK)
        return printable(mask_known(text, self._secrets) if self._secrets else text)

    def cut(self, text: str, limit: int = _LONGEST_NAME) -> str:
        safe = self.whole(text[: limit + MASKING_MARGIN])
        return safe if len(safe) <= limit else f"{safe[:limit]}…"

    def finding(self, finding: Row) -> Row:
        return {
            **finding,
            **{name: finding.get(name) and self.whole(finding[name]) for name in ("tool", "subject", "explanation")},
            "evidence": [{**each, "quote": self.whole(each["quote"])} for each in finding["evidence"]],
        }


def masks_of(folder: Path, keys: Iterable[str]) -> dict[str, RunMask]:
    wanted = list(dict.fromkeys(keys))
    steps = scan(folder, "steps").filter(pl.col("key").is_in(wanted)).select("key", pl.coalesce("arguments", "text"))
    with_secrets: defaultdict[str, list[str]] = defaultdict(list)
    for batch in steps.collect_batches(chunk_size=_STEPS_PER_READ):
        for key, content in batch.iter_rows():
            if content and secrets_in(content):
                with_secrets[key].append(content)
    return {key: RunMask(with_secrets.get(key, ())) for key in wanted}
