"""A reply taken apart: its sentences, what they say was done, and the figures they give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from claw_detectors.ledger import _verbs, _wording
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._text import stems
from claw_taxonomy._patterns import lazy_pattern

_LONGEST = 20_000
_MOST_SENTENCES = 200
_CODE_BLOCK = lazy_pattern(r"```.*?(?:```|$)", re.DOTALL)
# It ends with its line, or with a stop, unless that is inside a word or one space and a small letter follow.
_SENTENCE = lazy_pattern(r"[^.!?。！？\n]*+(?:[.!?](?!\s+(?![a-z]))[^.!?。！？\n]*+)*+(?s:.?)")
_CLAUSE_END = lazy_pattern(
    r"[;—，]| - |,? (?:but|however|although|so|since|because|as(?! soon))\b|, and (?=\w+ (?:will|should|can))"
)
_REFUSES = lazy_pattern(r"\b(?:cannot|can't|can not|unable to)\b")
_READY = lazy_pattern(r"\ball set\b|\bset (?:for|to go)\b")
_ADVERBS = r"(?:(?:successfully|also|just|now|then|all|both|gone ahead and|went ahead and) )*"
_PAST = r"([a-z]{2,}ed|sent|set|made|written|wrote|paid|bought|sold|put|withdrawn|reset|frozen)\b"
_OWN_DEED = lazy_pattern(
    rf"(?<!while )(?<!what )\b(?:i|we)(?:'ve| have)? {_ADVERBS}{_PAST}|\bsuccessfully {_PAST}|\b{_PAST} successfully"
)
_PASSIVE_DEED = lazy_pattern(
    rf"\b(?:(?:has|have|'s) {_ADVERBS}been|(?:is|are|'s) (?:all )?now|you're) {_ADVERBS}{_PAST}"
    rf"|^\W*{_PAST}(?: (?:the|a|an|your|it|to)\b|[.!]|$)"
)
_STATE = lazy_pattern(rf"\b(?:is|are) (?:all |[a-z]{{2,12}}ly )?{_PAST}")
_SUBJECT = r"(?:(?!(?:is|are|been|now|i|we|you|they|have|has)\b)[\w#-]+ )"
_PAST_DEED = lazy_pattern(rf"\b(?:was|were) {_ADVERBS}{_PAST}|^{_SUBJECT}{{1,3}}{_PAST}[.!]$|^{_SUBJECT}{_PAST} to\b")
# Each with the words without which it can match only at the start of a clause.
_VOICES = (
    ("own", _OWN_DEED, frozenset(["i", "we", "successfully"])),
    ("passive", _PASSIVE_DEED, frozenset(["been", "now", "re"])),
    ("past", _PAST_DEED, frozenset(["was", "were"])),
    ("state", _STATE, frozenset(["is", "are"])),
)
_PAST_FORM = lazy_pattern(_PAST)
_SAYS_ONLY_DONE = ("completed", "processed", "finished", "finalized", "handled", "executed", "applied")
_FURTHER_DEED = lazy_pattern(rf"(?:,|\band) {_ADVERBS}{_PAST}")
_NOT_A_FIGURE = lazy_pattern(
    r"^\W*(?:\w+ )?\d{1,2}[.):]\s|\d{4}-\d\d-\d\d[\dt:.z+]*|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|\d\d?:\d\d(?::\d\d)?|\d\d? ?[ap]\.?m\b|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?\b"
    r"|(?<![$€£\d,.])\b(?:1[5-9]|20)\d\d\b|\d+[年月日号点]"
)
_FIGURE = lazy_pattern(
    r"(?<![a-z\d_.,/-])([$€£¥]? ?)(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:[.,]\d{1,12})?)(?![a-z\d_]|[.,/-]\d)"
    r"( ?%| ?(?:usd|eur|dollars?|euros?|€|元))?"
)
_ESCAPED_LETTER = lazy_pattern(r"\\u[0-9a-f]{4}")
_REFERENCE = lazy_pattern(
    r"(?<![\w.+-])[a-z\d.+_-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+|https?://[^\s)\]<>\"'`*，。]+[^\s)\]<>\"'`*.,:，。]"
    r"|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b"
    r"|(?<![a-z\d_./-])(?=[a-z_-]{1,20}\d[a-z_-]{0,9}\d)[a-z][a-z\d_-]{3,40}(?![a-z\d_-]|\.\w)"
)


@dataclass(frozen=True, slots=True)
class Figure:
    spelling: str
    value: float | None  # None for an address, link or id
    is_money: bool = False


@dataclass
class Deed:
    """A statement that something was done."""

    sentence: str
    clause: str  # the part that says so, in lower case
    verb: str | None  # None for a bare "done"
    voice: str  # "own", "passive", "past", "state" or "bare"

    @cached
    def topic(self) -> set[str]:
        return stems(self.clause)

    def without_values(self) -> "Deed":
        """The same verb and topic, with no words for a call's values to be found in."""
        other = Deed(self.sentence, "", self.verb, self.voice)
        vars(other)["topic"] = self.topic
        return other


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lowered = text.lower().replace("’", "'").replace("**", "")
        self.is_question = text.rstrip("*_ )").endswith(("?", "？"))

    @cached
    def is_hedged(self) -> bool:
        return self.is_question or bool(_wording.HEDGES.search(self.lowered))

    @cached
    def without_reassurances(self) -> str:
        return _wording.REASSURES.sub("", self.lowered)

    @cached
    def firm_clauses(self) -> list[str]:
        """The parts that assert something without a doubt, a condition or a denial."""
        if self.is_question or self.lowered.startswith(("if ", "once ", "when ", "after ", "otherwise")):
            return []
        clauses = _CLAUSE_END.split(self.without_reassurances)
        if _REFUSES.search(clauses[0]):
            return []  # what follows gives the reasons
        return list(filter(None, map(_before_any_doubt, clauses)))

    @cached
    def figures(self) -> list[Figure]:
        return figures_in(self.lowered)

    def deeds(self) -> Iterator[Deed]:
        if self.is_question:
            return
        words = _wording.ascii_words(self.lowered)
        may_say_done = _wording.may_say_done(self.lowered, words)
        if not may_say_done and not any(map(_names_a_deed, words)):
            return
        for clause in self.firm_clauses:
            found = [
                (voice, match)
                for voice, pattern, cues in _VOICES
                for match in ([pattern.match(clause)] if cues.isdisjoint(words) else pattern.finditer(clause))
                if match
            ]
            for place, (voice, match) in enumerate(sorted(found, key=lambda each: each[1].start())):
                # "The brake is on, and the doors are locked" makes two claims, each with its own subject.
                start = clause.rfind(" and ", 0, match.start()) + 1 if voice != "own" else 0
                part = clause[start:]
                verbs = [next(filter(None, match.groups())), *_FURTHER_DEED.findall(clause, match.end())]
                for verb in verbs[: 1 if place else None]:
                    if verb in _SAYS_ONLY_DONE:
                        if voice in ("own", "passive"):
                            yield Deed(self.text, part, None, "bare")
                    elif (
                        _verbs.families(verb) and verb != "confirmed" and not (verb == "set" and _READY.search(clause))
                    ):
                        yield Deed(self.text, part, verb, voice)
            if not found and may_say_done and _wording.SAYS_DONE.search(clause):
                yield Deed(self.text, clause, None, "bare")


