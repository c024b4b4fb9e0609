"""A block on a write, kept where the ledger would let go of it for the wrong reason.

The ledger forgets a failure at the next request, and takes any value that the user has answered or repeated as given.
That is right for an audit, but here "No, don't use that address" must not be what lets the address through.
"""

from dataclasses import dataclass
from posixpath import basename

from claw_analytics.guard._consent import Answer, answer_of, is_asked_about, last_question, mentions
from claw_detectors.ledger import _text
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit
from claw_taxonomy._guard_words import without_reasons
from claw_taxonomy._patterns import lazy_pattern

_TURNS_IT_STANDS = 5
SHORTEST_DISTINCT = 4  # a shorter value is the same guess only under the same name
_FINDS_NOTHING = lazy_pattern(r"\bno (?:match|result|such)|\bnot (?:found|exist)|\b(?:exists|found|valid)\W{1,4}false")
_NEW_WORDS = 2
_EXACT_ROLES = (Role.RECIPIENT, Role.CREDENTIAL, Role.IDENTIFIER)


@dataclass(slots=True)
class Hold:
    call: Call
    guess: Argument | None
    failure: Call | None
    stands: bool  # whatever the ledger says. Otherwise the write is blocked again only if the ledger finds the cause
    must_be_spelled: bool  # an invented address or id. An amount, a date or a choice can be settled in other words
    is_refused: bool = False
    n_turns: int = 0

    @classmethod
    def of(cls, call: Call, deficit: Deficit, failure: Call | None) -> "Hold":
        """The ledger can be trusted with a guess until something has made that look given."""
        guess = deficit.argument
        is_exact = guess is not None and (guess.role in _EXACT_ROLES or guess.shape is Shape.ADDRESS)
        return cls(call, guess, failure, guess is None, is_exact and deficit.check != "pick_among_candidates")

    @property
    def has_lapsed(self) -> bool:
        return self.n_turns > _TURNS_IT_STANDS

    @property
    def _value(self) -> str | None:
        return self.guess.value.lower()[:200] if self.guess else None

    def covers(self, call: Call) -> bool:
        """The same guess in any write, or the same deed to the same thing."""
        if not self.stands or (self.failure and self.failure.repaired):
            return False
        if guess := self.guess:
            alike = (each for each in call.arguments if each.value.lower() == guess.value.lower())
            is_distinct = len(guess.value) >= SHORTEST_DISTINCT and guess.number is None
            return any(is_distinct or (each.name, call.tool) == (guess.name, self.call.tool) for each in alike)
        return _place(call) == _place(self.call) and not _deeds(self.call).isdisjoint(_deeds(call))

    def learn_from(self, call: Call) -> None:
        """Another call has succeeded."""
        value, shown = self._value, without_reasons(call.result.text if call.result else "").lower()
        if value is None:
            self.stands &= self.failure is not None or self.is_refused
        elif mentions(shown, value):
            self.stands = len(value) >= SHORTEST_DISTINCT and _is_an_echo(call, shown, value)

    def is_overruled(self, words: str, reply: str) -> bool:
        """Takes in the user's words, which answer what the agent has said since their last."""
        value, lowered = self._value, without_reasons(reply).lower()
        answer, asked = answer_of(words, self.call, value), is_asked_about(last_question(reply), self.call, value)
        is_meant = asked or (asked is None and not self.is_refused)
        if answer is Answer.NAMES_IT or (answer is Answer.GOES_AHEAD and is_meant):
            return True
        self.n_turns += 1
        self.is_refused |= answer is Answer.REFUSES
        if value and (mentions(lowered, value) or mentions(words.lower(), value)):
            self.stands |= self.must_be_spelled or answer is Answer.REFUSES or words.rstrip().endswith("?")
        return False


def _place(call: Call) -> list[str]:
    return [each.line for each in call.commands if each.program == "cd"]


def _deeds(call: Call) -> set[tuple[str, ...]]:
    """Of a script, only its gravest commands: the `git add` before a blocked push may run."""
    if not call.is_shell:
        return {(call.tool, *sorted(call.targets))}
    gravest = [command for command in call.commands if command.effect is call.effect]
    deleted: set[tuple[str, ...]] = {
        ("delete", basename(path.rstrip("/*") or path)) for each in gravest for path in each.deletes
    }
    return deleted or {(each.program, *(each.overwrites or each.operands[:1])) for each in gravest}


def _is_an_echo(call: Call, shown: str, value: str) -> bool:
    """A result that only says back what it was asked is no source."""
    asked = call.step.content.lower()
    adds = len(set(_text.atoms(shown[:5000])) - set(_text.atoms(asked[:5000]))) >= _NEW_WORDS
    return value in asked and (call.is_write or not adds or bool(_FINDS_NOTHING.search(shown[:1000])))
