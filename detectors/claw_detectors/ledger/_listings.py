"""The lists of items inside a tool's result, and whether the result says that there are more."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from claw_detectors.ledger._arguments import leaves
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._text import atoms, may_mention
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_LARGEST = 100_000
_MOST_ITEMS = 200
_MORE = lazy_pattern(
    r"""(?ix) ["']? (?:has_?more|has_?next\w*|is_?truncated|truncated|more_\w+|incomplete\w*|partial)
        ["']? \s*[:=]\s* true
    | ["']? (?:next_?(?:page|cursor|token|offset|link|url)\w*|next) ["']? \s*:\s* (?!null|none|false|""|''|0\b) ["'\d]
    | \b showing \ (?:the\ )? (?:first\ |lines\ |last\ )? \d+(?:-\d+)? \ (?:\w+\ )? of \ \d
    | (?:total_?pages|page_?count) ["']? \s*:\s* (?:[2-9]|\d\d)
    | \b page \ 1 \ of \ (?:[2-9]|\d\d) | \b \d+ \ more \ (?:lines|results|items|rows|matches|files)
    | (?:output|results?|content) \ (?:was\ |is\ )? truncated | [\[(] (?:\.\.\.|…)? \ ? truncated"""
)
_CUES_OF_MORE = ("more", "next", "truncated", "incomplete", "partial", "showing", "page")
_LETTER = lazy_pattern(r"[^\W\d]")
_BULLET = lazy_pattern(r"\n(?:[-*]|\d{1,3}[.)]) ")
# A JSON text spells these values otherwise than Python does.
_RESPELLED = lazy_pattern(r"none|-?inf|-?\d+(?:\.\d+(?:e[+-]\d+)?|e[+-]\d+)")
_TOTAL = lazy_pattern(r'"total(?:_?(?:count|results|items|matches|records))?"\s*:\s*(\d{1,9})\b', re.IGNORECASE)


class Listing:
    def __init__(self, items: list[set[str]], are_records: bool) -> None:
        self.items = items  # each item's values, in lower case
        self.are_records = are_records

    @cached
    def names(self) -> dict[str, int]:
        """The words and ids that only one item has, each with that item's place."""
        counts = Counter(value for item in self.items for value in item)
        unique = ((value, place) for place, item in enumerate(self.items) for value in item if counts[value] == 1)
        # Sorted, since the order of a set differs between processes and a finding may quote one of these.
        return {value: place for value, place in sorted(unique) if 3 < len(value) < 60 and _LETTER.search(value)}

    @cached
    def words(self) -> list[frozenset[str]]:
        """Each item's."""
        return [frozenset(atoms(" ".join(sorted(item))[:2000].lower())) for item in self.items]

    def holders(self, value: str) -> list[int]:
        return [place for place, item in enumerate(self.items) if value in item]


@remembered
def listings_in(text: str) -> list[Listing]:
    if len(text) > _LARGEST:
        return []
    if text.lstrip()[:1] in ("{", "["):  # no other JSON holds a list, or a line that starts with a bullet
        with suppress(ValueError, RecursionError):
            return list(_json_listings(json.loads(text), 0))
    blocks = _BULLET.split(f"\n{text}")[1:_MOST_ITEMS]
    if len(blocks) < 2:
        return []
    return [Listing([_line_values(block) for block in blocks], ": " in blocks[0])]


def may_list(text: str, value: str) -> bool:
    if len(text) > _LARGEST:
        return False
    return value in text.lower() or "\\" in text or not value.isascii() or bool(_RESPELLED.fullmatch(value))


def sign_of_more(text: str, listings: list[Listing]) -> str | None:
    """The words in which a result says that it is only a part."""
    edges = text if len(text) < 1200 else f"{text[:600]}\n{text[-600:]}"
    if words := _words_of_more(edges):
        return words
    total = _count_of_all(edges) if listings else None
    if total and 0 < max(len(listing.items) for listing in listings) < min(int(total[1]), _MOST_ITEMS):
        return total[0]
    return None


@remembered
def _words_of_more(text: str) -> str | None:
    match = _MORE.search(text) if may_mention(text, _CUES_OF_MORE) else None
    return match[0] if match else None


@remembered
def _count_of_all(text: str) -> re.Match[str] | None:
    total = _TOTAL.search(text) if may_mention(text, ['"total']) else None
    is_count = total and (total[0].count("_") or re.search(r'(?i)"(?:page|limit|offset|returned|per_page)', text))
    return total if is_count else None


def _line_values(block: str) -> set[str]:
    return {(line.partition(": ")[2] or line).strip(" -'\"").lower() for line in block.split("\n")} - {""}


def _json_listings(value: list[Any] | dict[str, Any], depth: int) -> Iterator[Listing]:
    if depth > 3:
        return
    children = list(value.values() if isinstance(value, dict) else value)[:_MOST_ITEMS]
    are_records = all(isinstance(child, dict) for child in children)
    is_map_of_records = are_records and len(children) > 1 and not children[0].keys().isdisjoint(children[1])
    if len(children) > 1 and (isinstance(value, list) or is_map_of_records):
        items = [{str(leaf).lower() for _, leaf in leaves(child)} for child in children]
        if isinstance(value, dict):
            items = [item | {key.lower()} for item, key in zip(items, value, strict=False)]
        yield Listing(items, are_records)
    else:
        for child in children:
            if isinstance(child, (list, dict)):
                yield from _json_listings(child, depth + 1)