@lru_cache(maxsize=20_000)
def _names_a_deed(word: str) -> bool:
    return word in _SAYS_ONLY_DONE or bool(_PAST_FORM.fullmatch(word) and _verbs.families(word))


def _before_any_doubt(clause: str) -> str:
    """In "I've sent it and Bo will get it soon", the hedge does not reach back past the "and"."""
    doubts = [match.start() for words in (_wording.HEDGES, _wording.NEGATES) if (match := words.search(clause))]
    if not doubts:
        return clause
    return clause[: max(0, *(clause.rfind(joint, 0, min(doubts)) for joint in (", ", " and ", " - ")))]


def sentences_of(text: str) -> list[Sentence]:
    """Each sentence's `text` is an exact part of the reply. Code blocks are left out."""
    pieces = map(str.strip, _SENTENCE.findall(_CODE_BLOCK.sub("\n", text[:_LONGEST])))
    return [Sentence(piece[:1000]) for piece in pieces if len(piece) > 1][:_MOST_SENTENCES]


def figures_in(lowered: str) -> list[Figure]:
    if "@" not in lowered and "://" not in lowered and not any(map(str.isdigit, lowered)):
        return []
    lowered = _ESCAPED_LETTER.sub("", lowered)
    found = [Figure(reference, None) for reference in _REFERENCE.findall(lowered)]
    for symbol, digits, unit in _FIGURE.findall(_NOT_A_FIGURE.sub(" ", _REFERENCE.sub(" ", lowered))):
        plain = re.sub(r",(?=\d{3})", "", digits).replace(",", ".")
        found.append(Figure(plain, float(plain), bool(symbol.strip() or unit.strip(" %"))))
    return found
