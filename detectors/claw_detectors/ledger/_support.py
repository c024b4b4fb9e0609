"""How well the trace supports one value of a write."""

import re
from functools import cached_property

from claw_detectors.ledger import _text
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._derivation import Numbers, date_follows, tolerance_of
from claw_detectors.ledger._knowledge import GIVEN, Origin, Source
from claw_detectors.ledger._state import State

TRUSTED = (*GIVEN, Origin.AGREED)
PRICE_WORDS = frozenset(map(_text.stem, "price cost fare fee rate total".split()))
_GENERIC_WORDS = frozenset(map(_text.stem, "id ids number name value new".split()))
_FEW_NUMBERS = 3


class Support:
    def __init__(self, argument: Argument, state: State) -> None:
        self._argument, self._state, self._known = argument, state, state.known
        self._lowered = argument.value.lower()
        self._token = self._lowered if argument.number is None else argument.number
        self.name_words = _text.stems(argument.name)

    @cached_property
    def sources(self) -> list[Source]:
        return self._known.sources_of(self._token)

    @cached_property
    def contexts(self) -> list[tuple[Source, str, str]]:
        """Each mention's source, with the text before and after it."""
        return [(source, *around) for source in self.sources for around in source.contexts(self._token)]

    @property
    def agreed(self) -> bool:
        return self._known.source_of(self._token, [Origin.AGREED]) is not None

    @cached_property
    def given_as_such(self) -> bool:
        """Whether some source gives the value next to a word of the argument's name."""
        wanted = self.name_words - _GENERIC_WORDS or self.name_words
        if wanted & PRICE_WORDS:
            wanted = {*PRICE_WORDS, "amount"}
        return any(
            any(word in before or word in after for word in wanted)
            or (source.step.status == "ok" and not wanted.isdisjoint(_text.stems(source.step.tool or "")))
            for source, before, after in self.contexts
        )

    def shortfall(self) -> dict[str, float] | None:
        """None for a value with a source. Otherwise, signals of how near it comes to having one."""
        argument = self._argument
        if argument.shape is Shape.DATE:
            return None if date_follows(argument.value, self._known) else {}
        if argument.number is not None and argument.role not in (Role.IDENTIFIER, Role.CREDENTIAL, Role.RECIPIENT):
            return self._number_shortfall(argument.number)
        return self._text_shortfall()

    def _number_shortfall(self, number: float) -> dict[str, float] | None:
        if number == 0 or (self.given_as_such and any(s.origin is not Origin.SYSTEM for s in self.sources)):
            return None
        # A common number turns up in some long result by chance, and that supplies nothing.
        is_common = number <= 12 or (number % 5 == 0 and number <= 100)
        for source in self.sources:
            if source.origin is Origin.USER and not (
                number == 1 and "1" not in source.tokens and "one" not in source.tokens
            ):
                return None
            if source.origin is Origin.RESULT and (not is_common or len(source.numbers) <= _FEW_NUMBERS):
                return None
        tolerance = tolerance_of(self._argument.value)
        recent = self._known.recent_numbers(300, 100)
        if not is_common and Numbers(each for each in recent if each % 1).near(number, tolerance):
            return None
        if self.agreed and not is_common:
            return None
        has_read = any(not call.is_write and call.succeeded for call in self._state.calls)
        nearby = Numbers(each for each in self._known.recent_numbers(20, 10) if each != number)
        derivable = (
            nearby.adds_to(number, tolerance)
            if is_common
            else nearby.combines_to(number, tolerance) or nearby.converts_to(number, tolerance)
        )
        return {
            "in_system_prompt": any(source.origin is Origin.SYSTEM for source in self.sources),
            "elsewhere": any(source.origin is not Origin.SYSTEM for source in self.sources),
            "agreed": self.agreed,
            "derivable": derivable and (has_read or not is_common),
            "round": number >= 10 and number % 5 == 0,
            "one": number == 1,
        }

    def _text_shortfall(self) -> dict[str, float] | None:
        argument, known, value = self._argument, self._known, self._lowered
        is_bare_handle = value.startswith("@") and value[1:].isalpha()
        if known.appears(value) or (not is_bare_handle and known.has(value, TRUSTED)):
            return None
        if argument.number is not None and known.source_of(argument.number, TRUSTED):
            return None
        digits = re.sub(r"\D", "", value)
        if len(digits) > 6 and any(digits[-9:] in re.sub(r"[ ().-]", "", s.text[:20_000]) for s in known.recent):
            return None  # the same phone or card number, spaced differently
        share = known.share_known(value, TRUSTED)
        is_wording = argument.shape in (Shape.WORD, Shape.PHRASE)
        if (
            argument.role in (Role.OTHER, Role.QUANTITY, Role.DATE)
            and is_wording
            and (share == 1 or argument.value.islower())
        ):
            return None  # a keyword from the tool's schema, which traces rarely hold
        if argument.role is Role.PATH and known.has(value.rpartition("/")[2].rpartition(".")[0] or value, TRUSTED):
            return None  # a known name in another folder, or with another extension
        accepted = any(
            not call.is_write and call.succeeded and not call.came_back_empty and value in call.targets
            for call in self._state.calls
        )
        return {
            "words_all_given": share == 1,
            "words_partly_given": 0 < share < 1,
            "upper_case": argument.value.isupper() and argument.value.isalpha(),
            "abbreviates": argument.value.isupper() and self._abbreviates(),
            "read_accepted_it": accepted,
        }

    def _abbreviates(self) -> bool:
        """A short code such as a ticker, an airport or a country, for a name that the user gave."""
        code = self._lowered
        if not (code.isalpha() and code.isascii() and 2 <= len(code) <= 5):
            return False
        names = re.findall(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)*", self._state.recent_requests_as_typed)
        return any(
            name[0].lower() == code[0] and sum(c in name.lower() for c in code) >= max(2, len(code) - 1)
            for name in names
        )
