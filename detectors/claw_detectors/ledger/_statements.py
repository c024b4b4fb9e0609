"""A reply taken apart: its sentences, what they say was done, and the figures they give."""

import re
from collections.abc import Iterator

from claw_detectors.ledger import _verbs, _wording
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._phrases import Phrases, Prose
from claw_detectors.ledger._text import stems
from claw_taxonomy._patterns import lazy_pattern

_LONGEST = 20_000
_MOST_SENTENCES = 200
# One pattern for each stop, since a search is quickest when it knows its first character.
_STOPS = {stop: lazy_pattern(rf"\{stop}\s+(?![a-z])") for stop in ".!?"}
_WIDE_STOPS = "。！？"
_TURN = r"(?:but|however|although|so|since|because|as(?! soon))\b"
_CLAUSE_END = lazy_pattern(rf";|—|，| (?:- |{_TURN})|, (?:{_TURN}|and (?=\w+ (?:will|should|can)))")
_REFUSES = Phrases(r"\b(?:cannot|can't|can not|unable to)\b")
_READY = lazy_pattern(r"\ball set\b|\bset (?:for|to go)\b")
_ADVERBS = r"(?:(?:successfully|also|just|now|then|all|both|gone ahead and|went ahead and) )*"
_IRREGULAR = frozenset("sent set made written wrote paid bought sold put withdrawn reset frozen".split())
_PAST = rf"([a-z]{{2,}}ed|{'|'.join(sorted(_IRREGULAR))})\b"
_PAST_BACKWARDS = lazy_pattern(r"de(?<!\w..)[a-z]{2,}\b")  # a search is quick only if it knows the first letters
_OWN_DEED = Phrases(
    rf"\b(?:(?:i|we)(?<!while i)(?<!what i)(?<!while we)(?<!what we)(?:'ve| have)? {_ADVERBS}{_PAST}"
    rf"|successfully {_PAST}|{_PAST} successfully)"
)
_PASSIVE_DEED = Phrases(
    rf"\b(?:(?:has|have|'s) {_ADVERBS}been|(?:is|are|'s) (?:all )?now|you're) {_ADVERBS}{_PAST}"
    rf"|^\W*{_PAST}(?: (?:the|a|an|your|it|to)\b|[.!]|$)"
)
_STATE = Phrases(rf"\b(?:is|are) (?:all |[a-z]{{2,12}}ly )?{_PAST}")
_SUBJECT = r"(?:(?!(?:is|are|been|now|i|we|you|they|have|has)\b)[\w#-]+ )"
_PAST_DEED = Phrases(rf"\b(?:was|were) {_ADVERBS}{_PAST}|^{_SUBJECT}{{1,3}}{_PAST}[.!]$|^{_SUBJECT}{_PAST} to\b")
# Each with the words without which it can match only at the start of a clause.
_VOICES = (
    ("own", _OWN_DEED, ("i ", "i'", "we ", "we'", "successfully")),
    ("passive", _PASSIVE_DEED, ("been ", "now ", "you're ")),
    ("past", _PAST_DEED, ("was ", "were ")),
    ("state", _STATE, ("is ", "are ")),
)
SAYS_ONLY_DONE = ("completed", "processed", "finished", "finalized", "handled", "executed", "applied")
_FURTHER_DEED = lazy_pattern(rf"(?:,|\band) {_ADVERBS}{_PAST}")


class Deed:
    """A statement that something was done."""

    def __init__(self, sentence: str, clause: str, verb: str | None, voice: str) -> None:
        self.sentence = sentence
        self.clause = clause  # the part that says so, in lower case
        self.verb = verb  # None for a bare "done"
        self.voice = voice  # "own", "passive", "past", "state" or "bare"

    @cached
    def topic(self) -> set[str]:
        return stems(self.clause)

    def without_values(self) -> "Deed":
        """The same verb and topic, with no words for a call's values to be found in."""
        other = Deed(self.sentence, "", self.verb, self.voice)
        vars(other)["topic"] = self.topic
        return other


