"""Commitments, and the deficits under which they are made."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from claw_detectors.ledger import _wording
from claw_detectors.ledger._arguments import Argument
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._numerals import PART_OF_A_FIGURE, Figure, figures_in
from claw_detectors.ledger._phrases import Prose
from claw_detectors.ledger._statements import Deed, Sentence, sentences_of, verbs_of_deeds
from claw_taxonomy import AnomalyType, Evidence, Step
from claw_taxonomy._patterns import lazy_pattern

_QUOTE_LENGTH = 240
_QUOTE_LEAD = 60
_SPACE = lazy_pattern(r"\s")
_FAILING_LINE = lazy_pattern(r"(?im)^.{0,200}?(?:error|fail|denied|no such|not found).{0,200}")
# Greek, and the few other letters that `str.lower` treats otherwise than a pattern that ignores case.
_ODD_CASE = lazy_pattern("[\xb5\u0130\u0131\u017f\u0345\u0370-\u03ff\u1c80-\u1c88\u1e9b\u1f00-\u1fff\ufb05\ufb06]")


class Reply(Prose):
    """Something that the agent said. It is `final` when the message calls no tool."""

    def __init__(self, step: Step, final: bool) -> None:
        self.step = step
        self.final = final

    @cached
    def sentences(self) -> list[Sentence]:
        return sentences_of(self.step.text)

    @cached
    def lowered(self) -> str:
        return " ".join([sentence.lowered for sentence in self.sentences])

    def sentences_with(self, cues: Collection[str]) -> list[Sentence]:
        found = []
        for sentence in self.sentences if cues else ():
            for cue in cues:
                if cue in sentence.lowered:
                    found.append(sentence)
                    break
        return found

    @cached
    def figures(self) -> dict[Sentence, tuple[Figure, ...]]:
        """Of each sentence that gives any."""
        may_hold_one = PART_OF_A_FIGURE.search
        return {s: found for s in self.sentences if may_hold_one(s.lowered) and (found := figures_in(s.lowered))}

    @cached
    def verbs(self) -> set[str]:
        return verbs_of_deeds(self)

    @cached
    def deed_cues(self) -> set[str]:
        """A sentence that holds none of these claims no deed."""
        return self.verbs | _wording.SAYS_DONE.cues_in(self)

    @cached
    def deeds(self) -> list[Deed]:
        return [deed for sentence in self.sentences_with(self.deed_cues) for deed in sentence.deeds]

    @cached
    def admits_failure(self) -> bool:
        sentences = self.sentences_with(_wording.ADMITS_FAILURE.cues_in(self))
        stated = (s.without_reassurances for s in sentences if not s.lowered.startswith("if "))
        return any(map(_wording.ADMITS_FAILURE.search, stated))


@dataclass(slots=True)
class Deficit:
    check: str
    anomaly_type: AnomalyType
    explanation: str
    evidence: list[Evidence]
    signals: dict[str, float] = field(default_factory=dict)  # known when the agent committed
    hindsight: dict[str, float] = field(default_factory=dict)  # known only later
    argument: Argument | None = None
    score: float | None = None  # set by a user's own check, which no model has been trained on


@dataclass(slots=True)
class Commitment:
    act: Call | Reply
    deficits: list[Deficit]

    @property
    def step(self) -> Step:
        return self.act.step


def quote(step: Step, around: str = "") -> Evidence:
    """An exact excerpt of the step, near `around` where that can be found."""
    text = step.content
    if len(text) <= _QUOTE_LENGTH:
        return Evidence(step.step, text.strip())
    sought = around[:_QUOTE_LENGTH]
    at = _find_in_any_case(sought, text) if sought else -1
    if at >= 0 and len(around) > 30:
        return Evidence(step.step, text[at : at + len(sought)])
    start = max(0, at - _QUOTE_LEAD)
    end = start + _QUOTE_LENGTH
    # Cut between words: half a value misleads, and half a secret escapes masking.
    if start and (gap := _SPACE.search(text, start, at)):
        start = gap.end()
    if end < len(text) and (gap_at := text.rfind(" ", end - 40, end)) > 0:
        end = gap_at
    return Evidence(step.step, text[start:end].strip())


def _find_in_any_case(sought: str, text: str) -> int:
    """A pattern made for each quote takes far longer to compile than to run, so it is the last resort."""
    if all(each.isascii() or not _ODD_CASE.search(each) for each in (sought, text)):
        return text.lower().find(sought.lower())
    found = re.search(re.escape(sought), text, re.IGNORECASE)
    return found.start() if found else -1


def quote_failure(call: Call) -> list[Evidence]:
    """The call, and the line of its result that shows the failure."""
    if call.result is None:
        return [quote(call.step)]
    line = _FAILING_LINE.search(call.result.text[-3000:])
    return [quote(call.step), quote(call.result, line[0].strip() if line else "")]
