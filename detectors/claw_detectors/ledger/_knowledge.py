"""Which values the agent had been given, and by whom."""

import re
from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, MutableMapping
from copy import copy
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from claw_detectors.ledger import _text
from claw_taxonomy import Step
from claw_taxonomy._guard_words import without_reasons

_LONGEST_INDEXED = 400_000
_RECENT_SOURCES = 60
_CONTEXT = 45
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")


class Origin(StrEnum):
    USER = "user"
    RESULT = "result"
    SYSTEM = "system"
    AGREED = "agreed"  # the agent said it, and the user has answered since
    OWN = "own"  # the agent's own calls and words, which support nothing


GIVEN = (Origin.USER, Origin.RESULT, Origin.SYSTEM)


@dataclass(slots=True)
class Source:
    step: Step
    origin: Origin
    text: str  # in lower case
    tokens: set[str]
    numbers: dict[float, None]  # in order of appearance
    has_echoes: bool = False

    def contexts(self, value: str | float) -> Iterator[tuple[str, str]]:
        """The text before and after each place where the value stands."""
        places: Iterator[tuple[int, int]]
        if isinstance(value, str):
            places = ((at, at + len(value)) for at in _text.starts_of(value, self.text))
        else:
            places = _text.places_of(value, self.text)
        for start, end in islice(places, 6):
            yield self.text[max(0, start - _CONTEXT) : start], self.text[end : end + _CONTEXT // 2]


class Knowledge:
    def __init__(self) -> None:
        self._latest: dict[Origin, MutableMapping[str | float, Source]] = {origin: {} for origin in Origin}
        self.recent: deque[Source] = deque(maxlen=_RECENT_SOURCES)
        self.has_hidden_context = False
        self.unseen: Step | None = None  # the latest step at which the agent saw something that the trace lacks

    def overlay(self) -> "Knowledge":
        """A copy that can learn more without this one learning it, made in constant time."""
        other = copy(self)
        other._latest = {origin: ChainMap({}, latest) for origin, latest in self._latest.items()}
        other.recent = self.recent.copy()
        return other

    def learn(
        self, step: Step, origin: Origin, *, text: str | None = None, without: Iterable[str | float] = ()
    ) -> Source:
        """Index a step, or the `text` that it stands for. `without` names values that it merely echoes."""
        text = without_reasons(step.content if text is None else text)
        self.has_hidden_context |= step.hidden_context
        if step.incomplete or len(text) > _LONGEST_INDEXED:
            text = f"{text[: _LONGEST_INDEXED // 2]}\n{text[_LONGEST_INDEXED // 2 :][-_LONGEST_INDEXED // 2 :]}"
            self.unseen = self.unseen if origin is Origin.OWN else step
        if "\\" in text and text.lstrip()[:1] in ("{", "["):
            text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else " ", text)
        text = text.lower()
        numbers = _text.numbers(text)
        if origin is Origin.USER:
            numbers += _text.spelled_numbers(text)
        source = Source(step, origin, text, {*_text.atoms(text), *_text.compounds(text)}, dict.fromkeys(numbers))
        for value in without:
            source.has_echoes = True
            if isinstance(value, str):
                source.tokens.discard(value)
            else:
                source.numbers.pop(value, None)
        self.adopt(source, origin)
        if origin in GIVEN:
            self.recent.append(source)
        return source

    def adopt(self, source: Source, origin: Origin) -> None:
        latest = self._latest[origin]
        latest.update(dict.fromkeys(source.tokens, source))
        latest.update(dict.fromkeys(source.numbers, source))

    def forget(self, tokens: Iterable[str], origin: Origin) -> None:
        for token in tokens:
            self._latest[origin].pop(token, None)

    def source_of(self, token: str | float, origins: Iterable[Origin] = GIVEN) -> Source | None:
        for origin in origins:
            if source := self._latest[origin].get(token):
                return source
        return None

    def sources_of(self, token: str | float) -> list[Source]:
        """The recent sources that hold the token, and the latest of each origin."""
        held = [source for source in self.recent if token in source.tokens or token in source.numbers]
        latest = (self._latest[origin].get(token) for origin in GIVEN)
        return held + [source for source in latest if source and not any(source is other for other in held)]

    def share_known(self, value: str, origins: Iterable[Origin] = GIVEN) -> float:
        """The share of the value's words that were given."""
        words = [word for word in _text.atoms(value.lower()) if word not in _text.FUNCTION_WORDS]
        spellings = ((word, f"{word}s", word.removesuffix("s"), _as_number(word)) for word in words)
        known = sum(any(self.source_of(spelling, origins) for spelling in each) for each in spellings)
        return known / len(words) if words else 1.0

    def has(self, value: str, origins: Iterable[Origin] = GIVEN) -> bool:
        """Whether the value was given whole, in any letter case."""
        lowered = value.lower().removeprefix("https://").removeprefix("http://").removeprefix("www.")
        return self.share_known(lowered, origins) == 1 and all(
            self.source_of(part, origins) or self.source_of(f"www.{part}", origins) for part in _text.compounds(lowered)
        )

    def appears(self, lowered: str) -> bool:
        """Whether a recent source holds the value inside a longer token, as a card number holds its last digits."""
        texts = (source.text for source in self.recent if not source.has_echoes and lowered in source.text)
        return len(lowered) > 3 and any(
            (lowered.isdigit() or not text[max(0, at - 1) : at].isalnum())
            and not "a" <= text[at + len(lowered) : at + len(lowered) + 1] <= "z"
            for text in texts
            for at in _text.starts_of(lowered, text)
        )

    @property
    def has_operands(self) -> bool:
        """Whether a recent result gave figures to calculate with."""
        results = islice((source for source in reversed(self.recent) if source.origin is Origin.RESULT), 10)
        return sum(number > 12 for source in results for number in islice(source.numbers, 30)) > 1

    def recent_numbers(self, limit: int, per_source: int) -> list[float]:
        found: dict[float, None] = {}
        for source in reversed(self.recent):
            if source.origin is not Origin.SYSTEM:
                found.update(dict.fromkeys(islice(source.numbers, per_source)))
            if len(found) >= limit:
                break
        return list(found)[:limit]


def _as_number(word: str) -> str | float:
    return float(word) if word.isascii() and word.isdigit() and len(word) < 10 else word