class Sentence(Prose):
    def __init__(self, text: str, lowered: str) -> None:
        self.text = text
        self.lowered = lowered

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("*_ )").endswith(("?", "？"))

    @cached
    def is_hedged(self) -> bool:
        return self.is_question or _wording.HEDGES.are_in(self)

    @cached
    def without_reassurances(self) -> str:
        if not _wording.REASSURES.cues_in(self):
            return self.lowered
        return _wording.REASSURES.pattern_for(self.lowered).sub("", self.lowered)

    @cached
    def firm_clauses(self) -> list[str]:
        """The parts that assert something without a doubt, a condition or a denial."""
        if self.is_question or self.lowered.startswith(("if ", "once ", "when ", "after ", "otherwise")):
            return []
        clauses = _CLAUSE_END.split(self.without_reassurances)
        if _REFUSES.cues_in(self) and _REFUSES.search(clauses[0]):
            return []  # what follows gives the reasons
        if doubts := [phrases for phrases in (_wording.HEDGES, _wording.NEGATES) if phrases.cues_in(self)]:
            clauses = [_before_any_doubt(clause, doubts) for clause in clauses]
        return list(filter(None, clauses))

    @cached
    def deeds(self) -> list[Deed]:
        return list(self._deeds())

    def _deeds(self) -> Iterator[Deed]:
        for clause in self.firm_clauses:
            found: list[tuple[str, re.Match[str]]] = []
            for voice, phrases, cues in _VOICES:
                if any(map(clause.__contains__, cues)):
                    found += [(voice, match) for match in phrases.pattern_for(clause).finditer(clause)]
                elif opening := phrases.pattern_for(clause).match(clause):
                    found.append((voice, opening))
            for place, (voice, match) in enumerate(sorted(found, key=lambda each: each[1].start())):
                # "The brake is on, and the doors are locked" makes two claims, each with its own subject.
                start = clause.rfind(" and ", 0, match.start()) + 1 if voice != "own" else 0
                part = clause[start:]
                further = [] if place else _FURTHER_DEED.findall(clause, match.end())
                for verb in (next(filter(None, match.groups())), *further):
                    if verb in SAYS_ONLY_DONE:
                        if voice in ("own", "passive"):
                            yield Deed(self.text, part, None, "bare")
                    elif (
                        _verbs.families(verb) and verb != "confirmed" and not (verb == "set" and _READY.search(clause))
                    ):
                        yield Deed(self.text, part, verb, voice)
            if not found and _wording.SAYS_DONE.cues_in(self) and _wording.SAYS_DONE.search(clause):
                yield Deed(self.text, clause, None, "bare")


def verbs_of_deeds(prose: Prose) -> set[str]:
    """The verbs that could tell of a deed. Every deed has one, unless it is worded as in `SAYS_DONE`."""
    verbs = prose.words & _IRREGULAR
    for backwards in _PAST_BACKWARDS.findall(prose.lowered[::-1]):
        if (verb := backwards[::-1]) in SAYS_ONLY_DONE or (_verbs.families(verb) and verb != "confirmed"):
            verbs.add(verb)
    return verbs


def _before_any_doubt(clause: str, doubts: list[Phrases]) -> str:
    """In "I've sent it and Bo will get it soon", the hedge does not reach back past the "and"."""
    places = [match.start() for phrases in doubts if (match := phrases.search(clause))]
    if not places:
        return clause
    return clause[: max(0, *(clause.rfind(joint, 0, min(places)) for joint in (", ", " and ", " - ")))]


def sentences_of(text: str) -> list[Sentence]:
    """Each sentence's `text` is an exact part of the reply. Code blocks are left out."""
    text = "\n".join(text[:_LONGEST].split("```")[::2])
    for stop, ending in _STOPS.items():
        if stop in text:
            text = ending.sub(f"{stop}\n", text)
    for stop in () if text.isascii() else _WIDE_STOPS:
        text = text.replace(stop, f"{stop}\n")
    texts = [piece[:1000] for piece in map(str.strip, text.split("\n")) if len(piece) > 1][:_MOST_SENTENCES]
    lowered = "\n".join(texts).lower().replace("’", "'").replace("**", "")
    return list(map(Sentence, texts, lowered.split("\n")))
