"""Which values the agent had been given, and by whom.

Most runs ask about few values, and searching a text for one costs a small part of splitting it into tokens. So texts
are searched as they are, and indexed only once there are many of them or many questions.
"""

from collections import ChainMap, deque
from collections.abc import Collection, Iterable, Iterator, MutableMapping
from copy import copy
from enum import StrEnum
from itertools import islice

from claw_detectors.ledger import _text
from claw_detectors.ledger._cached import cached
from claw_taxonomy import Step
from claw_taxonomy._guard_words import without_reasons
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_LONGEST_INDEXED = 400_000
_RECENT_SOURCES = 60
_MOST_SEARCHES = 100  # of one text, before it is indexed
_CONTEXT = 45
_ESCAPE = lazy_pattern(r"\\u([0-9a-fA-F]{4})")


class Origin(StrEnum):
    USER = "user"
    RESULT = "result"
    SYSTEM = "system"
    AGREED = "agreed"  # the agent said it, and the user has answered since
    OWN = "own"  # the agent's own calls and words, which support nothing


GIVEN = (Origin.USER, Origin.RESULT, Origin.SYSTEM)
_ORIGINS = tuple(Origin)
_USER, _OWN = Origin.USER, Origin.OWN  # an enum's members are slow to look up in Python 3.11


