"""A block on a write, which stands whatever the ledger later makes of it.

The ledger forgets a failure at the next request, and takes any value that the user has answered or repeated as given.
That is right for an audit, but here "No, don't use that address" must not be what lets the address through.
"""

from dataclasses import dataclass

from claw_analytics.guard._consent import Answer, answer_of, is_asked_about, mentions
from claw_detectors.ledger import _text
from claw_detectors.ledger._arguments import Argument
from claw_detectors.ledger._calls import Call
from claw_taxonomy._guard_words import without_reasons
from claw_taxonomy._patterns import lazy_pattern

_TURNS_IT_STANDS = 5
_SHORTEST_DISTINCT = 4
_ONLY_A_SOURCE_RESOLVES = ("unsourced_argument", "placeholder_argument")
_FINDS_NOTHING = lazy_pattern(r"\bno (?:match|result|such)|\bnot (?:found|exist)|\b(?:exists|found|valid)\W{1,4}false")
_NEW_WORDS = 2


@dataclass(slots=True)
class Hold:
    call: Call
    check: str
    guess: Argument | None
    failure: Call | None
    stands: bool = True  # once it does not, the write is blocked again only if the ledger still finds the cause
    is_refused: bool = False
    n_turns: int = 0

    @property
    def _value(self) -> str | None:
        return self.guess.value.lower()[:200] if self.guess else None

    @property
    def _needs_a_source(self) -> bool:
        """A figure can be worked out, and a choice settled, without anything naming it."""
        guess = self.guess
        return bool(
            guess and self.check in _ONLY_A_SOURCE_RESOLVES and (guess.role == "identifier" or not guess.number)
        )

    def covers(self, call: Call) -> bool:
        """The same guess in any write, or the same deed to the same thing."""
        if not self.stands or (self.failure and self.failure.repaired):
            return False
        if guess := self.guess:
            alike = (each for each in call.arguments if each.value.lower() == guess.value.lower())
            is_distinct = len(guess.value) >= _SHORTEST_DISTINCT and (
                self._needs_a_source or call.tool == self.call.tool
            )
            return any(is_distinct or (each.name, call.tool) == (guess.name, self.call.tool) for each in alike)
        (deeds, things), (its_deeds, its_things) = _deeds_and_things(self.call), _deeds_and_things(call)
        return not deeds.isdisjoint(its_deeds) and (not things or not things.isdisjoint(its_things))

    def learn_from(self, call: Call) -> None:
        """Another call has succeeded."""
        if self._needs_a_source:
            self.stands &= not _gives(call, self._value or "")
        elif self.failure is None and not self.is_refused:
            self.stands = False

    def is_overruled(self, words: str, question: str) -> bool:
        """Takes in the user's words, which answer the agent's question if it asked one."""
        answer, asked = answer_of(words, self.call, self._value), is_asked_about(question, self.call, self._value)
        if answer is Answer.NAMES_IT or (
            answer is Answer.GOES_AHEAD and (asked or (asked is None and not self.is_refused))
        ):
            return True
        self.n_turns += 1
        self.is_refused |= answer is Answer.REFUSES
        settles = self.guess is not None and not (
            self._needs_a_source or self.is_refused or words.rstrip().endswith("?")
        )
        self.stands &= not settles and self.n_turns <= _TURNS_IT_STANDS
        return False


def _deeds_and_things(call: Call) -> tuple[set[str], set[str]]:
    if not call.is_shell:
        return {call.tool}, call.targets
    writes = [command for command in call.commands if command.effect != "read"]
    paths = (path for each in writes for path in (*each.deletes, *each.overwrites) or each.operands[:1])
    things = {part for path in paths for part in path.strip("/*").split("/")[-1:]}
    return {"delete" if each.deletes else each.program for each in writes}, things


def _gives(call: Call, value: str) -> bool:
    """A result that only says back what it was asked is no source."""
    shown, asked = without_reasons(call.result.text if call.result else "").lower(), call.step.content.lower()
    if not value or not mentions(shown, value):
        return not value
    if value not in asked:
        return True
    adds = len(set(_text.atoms(shown[:5000])) - set(_text.atoms(asked[:5000]))) >= _NEW_WORDS
    return adds and not call.is_write and not _FINDS_NOTHING.search(shown[:1000])
