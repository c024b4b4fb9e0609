"""Patterns that a text's words can rule out, which is many times quicker than searching for them.

A cue is a word, or a piece of one, and every match of a pattern holds one of its cues. They are read off the pattern,
so a change of wording cannot leave them behind.
"""

import re
from collections.abc import Callable, Iterable
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from claw_detectors.ledger._cached import cached
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_BREAK, _ANYTHING = " ", "\0"
_MOST_OUTLINES = 500
_NOT_A_LETTER = [(_parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_NOT_WORD)])]
_ONLY_WORDS = bytes(code if chr(code).isalnum() or chr(code) == "_" else ord(_BREAK) for code in range(256))


class Prose:
    lowered: str

    @cached
    def words(self) -> set[str]:
        """The runs of ASCII word characters."""
        return set(self.lowered.encode("ascii", "replace").translate(_ONLY_WORDS).decode().split())


class Phrases:
    """Alternatives to find in lower-case text. They must set no flags, and spell white space out.

    `other_scripts` is one more, which no ASCII text can match.
    """

    def __init__(self, *alternatives: str, other_scripts: str = "") -> None:
        self._source = "|".join(filter(None, (*alternatives, other_scripts)))
        self._pattern = lazy_pattern(self._source)
        self._ascii_pattern = lazy_pattern("|".join(alternatives), re.ASCII)
        # Whether they are in a request, which is asked at each write and in each trial.
        self.are_asked: Callable[[str], bool] = remembered(lambda lowered: bool(self.search(lowered)))

    def pattern_for(self, lowered: str) -> re.Pattern[str]:
        """On ASCII text the two find the same, and the one that knows no other letters takes half the time."""
        return self._ascii_pattern if lowered.isascii() else self._pattern

    def search(self, lowered: str) -> re.Match[str] | None:
        return self.pattern_for(lowered).search(lowered)

    def cues_in(self, prose: Prose) -> set[str]:
        """If there are none, the pattern matches neither the text nor any selection of its words."""
        words, pieces, ascii_pieces = self._cues
        found, text = words & prose.words, prose.lowered
        for piece in ascii_pieces if text.isascii() else pieces:
            if piece in text:
                found.add(piece)
        return found

    def are_in(self, prose: Prose) -> bool:
        return bool(self.cues_in(prose) and self.search(prose.lowered))

    @cached
    def _cues(self) -> tuple[set[str], set[str], set[str]]:
        words, pieces = set(), set()
        for outline in _outlines(_parser.parse(self._source)):
            runs = [run for part in outline.split(_ANYTHING) for run in part.split()]
            if foreign := [run for run in runs if not run.isascii()]:
                pieces.add(max(foreign, key=len))
            elif whole := [run for run in runs if f"{_BREAK}{run}{_BREAK}" in outline]:
                words.add(max(reversed(whole), key=len))
            else:
                pieces.add(max(runs, key=len, default=""))
        return words, pieces, set(filter(str.isascii, pieces))


def _outlines(items: Iterable[tuple[Any, Any]]) -> set[str]:
    """The forms that a match can take: its fixed letters, the breaks between words, and marks for what may vary."""
    found = {""}
    for kind, value in items:
        endings = _outlines_of_one(kind, value)
        if len(found) > 1 and len(found) * len(endings) > _MOST_OUTLINES:
            endings = {_ANYTHING}
        found = {start + ending for start in found for ending in endings}
    return found


def _outlines_of_one(kind: Any, value: Any) -> set[str]:
    if kind is _parser.LITERAL:
        return {chr(value) if chr(value).isalnum() or chr(value) == "_" else _BREAK}
    if kind is _parser.AT and value is not _parser.AT_NON_BOUNDARY:
        return {_BREAK}
    if kind in (_parser.ASSERT, _parser.ASSERT_NOT):
        return {""}
    if kind is _parser.SUBPATTERN:
        return _outlines(value[-1])
    if kind is _parser.BRANCH:
        return set().union(*map(_outlines, value[1]))
    if kind is _parser.IN and all(member is _parser.LITERAL for member, _ in value):
        return set().union(*(_outlines([each]) for each in value))
    if kind is _parser.MAX_REPEAT and value[:2] == (0, 1):
        return {"", *_outlines(value[2])}
    if kind is _parser.MAX_REPEAT and list(value[2]) == _NOT_A_LETTER:
        return {"", _BREAK}
    return {_ANYTHING}