class Source:
    def __init__(self, step: Step, origin: Origin, content: str, echoed: str) -> None:
        self.step = step
        self.origin = origin
        self.content = content
        self.echoed = echoed

    @cached
    def text(self) -> str:
        """In lower case."""
        text = without_reasons(self.content)
        return (_unescaped(text) if "\\" in text and text.lstrip()[:1] in ("{", "[") else text).lower()

    @cached
    def echoes(self) -> set[str | float]:
        """The values that it merely repeats, and so does not give."""
        return {*_text.tokens(self.echoed), *_text.numbers(self.echoed)} if self.echoed else set()

    @cached
    def tokens(self) -> set[str]:
        tokens = _text.tokens(self.text)
        return {each for each in tokens if each not in self.echoes} if self.echoed else tokens

    @cached
    def numbers(self) -> Collection[float]:
        """In order of appearance."""
        numbers = (_numbers_said if self.origin is _USER else _numbers_shown)(self.text)
        return dict.fromkeys([each for each in numbers if each not in self.echoes]) if self.echoed else numbers

    def shrink(self) -> None:
        """Drop what can be worked out again, which takes many times the memory of the text."""
        for name in ("text", "tokens", "numbers"):
            vars(self).pop(name, None)

    def has_token(self, token: str) -> bool:
        found = _text.has_token(token, self.text)
        return token in self.tokens if found is None else found and not (self.echoed and token in self.echoes)

    def contexts(self, value: str | float) -> Iterator[tuple[str, str]]:
        """The text before and after each place where the value stands."""
        places: Iterator[tuple[int, int]]
        if isinstance(value, str):
            places = ((at, at + len(value)) for at in _text.starts_of(value, self.text))
        else:
            places = _text.places_of(value, self.text)
        for start, end in islice(places, 6):
            yield self.text[max(0, start - _CONTEXT) : start], self.text[end : end + _CONTEXT // 2]


class Index:
    """The latest source of each token and number, among those of one origin."""

    def __init__(self, latest: MutableMapping[str | float, Source]) -> None:
        self._latest = latest
        self._waiting: deque[Source] = deque()  # not yet in `_latest`; the newest first
        self._unshrunk: deque[Source] = deque()
        self._n_searches = 0

    def add(self, source: Source) -> None:
        self._waiting.appendleft(source)
        self._unshrunk.appendleft(source)
        if len(self._unshrunk) > _RECENT_SOURCES:
            if len(self._waiting) > _RECENT_SOURCES:
                self._enter(self._waiting.pop())
            self._unshrunk.pop().shrink()

    def get(self, token: str | float) -> Source | None:
        if self._waiting:
            self._n_searches += 1
            if self._n_searches > _MOST_SEARCHES:
                self.settled()
            elif isinstance(token, str):
                for source in self._waiting:
                    if token in source.text and source.has_token(token):
                        return source
            else:
                for source in self._waiting:
                    if token in source.numbers:
                        return source
        return self._latest.get(token)

    def settled(self) -> MutableMapping[str | float, Source]:
        """The whole index, with no source left waiting."""
        while self._waiting:
            self._enter(self._waiting.pop())
        self._n_searches = 0
        return self._latest

    def _enter(self, source: Source) -> None:
        self._latest.update(dict.fromkeys(source.tokens, source))
        self._latest.update(dict.fromkeys(source.numbers, source))


class Knowledge:
    def __init__(self) -> None:
        self._indexes = {origin: Index({}) for origin in _ORIGINS}
        self.recent: deque[Source] = deque(maxlen=_RECENT_SOURCES)
        self.has_hidden_context = False
        self.unseen: Step | None = None  # the latest step at which the agent saw something that the trace lacks

    def overlay(self) -> "Knowledge":
        """A copy that can learn more without this one learning it, at a cost that does not grow with the run."""
        other = copy(self)
        other._indexes = {origin: Index(ChainMap({}, each.settled())) for origin, each in self._indexes.items()}
        other.recent = self.recent.copy()
        return other

    def learn(self, step: Step, origin: Origin, text: str | None = None, echoed: str = "") -> Source:
        """Take in a step, or the `text` that it stands for. `echoed` holds values that it may merely repeat."""
        if text is None:
            text = step.content
        if step.hidden_context:
            self.has_hidden_context = True
        if step.incomplete or len(text) > _LONGEST_INDEXED:
            text = without_reasons(text)
            if step.incomplete or len(text) > _LONGEST_INDEXED:
                text = f"{text[: _LONGEST_INDEXED // 2]}\n{text[_LONGEST_INDEXED // 2 :][-_LONGEST_INDEXED // 2 :]}"
                self.unseen = self.unseen if origin is _OWN else step
        source = Source(step, origin, text, echoed)
        self._indexes[origin].add(source)
        if origin is not _OWN:
            self.recent.append(source)
        return source

    def adopt(self, source: Source, origin: Origin) -> None:
        self._indexes[origin].add(source)

    def forget(self, tokens: Iterable[str], origin: Origin) -> None:
        for token in tokens:
            self._indexes[origin].settled().pop(token, None)

    def source_of(self, token: str | float, origins: Iterable[Origin] = GIVEN) -> Source | None:
        for origin in origins:
            if source := self._indexes[origin].get(token):
                return source
        return None

    def sources_of(self, token: str | float) -> list[Source]:
        """The recent sources that hold the token, and the latest of each origin."""
        if isinstance(token, str):
            held = [source for source in self.recent if token in source.text and source.has_token(token)]
        else:
            held = [source for source in self.recent if token in source.numbers]
        if len(self.recent) < _RECENT_SOURCES:  # then there are no others
            return held
        latest = (self._indexes[origin].get(token) for origin in GIVEN)
        return held + [source for source in latest if source and source not in held]

    def share_known(self, value: str, origins: Iterable[Origin] = GIVEN) -> float:
        """The share of the value's words that were given."""
        words = [word for word in _text.atoms(value.lower()) if word not in _text.FUNCTION_WORDS]
        return sum(self._has_word(word, origins) for word in words) / len(words) if words else 1.0

    def has(self, value: str, origins: Iterable[Origin] = GIVEN) -> bool:
        """Whether the value was given whole, in any letter case."""
        lowered = value.lower().removeprefix("https://").removeprefix("http://").removeprefix("www.")
        for word in _text.atoms(lowered):
            if word not in _text.FUNCTION_WORDS and not self._has_word(word, origins):
                return False
        return lowered.isalnum() or all(
            self.source_of(part, origins) or self.source_of(f"www.{part}", origins) for part in _text.compounds(lowered)
        )

    def _has_word(self, word: str, origins: Iterable[Origin]) -> bool:
        """In the singular, in the plural or as a number."""
        return bool(
            self.source_of(word, origins)
            or self.source_of(f"{word}s", origins)
            or (word.endswith("s") and self.source_of(word[:-1], origins))
            or (word.isascii() and word.isdigit() and len(word) < 10 and self.source_of(float(word), origins))
        )

    def appears(self, lowered: str) -> bool:
        """Whether a recent source holds the value inside a longer token, as a card number holds its last digits."""
        if len(lowered) <= 3:
            return False
        for source in reversed(self.recent):
            if lowered in (text := source.text) and not (source.echoed and source.echoes):
                for at in _text.starts_of(lowered, text):
                    starts_here = lowered.isdigit() or not text[max(0, at - 1) : at].isalnum()
                    if starts_here and not "a" <= text[at + len(lowered) : at + len(lowered) + 1] <= "z":
                        return True
        return False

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


@remembered
def _numbers_shown(lowered: str) -> Collection[float]:
    return dict.fromkeys(_text.numbers(lowered))


@remembered
def _numbers_said(lowered: str) -> Collection[float]:
    return dict.fromkeys(_text.numbers(lowered) + _text.spelled_numbers(lowered))


def _unescaped(text: str) -> str:
    text = text.replace("\\n", " ").replace("\\r", " ").replace("\\t", " ")
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
