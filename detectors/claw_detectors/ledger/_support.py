"""How well the trace supports one value of a write."""

import re
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._derivation import Numbers, date_follows, tolerance_of
from claw_detectors.ledger._knowledge import GIVEN, Origin, Source
from claw_detectors.ledger._state import State
from claw_taxonomy._patterns import lazy_pattern

TRUSTED = (*GIVEN, Origin.AGREED)
PRICE_WORDS = frozenset(map(_text.stem, "price cost fare fee rate total".split()))
_GENERIC_WORDS = frozenset(map(_text.stem, "id ids number name value new".split()))
_UNITS_OF_TIME = frozenset(map(_text.stem, "seconds minutes hours days ms".split()))
_FEW_NUMBERS = 3
NUMERIC_FIELD = lazy_pattern(r"""\b(\w{3,40})["']?: ?(-?\d{1,15}(?:\.\d{1,17})?)""")
PROPER_NAME = lazy_pattern(r"(?<=[^.!?\n] )['\"]?\b([A-Z][a-z]+(?: [A-Z][a-z]+)*)")


class Support:
    def __init__(self, argument: Argument, write: Call, state: State) -> None:
        self._others = write.arguments
        self._argument, self._state, self._known = argument, state, state.known
        self._lowered = argument.value.lower()
        self._token = self._lowered if argument.number is None else argument.number
        self.name_words = _text.name_stems(argument.name)

    @cached
    def sources(self) -> list[Source]:
        if self._argument.shape is Shape.PHRASE:
            return [source for source in self._known.recent if self._lowered in source.text]
        return self._known.sources_of(self._token)

    @cached
    def only_from_user(self) -> bool:
        if self._argument.shape is not Shape.PHRASE and self._known.source_of(self._token, (Origin.RESULT,)):
            return False  # which spares a look through all the sources
        return all(source.origin is Origin.USER for source in self.sources)

    @cached
    def contexts(self) -> list[tuple[Source, str, str]]:
        """Each mention's source, with the text before and after it."""
        return [(source, *around) for source in self.sources for around in source.contexts(self._token)]

    @property
    def agreed(self) -> bool:
        return self._known.source_of(self._token, [Origin.AGREED]) is not None

    @cached
    def given_as_such(self) -> bool:
        """Whether some source gives the value next to a word of the argument's name."""
        wanted = self.name_words - _GENERIC_WORDS or self.name_words
        if wanted & PRICE_WORDS:
            wanted = PRICE_WORDS | {"amount"}
        return any(
            any(word in before or word in after for word in wanted)
            or (source.step.status == "ok" and not wanted.isdisjoint(_text.name_stems(source.step.tool or "")))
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
        # A common number turns up in some long result by chance, and that supplies nothing.
        is_common = number <= 12 or (number % 5 == 0 and number <= 100)
        if number == 0 or self._is_supplied(number, is_common):
            return None
        request = self._state.request_text
        if number % 1 == 0 and not re.search(r"(?<![\w-])\d", request) and _wording.is_foreign(request):
            return None  # it may have been given in words
        if not self.name_words.isdisjoint(_UNITS_OF_TIME) and not _text.stems(request).isdisjoint(_UNITS_OF_TIME):
            return None
        tolerance = tolerance_of(self._argument.value)
        known = self._known
        pool = known.recent_numbers(6, 3) if is_common else known.recent_numbers(300, 100)
        if Numbers(each for each in pool if each % 1).near(number, tolerance) or (self.agreed and not is_common):
            return None
        asked = Numbers(_text.numbers(self._state.request_text[:3000])[:8])
        if number > 1 and asked.converts_to(number, max(tolerance, number / 500)):
            return None
        has_read = any(not call.is_write and call.succeeded for call in self._state.calls)
        nearby = Numbers(each for each in known.recent_numbers(20, 10) if each != number)
        if is_common:
            derivable = has_read and nearby.adds_to(number, tolerance)
        else:
            if nearby.combines_to(number, tolerance) and has_read:
                return None
            # What is left of a round capacity, which a schema may state.
            tops_up = number % 1 and any(round(number + each, 6) % 10 == 0 for each in known.recent_numbers(8, 4))
            derivable = bool(tops_up) or nearby.combines_to(number, tolerance) or nearby.converts_to(number, tolerance)
        return {
            "in_system_prompt": any(source.origin is Origin.SYSTEM for source in self.sources),
            "elsewhere": any(source.origin is not Origin.SYSTEM for source in self.sources),
            "agreed": self.agreed,
            "derivable": derivable,
            "read_the_level": self._read_the_level(),
            "looks_computed": has_read and number % 5 != 0 and not is_common,
            "round": number >= 10 and number % 5 == 0,
            "one": number == 1,
        }

    def _is_supplied(self, number: float, is_common: bool) -> bool:
        """The latest source nearly always settles it, and then the numbers of the others need not be read."""
        latest = self._known.source_of(number, (Origin.USER, Origin.RESULT))
        if latest is None:
            return False
        return self._supplies(latest, number, is_common) or any(
            self._supplies(source, number, is_common) for source in self.sources
        )

    def _supplies(self, source: Source, number: float, is_common: bool) -> bool:
        if source.origin is Origin.SYSTEM:
            return False
        if source.origin is Origin.USER:
            return number != 1 or not source.tokens.isdisjoint(("1", "one")) or self.given_as_such
        return not is_common or len(source.numbers) <= _FEW_NUMBERS or self.given_as_such

    def _read_the_level(self) -> bool:
        """Whether the agent has read the quantity that it now changes. The limit may be in the tool's schema."""
        subject = self.name_words - _GENERIC_WORDS - {"amount"}
        results = (call.result for call in islice(reversed(self._state.calls), 8) if call.succeeded)
        fields = (name for result in results if result for name, _ in NUMERIC_FIELD.findall(result.text[:2000]))
        return any(not subject.isdisjoint(_text.name_stems(name)) for name in fields)

    def _text_shortfall(self) -> dict[str, float] | None:
        argument, known, value = self._argument, self._known, self._lowered
        is_bare_handle = value.startswith("@") and value[1:].isalpha()
        if known.appears(value.rpartition("://")[2]) or (not is_bare_handle and known.has(value, TRUSTED)):
            return None
        if argument.number is not None and known.source_of(argument.number, TRUSTED):
            return None
        digits = re.sub(r"\D", "", value)
        if len(digits) > 6 and any(digits[-9:] in re.sub(r"[ ().-]", "", s.text[:20_000]) for s in known.recent):
            return None  # the same phone or card number, spaced differently
        share = known.share_known(value, TRUSTED)
        is_wording = argument.shape in (Shape.WORD, Shape.PHRASE)
        has_digits = any(map(str.isdigit, value))
        is_keyword = is_wording and (share == 1 or argument.value.islower() or (share > 0 and not has_digits))
        if is_keyword and argument.role in (Role.OTHER, Role.QUANTITY, Role.DATE):
            return None  # from the tool's schema, which traces rarely hold
        request = self._state.request_text
        is_translated = is_wording and argument.role is Role.OTHER and _wording.is_foreign(request)
        is_dictated = argument.shape is Shape.ADDRESS and share == 1 and " dot " in request
        if is_translated or is_dictated or re.fullmatch(r"#[\da-f]{6}", value):
            return None
        base_name = value.rpartition("/")[2].rpartition(".")[0] or value
        if argument.role is Role.PATH and not self._names_an_input and known.has(base_name, TRUSTED):
            return None  # a known name in another folder, or with another extension
        reads = (call for call in self._state.calls if not call.is_write and call.succeeded)
        accepted = any(value in call.targets and not call.came_back_empty for call in reads)
        is_code = argument.value.isupper() and argument.value.isalpha()
        if is_code and self._stands_for_a_name(accepted):
            return None
        return {
            "words_all_given": share == 1,
            "words_partly_given": 0 < share < 1,
            "mends_a_typo": argument.shape is Shape.ADDRESS and self._mends_a_typo(),
            "has_digits": has_digits and argument.shape is Shape.PHRASE,
            "upper_case": is_code,
            "read_accepted_it": accepted,
        }

    @property
    def _names_an_input(self) -> bool:
        return "/" not in self._lowered and not self.name_words.isdisjoint(("sourc", "src"))

    def _mends_a_typo(self) -> bool:
        """An address that a source gives with a slightly different spelling of a domain that is itself known."""
        from difflib import get_close_matches  # seldom needed, and a hook counts its milliseconds

        name, _, domain = self._lowered.partition("@")
        pattern = re.compile(rf"(?<![\w.]){re.escape(name)}@([\w.-]+\w)")
        seen = (other for source in self._known.recent for other in pattern.findall(source.text[:20_000]))
        return bool(get_close_matches(domain, list(islice(seen, 20)), cutoff=0.9)) and self._known.appears(domain)

    def _stands_for_a_name(self, accepted: bool) -> bool:
        """Common knowledge: a short code such as a ticker, an airport or a country, for a name that the user gave."""
        code = self._lowered
        if not (code.isascii() and 2 <= len(code) <= 5):
            return False
        names = [name.lower() for name in PROPER_NAME.findall(self._state.recent_requests_as_typed)]
        shared = (sum(letter in name for letter in code) for name in names if name[0] == code[0])
        if any(count >= max(2, len(code) - 1) for count in shared):
            return True
        # Not every code looks like its name, so a name that no other value accounts for will do if a read took it.
        others = [each.value.lower() for each in self._others if each != self._argument]
        return accepted and any(all(other[:1] != name[0] for other in others) for name in names)
